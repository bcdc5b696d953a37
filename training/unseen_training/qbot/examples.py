"""Prompts and target sentences for the describer."""

import random
import re
from collections.abc import Iterator, Sequence
from itertools import cycle
from typing import NamedTuple

from unseen.dialog.messages import Question, Turn
from unseen.qbot.caption.bank import Bank
from unseen.qbot.caption.evidence import Listener, content
from unseen.qbot.caption.importance import facts_by_token
from unseen.qbot.caption.passages import SUMMARISE, pack
from unseen.qbot.caption.policy import Policy
from unseen.qbot.caption.summary import Summary
from unseen.qbot.caption.vocabulary import Vocabulary
from unseen.qbot.words import plain, split_words, texts
from unseen.scene.facts import Moment, Scene
from unseen.scene.reading import FURNITURE, ROOMS
from unseen_training.data.avsd import Recording
from unseen_training.qbot.policy_fit import Rehearsal
from unseen_training.qbot.pruning import Pruner

# Side tasks under their own first word. They add training text and are never used on the device.
WHOLE_SUMMARY, CAPTION = "story", "script"

_OTHER_GENDER = {
    **{"he": "she", "his": "her", "him": "her", "himself": "herself", "man": "woman"},
    **{"guy": "lady", "boy": "girl", "men": "women", "male": "female", "gentleman": "lady"},
}


class Example(NamedTuple):
    prompt: list[str]
    target: list[str]
    importance: Sequence[tuple[int, float, float]] = ()
    """A token of the prompt, and what its two facts weigh in the uncut reference."""


def turns_of(pairs: Sequence[tuple[str, str]]) -> list[Turn]:
    return [Turn(Question(question), answer) for question, answer in pairs]


def made_up_scene(caption: str, rng: random.Random) -> Scene:
    """What the maps might have shown of the captioned video: not all of it, and sometimes wrong."""

    def seen(options: Sequence[str]) -> str | None:
        if rng.random() < 0.1:
            return rng.choice(options)
        named = [option for option in options if re.search(rf"\b{option}\b", caption)]
        return rng.choice(named) if named and rng.random() < 0.8 else None

    caption = caption.replace("couch", "sofa").replace("fridge", "refrigerator")
    lying = re.search(r"\b(?:lying|laying|lies|lays)\b.*?\b(bed|sofa|floor)\b", caption)
    moment = Moment(1, "low", lying[1]) if lying else Moment(1, "upright", None, seen(FURNITURE))
    return Scene(moment, moment, seen(ROOMS))


class Commentaries:
    """Recorded dialogs, heard in each way that Q-BOT may hear one."""

    def __init__(
        self, bank: Bank, listener: Listener, vocabulary: Vocabulary, rehearsal: Rehearsal
    ) -> None:
        self._listener, self._vocabulary, self._rehearsal = listener, vocabulary, rehearsal
        self._pruner = Pruner(listener.lexicon)
        self._things = sorted(thing for thing in bank.things if not thing.endswith("s"))

    def stream(
        self, recordings: Sequence[Recording], policy: Policy, rng: random.Random
    ) -> Iterator[Example]:
        for recording in cycle(recordings):
            task = rng.choices([SUMMARISE, WHOLE_SUMMARY, CAPTION], [5.5, 2.5, 2])[0]
            turns = self._heard(recording, task, policy, rng)
            reference = recording.caption if task == CAPTION else recording.summary
            swaps = self._swaps(recording, rng)
            turns = [
                Turn(Question(_swap(turn.question.text, swaps)), _swap(turn.answer or "", swaps))
                for turn in turns
            ]
            scene = made_up_scene(recording.caption, rng) if rng.random() < 0.2 else None
            if example := self.example(turns, scene, _swap(reference, swaps), task):
                yield example

    def example(
        self, turns: Sequence[Turn], scene: Scene | None, reference: str, task: str = SUMMARISE
    ) -> Example | None:
        passages = pack(self._listener.statements(turns), scene, self._vocabulary)
        if not passages:
            return None
        target = texts(split_words(reference.rstrip(" .") + "."))
        if task != WHOLE_SUMMARY:
            allowed = set(Summary(passages[0], self._listener.lexicon, {}).words())
            target = self._pruner.prune(target, allowed)
        if len(content([plain(text) for text in target])) < 3 or len(target) > 60:
            return None
        prompt = passages[0].prompt(task)
        weights = self._rehearsal.weights.of(reference)
        facts = facts_by_token(prompt, self._vocabulary, self._listener.lexicon)
        importance = [
            (at, weights.get(a, 0.0), weights.get(b, 0.0)) for at, (a, b) in facts.items()
        ]
        return Example(prompt, target, importance)

    def _heard(
        self, recording: Recording, task: str, policy: Policy, rng: random.Random
    ) -> Sequence[Turn]:
        way = rng.choices(["recorded", "answers", "asked"], [1, 3, 6])[0]
        if way == "asked":
            return self._rehearsal.dialog(
                recording, policy, rng.choice([3, 5, 7, 10, 10]), 0.15, rng
            )
        return turns_of(
            [
                (turn.question if way == "recorded" else "", turn.answer)
                for turn in recording.dialog
                if rng.random() < 0.93
            ]
        )

    def _swaps(self, recording: Recording, rng: random.Random) -> dict[str, str]:
        """The same story about someone or something else, so that it cannot be learnt by heart."""
        words = set(recording.summary.split())
        swaps = {
            t: rng.choice(self._things) for t in self._things if t in words and rng.random() < 0.15
        }
        if rng.random() < 0.3 and not words & set(_OTHER_GENDER.values()):
            swaps |= _OTHER_GENDER
        return swaps


def _swap(text: str, swaps: dict[str, str]) -> str:
    return re.sub(r"[a-z]+", lambda word: swaps.get(word[0], word[0]), text)
