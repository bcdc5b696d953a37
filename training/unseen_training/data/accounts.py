"""Statements and indirect answers that people wrote, from the folder `accounts/`."""

import csv
import random
from pathlib import Path
from typing import NamedTuple

from unseen.errors import UnseenError

HELD_OUT_ANSWERS = 2000


class Statement(NamedTuple):
    source: str
    text: str


class IndirectAnswer(NamedTuple):
    question: str
    answer: str
    means: str


def load_statements(data: Path, split: str) -> list[Statement]:
    return [Statement(*row) for row in _rows(data / "accounts" / f"{split}.tsv", Statement._fields)]


def load_indirect_answers(data: Path, split: str) -> list[IndirectAnswer]:
    """A question's answers all go to one split."""
    rows = _rows(data / "accounts" / "indirect_answers.tsv", IndirectAnswer._fields)
    questions = sorted({row[0] for row in rows})
    random.Random(0).shuffle(questions)
    tenth = len(questions) // 10
    parts = {
        "test": slice(tenth),
        "valid": slice(tenth, 2 * tenth),
        "train": slice(2 * tenth, None),
    }
    chosen = set(questions[parts[split]])
    answers = [IndirectAnswer(*row) for row in rows if row[0] in chosen]
    random.Random(0).shuffle(answers)
    return answers if split == "train" else answers[:HELD_OUT_ANSWERS]


def _rows(path: Path, columns: tuple[str, ...]) -> list[list[str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        lines = csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        rows = [(number, row) for number, row in enumerate(lines, 1) if "".join(row).strip()]
    if not rows or tuple(name.strip().lower() for name in rows[0][1]) != columns:
        raise UnseenError(f"{path} must start with the columns {', '.join(columns)}, between tabs")
    for number, row in rows:
        if len(row) != len(columns):
            raise UnseenError(f"{path}: line {number} has {len(row)} columns, not {len(columns)}")
    return [[cell.strip() for cell in row] for _, row in rows[1:]]
