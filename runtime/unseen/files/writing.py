"""Writing a file whole or not at all, even if the power fails."""

import fcntl
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def drafting(path: Path, mode: int = 0o600) -> Iterator[Path]:
    """An empty file to write, which takes the place of `path` if the block ends well."""
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        os.fchmod(descriptor, mode)
        yield Path(name)
        os.fsync(descriptor)
        Path(name).replace(path)
        with _opened(path.parent) as folder:
            os.fsync(folder)
    finally:
        os.close(descriptor)
        Path(name).unlink(missing_ok=True)


def write_whole(path: Path, data: bytes, mode: int = 0o600) -> None:
    """Unless `mode` says otherwise, only its owner can read it."""
    path.parent.mkdir(0o700, parents=True, exist_ok=True)
    with drafting(path, mode) as draft:
        draft.write_bytes(data)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """One process at a time."""
    with _opened(folder) as descriptor:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield


@contextmanager
def _opened(folder: Path) -> Iterator[int]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)
