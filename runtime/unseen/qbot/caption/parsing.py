"""A shallow parse of short sentences: who did what, to what, where."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from unseen.qbot.lexicon import Lexicon
from unseen.qbot.words import (
    AUXILIARIES,
    BE,
    CONJUNCTIONS,
    DETERMINERS,
    FUNCTION_WORDS,
    PARTICLES,
    PREPOSITIONS,
    PUNCTUATION,
    SUBJECTS,
    Word,
    texts,
    word_set,
)

_PLACE_PREPOSITIONS = PREPOSITIONS - word_set("with of for about like")
_ALWAYS_PARTICLES = PARTICLES - word_set("on in through around over")
_LEADS_A_VERB = word_set("start begin keep continue try proceed appear seem")
_COMPOUND_ENDS = word_set("room machine stick board pan")  # living room, walking stick
_ASIDES = word_set("also still finally first later now again probably maybe")


@dataclass(frozen=True)
class Action:
    """One verb of a sentence, with who did it, to what, and where."""

    who: tuple[Word, ...]
    verb: str
    """In its base form, with any particle or negation: "pick up"."""
    object: tuple[Word, ...]
    place: tuple[Word, ...]


def parse(words: Iterable[Word], lexicon: Lexicon) -> list[Action]:
    actions: list[Action] = []
    who: tuple[Word, ...] = ()
    setting: tuple[Word, ...] = ()
    waiting: list[Word] = []
    for phrase in _phrases(list(words), lexicon):
        at = find_verb(texts(phrase), lexicon)
        if at is None:
            if phrase[0].text in _PLACE_PREPOSITIONS and phrase[-1].text not in ("first", "end"):
                setting = tuple(phrase)
            elif phrase[0].text not in FUNCTION_WORDS - DETERMINERS:
                waiting = phrase
            continue
        subject = [w for w in phrase[:at] if w.text not in AUXILIARIES | _ASIDES | {"not"}]
        who = tuple(subject or ([] if actions else waiting)) or who
        verb, thing, place = _predicate(phrase[at:], lexicon)
        negation = "not " if "not" in texts(phrase[:at]) else ""
        actions.append(Action(who, negation + verb, thing, place or setting))
    return actions


def find_verb(said: Sequence[str], lexicon: Lexicon) -> int | None:
    """The index of a clause's main verb."""
    for index, text in enumerate(said):
        previous = said[index - 1] if index else ""
        following = next((t for t in said[index + 1 :] if t not in _ASIDES | {"not"}), "")
        if text in AUXILIARIES:
            forms = ("gerund", "participle") if text in BE | {"has", "have", "had"} else ("base",)
            if following in FUNCTION_WORDS - {"been"} or not lexicon.is_form(following, *forms):
                return index
        elif (
            text in FUNCTION_WORDS
            or previous in (DETERMINERS - {"'s"}) | PREPOSITIONS
            or (text.endswith("ing") and following in _COMPOUND_ENDS and not previous)
        ):
            continue
        elif lexicon.is_past(text) or lexicon.is_form(text, "gerund", "participle", "present"):
            # In "keys fell" and "Rose came", the first word only looks like a verb.
            if index or not (following in AUXILIARIES or _is_only_past(following, lexicon)):
                return index
        elif lexicon.verb(text) and previous in SUBJECTS | AUXILIARIES | {"not", "people"}:
            return index
    return None


def _is_only_past(text: str, lexicon: Lexicon) -> bool:
    return lexicon.is_past(text) and not lexicon.is_noun(text) and text != "dressed"


def _phrases(words: list[Word], lexicon: Lexicon) -> list[list[Word]]:
    phrases: list[list[Word]] = [[]]
    for index, word in enumerate(words):
        if word.text == "and" and phrases[-1]:
            ahead = texts(words[index + 1 :])
            end = next((i for i, t in enumerate(ahead) if t in PUNCTUATION | CONJUNCTIONS), None)
            # "Tom and Zoë came" and "tea and toast" join nouns, not clauses.
            halves = (texts(phrases[-1]), ahead[:end])
            if end != 0 and any(find_verb(half, lexicon) is None for half in halves):
                phrases[-1].append(word)
                continue
        is_a_while = word.text == "while" and texts(phrases[-1][-1:]) == ["a"]
        if word.text in PUNCTUATION | CONJUNCTIONS - {"or"} and not is_a_while:
            phrases.append([])
        else:
            phrases[-1].append(word)
    return [phrase for phrase in phrases if phrase]


def _predicate(
    words: list[Word], lexicon: Lexicon
) -> tuple[str, tuple[Word, ...], tuple[Word, ...]]:
    verb, rest = "be" if words[0].text in BE else lexicon.lemma(words[0].text), words[1:]
    if verb in _LEADS_A_VERB:
        inner = rest[1:] if texts(rest[:1]) == ["to"] else rest
        if inner and inner[0].text not in FUNCTION_WORDS and lexicon.verb(inner[0].text):
            return _predicate(inner, lexicon)
    said = texts(rest)
    if said and said[0] in PARTICLES:
        switches = verb in ("turn", "switch", "put", "knock")
        if said[0] in _ALWAYS_PARTICLES or switches or len(said) == 1:
            verb, rest = f"{verb} {said[0]}", rest[1:]
    elif said and said[-1] in PARTICLES:
        verb, rest = f"{verb} {said[-1]}", rest[:-1]
    said = texts(rest)
    ends = (i for i, text in enumerate(said) if text in (PREPOSITIONS | PARTICLES) - {"of"})
    end = next(ends, len(said))
    starts = (
        i
        for i in range(end, len(said) - 1)
        if said[i] in _PLACE_PREPOSITIONS
        and (said[i] != "to" or said[i + 1] in DETERMINERS | {"bed", "work", "school"})
    )
    thing = rest[:end] if said[:1] != ["of"] else []
    return verb, tuple(thing), tuple(rest[next(starts, len(said)) :])
