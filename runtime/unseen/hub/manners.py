"""When Q-BOT leaves the resident alone."""

from collections.abc import Sequence
from datetime import datetime, tzinfo

from unseen.config.home import Asking


def reason_not_to_ask(
    asking: Asking, zone: tzinfo | None, now: float, times_asked: Sequence[float]
) -> str:
    """Empty if it may ask. The limits are for the whole home, as one person hears every camera."""
    local = datetime.fromtimestamp(now, zone)
    if not asking.questions:
        return "no_questions"
    if asking.quiet_hours:
        start, end = asking.quiet_hours
        is_after_start, is_before_end = local.time() >= start, local.time() < end
        if (is_after_start and is_before_end) if start < end else (is_after_start or is_before_end):
            return "quiet_hours"
    today = [at for at in times_asked if datetime.fromtimestamp(at, zone).date() == local.date()]
    if len(today) >= asking.daily_cap:
        return "daily_cap"
    # Either way round: events arrive a little out of order, and clocks are set back.
    return "cooldown" if any(abs(now - at) < asking.cooldown for at in times_asked) else ""
