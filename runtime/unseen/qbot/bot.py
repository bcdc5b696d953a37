"""Q-BOT: asks about an event and describes it."""

import threading
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from unseen.config.inference import Choice, InferenceSettings
from unseen.dialog.messages import (
    DEFAULT_QUESTIONS,
    MAX_QUESTIONS,
    Description,
    Question,
    Style,
    Turn,
    checked_style,
    checked_text,
)
from unseen.dialog.state_machine import Dialog, Interviewer
from unseen.errors import UnseenError
from unseen.inference.backends import chosen_backend
from unseen.inference.bundle import Bundle, BundlePath, DescriberPart, PaperPart
from unseen.inference.cpu import on_cpu
from unseen.inference.runner import Backend
from unseen.qbot.diary.hearing import Hearing
from unseen.qbot.diary.interviewer import DiaryInterviewer
from unseen.qbot.diary.tagger import Tagger
from unseen.qbot.diary.tokens import TOKENIZER, Tokens
from unseen.qbot.lexicon import Lexicon, WordLists
from unseen.scene.facts import Scene
from unseen.scene.label_map import LabelMap
from unseen.scene.reading import read_scene

if TYPE_CHECKING:
    from unseen.qbot.caption.interviewer import Captioner


class QBot:
    """Keeps no dialog state, so one serves any number of dialogs and threads."""

    def __init__(self, bundle: Bundle, backend: Backend = on_cpu) -> None:
        self._bundle, self._backend = bundle, backend
        tokens = Tokens(bundle.file(TOKENIZER).read_text(encoding="utf-8"))
        lexicon = Lexicon(bundle.read(WordLists, "lexicon.json"))
        self.hearing = Hearing(Tagger(backend(bundle, "tagger"), tokens), lexicon)
        self._captioner: Captioner | None = None
        self._loading, self._paper = threading.Lock(), None
        if isinstance(bundle.manifest.describer, PaperPart):
            from unseen.qbot.paper.interviewer import PaperQBot

            self._paper = PaperQBot(bundle, backend, self.hearing)

    @classmethod
    def load(cls, bundle: BundlePath = None, backend: Choice | InferenceSettings = "cpu") -> "QBot":
        """From a bundle folder, or the default bundle."""
        return cls(Bundle(bundle), chosen_backend(backend))

    def start(
        self,
        start_map: LabelMap | None = None,
        end_map: LabelMap | None = None,
        max_questions: int = DEFAULT_QUESTIONS,
        min_questions: int = 1,
        style: Style = "diary",
    ) -> Dialog:
        """After `min_questions`, Q-BOT stops as soon as more would add little."""
        return Dialog(self.interviewer(start_map, end_map, style), max_questions, min_questions)

    def describe(
        self,
        dialog: Iterable[tuple[str, str | None]],
        start_map: LabelMap | None = None,
        end_map: LabelMap | None = None,
        style: Style = "diary",
    ) -> Description:
        """From finished pairs of a question and its answer, which is None if it was skipped."""
        turns = [_turn(pair) for pair in dialog]
        if len(turns) > MAX_QUESTIONS:
            raise UnseenError(f"a dialog has {MAX_QUESTIONS} questions at most, not {len(turns)}")
        return self.interviewer(start_map, end_map, style).describe(turns, None)

    def interviewer(
        self, start_map: LabelMap | None, end_map: LabelMap | None, style: Style = "diary"
    ) -> Interviewer:
        """One map alone stands for both ends."""
        maps = [label_map for label_map in (start_map, end_map) if label_map is not None]
        for given in maps:
            if not isinstance(given, LabelMap):
                raise UnseenError(f"Q-BOT takes a LabelMap, not {type(given).__name__}")
        scene = read_scene(maps[0], maps[-1]) if maps else None
        return self.interviewer_for(scene, maps, checked_style(style))

    def interviewer_for(
        self, scene: Scene | None, maps: Sequence[LabelMap] = (), style: Style = "diary"
    ) -> Interviewer:
        """A bundle of the paper's Q-BOT has only that one, whatever the style."""
        if self._paper:
            return self._paper.interviewer(scene, maps)
        if style == "diary":
            return DiaryInterviewer(self.hearing, scene)
        from unseen.qbot.caption.interviewer import CaptionInterviewer

        return CaptionInterviewer(self.hearing, scene, self.captioner())

    def captioner(self) -> "Captioner":
        """Loaded when it is first needed, which in a home of the diary style is never."""
        from unseen.qbot.caption.interviewer import Captioner

        part = self._bundle.manifest.describer
        assert isinstance(part, DescriberPart)
        with self._loading:
            if self._captioner is None:
                self._captioner = Captioner(self._bundle, part, self._backend, self.hearing)
            return self._captioner


def _turn(pair: object) -> Turn:
    if not isinstance(pair, tuple | list) or len(pair) != 2:
        raise UnseenError("a dialog is a list of (question, answer) pairs")
    answer = None if pair[1] is None else checked_text(pair[1], "an answer")
    return Turn(Question(checked_text(pair[0], "a question")), answer or None)
