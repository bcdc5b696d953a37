"""What the maps and the answers have settled, and so which questions still make sense."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from unseen.dialog.messages import Question, Turn
from unseen.qbot.caption.bank import Bank, Entry, Known
from unseen.qbot.caption.evidence import Heard, Listener
from unseen.qbot.caption.follow_ups import follow_ups
from unseen.qbot.caption.passages import PLACES
from unseen.qbot.words import FIRST_PERSON, texts, word_set
from unseen.scene.facts import Scene
from unseen.scene.wording import seen_sentence

_COMPANY = word_set("we us two three both together")
_PEOPLE = word_set("he she they we man woman person guy lady boy girl someone")
_NOT_PEOPLE = word_set("cat cats dog dogs kitten puppy pet robot the it a")
_REOPENING_TOPICS = ("next", "more")


@dataclass(frozen=True)
class Candidate:
    """A question that could be asked next. One that is `at_once` goes before the scored ones."""

    question: Question
    at_once: bool
    age: int = 0
    """For a follow-up, how many later things or actions it passes over."""
    mentions: int = 0
    """For a follow-up, how often the answers have used its last word."""


class Situation:
    """A dialog so far: what is known from it and the scene, and what is left to ask."""

    def __init__(
        self, bank: Bank, listener: Listener, scene: Scene | None, turns: Sequence[Turn]
    ) -> None:
        self._bank, self._lexicon, self._scene = bank, listener.lexicon, scene
        self.turns = turns
        self.heard = [listener.hear(turn) for turn in turns]
        self.told = [text for h in self.heard if h.statement for text in texts(h.statement.sources)]
        self.actions = [action for heard in self.heard for action in heard.actions]
        self.lemmas = {self._lexicon.lemma(text) for text in self.told}
        self._denied = {self._lexicon.lemma(t) for heard in self.heard for t in heard.denied}
        self.known = self._known()

    def candidates(self) -> list[Candidate]:
        closed = self._closed_topics()
        fills = {"you": self._addressee()}
        if self._scene:
            fills["seen"] = seen_sentence(self._scene, with_room=False)
        slots = follow_ups(self.heard, self._bank, self._lexicon)
        return [
            candidate
            for key, entry in self._bank.questions.items()
            if entry.topic not in closed and self._applies(entry)
            for candidate in self._unasked(key, entry, fills, slots)
        ]

    def _known(self) -> set[Known]:
        scene, told = self._scene, set(self.told)
        subjects = {text for action in self.actions for text in texts(action.who)}
        is_person = subjects & (_PEOPLE | FIRST_PERSON) or not subjects & _NOT_PEOPLE
        people = scene.last_seen.people if scene else None
        facts: dict[Known, object] = {
            "asked": self.turns,
            "told": told,
            "bare_yes": self.heard
            and "anything" in self.turns[-1].question.text
            and self.heard[-1].reading.stance == "yes"
            and not self.heard[-1].reading.asserted,
            "action": any(map(_tells_an_action, self.heard)),
            "actor": is_person
            and not any(heard.reading.nobody for heard in self.heard)
            and (people != 0 or self.actions),
            "room": told & PLACES or (scene and scene.room),
            "people": scene or told & (_COMPANY | {"alone"}),
            "company": (people or 0) > 1 or told & _COMPANY,
            "coming": scene,
            "posture": scene and scene.last_seen.posture == "low",
            "floor": scene and scene.end.on == "floor",
        }
        return {name for name, holds in facts.items() if holds}

    def _closed_topics(self) -> set[str]:
        closed: set[str] = set()
        for turn, heard in zip(self.turns, self.heard, strict=True):
            entry = self._bank.questions.get(turn.question.key)
            if entry and entry.topic:
                closed.add(entry.topic)
            if _tells_an_action(heard):
                closed.difference_update(_REOPENING_TOPICS)
        return closed

    def _applies(self, entry: Entry) -> bool:
        if entry.seen and (self._scene is None or self._scene.change not in entry.seen):
            return False
        if "{you}" in entry.text and "actor" not in self.known:
            return False
        return (
            self.known.issuperset(entry.needs)
            and self.known.isdisjoint(entry.unless)
            and (self.lemmas | self._denied).isdisjoint(entry.unless_words)
            and (not entry.after_words or not self.lemmas.isdisjoint(entry.after_words))
        )

    def _unasked(
        self, key: str, entry: Entry, fills: dict[str, str], slots: dict[str, list[str]]
    ) -> Iterator[Candidate]:
        asked = [turn.question.text for turn in self.turns if turn.question.key == key]
        slot = next((name for name in slots if f"{{{name}}}" in entry.text), None)
        if slot is None and not asked:
            yield Candidate(
                Question(entry.text.format_map(fills), entry.choices, key),
                entry.at_once or bool(entry.seen),
            )
        for age, phrase in enumerate(slots[slot] if slot else ()):
            if not any(text.endswith(f" {phrase}?") for text in asked):
                text = entry.text.format_map(fills | {str(slot): phrase})
                mentions = self.told.count(phrase.split()[-1])
                yield Candidate(Question(text, entry.choices, key), False, age, mentions)

    def _addressee(self) -> str:
        """The resident may be telling of someone else."""
        subjects = [texts(action.who) for action in self.actions if action.who]
        subjects = [words for words in subjects if words not in (["it"], ["there"], ["that"])]
        return "they" if subjects and not {"i", "we", "me"} & set(subjects[-1]) else "you"


def _tells_an_action(heard: Heard) -> bool:
    return any(action.verb != "be" for action in heard.actions)
