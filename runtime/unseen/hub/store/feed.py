"""The stream of updates. Each watcher reads the diary at its own pace, so none delays another."""

import asyncio
import re
import time
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass

from unseen.errors import UnseenError
from unseen.hub.store.database import Database
from unseen.hub.store.diary import Diary
from unseen.hub.store.rows import unpacked
from unseen.v1 import home_pb2 as api

HEARTBEAT_SECONDS = 15  # of silence, after which a watcher is sent an empty update
BATCH = 50  # updates read from the diary at a time


@dataclass(frozen=True)
class _Batch:
    after: int
    newest: int
    """The diary's revision when it was read."""
    reaches: int
    updates: list[api.Update]


class Feed:
    """Gives each watcher the diary's changes since its cursor, then waits for more."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._identity = database.setting("identity")
        self._watchers: set[asyncio.Event] = set()
        self._shared: _Batch | None = None
        self._closed = False

    def changed(self) -> None:
        self._shared = None
        for woken in self._watchers:
            woken.set()

    def close(self) -> None:
        self._closed = True
        self.changed()

    def cursor_now(self) -> str:
        return self._cursor(self._database.setting("revision"))

    async def updates(
        self, cursor: str, status: Callable[[], api.HomeStatus], check: Callable[[], object]
    ) -> AsyncIterator[api.Update]:
        """`check` raises once the watcher may see no more."""
        revision, told = self._revision_in(cursor), None
        loop, woken = asyncio.get_running_loop(), asyncio.Event()
        self._watchers.add(woken)
        heartbeat = 0.0
        try:
            while not self._closed:
                woken.clear()
                check()
                batch = self._batch_after(revision)
                for update in batch.updates:
                    yield update
                revision, has_spoken = batch.reaches, bool(batch.updates)
                if revision < batch.newest:
                    loop.call_soon(woken.set)  # a long way behind, so let others in between
                elif (now := status()) != told or (has_spoken and batch.updates[0].reset):
                    yield api.Update(cursor=self._cursor(revision), status=now)
                    told, has_spoken = now, True
                elif not has_spoken and time.monotonic() >= heartbeat:
                    yield api.Update(cursor=self._cursor(revision))
                    has_spoken = True
                if has_spoken:
                    heartbeat = time.monotonic() + HEARTBEAT_SECONDS
                timer = loop.call_later(heartbeat - time.monotonic(), woken.set)
                await woken.wait()
                timer.cancel()
        finally:
            self._watchers.remove(woken)

    def _batch_after(self, revision: int) -> _Batch:
        """Watchers that keep up all want the same one, so the last is shared."""
        wanted, shared = (revision, self._database.setting("revision")), self._shared
        if shared is None or (shared.after, shared.newest) != wanted:
            with self._database.reading():
                shared = self._shared = self._read(revision)
        return shared

    def _read(self, after: int) -> _Batch:
        newest = self._database.setting("revision")
        if not self._database.setting("oldest_revision") <= after <= newest:
            # These have no cursor, so a client that is cut off among them starts again.
            events = [api.Update(event=event) for event in Diary(self._database).open_events()]
            return _Batch(after, newest, newest, [api.Update(reset=True), *events])
        rows = self._database.rows(
            "SELECT revision, id, event, maps FROM events WHERE revision > ? UNION ALL"
            " SELECT revision, event_id, NULL, NULL FROM deletions WHERE revision > ?"
            " ORDER BY revision LIMIT ?",
            *(after, after, BATCH),
        )
        reaches = rows[-1][0] if len(rows) == BATCH else newest
        return _Batch(after, newest, reaches, [self._update(*row) for row in rows])

    def _update(self, revision: int, event_id: int, event: bytes | None, maps: bytes) -> api.Update:
        if event is None:
            return api.Update(cursor=self._cursor(revision), deleted=event_id)
        found = unpacked(self._database, (event_id, event, maps))
        return api.Update(cursor=self._cursor(revision), event=found)

    def _cursor(self, revision: int) -> str:
        return f"{self._identity}-{revision}"

    def _revision_in(self, cursor: str) -> int:
        """-1 for no cursor, or for one of another diary."""
        found = re.fullmatch(r"([0-9a-f]{8})-([0-9]{1,18})", cursor)
        if cursor and not found:
            raise UnseenError("the cursor must be empty, or copied from an update")
        return int(found[2]) if found and found[1] == self._identity else -1
