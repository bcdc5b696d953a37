"""The paper's measures: caption scores (section IV-B1) and Self-BLEU (Appendix D)."""

import math
import shutil
from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from statistics import fmean

from pycocoevalcap.bleu.bleu_scorer import precook
from pycocoevalcap.meteor.meteor import Meteor
from pycocoevalcap.spice import get_stanford_models as stanford
from pycocoevalcap.spice.spice import Spice

from unseen_training.evaluation.captions import (
    bleu_scores,
    cider_by_dialog,
    keyed,
    rouge_l,
    tokenised,
)

_ORDERS = 4
_NO_MATCH = 0.1  # what Texygen's smoothing counts for an order with no shared n-gram

_Grams = frozenset[tuple[tuple[str, ...], int]]


def caption_scores(sentences: Sequence[str], references: Sequence[str]) -> dict[str, float]:
    """Times 100. METEOR needs Java, and SPICE its Stanford jars too; without, they are left out."""
    scores = bleu_scores(sentences, references)
    if shutil.which("java"):
        cases = keyed(references), keyed(sentences)
        scores["meteor"] = 100 * _meteor().compute_score(*cases)[0]
        if _has_spice_jars():
            scores["spice"] = 100 * float(Spice().compute_score(*cases)[0])
    scores["rouge_l"] = rouge_l(sentences, references)
    scores["cider"] = float(cider_by_dialog(sentences, references).mean())
    return scores


def self_bleu(dialogs: Sequence[Sequence[str]]) -> float:
    """BLEU-4 of each question against the others of its dialog: 0 is varied, 1 is all alike.

    A dialog of one question repeats nothing, and is not counted.
    """
    counts = Counter(tuple(questions) for questions in dialogs if len(questions) > 1)
    total = sum(count * _dialog_self_bleu(questions) for questions, count in counts.items())
    return total / max(counts.total(), 1)


class _RememberingMeteor(Meteor):  # type: ignore[misc]
    """Aligns each pair of sentences once."""

    def __init__(self) -> None:
        super().__init__()
        self._known: dict[tuple[str, ...], str] = {}

    def _stat(self, sentence: str, references: list[str]) -> str:
        if (key := (sentence, *references)) not in self._known:
            self._known[key] = super()._stat(sentence, references)
        return self._known[key]

    def __del__(self) -> None:
        # The parent waits for its own lock here, and so hangs for ever after Ctrl-C.
        with self.meteor_p:
            self.meteor_p.kill()


@cache
def _meteor() -> _RememberingMeteor:
    """One for the process, as Java takes seconds to read the paraphrase table."""
    return _RememberingMeteor()


def _has_spice_jars() -> bool:
    """Asked first, because `Spice()` downloads them otherwise."""
    folder = Path(stanford.SPICEDIR, stanford.SPICELIB)
    return all((folder / f"{stanford.JAR}{end}").exists() for end in (".jar", "-models.jar"))


def _dialog_self_bleu(questions: Sequence[str]) -> float:
    grams = [_grams(question) for question in questions]
    shared = [_in_two_or_more(order) for order in zip(*grams, strict=True)]
    lengths = [len(orders[0]) for orders in grams]
    scores = []
    for index, (orders, length) in enumerate(zip(grams, lengths, strict=True)):
        matches = [len(own & common) for own, common in zip(orders, shared, strict=True)]
        if not matches[0]:
            scores.append(0.0)
            continue
        precision = math.prod(
            (matched or _NO_MATCH) / max(len(own), 1)
            for matched, own in zip(matches, orders, strict=True)
        )
        others = lengths[:index] + lengths[index + 1 :]
        closest = min((abs(other - length), other) for other in others)[1]
        scores.append(precision ** (1 / _ORDERS) * min(1, math.exp(1 - closest / length)))
    return fmean(scores)


@lru_cache(maxsize=1 << 14)
def _grams(question: str) -> list[_Grams]:
    """The n-grams of each order. Repeats are numbered, so that intersecting clips the counts."""
    counts = precook(" ".join(tokenised(question)), _ORDERS)[1]
    numbered = [(gram, repeat) for gram, count in counts.items() for repeat in range(count)]
    return [
        frozenset(item for item in numbered if len(item[0]) == order + 1)
        for order in range(_ORDERS)
    ]


def _in_two_or_more(questions: Sequence[_Grams]) -> _Grams:
    seen: _Grams = frozenset()
    shared: _Grams = frozenset()
    for grams in questions:
        shared |= seen & grams
        seen |= grams
    return shared
