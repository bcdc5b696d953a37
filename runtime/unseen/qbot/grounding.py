"""Which word may come next. The search offers the model no other, so it cannot invent one."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol

from unseen.qbot.words import ARTICLES, FUNCTION_WORDS, PUNCTUATION, Word

_NEEDS_A_WORD = PUNCTUATION | ARTICLES | {"and"}


class Draft(NamedTuple):
    """A sentence under way."""

    words: tuple[Word, ...] = ()
    reward: float = 0.0
    """Added to the log probability, which by itself favours saying little."""
    slot: int = 0
    glue: int = 0

    @property
    def last(self) -> str:
        return self.words[-1].text if self.words else "."


class Grounding(Protocol):
    def words(self) -> Iterable[str]:
        """Every word that `extend` could accept."""

    def extend(self, draft: Draft, word: str) -> Draft | None: ...

    def is_complete(self, draft: Draft) -> bool: ...


def is_malformed(draft: Draft, word: str) -> bool:
    if word in PUNCTUATION:
        return draft.last in _NEEDS_A_WORD
    return word == draft.last and word in FUNCTION_WORDS
