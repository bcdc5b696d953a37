"""The stream of updates. Each watcher reads the diary at its own pace, so none delays another."""

import asyncio
import re
from collections.abc import AsyncIterator, Callable
from contextlib import suppress

from unseen.errors import UnseenError
from unseen.hub.database import Database
from unseen.hub.diary import Diary, unpacked
from unseen.v1 import home_pb2 as api

HEARTBEAT_SECONDS = 15
_BATCH = 50


class Feed:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._identity = database.setting("identity")
        self._change = asyncio.Event()
        self._shared: tuple[tuple[int, int], list[tuple[int, api.Update]]] | None = None
        self._closed = False

    def changed(self) -> None:
        self._change.set()
        self._change, self._shared = asyncio.Event(), None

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
        while not self._closed:
            change = self._change
            check()
            with self._database.reading():
                newest = self._database.setting("revision")
                is_known = self._database.setting("oldest_revision") <= revision <= newest
                batch = self._changes(revision, newest) if is_known else self._afresh()
            for _, update in batch:
                yield update
            if is_known and len(batch) == _BATCH:
                revision = batch[-1][0]
                await asyncio.sleep(0)  # a long way behind, so let others in
                continue
            revision = newest
            if (now := status()) != told or not is_known:
                yield api.Update(cursor=self._cursor(revision), status=now)
                told = now
            with suppress(asyncio.TimeoutError):
                await asyncio.wait_for(change.wait(), HEARTBEAT_SECONDS)
            if not change.is_set():
                yield api.Update(cursor=self._cursor(revision))

    def _afresh(self) -> list[tuple[int, api.Update]]:
        """These have no cursor, so a client that is cut off among them starts again."""
        events = [api.Update(event=event) for event in Diary(self._database).open_events()]
        return [(0, update) for update in (api.Update(reset=True), *events)]

    def _changes(self, after: int, newest: int) -> list[tuple[int, api.Update]]:
        """Watchers that keep up all want the same batch, so the last one is shared."""
        if self._shared is None or self._shared[0] != (after, newest):
            rows = self._database.rows(
                "SELECT revision, id, event, maps FROM events WHERE revision > ? UNION ALL"
                " SELECT revision, event_id, NULL, NULL FROM deletions WHERE revision > ?"
                " ORDER BY revision LIMIT ?",
                *(after, after, _BATCH),
            )
            self._shared = (after, newest), [(row[0], self._update(*row)) for row in rows]
        return self._shared[1]

    def _update(self, revision: int, event_id: int, event: bytes | None, maps: bytes) -> api.Update:
        if event is None:
            return api.Update(cursor=self._cursor(revision), deleted=event_id)
        return api.Update(cursor=self._cursor(revision), event=unpacked(event_id, event, maps))

    def _cursor(self, revision: int) -> str:
        return f"{self._identity}-{revision}"

    def _revision_in(self, cursor: str) -> int:
        """-1 for no cursor, or for one of another diary."""
        found = re.fullmatch(r"([0-9a-f]{8})-([0-9]{1,18})", cursor)
        if cursor and not found:
            raise UnseenError("the cursor must be empty, or copied from an update")
        return int(found[2]) if found and found[1] == self._identity else -1
