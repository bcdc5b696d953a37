"""What outlasts a restart of each camera: whether it is paused or offline, and since when.

A pause is a promise, so it is kept twice, in the diary and in a file beside it. Where it is unclear
which camera was meant, as after a change of names, the doubtful ones stay paused.
"""

import hashlib
import logging
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import ValidationError

from unseen.config.cameras import Camera
from unseen.config.sources import Stream
from unseen.errors import Refusal, one_line
from unseen.files.records import from_json, to_json
from unseen.files.writing import write_whole
from unseen.hub.store.data_folder import CAMERAS, release_reserve
from unseen.hub.store.database import Database

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Remembered:
    """One camera."""

    source: str = ""
    """A hash of its address, without the login."""
    paused: bool = False
    since: float | None = None
    """When it was paused or, if it is not, when it went offline."""


@dataclass(frozen=True)
class _Stored:
    cameras: dict[str, Remembered]


def recall(
    folder: Path, database: Database | None, cameras: Mapping[str, Camera]
) -> dict[str, Remembered]:
    """For each of `cameras`, and for each paused one that has left the config with no successor."""
    is_whole_list = (folder / CAMERAS).exists()
    try:
        before = from_json(_Stored, (folder / CAMERAS).read_bytes()).cameras
    except FileNotFoundError:
        sql = "SELECT DISTINCT camera FROM events"
        before = {name: Remembered() for (name,) in database.rows(sql)} if database else {}
    except ValidationError:
        _log.warning("%s is damaged, so every camera is paused", folder / CAMERAS)
        before = dict.fromkeys(cameras, Remembered(paused=True))
    for (name,) in database.rows("SELECT CAST(camera AS TEXT) FROM paused") if database else ():
        if not (known := before.get(name, Remembered())).paused:
            before[name] = Remembered(known.source, paused=True)
    paused = {name: one for name, one in before.items() if one.paused}
    gone = {name: one for name, one in paused.items() if name not in cameras}
    are_all_paused = is_whole_list and paused == before
    now, has_successor = {}, False
    for name, camera in cameras.items():
        source, own = _hash_of(camera), before.get(name)
        earlier = [one for one in paused.values() if one.source == source]
        if own and (own.paused or own.source in ("", source)):
            earlier = [own]
        elif own is None:
            # It may be one that has gone, or have been added after Pause all.
            earlier += [*gone.values(), *(paused.values() if are_all_paused else ())]
            has_successor = True
        now[name] = replace(earlier[0] if earlier else Remembered(), source=source)
    return now if has_successor else gone | now


class CameraMemory:
    """Changes take effect at once, and `save` makes them last."""

    def __init__(self, database: Database, cameras: Mapping[str, Camera]) -> None:
        self._database, self._path = database, database.path.with_name(CAMERAS)
        self.cameras = recall(self._path.parent, database, cameras)
        self._saved: dict[str, Remembered] | None = None

    @property
    def is_saved(self) -> bool:
        return self.cameras == self._saved

    @property
    def paused(self) -> set[str]:
        return {name for name, one in self.cameras.items() if one.paused}

    def change(self, names: Iterable[str], paused: bool, since: float | None) -> None:
        changed = {name: replace(self.cameras[name], paused=paused, since=since) for name in names}
        self.cameras = self.cameras | changed  # a new one, as another thread may be saving

    def save(self, is_pause: bool = False) -> None:
        """Either copy is enough to keep a pause. Anything else needs both."""
        saving, failures = self.cameras, []
        for write in (self._write_file, self._write_rows):
            try:
                write()
            except (Refusal, OSError) as error:
                failures.append(error)
        self._saved = None if failures else saving
        if len(failures) == 2 and is_pause and release_reserve(self._path.parent):
            self.save(is_pause)
        elif len(failures) > is_pause:
            raise Refusal("unavailable", one_line(failures[-1]))

    def _write_file(self) -> None:
        self._database.check_in_place()  # or a folder that was moved would be made again
        write_whole(self._path, to_json(_Stored(self.cameras)))

    def _write_rows(self) -> None:
        stored = {name for (name,) in self._database.rows("SELECT camera FROM paused")}
        with self._database.writing():
            for name in stored - self.paused:
                self._database.rows("DELETE FROM paused WHERE camera = ?", name)
            for name in self.paused - stored:
                self._database.rows("INSERT INTO paused VALUES (?)", name)


def _hash_of(camera: Camera) -> str:
    source = camera.origin
    address = source.place + source.path if isinstance(source, Stream) else str(source)
    return hashlib.sha256(address.encode(errors="replace")).hexdigest()[:16]
