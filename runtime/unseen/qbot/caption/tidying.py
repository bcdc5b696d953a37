"""Undo how an answer was typed: fillers, shouting and stray capitals."""

import re
from itertools import takewhile

from unseen.qbot.lexicon import Lexicon
from unseen.qbot.words import (
    AUXILIARIES,
    FUNCTION_WORDS,
    NEGATIONS,
    PUNCTUATION,
    SUBJECTS,
    Word,
    plain,
    texts,
)

_FILLERS = re.compile(
    r"lol|lmao|omg|(ha){2,}h?|(he){2,}|o+h+|a+h+|u+[mh]+|hm+|erm|oops|ugh|tbh|btw|thanks|thx"
    r"|actually|basically|literally|honestly|simply|anyway|just"
)
_NO_BREAK_AFTER = AUXILIARIES | {"not", "the"}


def without_fillers(words: list[Word]) -> list[Word]:
    kept: list[Word] = []
    for index, word in enumerate(words):
        previous = kept[-1].text if kept else "."
        # In "nothing much just tidying", the "just" is all that ends the denial.
        ends_a_denial = word.text in ("just", "only", "besides") and previous not in _NO_BREAK_AFTER
        clause = takewhile(lambda text: text not in (".", "but"), texts(reversed(kept)))
        if ends_a_denial and not (NEGATIONS - {"no"}).isdisjoint(clause):
            kept.append(plain("but"))
        elif word.text == "only" and previous in PUNCTUATION:
            continue
        elif not _FILLERS.fullmatch(word.text) or (
            index and word.typed.istitle() and previous != "."
        ):
            kept.append(word)
    return kept


def with_true_case(words: list[Word], answer: str, lexicon: Lexicon) -> list[Word]:
    """Keep capitals that mark a name; drop those of shouting or of a sentence's start."""
    shouted = answer.isupper() or (answer.istitle() and len(words) > 3)
    cased = []
    for index, word in enumerate(words):
        following = words[index + 1].text if index + 1 < len(words) else ""
        opens = index == 0 or words[index - 1].text in (".", "?")
        is_subject = following in AUXILIARIES | {"'s", "and"} or lexicon.is_past(following)
        is_verb = lexicon.is_form(word.text, "gerund") or (
            lexicon.is_past(word.text) and following == "and"
        )
        ordinary = shouted or (opens and word.typed.istitle() and (is_verb or not is_subject))
        lower = word.text in FUNCTION_WORDS and (shouted or opens or word.text in SUBJECTS)
        lower |= ordinary and lexicon.knows(word.text) and word.text != "tv"
        if word.typed in ("Will", "May") and lexicon.is_past(following):
            cased.append(Word(word.text + "o", word.typed))  # a name: it must not read as the verb
        else:
            cased.append(Word(word.text, word.typed.lower()) if lower else word)
    return cased
