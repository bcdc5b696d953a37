"""Removing events: on request, and by age and size."""

from collections.abc import Sequence

from unseen.config.schema import Retention
from unseen.errors import Refusal
from unseen.hub.store.database import Database
from unseen.hub.store.diary import next_revision

_DELETIONS_KEPT = 1000  # a client that has missed more is told to start afresh
# Seconds since 1970. Earlier events never age out: a board with no clock battery boots in 1970.
_CLOCK_WAS_SET = 1.6e9
_BATCH = 50  # events erased at a time while the diary is too large


def forget(
    database: Database,
    ids: Sequence[int] = (),
    camera: str | None = None,
    before: float | None = None,
) -> int:
    """Erase the events that meet every condition given, which is all of them if none is."""
    given = [("camera = ?", camera), ("ended < ?", before)]
    conditions = [(sql, value) for sql, value in given if value is not None]
    where = " AND ".join(sql for sql, _ in conditions) or "1"
    if ids:
        where += f" AND id IN ({', '.join(str(int(number)) for number in ids)})"
    with database.writing():
        count = _remove(database, where, *(value for _, value in conditions))
        if where == "1":
            database.rows("DELETE FROM asked")
        if count:
            database.put_setting("unwiped", database.setting("revision"))
    try:
        wipe(database)
    except Refusal as error:
        raise Refusal(error.code, f"deleted, but not yet wiped from the disk: {error}") from None
    return count


def wipe(database: Database) -> None:
    """Finish an erasure, also one that a crash or a full disk broke off."""
    if mark := database.setting("unwiped"):
        database.rebuild()
        with database.writing():
            database.rows("DELETE FROM settings WHERE key = 'unwiped' AND value = ?", mark)


def apply_retention(database: Database, retention: Retention, now: float) -> int:
    """The oldest go first, and an open dialog never does."""
    count = 0
    with database.writing():
        if retention.age is not None:
            old = "due IS NULL AND ended BETWEEN ? AND ?"
            count += _remove(database, old, _CLOCK_WAS_SET, now - retention.age)
        oldest = f"id IN (SELECT id FROM events WHERE due IS NULL ORDER BY id LIMIT {_BATCH})"
        while database.used_bytes() > retention.size and (removed := _remove(database, oldest)):
            count += removed
    if count:
        database.empty_log()
    return count


def _remove(database: Database, where: str, *values: object) -> int:
    ids = database.rows(f"SELECT id FROM events WHERE {where}", *values)
    if not ids:
        return 0
    database.rows(f"DELETE FROM events WHERE {where}", *values)
    for (event_id,) in ids[-_DELETIONS_KEPT - 1 :]:
        database.rows("INSERT INTO deletions VALUES (?, ?)", next_revision(database), event_id)
    dropped = "SELECT revision FROM deletions ORDER BY revision DESC LIMIT 1 OFFSET ?"
    if revision := database.value(dropped, _DELETIONS_KEPT):
        database.rows("DELETE FROM deletions WHERE revision <= ?", revision)
        database.put_setting("oldest_revision", revision)
    return len(ids)
