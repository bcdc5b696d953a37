"""How much each fact of a prompt matters to a summary. The encoder predicts it, token by token."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from unseen.qbot.caption.evidence import EMPTY_WORDS
from unseen.qbot.caption.vocabulary import Vocabulary
from unseen.qbot.lexicon import Lexicon

Facts = tuple[str, str]
"""A content word's lemma, and that lemma with the one before it: "phone", "pick phone"."""


def facts_by_word(words: Sequence[str], lexicon: Lexicon) -> Iterator[tuple[int, Facts]]:
    previous = ""
    for index, word in enumerate(words):
        if word not in EMPTY_WORDS:
            lemma = lexicon.lemma(word)
            yield index, (lemma, f"{previous} {lemma}")
            previous = lemma


def facts_by_token(
    prompt: Sequence[str], vocabulary: Vocabulary, lexicon: Lexicon
) -> dict[int, Facts]:
    """Keyed by each word's first token."""
    starts = np.cumsum([0, *(len(vocabulary.tokens(word)) for word in prompt)]).tolist()
    return {starts[index]: facts for index, facts in facts_by_word(prompt, lexicon)}


def importance_by_fact(
    facts: Mapping[int, Facts], predicted: NDArray[np.float32]
) -> dict[str, float]:
    importance: dict[str, float] = defaultdict(float)
    for token, pair in facts.items():
        for fact, value in zip(pair, predicted[token].tolist(), strict=True):
            importance[fact] = max(importance[fact], value)
    return dict(importance)
