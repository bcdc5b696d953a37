"""Phrases from the answers that a follow-up question can be about."""

from collections.abc import Sequence

from unseen.qbot.caption.bank import Bank
from unseen.qbot.caption.evidence import Heard
from unseen.qbot.caption.parsing import Action
from unseen.qbot.lexicon import Lexicon
from unseen.qbot.words import DETERMINERS, PREPOSITIONS, Word, word_set

_ONLY_HAS = word_set("hold pick grab get take have carry be")
_NEEDS_A_PLACE = word_set("put set place")
_LONGEST_DOING = 6  # words


def follow_ups(heard: Sequence[Heard], bank: Bank, lexicon: Lexicon) -> dict[str, list[str]]:
    """The phrases for each slot of the bank, latest first."""
    things, used, places, first_doings, last_doings = [], [], [], [], []
    for turn in heard:
        for action in turn.actions:
            thing = _noun(action.object)
            if thing in bank.things and action.verb.split()[0] not in _ONLY_HAS:
                used.append(thing)
            if (place := _noun(action.place)) in bank.fixtures and place != "room":
                places.append(f"{bank.fixtures[place]} the {place}")
        answer = turn.statement.answer if turn.statement else []
        things += [
            word.text
            for index, word in enumerate(answer)
            if word.typed in bank.things
            and any(before.text in DETERMINERS for before in answer[max(0, index - 2) : index])
            and not any(after.text in bank.things for after in answer[index + 1 : index + 2])
        ]
        # An answer already says what came before its last action and after its first.
        doings = [_doing(action, bank, lexicon) for action in turn.actions if action.verb != "be"]
        first_doings += doings[:1]
        last_doings += doings[-1:]
    slots = {
        "thing": [thing for thing in things if thing not in used],
        "used": used,
        "place": places,
        "first_doing": first_doings,
        "last_doing": last_doings,
    }
    return {slot: list(dict.fromkeys(filter(None, fills[::-1]))) for slot, fills in slots.items()}


def _noun(phrase: Sequence[Word]) -> str:
    """The last word before any further preposition, as typed: a name matches no list."""
    words = list(phrase)
    while words and words[0].text in PREPOSITIONS:
        del words[0]
    end = next((i for i, word in enumerate(words) if word.text in PREPOSITIONS), len(words))
    return words[end - 1].typed if end else ""


def _doing(action: Action, bank: Bank, lexicon: Lexicon) -> str:
    """Such as "opening the door"; empty if the bank's words cannot say it."""
    base, *particle = action.verb.split()
    if (verb := lexicon.verb(base)) is None:
        return ""
    words = [verb.gerund, *particle]
    thing, place = _noun(action.object), _noun(action.place)
    where = [action.place[0].text, "the", place] if place in (*bank.things, *bank.fixtures) else []
    if base in bank.verbs and (thing in bank.things or thing in bank.fixtures):
        words += ["the", thing]
        if base in _NEEDS_A_PLACE and not particle:
            words = words + where if where else []
    elif base in bank.verbs and where and not thing:
        words += where
    elif action.verb not in bank.verbs_alone or (thing and particle):
        return ""
    return " ".join(words) if len(words) <= _LONGEST_DOING else ""
