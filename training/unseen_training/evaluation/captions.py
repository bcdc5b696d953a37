"""Caption scores from pycocoevalcap, with bootstrap intervals."""

import contextlib
import io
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
    return 100 * np.asarray(Cider().compute_score(_keyed(references), _keyed(sentences))[1])


def other_scores(sentences: Sequence[str], references: Sequence[str]) -> dict[str, float]:
    pair = _keyed(references), _keyed(sentences)
    with contextlib.redirect_stdout(io.StringIO()):
        bleu = Bleu(4).compute_score(*pair)[0]
    return {"bleu4": 100 * bleu[3], "rouge_l": 100 * float(Rouge().compute_score(*pair)[0])}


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


def _keyed(texts: Sequence[str]) -> dict[int, list[str]]:
    return {index: [" ".join(tokenised(text))] for index, text in enumerate(texts)}
