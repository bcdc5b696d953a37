"""The caption style's scores. Every sentence comes through the public `QBot`."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from unseen.dialog.messages import DEFAULT_QUESTIONS, MAX_QUESTIONS
from unseen.qbot.bot import QBot
from unseen.qbot.diary.interviewer import NOTHING_KNOWN
from unseen_training.data.avsd import Recording
from unseen_training.evaluation.captions import (
    cider_by_dialog,
    copy_rule,
    other_scores,
    with_interval,
)
from unseen_training.evaluation.replay import Matcher, ReplayedResident
from unseen_training.evaluation.sources import unsourced_words
from unseen_training.loop import with_progress

Pairs = list[tuple[str, str]]

HEADLINE = "closed loop, 10"

# The baseline for the policy: the same questions for everyone.
FIXED_LIST = (
    "What were you doing at the beginning?",
    "What did you do afterwards?",
    "Did you do anything else in the room?",
    "What happened next?",
    "Was there anything else?",
    "What were you doing there?",
    "Did you pick anything up?",
    "Were you sitting or standing?",
    "Were you holding anything?",
    "Did you walk into the room?",
)


def score_dialogs(
    qbot: QBot, recordings: Sequence[Recording], headline_only: bool = False
) -> dict[str, Any]:
    matcher = Matcher()
    matcher.prepare(turn.question for recording in recordings for turn in recording.dialog)
    references = [recording.summary for recording in recordings]
    written: dict[tuple[tuple[str, str], ...], str] = {}

    def sentences(label: str, dialogs: Sequence[Pairs]) -> list[str]:
        for dialog in with_progress(dialogs, label):
            if tuple(dialog) not in written:
                written[tuple(dialog)] = qbot.describe(dialog, style="caption").text
        return [written[tuple(dialog)] for dialog in dialogs]

    def closed_loop(most: int, fewest: int = 1) -> list[Pairs]:
        return [_hold(qbot, ReplayedResident(r, matcher), most, fewest) for r in recordings]

    stopping = closed_loop(MAX_QUESTIONS)
    settings = {HEADLINE: stopping}
    if not headline_only:
        recorded = [[(t.question, t.answer) for t in r.dialog[:MAX_QUESTIONS]] for r in recordings]
        residents = (ReplayedResident(recording, matcher) for recording in recordings)
        listed = [[(q, resident.answer(q)) for q in FIXED_LIST] for resident in residents]
        all_ten, mean = closed_loop(MAX_QUESTIONS, MAX_QUESTIONS), np.mean(list(map(len, stopping)))
        settings = {
            "recorded": recorded,
            "answers only": [[("", answer) for _, answer in dialog] for dialog in recorded],
            **settings,
            "closed loop, 3": closed_loop(DEFAULT_QUESTIONS),
            "closed loop, all 10": all_ten,
            "fixed stop, same mean": _cut_to_mean(all_ten, float(mean)),
            "fixed list, 10": listed,
            "fixed list, 3": [dialog[:DEFAULT_QUESTIONS] for dialog in listed],
        }
    report: dict[str, Any] = {"dialogs": len(recordings), "settings": {}}
    ciders = {}
    for name, dialogs in settings.items():
        said = sentences(name, dialogs)
        ciders[name] = cider_by_dialog(said, references)
        copied = cider_by_dialog([copy_rule([a for _, a in d]) for d in dialogs], references)
        unsourced = [
            text != NOTHING_KNOWN and bool(unsourced_words(text, d))
            for text, d in zip(said, dialogs, strict=True)
        ]
        report["settings"][name] = {
            "cider": with_interval(ciders[name]),
            "copy_rule": with_interval(copied),
            "percent_of_copy_rule": with_interval(ciders[name], copied),
            "percent_unsourced": with_interval(100.0 * np.array(unsourced)),
            "questions": float(np.mean([len(dialog) for dialog in dialogs])),
        } | other_scores(said, references)
    if headline_only:
        return report
    report["early_stop"] = {
        f"percent of {name}": with_interval(ciders[HEADLINE], ciders[name])
        for name in ("closed loop, all 10", "fixed stop, same mean")
    }
    return report


def _hold(qbot: QBot, resident: ReplayedResident, most: int, fewest: int) -> Pairs:
    dialog = qbot.start(max_questions=most, min_questions=fewest, style="caption")
    while dialog.question is not None:
        dialog.answer(resident.answer(dialog.question.text))
    return [(turn.question.text, turn.answer or "") for turn in dialog.turns]


def _cut_to_mean(dialogs: Sequence[Pairs], mean: float) -> list[Pairs]:
    """Stop blindly after the whole number below or above `mean`, in the right mix."""
    ends = [math.floor(mean * count) for count in range(len(dialogs) + 1)]
    return [d[: end - start] for d, start, end in zip(dialogs, ends, ends[1:], strict=False)]
