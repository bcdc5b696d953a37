"""Find words that a sentence has no source for.

This is the check on the decoder's constraint, so it imports nothing of the runtime's: it has its
own word lists, its own reading of "no", and LemmInflect for word forms.
"""

import re
from collections.abc import Iterable
from functools import cache

from lemminflect import getAllLemmas

_GRAMMAR = frozenset(
    "a an the some this that these those another and or but so then while as when because before "
    "after if than to of in on at by for from with into onto it its they them their themselves who "
    "which there is are was were be been being has have had do does did can could will would not s "
    "cannot "
    "someone something else person resident others first earlier said asked".split()
)
_GENDERS = (
    frozenset("he him his himself man men boy guy male gentleman hes".split()),
    frozenset("she her herself woman women girl lady female shes".split()),
)
_YES = re.compile(
    r"\W*(y(es|ea|eah|ep|up)|correct|sure|👍|(i|he|she|they|it) (did|does|do|is|was|am|are)\W*$)"
    r"|.*\byes\W*$"
)
_NO = re.compile(r"\W*(no|nope|nah)\b")
_DENIAL = re.compile(r"\b(no|not|never|nothing|nobody|without)\b|n ?'t\b")
_INABILITY = re.compile(r"\b(can ?'?t|cannot|couldn ?'?t|won ?'t|wouldn ?'?t|(can|could) not)\b")
_CLAUSE_END = re.compile(
    r"[.,;!?]|\b(?=(?:but|and|just|only|so|because|then|except|besides|i|s?he|they) )"
)


def unsourced_words(
    sentence: str, dialog: Iterable[tuple[str, str | None]], seen: str = ""
) -> list[str]:
    """Content words that are in no undenied answer, accepted question or scene fact."""
    sources = set(_words(seen))
    for question, typed in dialog:
        answer = (typed or "").lower().replace("’", "'")
        if (quotation := f'"{typed}"') in sentence:
            sentence = sentence.replace(quotation, "")  # a quotation is its own source
            sources.update(_words(question))
        for clause in _CLAUSE_END.split(_NO.sub("", answer, count=1)):
            denial = None if _INABILITY.search(clause) else _DENIAL.search(clause)
            sources.update(_words(clause[: denial.start()] if denial else clause))
        # A few words in answer to an open question accept its terms: "What did you eat?" "Toast".
        is_destination = answer.startswith("to ") and "where" in _words(question)
        is_phrase = 0 < len(_words(answer)) <= 4 or is_destination
        is_fragment = is_phrase and not _DENIAL.search(answer)
        if _YES.match(answer) or (is_fragment and re.search(r"(?i)\b(wh|how|any)", question)):
            sources.update(_words(question))
    for gender in _GENDERS:
        if sources & gender:
            sources |= gender - {"boy", "girl"}
    roots = set().union(*map(_roots, sources))
    return [w for w in _words(sentence) if w not in _GRAMMAR and not _roots(w) & roots]


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


@cache
def _roots(word: str) -> frozenset[str]:
    return frozenset([word, *(lemma for found in getAllLemmas(word).values() for lemma in found)])
