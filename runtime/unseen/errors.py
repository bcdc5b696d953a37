"""The errors that cross packages, and how they are worded."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError


class UnseenError(ValueError):
    """Bad input or a bad installation. The message is one line and names the cause."""


class Refusal(UnseenError):
    """A call that was not carried out. `code` is a gRPC status in lower case: "not_found"."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class ChildDied(RuntimeError):
    """Not the user's mistake: a fault, or the system killed the process."""


class GpuError(RuntimeError):
    """CUDA or TensorRT failed, perhaps for good in this process. The CPU can take over."""


def code_of(error: UnseenError) -> str:
    return error.code if isinstance(error, Refusal) else "invalid_argument"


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
