"""The caption style: how it asks about one event and describes it."""

from collections.abc import Sequence
from functools import partial

from unseen.dialog.messages import Question, Turn
from unseen.inference.bundle import Bundle, DescriberPart
from unseen.inference.runner import Backend
from unseen.qbot.caption.bank import Bank
from unseen.qbot.caption.checking import is_about_someone_watched, misplaced_words
from unseen.qbot.caption.describer import Describer
from unseen.qbot.caption.evidence import Listener
from unseen.qbot.caption.model import CachedDecoding
from unseen.qbot.caption.policy import Policy, PolicyWeights
from unseen.qbot.caption.situation import Situation
from unseen.qbot.caption.vocabulary import Vocabulary
from unseen.qbot.diary.graph import told_relations, unsure_verbs
from unseen.qbot.diary.hearing import Heard, Hearing
from unseen.qbot.diary.interviewer import DiaryInterviewer
from unseen.scene.facts import Scene

_TRIES = 3  # each without the words that the last one misplaced


class Captioner:
    """The summariser and the fitted policy."""

    def __init__(
        self, bundle: Bundle, part: DescriberPart, backend: Backend, hearing: Hearing
    ) -> None:
        self.listener = Listener(hearing.lexicon)
        self.bank = bundle.read(Bank, "questions.json")
        self.policy = Policy(bundle.read(PolicyWeights, "policy.json"))
        vocabulary = Vocabulary(bundle.file("tokenizer.json").read_text(encoding="utf-8"))
        graphs = backend(bundle, "encoder"), backend(bundle, "decoder")
        self.describer = Describer(
            partial(CachedDecoding, *graphs, part), vocabulary, self.listener
        )


class CaptionInterviewer(DiaryInterviewer):
    """Asks by the fitted policy, and writes a short summary in place of the diary's sentences."""

    def __init__(self, hearing: Hearing, scene: Scene | None, captioner: Captioner) -> None:
        super().__init__(hearing, scene)
        self._captioner = captioner

    def ask(self, turns: Sequence[Turn], may_stop: bool) -> Question | None:
        situation = Situation(self._captioner.bank, self._captioner.listener, self._scene, turns)
        return self._captioner.policy.choose(situation, may_stop)

    def _write(self, heard: Sequence[Heard]) -> str:
        """Falls back on the diary style's sentences if no summary passes the checks."""
        since = max((at for at, turn in enumerate(heard) if turn.may_retract), default=0)
        plain = [turn for turn in heard[since:] if not turn.is_opaque]
        return self._summary(plain) or super()._write(heard)

    def _summary(self, heard: Sequence[Heard]) -> str:
        stated, lexicon = [turn.stated for turn in heard], self._hearing.lexicon
        told, unusable = told_relations(stated, lexicon), unsure_verbs(stated, lexicon)
        # The describer knows only an onlooker's commentary, and garbles a person's own account.
        is_commentary = is_about_someone_watched(told)
        if not is_commentary and any(
            w.speaker != "no" or w.subject != "no" for s in stated for w in s
        ):
            return ""
        turns = [turn.turn for turn in heard]
        for _ in range(_TRIES):
            summary = self._captioner.describer.summarise(self._scene, turns, unusable)
            deeds = told_relations([self._hearing.tag(summary)], lexicon)
            if not (misplaced := misplaced_words(deeds, told)):
                tells_enough = any(is_commentary or deed.action != "be" for deed in deeds)
                return summary if tells_enough else ""
            unusable |= set(map(lexicon.lemma, misplaced))
        return ""
