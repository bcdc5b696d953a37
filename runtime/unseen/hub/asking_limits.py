"""When Q-BOT leaves the resident alone."""

from collections.abc import Callable
from datetime import date, datetime, time, timedelta, tzinfo
from math import inf, nextafter

from unseen.config.schema import Asking


def day_span(day: date, zone: tzinfo | None) -> tuple[float, float]:
    """From its midnight to the next, which is not always 24 hours."""
    start, end = (datetime.combine(day + timedelta(days), time(), zone) for days in (0, 1))
    return start.timestamp(), end.timestamp()


def is_quiet(asking: Asking, zone: tzinfo | None, now: float) -> bool:
    if not asking.quiet_hours:
        return False
    (start, end), clock = asking.quiet_hours, datetime.fromtimestamp(now, zone).time()
    return start <= clock < end if start < end else not end <= clock < start


def reason_not_to_ask(
    asking: Asking,
    zone: tzinfo | None,
    now: float,
    times_asked: Callable[[float, float], int],
    knows_the_hour: bool = True,
) -> str:
    """Empty if it may ask. The limits cover all cameras, as one person gets every question."""
    if not asking.questions:
        return "no_questions"
    if knows_the_hour and is_quiet(asking, zone, now):
        return "quiet_hours"
    if times_asked(*day_span(datetime.fromtimestamp(now, zone).date(), zone)) >= asking.daily_cap:
        return "daily_cap"
    # Look both before and after: events arrive a little out of order, and clocks are set back.
    is_near = times_asked(nextafter(now - asking.cooldown, inf), now + asking.cooldown)
    return "cooldown" if is_near else ""
