"""The files in `data_dir`, and the two that are there only for an emergency."""

import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from unseen.files.writing import write_whole

DIARY = "diary.db"
LOG, LOG_INDEX = f"{DIARY}-wal", f"{DIARY}-shm"
CAMERAS = "cameras.json"
RESERVE = "reserve"
SET_ASIDE = "set-aside"

_RESERVE_BYTES = 2_000_000  # enough to erase everything, revoke a phone or save a pause
_FEWEST_FREE_BYTES = 100_000  # with less, the next few writes will fail


def is_full(folder: Path) -> bool:
    return shutil.disk_usage(folder).free < _FEWEST_FREE_BYTES


def hold_reserve(folder: Path) -> None:
    """Take some space while there is plenty, to give back when the disk is full."""
    if not (folder / RESERVE).exists() and shutil.disk_usage(folder).free > 2 * _RESERVE_BYTES:
        with suppress(OSError):
            write_whole(folder / RESERVE, os.urandom(_RESERVE_BYTES))  # zeros may take no space


def release_reserve(folder: Path) -> bool:
    """Whether there was one."""
    with suppress(OSError):
        (folder / RESERVE).unlink()
        return True
    return False


def set_aside(folder: Path) -> Path | None:
    """Move the diary and its log into a new folder, if either is there. Returns that folder."""
    (folder / LOG_INDEX).unlink(missing_ok=True)
    if not (found := [name for name in (LOG, DIARY) if (folder / name).exists()]):
        return None
    (folder / SET_ASIDE).mkdir(0o700, exist_ok=True)
    aside = Path(tempfile.mkdtemp(prefix="diary-", dir=folder / SET_ASIDE))
    for name in found:
        (folder / name).rename(aside / name)
    return aside
