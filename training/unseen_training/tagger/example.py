"""A labelled answer. A label that is left out is not known, and teaches nothing."""

from dataclasses import dataclass, field
from typing import NamedTuple

from unseen.qbot.diary.typed import Typed


class Marked(NamedTuple):
    word: Typed
    labels: dict[str, str]
    """From `WORD_LABELS`. `opens` is the pause to put back if the sign before the word is lost."""


@dataclass(frozen=True)
class Example:
    question: str
    """Empty for one that only asks what happened."""
    words: tuple[Marked, ...]
    labels: dict[str, str] = field(default_factory=dict)
    """From `ANSWER_LABELS`."""
    facts: dict[str, bool] = field(default_factory=dict)
