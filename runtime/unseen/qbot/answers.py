"""Read one answer: yes, no or neither, what it asserts and what it denies."""

import re
from dataclasses import dataclass
from typing import Literal

from unseen.qbot.lexicon import Lexicon
from unseen.qbot.words import (
    AUXILIARIES,
    DETERMINERS,
    FUNCTION_WORDS,
    PREPOSITIONS,
    PUNCTUATION,
    SUBJECTS,
    Word,
    plain,
    split_words,
    texts,
    word_set,
)

Clause = tuple[Word, ...]
Stance = Literal["yes", "no"] | None

_YES = word_set("yes yeah yea yep yup yeh ya yah yse yess y aye correct indeed definitely mhm")
_NO = word_set("no nope nah naw n noo nop")
_YES_PHRASES = re.compile(
    r"(sure|ok|okay|right|true|of course|uh huh|uh-huh|that is (right|correct)"
    r"|(i|he|she|we|they|it|there) (sure )?(did|do|does|am|is|are|was|were|have|has))"
)
_EMOJI = {"👍": "yes", "✅": "yes", "👌": "yes", "👎": "no", "❌": "no", "🤷": "not sure"}
_FILLERS = re.compile(
    r"lol|lmao|omg|(ha){2,}h?|(he){2,}|o+h+|a+h+|u+[mh]+|hm+|erm|oops|ugh|tbh|btw|thanks|thx"
    r"|actually|basically|literally|honestly|simply|anyway|just"
)
_OPENERS = word_set("well ok okay sorry so hi hey")
_NEGATIONS = word_set("not no never nothing nobody none neither nor")
_BREAKS = word_set("and but then so because although though while except instead however")
_TAKES_A_CLAUSE = word_set(
    "think thought believe know sure say said tell see hear like if whether that what where why "
    "when how remember guess seem appear do does did"
)
# Being unable to do a thing is a fact about the event; being unable to know it is not.
_UNABLE = re.compile(
    r"\b(can|could|would|will) not (?!(really |quite )?"
    r"(tell|say|see|hear|remember|recall|know|think|make out|be|understand|determine)\b)\w"
)
_TELLS_NOTHING = re.compile(
    r"(maybe|perhaps|possibly|probably|unsure|unknown|skip|pass|n a|na|whatever|who knows"
    r"|(i )?(forget|forgot|think so|guess|guess so|believe so)|hard to (say|tell)|what|huh|why)"
)
_STOP = re.compile(
    r"(please )?(stop( asking)?( me)?( questions)?|enough|no more( questions)?|done|quit|bye"
    r"|i am done|all done|go away|leave me alone|that is (all|it|enough|everything)|nothing else)"
    r"( please| now| really)?"
)
_NOT_THEM = re.compile(r"\b(was|is) not (me|us|a person)\b|^not me$")
_NOBODY = re.compile(r"^(there (was|is) )?(nobody|no one)( (was|is))?( (there|home|here|in.*))?$")


@dataclass(frozen=True)
class Reading:
    stance: Stance = None
    asserted: tuple[Clause, ...] = ()
    """Each starts with the punctuation or conjunction that led into it."""
    denied: frozenset[str] = frozenset()
    unreadable: bool = False
    """Not English, or no words at all: it can only be quoted."""
    nobody: bool = False
    """It says that no person was there."""
    stop: bool = False


def read_answer(answer: str, lexicon: Lexicon) -> Reading:
    words = split_words(answer)
    if not _bare(words):
        meant = next((meaning for emoji, meaning in _EMOJI.items() if emoji in answer), None)
        if meant is None:
            return Reading(unreadable=not all(char.isascii() or char == "…" for char in answer))
        words = split_words(meant)
    words = [word for word in words if not _FILLERS.fullmatch(word.text) or _is_name(word, words)]
    words = _with_true_case(words, answer, lexicon)
    if _is_foreign(words, lexicon):
        return Reading(unreadable=True)
    stance, words = _take_stance(words, lexicon)

    asserted: list[Clause] = []
    denied: set[str] = set()
    nobody = stop = negated = False
    for clause in _clauses(words, lexicon):
        bare = _bare(clause)
        stop = bool(_STOP.fullmatch(bare))
        if stop or not bare or _TELLS_NOTHING.fullmatch(bare):
            continue
        if _YES_PHRASES.fullmatch(bare):
            stance = stance or (None if asserted else "yes")
            continue
        nobody |= bool(_NOBODY.search(bare))
        carried = negated and _continues_denial(clause, lexicon)
        cut = 0 if carried else _denial_start(clause, lexicon)
        negated = cut < len(clause)
        if _bare(clause[:cut]):
            asserted.append(clause[:cut])
        if not _NOT_THEM.search(bare):
            denied |= set(texts(clause[cut:])) - FUNCTION_WORDS - _NEGATIONS
    return Reading(stance, tuple(asserted), frozenset(denied), False, nobody, stop)


def _bare(words: Clause | list[Word]) -> str:
    """The words alone, for matching set phrases."""
    kept = [text for text in texts(words) if text not in PUNCTUATION]
    while kept and kept[0] in _BREAKS:
        del kept[0]
    return " ".join(kept)


def _is_name(word: Word, words: list[Word]) -> bool:
    return word.typed.istitle() and word is not words[0] and word.text != "just"


def _with_true_case(words: list[Word], answer: str, lexicon: Lexicon) -> list[Word]:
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
        cased.append(Word(word.text, word.typed.lower()) if lower else word)
    return cased


def _is_foreign(words: list[Word], lexicon: Lexicon) -> bool:
    english = other = 0.0
    for word in words:
        if word.text in PUNCTUATION or not word.typed[0].isalpha():
            continue
        if word.text in _YES | _NO or all(map(lexicon.knows, word.text.split("-"))):
            # Short words such as "me", "a" and "no" belong to many languages.
            english += (1 if len(word.text) > 2 else 0.6) if word.typed.isascii() else 0
        elif word.typed.istitle():
            other += 0.3
        else:
            other += 0.3 if word.text.endswith(("ed", "ing")) else 1
    return other > english


def _take_stance(words: list[Word], lexicon: Lexicon) -> tuple[Stance, list[Word]]:
    stance: Stance = None
    while words:
        first = re.sub(r"(.)\1+$", r"\1", words[0].text)  # "nooo"
        following = words[1].text if len(words) > 1 else "."
        if first in _YES:
            stance = stance or "yes"
        elif first in _NO and not (first == "no" and _is_denied_by_no(following, lexicon)):
            # "yeah no" means no, and "no yeah" is too rare to trust.
            stance = "no"
        elif not (words[0].text in _OPENERS | PUNCTUATION and len(words) > 1):
            break
        words = words[1:]
    if len(words) > 2 and words[-1].text in _YES:
        return stance or "yes", words[:-1]
    return stance, words


def _is_denied_by_no(following: str, lexicon: Lexicon) -> bool:
    """Tells "no biscuits" from "no I sat down" and "no sat down"."""
    if following in FUNCTION_WORDS | _NO | _NEGATIONS:
        return False
    return not lexicon.is_past(following) or lexicon.is_noun(following)


def _clauses(words: list[Word], lexicon: Lexicon) -> list[Clause]:
    clauses: list[list[Word]] = [[]]
    for index, word in enumerate(words):
        current = clauses[-1]
        previous = words[index - 1].text if index else ""
        if word.text in PUNCTUATION | _BREAKS and _bare(current):
            clauses.append([])
        elif _bare(current) and _runs_on(current, words[index:], previous, lexicon):
            clauses.append([plain(",")])
        clauses[-1].append(plain(".") if word.text == "?" else word)
    return [tuple(clause) for clause in clauses]


def _runs_on(current: list[Word], rest: list[Word], previous: str, lexicon: Lexicon) -> bool:
    """Whether a new clause starts here with no comma, as in "didn't fall i sat down"."""
    if _STOP.fullmatch(_bare(rest)) and rest[0].text in ("that", "nothing"):
        return previous not in PREPOSITIONS | AUXILIARIES
    ahead = texts(rest[:3])
    if not _NEGATIONS & {*texts(current), *ahead}:
        return False
    if ahead[0] in SUBJECTS - {"you"}:
        return previous not in _TAKES_A_CLAUSE | {"as", "before", "after", "until"}
    if ahead[0] in AUXILIARIES and ahead[1:2] == ["not"]:  # "fell couldn't get up"
        return any(lexicon.is_past(text) for text in texts(current) if text not in AUXILIARIES)
    # "did not fall sat down": after "did not" and its verb, a past tense starts afresh.
    said = " ".join(texts(current))
    finished = re.search(r"\b(did not \w+|nothing( much)?$)", said) and previous not in DETERMINERS
    return bool(finished) and lexicon.is_past(ahead[0]) and not lexicon.is_form(ahead[0], "base")


def _denial_start(clause: Clause, lexicon: Lexicon) -> int:
    """Where the denied part of a clause starts; its length if nothing is denied."""
    said = texts(clause)
    if _UNABLE.search(" ".join(said)):
        return len(clause)
    for index, text in enumerate(said):
        previous = said[index - 1] if index else ""
        if text == "without":
            return index
        if text in _NEGATIONS:
            # "tea not coffee" and "came in with no shoes" deny only their ends.
            if text == "no" and previous == "with":
                return index - 1
            is_contrast = text == "not" and previous not in AUXILIARIES | SUBJECTS | {"but"}
            is_contrast &= not lexicon.is_form(previous, "present") and said[index + 1 :] != []
            return index if is_contrast and not AUXILIARIES & set(said[index - 2 : index]) else 0
    return len(clause)


def _continues_denial(clause: Clause, lexicon: Lexicon) -> bool:
    """In "did not eat, drink or sit", the "not" reaches past the comma."""
    lead = texts(clause)[: len(clause) - len(_bare(clause).split())]
    if not set(lead) <= {",", "and"}:
        return False
    said = _bare(clause).split()
    if said[0] in SUBJECTS | AUXILIARIES | {"it", "there", "only"}:
        return False
    if any(lexicon.is_past(text) or lexicon.is_form(text, "present") for text in said[:3]):
        return "or" in said and not lexicon.is_past(said[0])
    return "or" in said or "and" in lead or lexicon.is_form(said[0], "base")
