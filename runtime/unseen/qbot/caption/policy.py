"""Pick the question that is expected to add the most, or stop."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from unseen.dialog.messages import Question
from unseen.qbot.caption.evidence import content
from unseen.qbot.caption.situation import Candidate, Situation

_PATIENCE = 3  # skips or bare noes in a row, after which more questions would only nag
_ROOM = 5  # words; once so many are told, a further fact is worth half


@dataclass(frozen=True)
class PolicyWeights:
    """The bundle's `policy.json`: a two-layer network over named features."""

    hidden: dict[str, list[float]]
    output: list[float]
    stop_below: float


def situation_features(situation: Situation) -> dict[str, float]:
    facts = [content(h.statement.answer) if h.statement else [] for h in situation.heard]
    features = {
        "bias": 1.0,
        "turns": len(facts) / 5,
        "answered": sum(map(bool, facts)) / 5,
        "facts": float(np.log1p(len(situation.lemmas))) / 2,
        "actions": float(np.log1p(len({action.verb for action in situation.actions}))),
        "last facts": float(np.log1p(len(facts[-1]))) / 2 if facts else 0.0,
    }
    features |= {f"known {name}": 1.0 for name in situation.known}
    return features | {f"asked {turn.question.key}": 1.0 for turn in situation.turns}


def candidate_features(candidate: Candidate) -> dict[str, float]:
    return {
        f"ask {candidate.question.key}": 1.0,
        "age": min(candidate.age, 4) / 2,
        "mentions": min(candidate.mentions, 4) / 2,
    }


class Policy:
    def __init__(self, weights: PolicyWeights) -> None:
        self.weights = weights
        self._hidden = {name: np.array(row) for name, row in weights.hidden.items()}
        self._output = np.array(weights.output)

    def gains(self, situation: Situation, candidates: Sequence[Candidate]) -> NDArray[np.float64]:
        """For each question, what its answer should add to a sentence that holds only so much."""
        shared = self._project(situation_features(situation))
        hidden = np.array([shared + self._project(candidate_features(c)) for c in candidates])
        shares = (np.maximum(hidden, 0) * self._output).sum(1)
        return np.asarray(shares / (1 + len(situation.lemmas) / _ROOM))

    def choose(self, situation: Situation, may_stop: bool) -> Question | None:
        if situation.heard and situation.heard[-1].reading.stop:
            return None
        rebuffs = [
            turn.answer is None or (heard.reading.stance == "no" and heard.statement is None)
            for turn, heard in zip(situation.turns, situation.heard, strict=True)
        ]
        if may_stop and sum(rebuffs[-_PATIENCE:]) == _PATIENCE:
            return None
        if not (candidates := situation.candidates()):
            return None
        # The recorded dialogs have no maps and no tapped answers, so these cannot be weighed.
        if pressing := [candidate for candidate in candidates if candidate.at_once]:
            return pressing[0].question
        gains = self.gains(situation, candidates)
        if may_stop and gains.max() < self.weights.stop_below:
            return None
        return candidates[int(gains.argmax())].question

    def _project(self, features: dict[str, float]) -> NDArray[np.float64]:
        rows = (self._hidden[name] * x for name, x in features.items() if name in self._hidden)
        return sum(rows, np.zeros(len(self._output)))
