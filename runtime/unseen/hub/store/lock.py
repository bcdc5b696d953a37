"""One hub to a data folder."""

import fcntl
import hashlib
import os
import re
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from unseen.errors import UnseenError

LOCK = "serve.lock"


@contextmanager
def alone_in(folder: Path) -> Iterator[None]:
    """The file moves with its folder, so on Linux the folder's path is claimed as well."""
    folder.mkdir(0o700, parents=True, exist_ok=True)
    (folder / LOCK).touch(0o600)
    with (folder / LOCK).open() as lock, socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as claim:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            if sys.platform == "linux":
                claim.bind(_name_of(folder))
                claim.shutdown(socket.SHUT_RD)  # it is only a name, and takes no messages
        except OSError:
            raise UnseenError(f"another `unseen serve` is using {folder}; stop it first") from None
        yield


def is_served(folder: Path) -> bool:
    """Whether a hub has claimed this path, even if the folder has gone. Linux only."""
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as probe:
        return sys.platform == "linux" and probe.connect_ex(_name_of(folder)) == 0


def hub_in(folder: Path) -> int | None:
    """The process id of the hub that runs there. Linux only."""
    if not (folder / LOCK).exists():
        return None
    held = rf"FLOCK .* (\d+) \w+:\w+:{(folder / LOCK).stat().st_ino} "
    found = re.search(held, Path("/proc/locks").read_text())
    return int(found[1]) if found else None


def _name_of(folder: Path) -> str:
    """An abstract socket's, which the kernel frees when its process ends."""
    return f"\0unseen-{hashlib.sha256(os.fsencode(folder.resolve())).hexdigest()}"
