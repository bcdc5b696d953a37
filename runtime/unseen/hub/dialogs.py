"""Stored dialogs. An answer is on disk before anyone is told of it."""

import asyncio
import re
import time
from collections import Counter
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from copy import deepcopy
from typing import NamedTuple, cast
from weakref import WeakValueDictionary

from unseen import wire
from unseen.config.home import Asking
from unseen.errors import UnseenError
from unseen.hub.diary import Diary, Entry, name_question, seconds
from unseen.hub.qbot_client import QBotClient
from unseen.hub.worker import Worker, WorkerFailed
from unseen.qbot.dialog import Dialog, checked_correction
from unseen.qbot.diary.concern import concern_of
from unseen.qbot.diary.quoting import quote
from unseen.qbot.diary.typed import visible
from unseen.qbot.messages import Concern, Description, Question, checked_text
from unseen.refusal import Refusal
from unseen.scene.wording import seen_sentence
from unseen.v1 import dialog_pb2
from unseen.v1 import home_pb2 as api
from unseen.v1 import processes_pb2 as pb

_MOST_FAILURES = 3
_PROMPT_SECONDS = 0.25  # how long an answer waits, unwritten, for what Q-BOT makes of it


class _NextQuestion(NamedTuple):
    question: Question
    concern: Concern | None


class Dialogs:
    def __init__(
        self, diary: Diary, worker: Worker, asking: Asking, changed: Callable[[], None]
    ) -> None:
        self._diary, self._worker, self._asking, self._changed = diary, worker, asking, changed
        self._locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        self._failures: Counter[int] = Counter()
        # Writes keep their order, and while the disk is busy they hold up no other thread.
        self._writer = ThreadPoolExecutor(1)

    def close(self) -> None:
        self._writer.shutdown()

    async def begin(self, event: api.Event) -> None:
        """Write an event down, whether or not Q-BOT is there to think about it."""
        event.state = api.Event.OPEN
        _set_concern(event, concern_of(wire.to_scene(event.scene)))
        self._give_time(event)
        try:
            self._take(event, await self._think(event, finish=bool(event.not_asked)))
        except Refusal:
            if event.not_asked:
                self._take(event, _without_qbot(event))
        await asyncio.wrap_future(self._writer.submit(self._diary.add, event))
        self._changed()

    async def answer(self, phone: int, question_id: str, text: str) -> api.AnswerResponse:
        answer = checked_text(text, "the answer") or None
        if not (named := re.fullmatch(r"([0-9]{1,10})\.([1-9][0-9]?)", question_id)):
            raise UnseenError("question_id must be copied from the event")
        turn = int(named[2]) - 1
        async with self._held(int(named[1])) as entry:
            event, outcome = entry.event, api.AnswerResponse.RECORDED
            if turn < len(event.turns):
                if (entry.answered_by[turn], event.turns[turn].answer) != (phone, answer or ""):
                    outcome = api.AnswerResponse.ALREADY_ANSWERED
            elif event.state != api.Event.OPEN:
                outcome = api.AnswerResponse.CLOSED
            elif question_id != event.question_id:
                raise UnseenError(
                    "that question has not been asked; copy question_id from the event"
                )
            else:
                event.turns.append(dialog_pb2.Turn(question=event.question, answer=answer))
                entry.answered_by.append(phone)
                event.ClearField("question")
                self._give_time(event)
                await self._record(entry)
            return api.AnswerResponse(outcome=outcome, event=event)

    async def finish(self, event_id: int) -> api.Event:
        async with self._held(event_id) as entry:
            if entry.event.state == api.Event.OPEN:
                await self._save(entry, await self._next(entry.event, finish=True))
            return entry.event

    async def correct(self, event_id: int, text: str) -> api.Event:
        correction = checked_correction(text)
        async with self._held(event_id) as entry:
            description = await self._worker.run(
                lambda client: _dialog(client, entry.event, most=0).correct(correction)
            )
            await self._save(entry, description)
            return entry.event

    async def catch_up(self) -> None:
        """Close what has expired, and go on with what a crash or a full disk broke off."""
        for event_id in self._diary.due(time.time()):
            with suppress(Refusal):
                async with self._held(event_id) as entry:
                    event = entry.event
                    expired = seconds(event.expires) <= time.time()
                    if event.state == api.Event.OPEN and (expired or not event.question_id):
                        await self._save(entry, await self._next(event, finish=expired))

    @asynccontextmanager
    async def _held(self, event_id: int) -> AsyncIterator[Entry]:
        async with self._locks.setdefault(event_id, asyncio.Lock()):
            try:
                yield self._diary.entry(event_id)
            finally:
                self._changed()

    async def _record(self, entry: Entry) -> None:
        """One write holds an answer and what follows it, unless Q-BOT is slow or away."""
        early = asyncio.get_running_loop().call_later(
            _PROMPT_SECONDS, lambda: self._writer.submit(self._diary.save, deepcopy(entry))
        )
        try:
            thought = await self._next(entry.event, finish=False)
        except Refusal:  # `catch_up` does the rest
            thought = None
        finally:
            early.cancel()
        await self._save(entry, thought)

    async def _save(self, entry: Entry, thought: _NextQuestion | Description | None) -> None:
        if thought:
            self._take(entry.event, thought)
        await asyncio.wrap_future(self._writer.submit(self._diary.save, entry))
        name_question(entry.event)

    async def _next(self, event: api.Event, finish: bool) -> _NextQuestion | Description:
        try:
            thought = await self._think(event, finish)
        except WorkerFailed:
            # One dialog that Q-BOT cannot bear must not bring it down for ever.
            self._failures[event.id] += 1
            if self._failures[event.id] < _MOST_FAILURES:
                raise
            thought = _without_qbot(event)
        del self._failures[event.id]
        return thought

    async def _think(self, event: api.Event, finish: bool) -> _NextQuestion | Description:
        def think(client: QBotClient) -> _NextQuestion | Description:
            dialog = _dialog(client, event, 0 if finish else self._asking.questions)
            if dialog.question is None:
                return dialog.describe()
            return _NextQuestion(
                dialog.question, dialog.concern if event.turns else _concern(event)
            )

        return await self._worker.run(think)

    def _give_time(self, event: api.Event) -> None:
        event.expires.FromMilliseconds(round(1000 * (time.time() + self._asking.expire_after)))

    @staticmethod
    def _take(event: api.Event, thought: _NextQuestion | Description) -> None:
        _set_concern(event, thought.concern)
        if isinstance(thought, _NextQuestion):
            event.question.CopyFrom(wire.from_question(thought.question))
            return
        event.description.CopyFrom(wire.from_description(thought))
        event.ClearField("question")
        event.ClearField("expires")
        if thought.review or thought.told:
            event.state = api.Event.ANSWERED
        else:
            event.state = api.Event.NOT_ASKED if event.not_asked else api.Event.UNANSWERED


def _dialog(client: QBotClient, event: api.Event, most: int) -> Dialog:
    seen = pb.Seen(maps=event.maps, labels=event.labels, scene=event.scene)
    return Dialog(client.mind(seen), most, turns=wire.to_turns(event.turns))


def _without_qbot(event: api.Event) -> Description:
    """The scene, and the answers word for word."""
    scene = wire.to_scene(event.scene)
    seen, turns = seen_sentence(scene), wire.to_turns(event.turns)
    told = [turn for turn in turns if visible(turn.answer or "")]
    text = " ".join([seen, *map(quote, told)])
    answers = tuple(str(turn.answer) for turn in told)
    return Description(text, seen, answers, (), scene, concern=_concern(event))


def _concern(event: api.Event) -> Concern | None:
    return cast(Concern, event.concern) or None


def _set_concern(event: api.Event, concern: Concern | None) -> None:
    if concern:
        event.concern = concern
    else:
        event.ClearField("concern")
