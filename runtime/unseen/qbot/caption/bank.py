"""The question bank, as the bundle's `questions.json` holds it."""

from typing import Literal

from msgspec import Struct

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


class Entry(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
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


class Bank(Struct, frozen=True, forbid_unknown_fields=True):
    questions: dict[str, Entry]
    things: tuple[str, ...]
    fixtures: dict[str, str]
    verbs: tuple[str, ...]
    verbs_alone: tuple[str, ...]
