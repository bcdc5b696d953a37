"""The paper's Q-BOT behind the interface of the default one."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from unseen.dialog.messages import Question, Turn
from unseen.dialog.state_machine import Interviewer
from unseen.inference.bundle import Bundle
from unseen.inference.runner import Backend, Tensors
from unseen.qbot.diary.hearing import Heard, Hearing
from unseen.qbot.diary.interviewer import DiaryInterviewer
from unseen.qbot.paper.networks import CANDIDATES, Networks, rounds_of
from unseen.qbot.paper.selection import Candidates
from unseen.scene.facts import Scene
from unseen.scene.label_map import LabelMap


class PaperQBot:
    """Asks and describes with the paper's networks. One serves every dialog."""

    def __init__(self, bundle: Bundle, backend: Backend, hearing: Hearing) -> None:
        self.hearing, self._networks = hearing, Networks.load(bundle, backend)
        self._questions = self._networks.settings.questions
        self._numbers = {text: number for number, text in enumerate(self._questions)}
        if self._questions:
            with np.load(bundle.file(CANDIDATES)) as arrays:
                self._candidates = Candidates(arrays["vectors"], arrays["clusters"])

    def interviewer(self, scene: Scene | None, maps: Sequence[LabelMap]) -> Interviewer:
        return _PaperInterviewer(
            self, scene, self._networks.see(maps) if maps else self._blank_sight
        )

    def question(self, turns: Sequence[Turn], sight: Tensors) -> str | None:
        """None once every candidate has been asked."""
        rounds = rounds_of(self._networks.words, turns)
        thought = self._networks.think(rounds, sight)
        if not self._questions:
            return self._networks.write("asker", thought, [question for question, _ in rounds])
        allowed = np.ones((1, len(self._questions)), bool)
        for text in self._numbers.keys() & {turn.question.text for turn in turns}:
            allowed[0, self._numbers[text]] = False
        (number,) = self._candidates.choose(thought["query"], allowed)
        return self._questions[number] if allowed[0, number] else None

    def sentence(self, turns: Sequence[Turn], sight: Tensors) -> str:
        thought = self._networks.think(rounds_of(self._networks.words, turns), sight)
        return self._networks.write("writer", thought)

    @cached_property
    def _blank_sight(self) -> Tensors:
        return self._networks.see(())


class _PaperInterviewer(DiaryInterviewer):
    """Its sentence may be invented, so the graph and the concern come from the answers."""

    def __init__(self, qbot: PaperQBot, scene: Scene | None, sight: Tensors) -> None:
        super().__init__(qbot.hearing, scene)
        self._qbot, self._sight = qbot, sight

    def ask(self, turns: Sequence[Turn], may_stop: bool) -> Question | None:
        """The paper's Q-BOT never stops of its own accord."""
        if any("stop" in turn.facts for turn in self._heard(turns[-1:])):
            return None
        text = self._qbot.question(turns, self._sight)
        return None if text is None else Question(text)

    def _write(self, heard: Sequence[Heard]) -> str:
        return self._qbot.sentence([turn.turn for turn in heard], self._sight)
