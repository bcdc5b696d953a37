"""What each update means: a dialog opened, went on or ended. The feed itself only gives states."""

from collections.abc import AsyncIterator, Callable
from typing import Literal

from unseen.hub.store.database import Database
from unseen.hub.store.diary import Diary
from unseen.hub.store.feed import Feed
from unseen.v1 import home_pb2 as api

ChangeKind = Literal[
    "asked", "followed_up", "closed", "corrected", "dropped", "deleted", "status", "gap"
]


class Changes:
    """Every change from the time this is made. A reader can stop and resume, and miss none."""

    def __init__(
        self, database: Database, feed: Feed, status: Callable[[], api.HomeStatus]
    ) -> None:
        self._database, self._feed, self._status = database, feed, status
        self._cursor = ""
        self.open: dict[int, str] = {}
        """Each open dialog's question."""
        self._start_afresh()

    async def read(self) -> AsyncIterator[tuple[ChangeKind, api.Event]]:
        """Of a deleted event only the id is known. "dropped" is one that was still open.

        "gap" follows more deletions than the diary remembers.
        """
        async for update in self._feed.updates(self._cursor, self._status, lambda: None):
            self._cursor = update.cursor or self._cursor
            if update.reset:
                gone = self.open.keys()
                self._start_afresh()
                for event_id in gone - self.open.keys():
                    yield "dropped", api.Event(id=event_id)
                yield "gap", update.event
            elif update.deleted:
                was_open = self.open.pop(update.deleted, None) is not None
                yield "dropped" if was_open else "deleted", api.Event(id=update.deleted)
            elif update.HasField("status"):
                yield "status", update.event
            elif update.event.id and (kind := self._kind_of(update.event)):
                yield kind, update.event

    def _kind_of(self, event: api.Event) -> ChangeKind | None:
        if event.state != api.Event.OPEN:
            # Only a correction changes an event that has closed.
            was_open = self.open.pop(event.id, None) is not None
            return "closed" if was_open or not event.description.review else "corrected"
        before, self.open[event.id] = self.open.get(event.id), event.question_id
        if event.question_id in ("", before):
            return None
        return "followed_up" if event.turns else "asked"

    def _start_afresh(self) -> None:
        with self._database.reading():
            self._cursor = self._feed.cursor_now()
            waiting = Diary(self._database).open_events()
        self.open = {event.id: event.question_id for event in waiting}
