"""Compare a summary with the answers, so that no action is given to the wrong person."""

from collections import defaultdict
from collections.abc import Sequence

from unseen.dialog.messages import Relation
from unseen.qbot.caption.actors import ANYONE, actor_named
from unseen.qbot.diary.retelling import RESIDENT
from unseen.qbot.words import split_words

_WATCHED = {"he", "she", ANYONE}


def is_about_someone_watched(told: Sequence[Relation]) -> bool:
    return any(relation.who and _actor(relation) in _WATCHED for relation in told)


def misplaced_words(summary: Sequence[Relation], told: Sequence[Relation]) -> set[str]:
    """Verbs given to the wrong person, and people who act in the summary but in no answer."""
    doers = defaultdict(set)
    for relation in told:
        doers[relation.action.split()[0]].add(_actor(relation))
    anyone_who_acted = _WATCHED.union(*doers.values())
    misplaced = set()
    for relation in summary:
        actor, verb = _actor(relation), relation.action.split()[0]
        may_be = _WATCHED | {RESIDENT} if actor == ANYONE else {actor, ANYONE}
        if actor not in anyone_who_acted:
            misplaced.add(actor)
        elif verb != "be" and verb in doers and doers[verb].isdisjoint(may_be):
            misplaced.add(verb)
    return misplaced


def _actor(relation: Relation) -> str:
    """One name for "he" and "a tall man in the hall"; otherwise the last word."""
    if relation.who == RESIDENT:
        return RESIDENT
    names = [actor_named(word.text) for word in split_words(relation.who or "")]
    return next((name for name in names if name in _WATCHED), names[-1] if names else ANYONE)
