"""Caption scores from pycocoevalcap, with bootstrap intervals."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from pycocoevalcap.bleu.bleu import Bleu
from pycocoevalcap.cider.cider import Cider
from pycocoevalcap.rouge.rouge import Rouge

_RESAMPLES = 2000


def tokenised(text: str) -> list[str]:
    """Lower-case words without punctuation, as the PTB tokenizer gives them without its Java."""
    return re.findall(r"[^\W_]+(?:-[^\W_]+)*|'s\b", text.lower())


def copy_rule(answers: Sequence[str]) -> str:
    """The baseline: the two longest answers, cut at 22 words."""
    longest = sorted(answers, key=lambda answer: -len(answer.split()))[:2]
    return " ".join(tokenised(" ".join(longest))[:22])


def cider_by_dialog(sentences: Sequence[str], references: Sequence[str]) -> NDArray[np.float64]:
    return 100 * Cider().compute_score(keyed(references), keyed(sentences))[1]


def bleu_scores(sentences: Sequence[str], references: Sequence[str]) -> dict[str, float]:
    scores = Bleu().compute_score(keyed(references), keyed(sentences), verbose=0)[0]
    return {f"bleu{order}": 100 * score for order, score in enumerate(scores, 1)}


def rouge_l(sentences: Sequence[str], references: Sequence[str]) -> float:
    return 100 * float(Rouge().compute_score(keyed(references), keyed(sentences))[0])


def other_scores(sentences: Sequence[str], references: Sequence[str]) -> dict[str, float]:
    bleu4 = bleu_scores(sentences, references)["bleu4"]
    return {"bleu4": bleu4, "rouge_l": rouge_l(sentences, references)}


def with_interval(
    values: NDArray[np.float64], over: NDArray[np.float64] | None = None
) -> dict[str, float]:
    """The mean, or its percentage of the mean of `over`, with a 95% interval over dialogs."""
    picks = np.random.default_rng(0).integers(len(values), size=(_RESAMPLES, len(values)))
    picks[0] = np.arange(len(values))
    means = values[picks].mean(1)
    if over is not None:
        means = 100 * means / np.maximum(over[picks].mean(1), 1e-9)
    low, high = np.percentile(means[1:], [2.5, 97.5])
    return {"mean": float(means[0]), "low": float(low), "high": float(high)}


def keyed(texts: Sequence[str]) -> dict[int, list[str]]:
    """Texts as pycocoevalcap's scorers take them."""
    return {index: [" ".join(tokenised(text))] for index, text in enumerate(texts)}
