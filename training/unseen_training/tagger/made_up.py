"""The made-up answers in `answers/`, whose README gives the format."""

from collections.abc import Iterator
from pathlib import Path

from unseen.errors import UnseenError
from unseen.qbot.diary.labels import FACTS
from unseen.qbot.diary.typed import visible

MADE_UP = Path(__file__).with_name("answers")


def made_up_answers() -> Iterator[tuple[str, str, set[str]]]:
    """Each question, answer and its labels."""
    known = {*FACTS, "yes", "no", "nothing", "quote"}
    for path in sorted(MADE_UP.glob("*.txt")):
        question = ""
        for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
            answer, _, labels = line.rpartition(" | ")
            if line.startswith("? ") and not answer:
                question = line[2:]
            elif line.strip() and (not answer or not set(labels.split()) <= known | {"-"}):
                raise UnseenError(f"{path}: line {number} is not `answer | known labels`")
            elif visible(answer):
                yield question, answer, set(labels.split())
