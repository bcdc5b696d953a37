"""Q-BOT: asks about an event and describes it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from unseen.errors import UnseenError
from unseen.inference.bundle import Bundle, BundlePath, PaperPart
from unseen.inference.onnx_runtime import on_cpu
from unseen.inference.plan import Choice
from unseen.inference.runner import Backend
from unseen.qbot.bank import Bank
from unseen.qbot.describer import Describer
from unseen.qbot.dialog import Dialog, Mind
from unseen.qbot.evidence import Listener
from unseen.qbot.lexicon import Lexicon, WordLists
from unseen.qbot.messages import (
    DEFAULT_QUESTIONS,
    MAX_QUESTIONS,
    Description,
    Question,
    Turn,
    checked_text,
)
from unseen.qbot.model import CachedDecoding
from unseen.qbot.policy import Policy, PolicyWeights
from unseen.qbot.situation import Situation
from unseen.qbot.vocabulary import Vocabulary
from unseen.scene.facts import Scene
from unseen.scene.label_map import LabelMap
from unseen.scene.reading import read_scene

if TYPE_CHECKING:
    from unseen.inference.settings import InferenceSettings


class QBot:
    """Keeps no dialog state, so one serves any number of dialogs and threads."""

    def __init__(self, bundle: Bundle, backend: Backend = on_cpu) -> None:
        self.listener = Listener(Lexicon(bundle.read(WordLists, "lexicon.json")))
        self.reads_maps = "viewer" in bundle.graphs("describer")
        """The maps themselves, and not only the scene."""
        part, self._paper = bundle.manifest.describer, None
        if isinstance(part, PaperPart):
            from unseen.qbot.paper.mind import PaperQBot

            self._paper = PaperQBot(bundle, backend, self.listener)
            return
        self.bank = bundle.read(Bank, "questions.json")
        self.policy = Policy(bundle.read(PolicyWeights, "policy.json"))
        vocabulary = Vocabulary(bundle.file("tokenizer.json").read_text(encoding="utf-8"))
        graphs = backend(bundle, "encoder"), backend(bundle, "decoder")
        read = partial(CachedDecoding, *graphs, part)
        self.describer = Describer(read, vocabulary, self.listener)

    @classmethod
    def load(
        cls, bundle: BundlePath = None, backend: "Choice | InferenceSettings" = "cpu"
    ) -> "QBot":
        """From a bundle folder, or the default bundle."""
        from unseen.inference.backends import chosen_backend  # the children need none of it

        source = Bundle(bundle)
        return cls(source, chosen_backend(backend, source, "describer"))

    def start(
        self,
        start_map: LabelMap | None = None,
        end_map: LabelMap | None = None,
        max_questions: int = DEFAULT_QUESTIONS,
        min_questions: int = 1,
    ) -> Dialog:
        """After `min_questions`, Q-BOT stops as soon as more would add little."""
        return Dialog(self.mind(start_map, end_map), max_questions, min_questions)

    def describe(
        self,
        dialog: Iterable[tuple[str, str | None]],
        start_map: LabelMap | None = None,
        end_map: LabelMap | None = None,
    ) -> Description:
        """From finished pairs of a question and its answer, which is None if it was skipped."""
        turns = [_turn(pair) for pair in dialog]
        if len(turns) > MAX_QUESTIONS:
            raise UnseenError(f"a dialog has {MAX_QUESTIONS} questions at most, not {len(turns)}")
        return self.mind(start_map, end_map).describe(turns, None)

    def mind(self, start_map: LabelMap | None, end_map: LabelMap | None) -> Mind:
        """One map alone stands for both ends."""
        maps = [label_map for label_map in (start_map, end_map) if label_map is not None]
        for given in maps:
            if not isinstance(given, LabelMap):
                raise UnseenError(f"Q-BOT takes a LabelMap, not {type(given).__name__}")
        return self.mind_of(read_scene(maps[0], maps[-1]) if maps else None, maps)

    def mind_of(self, scene: Scene | None, maps: Sequence[LabelMap] = ()) -> Mind:
        return self._paper.mind(scene, maps) if self._paper else _Event(self, scene)


@dataclass(frozen=True)
class _Event:
    qbot: QBot
    scene: Scene | None

    def ask(self, turns: Sequence[Turn], may_stop: bool) -> Question | None:
        situation = Situation(self.qbot.bank, self.qbot.listener, self.scene, turns)
        return self.qbot.policy.choose(situation, may_stop)

    def describe(self, turns: Sequence[Turn], correction: str | None) -> Description:
        return self.qbot.describer.describe(self.scene, turns, correction)


def _turn(pair: object) -> Turn:
    if not isinstance(pair, tuple | list) or len(pair) != 2:
        raise UnseenError("a dialog is a list of (question, answer) pairs")
    answer = None if pair[1] is None else checked_text(pair[1], "an answer")
    return Turn(Question(checked_text(pair[0], "a question")), answer or None)
