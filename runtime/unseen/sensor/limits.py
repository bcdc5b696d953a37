"""The largest frame that is read."""

from unseen.errors import UnseenError

LONG_SIDE, SHORT_SIDE = 8192, 4320
MAX_PIXELS = LONG_SIDE * SHORT_SIDE


def too_large(what: str) -> UnseenError:
    return UnseenError(f"{what} is above the limit of 8K ({LONG_SIDE}x{SHORT_SIDE}); scale it down")


def check_frame_size(width: int, height: int, what: str) -> None:
    if max(width, height) > LONG_SIDE or min(width, height) > SHORT_SIDE:
        raise too_large(f"{what}, at {width}x{height},")
