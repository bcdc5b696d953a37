"""One line of `unseen doctor`."""

from dataclasses import dataclass
from typing import Literal

from unseen.errors import UnseenError, one_line

Status = Literal["ok", "warn", "fail", "skip"]


@dataclass(frozen=True)
class Check:
    """What the doctor found about one part of the device, and how to mend it if need be."""

    name: str
    status: Status
    detail: str
    fix: str | None = None

    @classmethod
    def failed(cls, name: str, problem: Exception | str, usual_fix: str) -> "Check":
        """Most messages end with their own fix, after a semicolon."""
        text = one_line(problem) if isinstance(problem, OSError | UnseenError) else str(problem)
        cause, _, fix = text.partition("; ")
        return cls(name, "fail", cause, fix or usual_fix)
