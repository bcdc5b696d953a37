"""The default Q-BOT's caption style under the paper's protocol, for comparison."""

from itertools import cycle
from pathlib import Path

import numpy as np

from unseen.dialog.messages import Question, Turn
from unseen.dialog.state_machine import Dialog
from unseen.qbot.bot import QBot
from unseen_training.data.avsd import load_dialogs
from unseen_training.evaluation.replay import Matcher, ReplayedResident
from unseen_training.loop import with_progress
from unseen_training.paper.config import ROUNDS, Inference
from unseen_training.paper.metrics import caption_scores


def score_default_qbot(config: Inference, data: Path, asks: bool) -> dict[str, float]:
    """If it `asks`, the replayed resident answers from the rounds that were not given.

    Each dialog is played once, with the start rounds in turn. Its case then counts once for each
    start round, because CIDEr falls as a reference is repeated.
    """
    qbot, matcher, rng = QBot.load(), Matcher(), np.random.default_rng(0)
    recordings = load_dialogs(data, "test")
    if asks:
        matcher.prepare(turn.question for recording in recordings for turn in recording.dialog)
    sentences = []
    for recording, given in zip(with_progress(recordings, "Testing"), cycle(config.given_rounds)):
        turns = [Turn(Question(turn.question), turn.answer) for turn in recording.dialog[:given]]
        dialog = Dialog(qbot.interviewer(None, None, "caption"), ROUNDS if asks else 0, turns=turns)
        rest = recording.model_copy(update={"dialog": recording.dialog[given:]})
        resident = ReplayedResident(rest, matcher)
        while dialog.question is not None:
            dialog.answer(resident.answer(dialog.question.text))
        if config.shuffled:
            dialog.turns = tuple(dialog.turns[n] for n in rng.permutation(len(dialog.turns)))
        sentences.append(dialog.describe().text)
    repeats = len(config.given_rounds)
    references = [recording.summary for recording in recordings]
    return {"cases": len(sentences)} | caption_scores(sentences * repeats, references * repeats)
