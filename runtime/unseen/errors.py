"""The error that a user can fix."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError


class UnseenError(ValueError):
    """Bad input or a bad installation. The message is one line and names the cause."""


def first_problem(error: "ValidationError") -> str:
    """Pydantic's first complaint, as `key: reason`."""
    problem = error.errors()[0]
    key = ".".join(str(part) for part in problem["loc"])
    return f"{key}: {problem['msg']}" if key else problem["msg"]


def one_line(error: OSError | UnseenError) -> str:
    """What to tell the user."""
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}; check the path and its permissions"
    return " ".join(str(error).splitlines())
