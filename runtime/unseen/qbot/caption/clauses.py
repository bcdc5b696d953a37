"""Cut an answer into clauses, and find how far a "not" reaches."""

import re

from unseen.qbot.caption.parsing import find_verb
from unseen.qbot.lexicon import Lexicon
from unseen.qbot.words import (
    ARTICLES,
    AUXILIARIES,
    NEGATIONS,
    PREPOSITIONS,
    PUNCTUATION,
    SUBJECTS,
    Word,
    plain,
    texts,
    word_set,
)

Clause = tuple[Word, ...]

STOP = re.compile(
    r"(please )?(stop( asking)?( me)?( questions)?|enough|no more( questions)?|done|quit|bye"
    r"|i am done|all done|go away|leave me alone|that is (all|it|enough|everything)|nothing else)"
    r"( please| now| really)?"
)
_BREAKS = word_set("and but then so because although though while except instead however")
_TAKES_A_CLAUSE = word_set(
    "think thought believe know sure say said tell see hear like if whether that what where why "
    "when how remember guess seem appear do does did"
)
# What follows one of these did not happen, or may not have.
_UNDONE = re.compile(
    r"(forg[eo]t\w*|fail\w*|refus\w*|unable|pretend\w*|meant|supposed|want\w*|need\w*|tr(y|ie)\w*"
    r"|attempt\w*|about|struggl\w*) to|(nearly|almost|hardly|without|if|avoid\w*|stop\w*) .*"
)


def bare(words: Clause | list[Word]) -> str:
    """The words alone, for matching set phrases."""
    kept = [text for text in texts(words) if text not in PUNCTUATION]
    while kept and kept[0] in _BREAKS:
        del kept[0]
    return " ".join(kept)


def split_clauses(words: list[Word]) -> list[Clause]:
    clauses: list[list[Word]] = [[]]
    for index, word in enumerate(words):
        current = clauses[-1]
        previous = words[index - 1].text if index else ""
        if word.text in PUNCTUATION | _BREAKS and bare(current) and previous not in ARTICLES:
            clauses.append([])
        elif bare(current) and _runs_on(current, words[index:], previous):
            clauses.append([plain(",")])
        clauses[-1].append(plain(".") if word.text == "?" else word)
    return [tuple(clause) for clause in clauses]


def _runs_on(current: list[Word], rest: list[Word], previous: str) -> bool:
    """Whether a new clause starts here with no comma, as in "didn't fall i sat down"."""
    if STOP.fullmatch(bare(rest)) and rest[0].text in ("that", "nothing"):
        return previous not in PREPOSITIONS | AUXILIARIES
    ahead = texts(rest[:3])
    if not NEGATIONS & {*texts(current), *ahead}:
        return False
    takes_a_clause = previous in _TAKES_A_CLAUSE | {"as", "before", "after", "until"}
    return ahead[0] in SUBJECTS - {"you"} and not takes_a_clause


def denial_start(clause: Clause) -> int:
    """Where the denied part of a clause starts; its length if nothing is denied."""
    said = texts(clause)
    for index, text in enumerate(said):
        if text in NEGATIONS:
            # "came in with no shoes" denies only its end.
            return index - 1 if said[index - 1 : index + 1] == ["with", "no"] else 0
        if _UNDONE.fullmatch(" ".join(said[index : index + 2])):
            return index
    return len(clause)


def with_its_subject(clause: Clause, denied: Clause, lexicon: Lexicon) -> Clause:
    """In "Dad wasn't looking and tripped", keep "Dad" though his clause is dropped."""
    said, before = bare(clause).split(), bare(denied).split()
    if find_verb(said, lexicon) != 0:
        return clause
    lead, start = len(clause) - len(said), len(denied) - len(before)
    end = next((i for i, text in enumerate(before) if text in AUXILIARIES | NEGATIONS), 0)
    end = min(end, find_verb(before, lexicon) or end)
    return (*clause[:lead], *denied[start : start + end], *clause[lead:]) if end else ()


def continues_denial(clause: Clause, lexicon: Lexicon) -> bool:
    """In "did not eat, drink or sit", the "not" reaches past the comma."""
    lead = texts(clause)[: len(clause) - len(bare(clause).split())]
    if not set(lead) <= {",", "and"}:
        return False
    said = bare(clause).split()
    if said[0] in SUBJECTS | AUXILIARIES | {"it", "there", "only"}:
        return False
    if any(lexicon.is_past(text) or lexicon.is_form(text, "present") for text in said[:3]):
        return "or" in said and not lexicon.is_past(said[0])
    return "or" in said or "and" in lead or lexicon.is_form(said[0], "base")
