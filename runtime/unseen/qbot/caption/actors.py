"""Who the answers say did each thing."""

from collections import defaultdict
from collections.abc import Iterable

from unseen.qbot.caption.evidence import Statement
from unseen.qbot.caption.parsing import parse
from unseen.qbot.lexicon import Lexicon
from unseen.qbot.words import FIRST_PERSON, FUNCTION_WORDS, word_set

ANYONE = ""
MALES = word_set("man guy boy male gentleman")
FEMALES = word_set("woman lady girl female")
_SAME = {
    **dict.fromkeys(MALES | {"he"}, "he"),
    **dict.fromkeys(FEMALES | {"she"}, "she"),
    **dict.fromkeys(word_set("they person people someone one"), ANYONE),
}
_SETTING = word_set("video clip scene room")


def actor_named(word: str) -> str:
    """One name for all the ways to speak of someone."""
    return _SAME.get(word, word)


def actors_by_verb(statements: Iterable[Statement], lexicon: Lexicon) -> dict[str, set[str]]:
    actors = defaultdict(set)
    for statement in statements:
        for action in parse(statement.answer, lexicon):
            actor = actor_named(action.who[-1].text) if action.who else ANYONE
            is_vague = actor in _SETTING or actor in FUNCTION_WORDS - _SAME.keys() - FIRST_PERSON
            actors[action.verb.split()[0]].add(ANYONE if is_vague else actor)
    return actors


def named_actors(by_verb: dict[str, set[str]]) -> set[str]:
    return set().union(*by_verb.values()) - {ANYONE}
