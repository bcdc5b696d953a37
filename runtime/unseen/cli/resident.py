"""The resident's part of a dialog, from the terminal or from a file."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from unseen.dialog.messages import Question, checked_text
from unseen.dialog.state_machine import Dialog
from unseen.errors import UnseenError
from unseen.files.text import LARGEST_FILE, read_lines


def say(text: str, end: str = "\n") -> None:
    """Standard output is kept for the result."""
    print(text, end=end, file=sys.stderr, flush=True)


def read_answers(path: Path) -> list[str]:
    """One answer a line, all checked before any is used."""
    lines = read_lines(path, "give one answer a line")
    return [checked_text(line, f"line {n} of {path}") for n, line in enumerate(lines, 1)]


def answer_from(answers: Sequence[str], dialog: Dialog) -> None:
    for answer in answers:
        if dialog.question is None:
            break
        say(f"{shown(dialog.question)}\n> {answer}")
        dialog.answer(answer)
    dialog.finish()
    if unused := sum(map(bool, answers[len(dialog.turns) :])):
        say(
            f"The dialog ended after {len(dialog.turns)} questions; {unused} more answers not used."
        )


def answer_in_terminal(dialog: Dialog) -> None:
    if dialog.question and sys.stdin.isatty():
        say('Enter skips a question; "stop" or Ctrl-D ends the dialog.')
    while dialog.question is not None:
        if not prompt(shown(dialog.question), dialog.answer):
            dialog.finish()


def review_in_terminal(dialog: Dialog) -> None:
    offer = f"{dialog.describe().text}\nPress Enter if that is right, or type a better sentence."
    prompt(offer, lambda text: dialog.correct(text) if text.strip() else dialog.confirm())


def shown(question: Question) -> str:
    return question.text + (f" [{' / '.join(question.choices)}]" if question.choices else "")


def prompt(text: str, take: Callable[[str], object]) -> bool:
    """Whether a line was taken; False at the end of the input."""
    while True:
        say(f"{text}\n> ", end="")
        line = sys.stdin.buffer.readline(LARGEST_FILE).decode("utf-8-sig", "surrogateescape")
        if not (line and sys.stdin.isatty()):
            say("")
        if not line:
            return False
        try:
            take(line)
        except UnseenError as error:
            # A person can try again. A pipe's next line is meant for the next question.
            if not sys.stdin.isatty():
                raise
            say(f"Not taken: {error}.")
        else:
            return True
