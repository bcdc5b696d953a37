"""An event from its row in the diary. A row that cannot be read is noted, and left out."""

import zlib
from collections.abc import Iterable

from google.protobuf.message import DecodeError

from unseen.hub.store.database import Database
from unseen.v1 import home_pb2 as api

Row = tuple[int, bytes, bytes | None]
"""An event's id, the event, and its maps if they are wanted."""

_LATEST = 2**35  # seconds from 1970, which is a thousand years
_STATES = frozenset(api.Event.State.values())


def unpacked(database: Database, row: Row) -> api.Event | None:
    """None if the event is damaged. If only its maps are, it comes without them."""
    event_id, stored, maps = row
    try:
        event = api.Event.FromString(stored)
        stamps = event.started, event.ended, event.expires
        event.id = event_id
        if event.state not in _STATES or not all(
            abs(stamp.seconds) < _LATEST and 0 <= stamp.nanos < 10**9 for stamp in stamps
        ):
            raise DecodeError
    except (DecodeError, TypeError, ValueError):
        database.damaged_events.add(event_id)
        return None
    try:
        event.MergeFromString(zlib.decompress(maps) if maps else b"")
    except (zlib.error, DecodeError, TypeError):
        database.damaged_events.add(event_id)
    name_question(event)
    return event


def readable(database: Database, rows: Iterable[Row]) -> list[api.Event]:
    return [event for row in rows if (event := unpacked(database, row)) is not None]


def name_question(event: api.Event) -> None:
    event.question_id = f"{event.id}.{len(event.turns) + 1}" if event.HasField("question") else ""


def damage_report(database: Database) -> str:
    """Of the damaged events that have been met and are still there; empty if there are none."""
    known = database.damaged_events
    known -= {n for n in list(known) if not database.rows("SELECT 1 FROM events WHERE id = ?", n)}
    if not (ids := sorted(known)):
        return ""
    listed = " ".join(map(str, ids[:10])) + (" ..." if ids[10:] else "")
    which = "One event is" if len(ids) == 1 else f"{len(ids)} events are"
    return f"{which} damaged, and shown in part or not at all; to remove: unseen forget {listed}"
