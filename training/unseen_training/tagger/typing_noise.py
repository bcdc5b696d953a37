"""Retype a labelled answer as people type and dictate. The labels follow the words."""

import random
import string
from dataclasses import replace
from itertools import pairwise

from unseen.qbot.diary.labels import WORD_LABELS
from unseen.qbot.diary.typed import Typed, split_typed
from unseen_training.tagger.example import Example, Marked

_OPENINGS = ("um", "erm", "oh", "well", "ah", "uh", "haha", "lol", "sorry", "ok", "hi", "oh well")
_CLOSINGS = ("lol", "haha", "thanks", "thank you", "dear", "love", "thanks love", "x", "lmao")
_NAMES = (
    "pat sue bill rose mark bob drew grant chase rob carol frank tom anna zoe sam priya".split()
)
_WORRIES = ("plea", "injury", "fall", "unwell")


def retyped(example: Example, rng: random.Random) -> Example:
    words = list(example.words)
    if example.labels.get("form") == "statement" and len(words) > 2:
        chance = rng.random()
        if words[0].word.key == "it" and chance < 0.4:  # "was raining" is not the speaker's doing
            words, example = (
                words[1:],
                replace(example, labels=example.labels | {"form": "fragment"}),
            )
        elif chance < 0.2:
            words = _without_subject(words)
        elif chance < 0.26:
            words = _with_a_name(words, rng)
    if example.labels.get("form") in ("statement", "fragment", "quote"):
        if rng.random() < 0.05:
            words = [*asides(rng.choice(_OPENINGS)), *plain(","), *words]
        if rng.random() < 0.05:
            words = [*_without_stop(words), *plain(","), *asides(rng.choice(_CLOSINGS))]
    if rng.random() < 0.35:
        words = _unpunctuated(words)
        words = _hurried(words, rng) if rng.random() < 0.4 else words
    elif rng.random() < 0.5:
        words = _without_stop(words) if rng.random() < 0.7 else [*_without_stop(words), *plain(".")]
    if rng.random() < 0.2:
        words = [_slipped(marked, rng) if rng.random() < 0.15 else marked for marked in words]
    return replace(example, words=tuple(words or example.words))


def joined(first: Example, second: Example) -> Example:
    """Two answers as one. It is as worrying as either, and reassures only if nothing worries."""
    head, *rest = second.words
    opens = {"opens": "stop" if head.labels.get("subject") == "no" else "comma"}
    later = [Marked(head.word, head.labels | opens), *rest]
    if any(m.labels.get("rival") == "subject" for m in first.words):
        later = [_with(m, subject="no") if "subject" in m.labels else m for m in later]
    both = first.facts.keys() & second.facts.keys()
    facts = dict.fromkeys(both, False) | {
        name: True for part in (first, second) for name, holds in part.facts.items() if holds
    }
    if any(facts.get(name) for name in _WORRIES):
        facts = {k: v for k, v in facts.items() if not (v and k in ("fine", "unhurt", "up"))}
    forms = [part.labels.get("form") for part in (first, second)]
    form = "quote" if {"quote", "nothing"} & set(forms) else forms[0]
    words = (*_without_stop(list(first.words)), *plain("."), *later)
    return Example(first.question, words, {"form": form} if form and all(forms) else {}, facts)


def plain(text: str) -> list[Marked]:
    return [Marked(word, dict.fromkeys(WORD_LABELS, "no")) for word in split_typed(text)]


def asides(text: str) -> list[Marked]:
    return [_with(marked, aside="yes") for marked in plain(text)]


def _with(marked: Marked, **labels: str) -> Marked:
    return Marked(marked.word, marked.labels | labels)


def _without_stop(words: list[Marked]) -> list[Marked]:
    return words[:-1] if words[1:] and words[-1].word.text in ".!" else words


def _without_subject(words: list[Marked]) -> list[Marked]:
    """Only where the teacher would put it back: "I go" would become an order."""
    keys = [marked.word.key for marked in words[:3]] + [""] * 3
    if words[0].labels.get("speaker") != "yes" or keys[1] in ("will", "may"):
        return words
    if keys[:2] == ["i", "was"] and keys[2].endswith("ing") and keys[2] != "feeling":
        return [_with(words[2], subject="was"), *words[3:]]
    is_present = any(marked.labels.get("agrees") == "yes" for marked in words[1:3])
    if keys[0] == "i" and (not is_present or keys[1] in ("feel", "need", "am", "have", "think")):
        return [_with(words[1], subject="alone"), *words[2:]]
    return words


def _with_a_name(words: list[Marked], rng: random.Random) -> list[Marked]:
    """A made-up one in place of the first "I", so that no name is taken for a verb."""
    if words[0].word.key != "i" or any(m.labels.get("agrees") != "no" for m in words):
        return words
    syllables = (
        rng.choice("bdjklmnprstvz") + rng.choice("aeiou") for _ in range(rng.randint(1, 3))
    )
    name = rng.choice(["".join(syllables), rng.choice(_NAMES)])
    labels = words[0].labels | {"speaker": "no", "rival": "subject", "name": "yes"}
    return [Marked(Typed("", name), labels), *words[1:]]


def _unpunctuated(words: list[Marked]) -> list[Marked]:
    kept: list[Marked] = []
    for before, marked in zip([None, *words], words, strict=False):
        if marked.word.text in ".,;!?":
            continue
        if before and before.word.text in ".,;!?" and "opens" in marked.labels and kept:
            pause = marked.labels["opens"]
            # With no stop between, "fell hit my head" needs its subject once.
            goes_on = marked.labels.get("subject") == "alone" and pause == "comma"
            marked = _with(marked, pause=pause, **({"subject": "no"} if goes_on else {}))
        kept.append(marked)
    return kept


def _hurried(words: list[Marked], rng: random.Random) -> list[Marked]:
    """As in "got post sat to open it": few articles, and no "and" between deeds."""
    kept = words[:1]
    for before, marked in pairwise(words):
        is_small = (
            marked.word.key in ("a", "an", "the", "my") and marked.labels.get("pause") == "no"
        )
        if (
            before.word.key == "and"
            and kept[1:]
            and marked.labels.get("role") in ("verb", "unsure")
        ):
            kept[-1] = _with(marked, pause="comma")
        elif not (is_small and rng.random() < 0.8):
            kept.append(marked)
    return kept


def _slipped(marked: Marked, rng: random.Random) -> Marked:
    text = marked.word.text
    if marked.word.key in ("i'll", "i'd"):
        text = text.replace("'", "")
    elif len(text) > 5 and text.endswith("ing") and rng.random() < 0.5:
        text = text[:-1]
    elif len(text) > 3 and text.isalpha() and marked.labels.get("speaker", "no") == "no":
        at = rng.randrange(1, len(text) - 1)
        text = rng.choice(
            [
                text[:at] + text[at + 1 :],
                text[:at] + text[at] + text[at:],
                text[:at] + text[at + 1] + text[at] + text[at + 2 :],
                text[:at] + rng.choice(string.ascii_lowercase) + text[at + 1 :],
            ]
        )
    return Marked(Typed(marked.word.space, text), marked.labels)
