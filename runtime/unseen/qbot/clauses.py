"""Cut an answer into clauses, and find how far a "not" reaches."""

import re

from unseen.qbot.lexicon import Lexicon
from unseen.qbot.parsing import find_verb
from unseen.qbot.words import (
    ARTICLES,
    AUXILIARIES,
    BE,
    DETERMINERS,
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
_ADVERBS = word_set("also still just maybe perhaps often sometimes now then again it there")
# Being unable to do a thing is a fact about the event; being unable to know it is not.
_UNABLE = re.compile(
    r"\b(can|could|would|will) not (?!(really |quite )?"
    r"(tell|say|see|hear|remember|recall|know|think|make out|be|understand|determine)\b)\w"
)


def bare(words: Clause | list[Word]) -> str:
    """The words alone, for matching set phrases."""
    kept = [text for text in texts(words) if text not in PUNCTUATION]
    while kept and kept[0] in _BREAKS:
        del kept[0]
    return " ".join(kept)


def split_clauses(words: list[Word], lexicon: Lexicon) -> list[Clause]:
    clauses: list[list[Word]] = [[]]
    for index, word in enumerate(words):
        current = clauses[-1]
        previous = words[index - 1].text if index else ""
        if word.text in PUNCTUATION | _BREAKS and bare(current) and previous not in ARTICLES:
            clauses.append([])
        elif bare(current) and _runs_on(current, words[index:], previous, lexicon):
            clauses.append([plain(",")])
        clauses[-1].append(plain(".") if word.text == "?" else word)
    return [tuple(clause) for clause in clauses]


def _runs_on(current: list[Word], rest: list[Word], previous: str, lexicon: Lexicon) -> bool:
    """Whether a new clause starts here with no comma, as in "didn't fall i sat down"."""
    if STOP.fullmatch(bare(rest)) and rest[0].text in ("that", "nothing"):
        return previous not in PREPOSITIONS | AUXILIARIES
    ahead = texts(rest[:3])
    if not NEGATIONS & {*texts(current), *ahead}:
        return False
    if ahead[0] in SUBJECTS - {"you"}:
        return previous not in _TAKES_A_CLAUSE | {"as", "before", "after", "until"}
    if ahead[0] in AUXILIARIES and ahead[1:2] == ["not"]:  # "fell couldn't get up"
        return any(lexicon.is_past(text) for text in texts(current) if text not in AUXILIARIES)
    # "did not fall sat down": after "did not" and its verb, a past tense starts afresh.
    said = " ".join(texts(current))
    finished = re.search(r"\b(did not \w+|nothing( much)?$)", said) and previous not in DETERMINERS
    return bool(finished) and lexicon.is_past(ahead[0]) and not lexicon.is_form(ahead[0], "base")


def denial_start(clause: Clause, lexicon: Lexicon) -> int:
    """Where the denied part of a clause starts; its length if nothing is denied."""
    said = texts(clause)
    if _UNABLE.search(" ".join(said)):
        return len(clause)
    for index, text in enumerate(said):
        previous = said[index - 1] if index else ""
        if text == "without":
            return index
        if text in NEGATIONS:
            # "came in with no shoes" and "had tea not coffee" deny only their ends.
            if text == "no" and previous == "with":
                return index - 1
            return index if _is_contrast(said[:index], said[index:], lexicon) else 0
    return len(clause)


def _is_contrast(before: list[str], rest: list[str], lexicon: Lexicon) -> bool:
    if not before or not rest[1:]:
        return False
    *earlier, previous = before
    if rest[0] == "no":  # "had lunch no dessert", but not "seems to make no sound"
        is_object = find_verb(earlier, lexicon) is not None and earlier[-1] not in BE | {"to"}
        return is_object and lexicon.is_noun(previous)
    is_adverb = previous in _ADVERBS or (previous.endswith("ly") and not lexicon.is_noun(previous))
    if is_adverb and AUXILIARIES.intersection(earlier[-1:]):  # "was probably not asleep"
        return False
    is_verb = lexicon.is_form(previous, "present") and find_verb(earlier, lexicon) is None
    return rest[0] == "not" and previous not in AUXILIARIES | SUBJECTS | {"but"} and not is_verb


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
