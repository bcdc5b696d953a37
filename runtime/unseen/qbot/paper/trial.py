"""Fixed inputs on which two ways of running the paper's Q-BOT are compared."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from unseen.dialog.messages import MAX_QUESTIONS, Question, Turn
from unseen.qbot.paper.networks import Networks, Round, rounds_of
from unseen.qbot.paper.search import Ids
from unseen.qbot.paper.words import DESCRIPTION_WORDS, START, Words
from unseen.scene.label_map import LabelMap

_ROUNDS = (
    ("where is he ?", "he comes into the kitchen with a bag"),
    ("what happens next ?", "he opens the door , drinks some milk and looks out the window"),
    ("does he say anything ?", "no"),
)
_SENTENCE = "a man walks into the room and picks up a book ."


class Trial(NamedTuple):
    """Made-up maps, dialogs and a sentence that exercise each of the paper's graphs."""

    maps: list[LabelMap]
    dialogs: list[list[Round]]
    """An empty one, a usual one, and one as long as they come."""
    sentence: Ids

    @classmethod
    def of(cls, words: Words) -> "Trial":
        usual = [Turn(Question(question), answer) for question, answer in _ROUNDS]
        longest = [Turn(Question(f"{q} " * 9), f"{a} " * 9) for q, a in _ROUNDS * MAX_QUESTIONS]
        dialogs = [rounds_of(words, turns) for turns in ([], usual, longest[:MAX_QUESTIONS])]
        sentence = np.array(words.encode(_SENTENCE, DESCRIPTION_WORDS), np.int64)
        return cls([_room(np.s_[10:60, 20:34]), _room(np.s_[52:64, 30:85])], dialogs, sentence)

    def steps(self, width: int) -> Iterator[tuple[Ids, Ids]]:
        """Words and parents. The beams differ and change places, so a fault in the state shows."""
        beams = np.arange(width)
        yield np.full(width, START), 0 * beams
        for place in range(len(self.sentence)):
            yield self.sentence.take(place + beams, mode="wrap"), np.roll(beams, 1)


def trial_outputs(networks: Networks) -> list[NDArray[Any]]:
    """What it sees, and for each dialog any query and each generator's probabilities."""
    trial = Trial.of(networks.words)
    sight = networks.see(trial.maps)
    outputs = list(sight.values())
    for rounds in trial.dialogs:
        thought = networks.think(rounds, sight)
        outputs += [thought["query"]] if "query" in thought else []
        for graph, search in networks.settings.searches.items():
            draft = networks.draft(graph, thought)
            outputs.append(np.exp([draft(*step) for step in trial.steps(search.width)]))
    return outputs


def worst_share(found: Sequence[NDArray[Any]], expected: Sequence[NDArray[Any]]) -> float:
    """The largest share by which an output differs, such as probability on other words."""
    shares = [
        np.abs(one - other).sum() / (np.abs(one).sum() + np.abs(other).sum())
        for one, other in zip(found, expected, strict=True)
    ]
    return float(np.max(shares))  # unlike max(), it keeps a NaN


def _room(person: tuple[slice, slice]) -> LabelMap:
    ids = np.zeros((72, 96), np.uint8)
    ids[44:], ids[30:50, 60:], ids[person] = 1, 2, 3
    return LabelMap(ids, ("wall", "floor", "bed", "person"))
