"""Words as the describer's tokens."""

from collections.abc import Iterable
from functools import lru_cache

from tokenizers import Tokenizer

START, END = 0, 1
WORD_START = "▁"
_ATTACHED = frozenset([".", ",", "?", ":", "'s"])


class Vocabulary:
    """The describer's tokenizer, applied one word at a time and cached."""

    def __init__(self, tokenizer_json: str) -> None:
        self.tokenizer_json = tokenizer_json
        self._model = Tokenizer.from_str(tokenizer_json).model
        self.tokens = lru_cache(20_000)(self._tokens)

    def encode(self, words: Iterable[str]) -> list[int]:
        return [token for word in words for token in self.tokens(word)]

    def _tokens(self, word: str) -> tuple[int, ...]:
        text = word if word in _ATTACHED else WORD_START + word
        return tuple(token.id for token in self._model.tokenize(text))
