"""Any order of calls on a `Dialog`, against a model of it. Its Q-BOT is a fake."""

from contextlib import contextmanager

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from fake_interviewer import ENOUGH, NOT_UNICODE, TOO_LONG, TYPED, FakeInterviewer, sentence_of
from unseen import UnseenError
from unseen.dialog.state_machine import Dialog


class DialogRules(RuleBasedStateMachine):
    @initialize(most=st.integers(0, 10), fewest=st.integers(0, 10))
    def start(self, most, fewest):
        self.interviewer, self.most, self.fewest = FakeInterviewer(), most, fewest
        self.dialog = Dialog(self.interviewer, most, fewest)
        self.answers, self.is_open, self.review, self.correction = [], most > 0, None, None

    @rule(texts=st.lists(TYPED, min_size=1, max_size=4))
    def answer(self, texts):
        for text in texts:
            if text in (TOO_LONG, NOT_UNICODE) or not self.is_open:
                with pytest.raises(UnseenError):
                    self.dialog.answer(text)
                continue
            self.dialog.answer(text) if text else self.dialog.skip()
            self.answers.append(text.strip() or None)
            has_stopped = text == ENOUGH and len(self.answers) >= self.fewest
            self.is_open = len(self.answers) < self.most and not has_stopped

    @rule()
    def finish(self):
        self.dialog.finish()
        self.is_open = False

    @rule()
    def confirm(self):
        assert self.dialog.confirm() == self.dialog.describe()
        self.is_open, self.review = False, self.review or "confirmed"

    @rule(text=TYPED)
    def correct(self, text):
        if text in (TOO_LONG, NOT_UNICODE) or not text.strip():
            with pytest.raises(UnseenError):
                self.dialog.correct(text)
        else:
            self.dialog.correct(text)
            self.is_open, self.review, self.correction = False, "corrected", text.strip()

    @rule()
    def a_failure_of_qbot_changes_nothing(self):
        with self._failing():
            self.dialog.correct("I slept")
        if self.is_open and len(self.answers) + 1 < self.most:
            with self._failing():
                self.dialog.answer("I slept")

    @rule()
    def resume_from_the_turns(self):
        if self.is_open:
            self.dialog = Dialog(self.interviewer, self.most, self.fewest, self.dialog.turns)

    @invariant()
    def it_agrees_with_the_model(self):
        turns, question = self.dialog.turns, self.dialog.question
        assert [turn.answer for turn in turns] == self.answers
        asked = [turn.question for turn in turns] + ([question] if question else [])
        count = len(self.answers) + self.is_open
        assert [one.text for one in asked] == [f"Question {n + 1}?" for n in range(count)]
        description = self.dialog.describe()
        assert description.text == (self.correction or sentence_of(self.answers))
        assert description.review == self.review

    @contextmanager
    def _failing(self):
        self.interviewer.failure = OSError()
        with pytest.raises(OSError):
            yield
        self.interviewer.failure = None


TestDialogRules = DialogRules.TestCase
TestDialogRules.settings = settings(max_examples=100, stateful_step_count=8)
