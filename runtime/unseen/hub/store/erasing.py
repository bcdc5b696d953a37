"""Erasing events, so that no trace of them stays in the diary's files."""

import shutil
from collections.abc import Sequence

from unseen.errors import Refusal
from unseen.hub.store.data_folder import SET_ASIDE
from unseen.hub.store.database import Database
from unseen.hub.store.diary import next_revision

_DELETIONS_KEPT = 1000  # a client that has missed more is told to start afresh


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

    def erase() -> int:
        with database.writing():
            count = remove(database, where, *(value for _, value in conditions))
            if where == "1":
                database.rows("DELETE FROM asked")
            if count:
                database.put_setting("unwiped", database.setting("revision"))
        return count

    if where == "1":
        shutil.rmtree(database.path.with_name(SET_ASIDE), ignore_errors=True)
    # Pages that the file then loses need not pass through the log, for which there may be no room.
    database.rows("PRAGMA cache_spill = OFF")
    try:
        count = database.urgently(erase)
    finally:
        database.rows("PRAGMA cache_spill = ON")
    try:
        database.urgently(lambda: wipe(database))
    except Refusal as error:
        raise Refusal(error.code, f"deleted, but not yet wiped from the disk: {error}") from None
    return count


def wipe(database: Database) -> None:
    """Finish an erasure, also one that a crash or a full disk broke off."""
    if mark := database.setting("unwiped"):
        database.rebuild()
        with database.writing():
            database.rows("DELETE FROM settings WHERE key = 'unwiped' AND value = ?", mark)


def remove(database: Database, where: str, *values: object) -> int:
    """Within a write. Watchers are told of each."""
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
