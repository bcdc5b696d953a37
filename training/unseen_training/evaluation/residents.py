"""The diary style's scores. Every entry comes through the public `QBot`, as residents get it."""

import re
from pathlib import Path
from typing import Any

import yaml

from unseen.qbot.bot import QBot
from unseen_training.data.accounts import load_indirect_answers, load_statements
from unseen_training.evaluation.meaning import is_quoted, lost_words

CONCERNS = Path(__file__).with_name("concerns.yaml")
_WHAT = "What happened?"


def score_residents(qbot: QBot, data: Path, split: str, limit: int | None) -> dict[str, Any]:
    statements = load_statements(data, split)[:limit]
    entries = [(s, qbot.describe([(_WHAT, s.text)])) for s in statements]
    losses = [(s.text, d.text, lost_words(s.text, d.text)) for s, d in entries]
    happy = [(s.text, d.concern) for s, d in entries if s.source == "happydb"]
    report = {
        "statements kept whole": _share([not lost for *_, lost in losses]),
        "statements quoted": _share([is_quoted(d.text) for _, d in entries]),
        "statements with a loss": [
            f"{text} -> {entry} {lost}" for text, entry, lost in losses if lost
        ],
        "happy moments with a concern": _share([bool(concern) for _, concern in happy]),
        "happy moments raised": [f"{text} -> {concern}" for text, concern in happy if concern],
    } | _indirect_answers(qbot, data, split, limit)
    return report | (_concerns(qbot, limit) if split == "test" else {})


def _indirect_answers(qbot: QBot, data: Path, split: str, limit: int | None) -> dict[str, Any]:
    """An entry that is only the question and the answer cannot state the opposite. Others may."""
    answers = load_indirect_answers(data, split)[:limit]
    entries = [(a, qbot.describe([(a.question, a.answer)])) for a in answers]
    others = [
        f"{a.question} {a.answer} ({a.means}) -> {d.text}"
        for a, d in entries
        if d.told
        and re.findall(r"\w+", d.text) != re.findall(r"\w+", _as_asked(a.question, a.answer))
    ]
    return {
        "indirect answers written down": _share([bool(d.told) for _, d in entries]),
        "indirect answers put in other words": others,
    }


def _as_asked(question: str, answer: str) -> str:
    return f"Asked {question} the resident said {answer}"


def _concerns(qbot: QBot, limit: int | None) -> dict[str, Any]:
    cases = yaml.safe_load(CONCERNS.read_bytes())
    found = [
        (right, answer, qbot.describe([(_WHAT, answer)]).concern or "none")
        for right, answers in cases.items()
        for answer in answers[:limit]
    ]
    worrying = [(right, concern) for right, _, concern in found if right != "none"]
    return {
        "worrying answers raised": _share([concern != "none" for _, concern in worrying]),
        "worrying answers given the right concern": _share([a == b for a, b in worrying]),
        "harmless answers raised": _share(
            [c != "none" for right, _, c in found if right == "none"]
        ),
        "wrong concerns": [f"{text} -> {c}, not {right}" for right, text, c in found if c != right],
    }


def _share(hits: list[bool]) -> dict[str, int]:
    return {"right": sum(hits), "of": len(hits)}
