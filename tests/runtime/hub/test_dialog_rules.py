"""Any order of calls and faults on the stored dialogs, against a model. Q-BOT is a fake."""

import asyncio
import tempfile
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from pathlib import Path
from unittest.mock import patch

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from fake_interviewer import ENOUGH, NOT_UNICODE, TOO_LONG, TYPED, FakeInterviewer, sentence_of
from unseen import Refusal, UnseenError
from unseen.config.schema import Asking
from unseen.errors import code_of
from unseen.hub.dialogs import Dialogs
from unseen.hub.store.database import Database
from unseen.hub.store.diary import Diary
from unseen.hub.store.erasing import forget
from unseen.hub.store.feed import Feed
from unseen.qbot.process import take_step
from unseen.v1 import home_pb2 as api

ASKING, OUTCOME = Asking(questions=3), api.AnswerResponse
START = 1.8e9
WHICH, PHONES = st.integers(0, 2), st.integers(1, 2)
FAULTS = st.sampled_from([None, None, None, None, "worker", "disk"])


class FakeWorker(FakeInterviewer):
    async def step(self, step):
        return take_step(self, step)


@dataclass
class Expected:
    turns: list = field(default_factory=list)
    """Of a phone and its answer."""
    step: str = "asking"
    """Or "thinking", "closed" or "deleted"."""
    correction: str = ""

    def go_on(self, fault):
        is_over = len(self.turns) == ASKING.questions or ENOUGH in self.answers
        self.step = "thinking" if fault else "closed" if is_over else "asking"

    @property
    def answers(self):
        return [answer for _, answer in self.turns]


class StoredDialogRules(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.stack, self.loop = ExitStack(), asyncio.new_event_loop()
        self.folder = Path(self.stack.enter_context(tempfile.TemporaryDirectory()))
        self.stack.enter_context(closing(self.loop))
        self.stack.enter_context(patch("unseen.hub.store.database._PRAGMAS", ["synchronous = OFF"]))
        self.model, self.mirror, self.cursor, self.now = {}, {}, "", START
        self.restart()

    def teardown(self):
        self.stack.close()

    @initialize(fault=FAULTS)
    def first_event(self, fault):
        self.sight(fault if fault == "worker" else None)

    @rule()
    def restart(self):
        self.database = self.stack.enter_context(closing(Database(self.folder)))
        self.diary, self.worker = Diary(self.database), FakeWorker()
        self.dialogs = Dialogs(self.diary, self.worker.step, ASKING, lambda: self.now, lambda: None)
        self.stack.callback(self.dialogs.close)

    @rule(fault=FAULTS)
    def sight(self, fault):
        result = self._call(self.dialogs.begin(api.Event(camera="hall")), fault)
        assert result == ("unavailable" if fault == "disk" else None)
        if not result:
            self.model[len(self.model) + 1] = Expected(step="thinking" if fault else "asking")

    @rule(which=WHICH, phone=PHONES, texts=st.lists(TYPED, min_size=1, max_size=3), fault=FAULTS)
    def answer(self, which, phone, texts, fault):
        for text in texts:
            self._answer(which, phone, text, 0, fault)

    @rule(which=WHICH, phone=PHONES, ahead=st.sampled_from([-2, -1, 1]), is_same=st.booleans())
    def answer_another_question(self, which, phone, ahead, is_same):
        earlier = self._pick(which)[1].answers[ahead:][:1]
        self._answer(which, phone, earlier[0] if is_same and earlier else "other", ahead, None)

    @rule(which=WHICH, fault=FAULTS, correction=st.sampled_from(["", "", "I slept", "I read"]))
    def finish_or_correct(self, which, fault, correction):
        number, expected = self._pick(which)
        call = (
            self.dialogs.correct(number, correction) if correction else self.dialogs.finish(number)
        )
        result = self._call(call, fault)
        if expected.step == "deleted":
            assert result == "not_found"
        elif fault and (correction or expected.step != "closed"):
            assert result == "unavailable"
        else:
            assert result == self.diary.entry(number).event
            expected.step, expected.correction = "closed", correction or expected.correction

    @rule(has_expired=st.booleans(), fault=FAULTS)
    def catch_up(self, has_expired, fault):
        self.now = START + has_expired * 2 * ASKING.expire_after
        assert self._call(self.dialogs.catch_up(), fault) is None
        self.now = START
        for expected in self.model.values() if not fault else ():
            if has_expired and expected.step != "deleted":
                expected.step = "closed"
            elif expected.step == "thinking":
                expected.go_on(None)

    @rule(which=WHICH)
    def delete(self, which):
        number, expected = self._pick(which)
        assert forget(self.database, [number]) == (expected.step != "deleted")
        expected.step = "deleted"

    @rule()
    def a_client_resumes_from_its_cursor(self):
        async def follow():
            updates = Feed(self.database).updates(self.cursor, api.HomeStatus, lambda: None)
            async for update in updates:
                self.cursor = update.cursor
                self.mirror.pop(update.deleted, None)
                if update.event.id:
                    self.mirror[update.event.id] = update.event
                if update.HasField("status"):
                    await updates.aclose()

        self.loop.run_until_complete(follow())
        stored = {event.id: event for event in self.diary.events(with_maps=True)}
        assert self.mirror == {number: stored.get(number) for number in self.mirror}
        assert self.mirror.keys() >= {event.id for event in self.diary.open_events()}

    @invariant()
    def the_diary_agrees_with_the_model(self):
        kept = {number: one for number, one in self.model.items() if one.step != "deleted"}
        assert [event.id for event in self.diary.events()] == sorted(kept, reverse=True)
        for number, expected in kept.items():
            entry = self.diary.entry(number)
            event, answers = entry.event, [turn.answer for turn in entry.event.turns]
            assert list(zip(entry.answered_by, answers, strict=True)) == expected.turns
            question_id = f"{number}.{len(answers) + 1}" if expected.step == "asking" else ""
            text, state = "", api.Event.OPEN
            if expected.step == "closed":
                text = expected.correction or sentence_of(answers)
                is_told = any(answers) or expected.correction
                state = api.Event.ANSWERED if is_told else api.Event.UNANSWERED
            assert (event.question_id, event.state) == (question_id, state)
            assert event.description.text == text

    def _answer(self, which, phone, text, ahead, fault):
        number, expected = self._pick(which)
        turn = len(expected.turns) + ahead
        result = self._call(self.dialogs.answer(phone, f"{number}.{turn + 1}", text), fault)
        if isinstance(result, api.AnswerResponse):
            assert result.event == self.diary.entry(number).event
            result = result.outcome
        if text in (TOO_LONG, NOT_UNICODE) or turn < 0:
            assert result == "invalid_argument"
        elif expected.step == "deleted":
            assert result == "not_found"
        elif ahead < 0:
            is_repeat = expected.turns[turn] == (phone, text.strip())
            assert result == (OUTCOME.RECORDED if is_repeat else OUTCOME.ALREADY_ANSWERED)
        elif expected.step == "closed":
            assert result == OUTCOME.CLOSED
        elif ahead or expected.step == "thinking":
            assert result == "invalid_argument"
        elif fault == "disk":
            assert result == "unavailable"
        else:
            assert result == OUTCOME.RECORDED
            expected.turns.append((phone, text.strip()))
            expected.go_on(fault)

    def _pick(self, which):
        number = max(1, len(self.model) - which)
        return number, self.model[number]

    def _call(self, call, fault):
        """Its result, or the code of its refusal."""
        refusal = Refusal("unavailable", "a fault")
        self.worker.failure = refusal if fault == "worker" else None
        with ExitStack() as stack:
            if fault == "disk":
                stack.enter_context(patch.object(self.diary, "_changing", side_effect=refusal))
            try:
                return self.loop.run_until_complete(call)
            except UnseenError as error:
                return code_of(error)


TestStoredDialogRules = StoredDialogRules.TestCase
TestStoredDialogRules.settings = settings(max_examples=150, stateful_step_count=20)
