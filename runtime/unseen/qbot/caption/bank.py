"""The question bank, as the bundle's `questions.json` holds it."""

from dataclasses import dataclass
from typing import Literal

from pydantic import ConfigDict, with_config

from unseen.scene.facts import Change

Known = Literal[
    "asked",
    "told",
    "bare_yes",
    "action",
    "actor",
    "room",
    "people",
    "company",
    "coming",
    "posture",
    "floor",
]


@with_config(ConfigDict(extra="forbid"))
@dataclass(frozen=True)
class Entry:
    """`questions.yaml` explains the keys."""

    text: str
    topic: str | None = None
    choices: tuple[str, ...] = ()
    at_once: bool = False
    seen: tuple[Change, ...] = ()
    needs: tuple[Known, ...] = ()
    unless: tuple[Known, ...] = ()
    after_words: tuple[str, ...] = ()
    unless_words: tuple[str, ...] = ()


@with_config(ConfigDict(extra="forbid"))
@dataclass(frozen=True)
class Bank:
    """Every question that the caption style can ask, and the words that follow-ups may use."""

    questions: dict[str, Entry]
    things: tuple[str, ...]
    fixtures: dict[str, str]
    verbs: tuple[str, ...]
    verbs_alone: tuple[str, ...]
