"""Read one answer: yes, no or neither, what it asserts and what it denies."""

import re
from dataclasses import dataclass
from typing import Literal

from unseen.qbot.caption.clauses import (
    STOP,
    Clause,
    bare,
    continues_denial,
    denial_start,
    split_clauses,
    with_its_subject,
)
from unseen.qbot.caption.tidying import with_true_case, without_fillers
from unseen.qbot.lexicon import Lexicon
from unseen.qbot.words import (
    FUNCTION_WORDS,
    NEGATIONS,
    NO,
    PUNCTUATION,
    YES,
    Word,
    split_words,
    texts,
    word_set,
)

Stance = Literal["yes", "no"] | None

_YES_PHRASES = re.compile(
    r"(sure|sure (did|do|was|have)|ok|okay|right|true|of course|uh.huh|that is (right|correct)"
    r"|(i|he|she|we|they|it|there) (sure )?(did|do|does|am|is|are|was|were|have|has))"
)
_OPENERS = word_set("well ok okay sorry so hi hey")
_TELLS_NOTHING = re.compile(
    r"(hello|hi|hey|maybe|perhaps|possibly|probably|unsure|unknown|skip|pass|n/a|na|whatever"
    r"|who knows|(i )?(forget|forgot|think so|guess( so)?|believe so)"
    r"|hard to (say|tell)|what|huh|why)"
)
_NOT_THEM = re.compile(r"\b(was|is) not (me|us|a person)\b|^not me$")
_NOBODY = re.compile(r"^(there (was|is) )?(nobody|no one)( (was|is))?( (there|home|here|in.*))?$")
_NO_PHRASES = re.compile(
    r"((of course|definitely|certainly|absolutely) not|not (really|yet|at all)|never"
    r"|(i|he|she|we|they|it|there) (did|do|does|am|is|are|was|were|have|has) not)"
)


@dataclass(frozen=True)
class Reading:
    """What one answer says by itself, before it is set beside its question."""

    stance: Stance = None
    asserted: tuple[Clause, ...] = ()
    """Each starts with the punctuation or conjunction that led into it."""
    denied: frozenset[str] = frozenset()
    nobody: bool = False
    """It says that no person was there."""
    stop: bool = False


def read_answer(answer: str, lexicon: Lexicon) -> Reading:
    words = with_true_case(without_fillers(split_words(answer)), answer, lexicon)
    if STOP.fullmatch(bare(words)) or _TELLS_NOTHING.fullmatch(bare(words)):
        return Reading(stop=bool(STOP.fullmatch(bare(words))))
    stance, words = _take_stance(words, lexicon)

    asserted: list[Clause] = []
    denied: set[str] = set()
    nobody = stop = negated = False
    dropped: Clause = ()
    for index, clause in enumerate(split_clauses(words)):
        said = bare(clause)
        stop = bool(STOP.fullmatch(said))
        if stop or not said or _TELLS_NOTHING.fullmatch(said):
            continue
        if _YES_PHRASES.fullmatch(said) and not (asserted or denied):
            stance = stance or "yes"
            continue
        if index == 0 and _NO_PHRASES.fullmatch(said):
            stance = None if stance == "yes" else "no"  # "yes, I didn't" settles nothing
            continue
        nobody |= bool(_NOBODY.search(said))
        carried = negated and continues_denial(clause, lexicon)
        cut = 0 if carried else denial_start(clause)
        negated = cut < len(clause)
        kept = clause[:cut] if bare(clause[:cut]) else ()
        if kept and dropped:
            kept = with_its_subject(kept, dropped, lexicon)
        if kept:
            asserted.append(kept)
        dropped = () if kept else dropped if carried or cut else clause
        if not _NOT_THEM.search(said):
            denied |= set(texts(clause[cut:])) - FUNCTION_WORDS - NEGATIONS - {"without"}
    return Reading(stance, tuple(asserted), frozenset(denied), nobody, stop)


def _take_stance(words: list[Word], lexicon: Lexicon) -> tuple[Stance, list[Word]]:
    stance: Stance = None
    while words:
        first = words[0].text
        following = words[1].text if len(words) > 1 else "."
        if first in YES and following != "not":
            stance = stance or "yes"
        elif first in NO and not (first == "no" and _is_denied_by_no(following, lexicon)):
            # "yeah no" means no, and "no yeah" is too rare to trust.
            stance = "no"
        elif not (words[0].text in _OPENERS | PUNCTUATION and len(words) > 1):
            break
        words = words[1:]
    if len(words) > 2 and words[-1].text in YES:
        return stance or "yes", words[:-1]
    return stance, words


def _is_denied_by_no(following: str, lexicon: Lexicon) -> bool:
    """Tells "no biscuits" from "no I sat down" and "no sat down"."""
    if following in FUNCTION_WORDS | NO | NEGATIONS:
        return False
    return not lexicon.is_past(following) or lexicon.is_noun(following)
