"""Words as the tagger's tokens."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from tokenizers import Tokenizer

from unseen.qbot.diary.typed import Typed

TOKENIZER = "tagger.tokenizer.json"
SPECIAL = ("[PAD]", "[UNK]", "[CLS]", "[SEP]")
START, END = 2, 3
MOST_ANSWER_TOKENS, MOST_QUESTION_TOKENS = 100, 24
MOST_TOKENS = MOST_ANSWER_TOKENS + MOST_QUESTION_TOKENS + 3
_MOST_OF_A_WORD = 8


class Prompt(NamedTuple):
    tokens: list[int]
    parts: list[int]
    """0 for the answer's tokens, and 1 for the question's, which follow."""
    starts: list[int]
    """The first token of each word of the answer."""


class Tokens:
    def __init__(self, tokenizer_json: str) -> None:
        self._model = Tokenizer.from_str(tokenizer_json).model
        self.of = lru_cache(20_000)(self._of)

    def prompt(self, question: Sequence[Typed], answer: Sequence[Typed]) -> Prompt:
        """The answer must have `MOST_ANSWER_TOKENS` at most."""
        tokens, starts = [START], []
        for word in answer:
            starts.append(len(tokens))
            tokens += self.of(word.text)
        asked = [token for word in question for token in self.of(word.text)]
        asked = [*asked[-MOST_QUESTION_TOKENS:], END] if asked else []
        return Prompt([*tokens, END, *asked], [0] * (len(tokens) + 1) + [1] * len(asked), starts)

    def _of(self, word: str) -> tuple[int, ...]:
        # Taken apart, "2½" would read as 21.
        letters = unicodedata.normalize("NFKD", re.sub("[¼-¾⅐-⅞]", " half", Typed("", word).key))
        plain = "".join(char for char in letters if not unicodedata.combining(char))
        pieces = re.findall(r"\w+|\S", plain) or ["?"]
        tokens = [token.id for piece in pieces for token in self._model.tokenize(piece)]
        return tuple(tokens[:_MOST_OF_A_WORD])
