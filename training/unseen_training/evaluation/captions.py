"""Caption scores from pycocoevalcap, with bootstrap intervals. A repeated pair is scored once."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from pycocoevalcap.bleu.bleu_scorer import BleuScorer
from pycocoevalcap.cider.cider_scorer import CiderScorer, cook_refs, cook_test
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
    pairs = _pairs(sentences, references)
    counts = Counter(pairs)
    cooked = {reference: cook_refs([reference]) for reference in {ref for _, ref in counts}}
    # Every case counts towards the word weights, but scoring stops after the distinct ones.
    repeats = (counts - Counter(counts.keys())).elements()
    scorer = CiderScorer()
    scorer.ctest = [cook_test(sentence) for sentence, _ in counts]
    scorer.crefs = [cooked[reference] for _, reference in (*counts, *repeats)]
    scorer.compute_doc_freq()
    scores = dict(zip(counts, scorer.compute_cider(), strict=True))
    return 100 * np.array([scores[pair] for pair in pairs])


def bleu_scores(sentences: Sequence[str], references: Sequence[str]) -> dict[str, float]:
    scorer = BleuScorer()
    for (sentence, reference), count in Counter(_pairs(sentences, references)).items():
        scorer.ctest += count * BleuScorer(sentence, [reference]).ctest
    scores = scorer.compute_score(option="closest")[0]
    return {f"bleu{order}": 100 * score for order, score in enumerate(scores, 1)}


def rouge_l(sentences: Sequence[str], references: Sequence[str]) -> float:
    counts = Counter(_pairs(sentences, references))
    scores = [Rouge().calc_score([sentence], [reference]) for sentence, reference in counts]
    return 100 * float(np.average(scores, weights=list(counts.values())))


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
    return {index: [_plain(text)] for index, text in enumerate(texts)}


def _pairs(sentences: Sequence[str], references: Sequence[str]) -> list[tuple[str, str]]:
    return list(zip(map(_plain, sentences), map(_plain, references), strict=True))


@lru_cache(maxsize=1 << 14)
def _plain(text: str) -> str:
    return " ".join(tokenised(text))
