"""One hub to a data folder."""

import fcntl
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from unseen.errors import UnseenError

LOCK = "serve.lock"


@contextmanager
def alone_in(folder: Path) -> Iterator[None]:
    (folder / LOCK).touch(0o600)
    with (folder / LOCK).open() as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise UnseenError(f"another `unseen serve` is using {folder}; stop it first") from None
        yield


def hub_in(folder: Path) -> int | None:
    """The process id of the hub that runs there. Linux only."""
    if not (folder / LOCK).exists():
        return None
    held = rf"FLOCK .* (\d+) \w+:\w+:{(folder / LOCK).stat().st_ino} "
    found = re.search(held, Path("/proc/locks").read_text())
    return int(found[1]) if found else None
