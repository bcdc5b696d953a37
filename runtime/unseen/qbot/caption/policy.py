"""Pick the question that is expected to add the most, or stop."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from unseen.dialog.messages import Question
from unseen.qbot.caption.evidence import content
from unseen.qbot.caption.situation import Candidate, Situation

_PATIENCE = 3  # skips or bare noes in a row, after which more questions would only nag
_ROOM = 5  # distinct words; once so many are told, a question's gain is halved

# How counts are scaled into the network's features. `policy.json` is fitted with these values.
_TURNS_SCALE = 5  # turns that make a feature of 1
_FACTS_SCALE = 2  # divides the logarithm of a count of words
_COUNT_CAP, _COUNT_SCALE = 4, 2  # a follow-up's age and mentions are capped, then divided


@dataclass(frozen=True)
class PolicyWeights:
    """The bundle's `policy.json`: a two-layer network over named features."""

    hidden: dict[str, list[float]]
    output: list[float]
    stop_below: float
    """Q-BOT may stop when no question's expected gain reaches this."""


def situation_features(situation: Situation) -> dict[str, float]:
    facts = [content(h.statement.answer) if h.statement else [] for h in situation.heard]
    features = {
        "bias": 1.0,
        "turns": len(facts) / _TURNS_SCALE,
        "answered": sum(map(bool, facts)) / _TURNS_SCALE,
        "facts": float(np.log1p(len(situation.lemmas))) / _FACTS_SCALE,
        "actions": float(np.log1p(len({action.verb for action in situation.actions}))),
        "last facts": float(np.log1p(len(facts[-1]))) / _FACTS_SCALE if facts else 0.0,
    }
    features |= {f"known {name}": 1.0 for name in situation.known}
    return features | {f"asked {turn.question.key}": 1.0 for turn in situation.turns}


def candidate_features(candidate: Candidate) -> dict[str, float]:
    return {
        f"ask {candidate.question.key}": 1.0,
        "age": min(candidate.age, _COUNT_CAP) / _COUNT_SCALE,
        "mentions": min(candidate.mentions, _COUNT_CAP) / _COUNT_SCALE,
    }


class Policy:
    """A small fitted network that scores each candidate question by its expected gain."""

    def __init__(self, weights: PolicyWeights) -> None:
        self.weights = weights
        self._hidden = {name: np.array(row) for name, row in weights.hidden.items()}
        self._output = np.array(weights.output)

    def gains(self, situation: Situation, candidates: Sequence[Candidate]) -> NDArray[np.float64]:
        """What each question is expected to add to the summary. It falls as more is told."""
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
        # The recorded dialogs have no maps and no tapped answers, so these are not scored.
        if pressing := [candidate for candidate in candidates if candidate.at_once]:
            return pressing[0].question
        gains = self.gains(situation, candidates)
        if may_stop and gains.max() < self.weights.stop_below:
            return None
        return candidates[int(gains.argmax())].question

    def _project(self, features: dict[str, float]) -> NDArray[np.float64]:
        rows = (self._hidden[name] * x for name, x in features.items() if name in self._hidden)
        return sum(rows, np.zeros(len(self._output)))
