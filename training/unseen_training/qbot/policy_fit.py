"""Fit the question policy: predict what each question would add, on replayed dialogs."""

import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np
import torch
from torch import nn

from unseen.dialog.messages import MAX_QUESTIONS, Turn
from unseen.qbot.caption.bank import Bank
from unseen.qbot.caption.evidence import Listener
from unseen.qbot.caption.policy import Policy, PolicyWeights, candidate_features, situation_features
from unseen.qbot.caption.situation import Candidate, Situation
from unseen_training.data.avsd import Recording
from unseen_training.evaluation.replay import Matcher, ReplayedResident
from unseen_training.loop import with_progress
from unseen_training.qbot.facts import FactWeights

_HIDDEN = 32
_EPOCHS = 5
_BATCH = 512

Row = tuple[dict[str, float], float]


class Rehearsal:
    """Plays dialogs against replayed residents."""

    def __init__(self, bank: Bank, listener: Listener, recordings: Sequence[Recording]) -> None:
        self._bank, self._listener = bank, listener
        self._matcher = Matcher()
        self._matcher.prepare(turn.question for r in recordings for turn in r.dialog)
        self.weights = FactWeights(recordings, listener.lexicon)

    def play(
        self, recording: Recording, policy: Policy | None, explore: float, rng: random.Random
    ) -> Iterator[tuple[Situation, list[Candidate], ReplayedResident]]:
        """Each point of a dialog that never stops early, the end included."""
        resident = ReplayedResident(recording, self._matcher)
        turns: list[Turn] = []
        while True:
            situation = Situation(self._bank, self._listener, None, tuple(turns))
            candidates = situation.candidates() if len(turns) < MAX_QUESTIONS else []
            yield situation, candidates, resident
            if not candidates:
                return
            if policy is None or rng.random() < explore:
                question = rng.choice(candidates).question
            else:
                question = candidates[int(policy.gains(situation, candidates).argmax())].question
            turns.append(Turn(question, resident.answer(question.text)))

    def dialog(
        self, recording: Recording, policy: Policy, length: int, explore: float, rng: random.Random
    ) -> Sequence[Turn]:
        *_, (last, _, _) = islice(self.play(recording, policy, explore, rng), length + 1)
        return last.turns

    def rows(self, recording: Recording, policy: Policy | None, rng: random.Random) -> list[Row]:
        """The replay can tell what every question would have added, not only the one asked."""
        wanted = self.weights.of(recording.summary)
        total = math.fsum(wanted.values()) + 0.6  # so that a three-word summary is no jackpot
        rows = []
        for situation, candidates, resident in self.play(recording, policy, 0.25, rng):
            if not candidates:
                break
            have = set().union(
                *(self.weights.facts(h.statement.sources) for h in situation.heard if h.statement)
            )
            shared = situation_features(situation)
            answers = resident.would_answer([c.question.text for c in candidates])
            for candidate, answer in zip(candidates, answers, strict=True):
                statement = self._listener.hear(Turn(candidate.question, answer)).statement
                new = self.weights.facts(statement.sources) - have if statement else set()
                gain = math.fsum(wanted.get(fact, 0.0) for fact in new) / total
                rows.append((shared | candidate_features(candidate), gain))
        return rows


def fit_policy(
    rehearsal: Rehearsal,
    training: Sequence[Recording],
    validation: Sequence[Recording],
    mean_questions: float,
    seed: int,
) -> Policy:
    """One round on random dialogs, then one on those that the first policy would hold."""
    rng = random.Random(seed)
    rows: list[Row] = []
    policy = None
    for recordings in (training[::3], training):
        for recording in with_progress(recordings, "Rehearsing"):
            rows += rehearsal.rows(recording, policy, rng)
        policy = Policy(_regress(rows, seed))
    assert policy is not None
    threshold = _stop_threshold(rehearsal, policy, validation, mean_questions)
    return Policy(replace(policy.weights, stop_below=threshold))


def _regress(rows: list[Row], seed: int) -> PolicyWeights:
    torch.manual_seed(seed)
    columns = {name: i for i, name in enumerate(sorted({n for row, _ in rows for n in row}))}
    table = np.zeros((len(rows), len(columns)), np.float32)
    for line, (features, _) in zip(table, rows, strict=True):
        line[[columns[name] for name in features]] = list(features.values())
    inputs, gains = torch.from_numpy(table), 10 * torch.tensor([gain for _, gain in rows])
    hidden, output = nn.Linear(len(columns), _HIDDEN, False), nn.Linear(_HIDDEN, 1, False)
    optimizer = torch.optim.AdamW([hidden.weight, output.weight], 3e-3, weight_decay=0.2)
    batches = [b for _ in range(_EPOCHS) for b in torch.randperm(len(rows)).split(_BATCH)]
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1.0, 0.0, len(batches))
    for batch in batches:
        optimizer.zero_grad()
        (output(hidden(inputs[batch]).relu())[:, 0] - gains[batch]).square().mean().backward()
        optimizer.step()
        schedule.step()
    return PolicyWeights(
        hidden=dict(zip(columns, hidden.weight.T.double().round(decimals=4).tolist(), strict=True)),
        output=(output.weight[0].double() / 10).round(decimals=5).tolist(),
        stop_below=0.0,
    )


def _stop_threshold(
    rehearsal: Rehearsal, policy: Policy, recordings: Sequence[Recording], mean_questions: float
) -> float:
    """The expected gain under which stopping gives dialogs of this mean length."""
    lows: list[float] = []
    for recording in recordings:
        points = rehearsal.play(recording, policy, 0.0, random.Random())
        best = [policy.gains(s, candidates).max() for s, candidates, _ in points if candidates]
        # A question is reached only if no earlier one fell under the threshold.
        lows += np.minimum.accumulate(best).tolist()
    asked = min(len(lows), round(mean_questions * len(recordings)))
    return sorted(lows, reverse=True)[asked - 1]
