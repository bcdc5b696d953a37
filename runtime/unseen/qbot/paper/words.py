"""The word-level text of the paper's networks."""

import re
from collections.abc import Sequence

Sentence = tuple[int, ...]

START, END, UNKNOWN = 0, 1, 2
SPECIAL = ("<start>", "<end>", "<unknown>")
# Longer texts are cut. Under 1% of AVSD's are.
QUESTION_WORDS, ANSWER_WORDS, DESCRIPTION_WORDS = 28, 32, 72

OPENING: Sentence = (START,)
"""Stands first in every history, so that an empty one has something to attend to."""
NO_ANSWER = "i don't know"
"""What the paper's participants said to a question that they could not answer (Appendix D)."""


def split(text: str) -> list[str]:
    return re.findall(r"[^\W_]+|'[a-z]+|[.,?!]", text.lower().replace("’", "'"))


def pair(question: Sentence, answer: Sentence) -> Sentence:
    """One round, as the history encoder reads it."""
    return (*question, END, *answer, END)


class Words:
    """The paper's vocabulary, which turns text into word ids and back."""

    def __init__(self, words: Sequence[str]) -> None:
        """`words` begin with `SPECIAL`."""
        self.words = tuple(words)
        self._ids = {word: index for index, word in enumerate(words)}

    def encode(self, text: str, most: int) -> Sentence:
        return tuple(self._ids.get(word, UNKNOWN) for word in split(text)[:most]) or (UNKNOWN,)

    def decode(self, sentence: Sentence) -> str:
        return re.sub(r" (?=['.,?!])", "", " ".join(self.words[index] for index in sentence))
