"""The doctor's checks of the diary, its disk and the clock. They make no folder and no diary."""

import os
from collections.abc import Generator
from contextlib import closing
from pathlib import Path

from unseen.config.schema import Config
from unseen.diagnostics.doctor.checks import Check
from unseen.errors import UnseenError
from unseen.hub.clock import Reading, system_clock
from unseen.hub.store.camera_memory import recall
from unseen.hub.store.data_folder import DIARY, is_full
from unseen.hub.store.database import Database
from unseen.hub.store.lock import is_served
from unseen.hub.store.redating import reading_of
from unseen.hub.store.rescue import check_file
from unseen.hub.store.rows import damage_report


def check_diary(home: Config) -> Generator[Check, None, set[str] | None]:
    """Returns the paused cameras, or None if that cannot be known."""
    folder, reading, damage = home.data_dir, Reading(system_clock()), ""
    try:
        _check_folder(folder)
        if (folder / DIARY).exists() or is_served(folder):
            with closing(Database(folder)) as database:
                check_file(database)
                reading, damage = reading_of(database, reading.now), damage_report(database)
                cameras = recall(folder, database, home.cameras)
        else:
            cameras = recall(folder, None, home.cameras)
    except (UnseenError, OSError) as error:
        yield Check.failed("diary", error, "check data_dir")
        return None
    if damage:
        yield Check.failed("diary", damage, "")
    else:
        yield Check("diary", "ok", f"{folder} can be written, and nothing in it is damaged")
    cause, _, fix = reading.complaint.partition("; ")
    if reading.doubt:
        yield Check("clock", "warn" if reading.knows_the_hour else "fail", cause, fix)
    else:
        yield Check("clock", "ok", "nothing in the diary speaks against it")
    return {name for name, camera in cameras.items() if camera.paused}


def _check_folder(folder: Path) -> None:
    nearest = next(path for path in (folder, *folder.parents) if os.access(path, os.F_OK))
    if not (nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)):
        raise UnseenError(f"{folder} cannot be written; run this with sudo, or change data_dir")
    if is_full(nearest):
        raise UnseenError(f"the disk of {folder} is full; free some space")
