"""Why a call was not carried out."""

from unseen.errors import UnseenError


class Refusal(UnseenError):
    """`code` is a gRPC status in lower case, such as "not_found"."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


def code_of(error: UnseenError) -> str:
    return error.code if isinstance(error, Refusal) else "invalid_argument"
