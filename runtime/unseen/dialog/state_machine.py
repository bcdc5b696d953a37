"""One dialog, as a state machine with no I/O of its own."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

from unseen.dialog.messages import (
    DEFAULT_QUESTIONS,
    MAX_QUESTIONS,
    Concern,
    Description,
    Question,
    Turn,
    checked_text,
)
from unseen.errors import UnseenError


class Interviewer(Protocol):
    """Q-BOT at work on one event, in this process or in the worker."""

    def ask(self, turns: Sequence[Turn], may_stop: bool) -> Question | None: ...

    def concern(self, turns: Sequence[Turn]) -> Concern | None: ...

    def describe(self, turns: Sequence[Turn], correction: str | None) -> Description: ...


def checked_answer(text: str) -> str | None:
    """None for a skip."""
    return checked_text(text, "the answer") or None


def checked_correction(text: str) -> str:
    if not (correction := checked_text(text, "the correction")):
        raise UnseenError("the correction is empty; type the sentence as it should be")
    return correction


class Dialog:
    """The questions and answers about one event, up to its description."""

    def __init__(
        self,
        interviewer: Interviewer,
        max_questions: int = DEFAULT_QUESTIONS,
        min_questions: int = 1,
        turns: Sequence[Turn] = (),
    ) -> None:
        """`turns` are those of a dialog that is being resumed."""
        for name, count in (("max_questions", max_questions), ("min_questions", min_questions)):
            if not isinstance(count, int) or not 0 <= count <= MAX_QUESTIONS:
                raise UnseenError(f"{name} must be from 0 to {MAX_QUESTIONS}, not {count!r}")
        self._interviewer, self._most, self._fewest = interviewer, max_questions, min_questions
        self._description: Description | None = None
        self.turns = tuple(turns)
        self.question = self._next(self.turns)
        """The open question; None when the dialog is over."""

    @property
    def concern(self) -> Concern | None:
        """From the scene and the answers so far."""
        return (
            self._description.concern
            if self._description
            else self._interviewer.concern(self.turns)
        )

    def answer(self, text: str) -> None:
        """An empty answer skips. A refused one leaves the question open."""
        answer = checked_answer(text)
        if self.question is None:
            raise UnseenError("the dialog is over; there is no question to answer")
        turns = (*self.turns, Turn(self.question, answer))
        self.question, self.turns, self._description = self._next(turns), turns, None

    def skip(self) -> None:
        self.answer("")

    def finish(self) -> None:
        """End now, dropping the open question."""
        self.question = None

    def describe(self) -> Description:
        """From the answers so far."""
        if self._description is None:
            self._description = self._interviewer.describe(self.turns, None)
        return self._description

    def confirm(self) -> Description:
        """The resident agrees with the sentence. This ends the dialog."""
        description = self.describe()
        self._description = replace(description, review=description.review or "confirmed")
        self.finish()
        return self._description

    def correct(self, text: str) -> Description:
        """The resident's own sentence replaces Q-BOT's, as typed. This ends the dialog."""
        self._description = self._interviewer.describe(self.turns, checked_correction(text))
        self.finish()
        return self._description

    def _next(self, turns: Sequence[Turn]) -> Question | None:
        if len(turns) >= self._most:
            return None
        return self._interviewer.ask(turns, may_stop=len(turns) >= self._fewest)
