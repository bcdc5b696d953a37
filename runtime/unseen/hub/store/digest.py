"""A day in a few sentences. It is never stored, so erased events drop out of it."""

from collections import Counter
from collections.abc import Sequence
from datetime import date, datetime, tzinfo
from zoneinfo import ZoneInfo

from unseen.errors import UnseenError
from unseen.hub.asking_limits import day_span
from unseen.hub.clock import Clock, system_clock
from unseen.hub.store.diary import Diary
from unseen.ipc.wire import seconds
from unseen.v1 import home_pb2 as api

_MOST_TIMES = 3  # times of day listed for one concern; the rest are only counted
_WORDING = {
    "help": "Someone needed help or was hurt at {}.",
    "fall": "A fall was reported at {}.",
    "unanswered": "Someone was seen on the floor, with no answer, at {}.",
    "floor": "Someone was seen on the floor at {}.",
    "unwell": "Someone was unwell, or missed medicine, food or care, at {}.",
}


def digest_of(
    diary: Diary, request: api.DigestRequest, home_zone: tzinfo | None, clock: Clock = system_clock
) -> api.DayDigest:
    try:
        zone = ZoneInfo(request.time_zone) if request.time_zone else home_zone
    except (KeyError, ValueError, OSError):
        raise UnseenError("no such time zone; write one like Europe/Berlin") from None
    try:
        today = datetime.fromtimestamp(clock(), zone).date()
        day = date.fromisoformat(request.day) if request.day else today
        start, end = day_span(day, zone)
    except (ValueError, OverflowError):
        raise UnseenError("write the day like 2027-03-28") from None
    events = diary.started_between(start, end)
    answered = sum(event.state == api.Event.ANSWERED for event in events)
    text = " ".join(_sentences(events, answered, zone)) if events else "Nothing was seen."
    return api.DayDigest(day=day.isoformat(), text=text, events=len(events), answered=answered)


def _sentences(events: Sequence[api.Event], answered: int, zone: tzinfo | None) -> list[str]:
    def time_of(event: api.Event) -> str:
        return f"{datetime.fromtimestamp(seconds(event.started), zone):%H:%M}"

    first, last = time_of(events[0]), time_of(events[-1])
    span = f"at {first}" if first == last else f"from {first} to {last}"
    cameras = Counter(event.camera for event in events).most_common()
    where = ", ".join(f"{name} {count}" if cameras[1:] else name for name, count in cameras)
    sentences = [
        f"{len(events)} event{'s' if events[1:] else ''} {span} ({where}).",
        f"{answered or 'None'} answered.",
    ]
    for concern, wording in _WORDING.items():
        if found := [f"{time_of(e)} ({e.camera})" for e in events if _concern(e) == concern]:
            more = len(found) - _MOST_TIMES
            times = ", ".join(found[:_MOST_TIMES]) + (f" and {more} more" if more > 0 else "")
            sentences.append(wording.format(times))
    return sentences


def _concern(event: api.Event) -> str:
    # An event that was stored with no concern still has its scene.
    on_floor = event.concern == "floor" or (not event.concern and event.scene.end.on == "floor")
    return "unanswered" if on_floor and event.state != api.Event.ANSWERED else event.concern
