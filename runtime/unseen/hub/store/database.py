"""The one SQLite file, shared by `serve` and the commands that may run beside it."""

import ctypes
import os
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from unseen.errors import Refusal, UnseenError

FILE = "diary.db"

# Each entry brings the schema up one version. Add entries; never edit a released one.
MIGRATIONS = [
    [
        "CREATE TABLE settings (key TEXT PRIMARY KEY, value) WITHOUT ROWID",
        """INSERT INTO settings VALUES
            ('identity', lower(hex(randomblob(4)))), ('revision', 0), ('oldest_revision', 0)""",
        """CREATE TABLE events (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            revision INTEGER NOT NULL UNIQUE,
            camera TEXT NOT NULL,
            ended REAL NOT NULL,
            due REAL,  -- when an open dialog next needs the hub; null once it is closed
            words TEXT NOT NULL,  -- folded, for search
            answered_by TEXT NOT NULL,  -- JSON: a phone's id for each turn
            event BLOB NOT NULL,  -- unseen.v1.Event without its maps and labels
            maps BLOB NOT NULL  -- unseen.v1.Event with only those, deflated
        )""",
        "CREATE INDEX open_events ON events (due) WHERE due IS NOT NULL",
        "CREATE INDEX events_by_camera ON events (camera)",
        "CREATE INDEX events_by_age ON events (ended)",
        "CREATE TABLE deletions (revision INTEGER PRIMARY KEY, event_id INTEGER NOT NULL)",
        "CREATE TABLE asked (at REAL NOT NULL)",
        "CREATE TABLE paused (camera TEXT PRIMARY KEY)",
        "CREATE TABLE codes (hash TEXT PRIMARY KEY, expires REAL NOT NULL)",
        """CREATE TABLE phones (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            name TEXT NOT NULL,
            paired REAL NOT NULL,
            hash TEXT NOT NULL UNIQUE
        )""",
    ],
]
_PRAGMAS = (
    "synchronous = FULL",  # a commit outlasts a power cut
    "secure_delete = ON",
    "temp_store = MEMORY",  # no diary text in a temporary file
    "journal_size_limit = 4194304",
)
_WAIT_SECONDS = 30  # for another process to release the file


class Database:
    """Usable from any thread: each has its own connection."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(0o700, parents=True, exist_ok=True)
        self.path = folder / FILE
        if not self.path.exists():
            # SQLite gives its log the mode of this file.
            os.close(os.open(self.path, os.O_CREAT | os.O_WRONLY, 0o600))
        if self.path.stat().st_mode & 0o077:  # restored from a backup, perhaps
            self.path.chmod(0o600)
        self._local = threading.local()
        self._connections: list[sqlite3.Connection] = []
        self._writing = threading.RLock()  # SQLite's own wait sleeps in steps of many milliseconds
        try:
            self._migrate()
        except UnseenError:
            self.close()
            raise

    def rows(self, sql: str, *values: object) -> list[Any]:
        try:
            return self._connection().execute(sql, values).fetchall()
        except sqlite3.IntegrityError:
            raise
        except sqlite3.DatabaseError as error:
            raise self._refusal(error) from None

    def value(self, sql: str, *values: object) -> Any:
        """The first column of the first row, or None."""
        rows = self.rows(sql, *values)
        return rows[0][0] if rows else None

    def setting(self, key: str) -> Any:
        return self.value("SELECT value FROM settings WHERE key = ?", key)

    def put_setting(self, key: str, value: object) -> None:
        self.rows("REPLACE INTO settings VALUES (?, ?)", key, value)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """All of it is on disk when the block ends, or none of it."""
        with self._writing, self._transaction("BEGIN IMMEDIATE"):
            yield

    @contextmanager
    def reading(self) -> Iterator[None]:
        with self._transaction("BEGIN"):
            yield

    def used_bytes(self) -> int:
        pages = self.value("PRAGMA page_count") - self.value("PRAGMA freelist_count")
        return pages * self.value("PRAGMA page_size")

    def empty_log(self) -> None:
        with self._writing:
            if self.value("PRAGMA wal_checkpoint(TRUNCATE)"):
                raise Refusal("unavailable", f"another program is reading {self.path}; close it")

    def rebuild(self) -> None:
        """Deleting zeroes a row, but not the stale copies that moving it between pages has left."""
        with self._writing:
            self.empty_log()
            self.rows("VACUUM")
            self.empty_log()
        # The copy was made in memory, which glibc would otherwise keep for good.
        if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
            trim(0)

    def close(self) -> None:
        for connection in self._connections:
            connection.close()

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[None]:
        self.rows(begin)
        try:
            yield
            self.rows("COMMIT")
        finally:
            self._connection().rollback()

    def _connection(self) -> sqlite3.Connection:
        if not hasattr(self._local, "connection"):
            connection = sqlite3.connect(
                self.path, _WAIT_SECONDS, isolation_level=None, check_same_thread=False
            )
            for pragma in _PRAGMAS:
                connection.execute(f"PRAGMA {pragma}")
            self._connections.append(connection)
            self._local.connection = connection
        return self._local.connection

    def _migrate(self) -> None:
        if self._pending():
            self.rows("PRAGMA auto_vacuum = FULL")
            self.rows("PRAGMA journal_mode = WAL")
            with self.writing():  # another process may have come first
                for statements in self._pending():
                    for statement in statements:
                        self.rows(statement)
                self.rows(f"PRAGMA user_version = {len(MIGRATIONS)}")
        self.rows("PRAGMA journal_mode = WAL")  # a backup may have been saved without it

    def _pending(self) -> Sequence[list[str]]:
        version = self.value("PRAGMA user_version")
        if version > len(MIGRATIONS):
            raise UnseenError(
                f"{self.path} has format {version}, but this version of unseen reads up to "
                f"{len(MIGRATIONS)}; upgrade unseen"
            )
        return MIGRATIONS[version:]

    def _refusal(self, error: sqlite3.DatabaseError) -> Refusal:
        if isinstance(error, sqlite3.OperationalError):
            advice = "check its permissions and the free space on the device"
        else:
            advice = "restore it from a backup, or move it away to start a new diary"
        return Refusal("unavailable", f"the diary {self.path} cannot be used ({error}); {advice}")
