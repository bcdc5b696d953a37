"""A folder of engines, each beside a record of what it was built for."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from pydantic import ValidationError

from unseen.files.records import from_json, to_json
from unseen.files.writing import locked, write_whole
from unseen.inference.bundle import file_sha256
from unseen.inference.plan import Engine, Platform

_MODE = 0o644  # one user may build what another runs


class EngineCache:
    """Engines are named by graph and options alone, so a new TensorRT overwrites it."""

    def __init__(self, folder: Path, platform: Platform) -> None:
        self._folder, self._platform = folder, platform
        self._timings = folder / "timings.cache"

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Two builds at once would spoil each other's timings, and may not fit in memory."""
        self._folder.mkdir(parents=True, exist_ok=True)
        with locked(self._folder):
            yield

    def check_writable(self) -> None:
        """Fail now if the folder cannot be written, not after minutes of building."""
        partial = self._timings.with_suffix(".partial")
        partial.touch()
        partial.unlink()

    def find(self, name: str) -> Engine | None:
        """None if it is missing, damaged, or from another TensorRT or GPU."""
        path = self._folder / f"{name}.engine"
        try:
            engine = from_json(Engine, path.with_suffix(".json").read_bytes())
            is_good = engine.platform == self._platform and engine.sha256 == file_sha256(path)
        except (OSError, ValidationError):
            return None
        # The folder may have been moved since.
        return replace(engine, path=path) if is_good else None

    def store(self, name: str, serialised: bytes, disagreement: float | None) -> Engine:
        engine = Engine(
            path=self._folder / f"{name}.engine",
            sha256=hashlib.sha256(serialised).hexdigest(),
            platform=self._platform,
            disagreement=disagreement,
        )
        write_whole(engine.path, serialised, _MODE)
        write_whole(engine.path.with_suffix(".json"), to_json(engine), _MODE)
        return engine

    def timings(self) -> bytes:
        """Empty unless they are whole and this platform's."""
        try:
            saved = self._timings.read_bytes()
        except OSError:
            return b""
        seal, timings = saved[:32], saved[32:]
        return timings if seal == self._seal(timings) else b""

    def store_timings(self, timings: bytes) -> None:
        write_whole(self._timings, self._seal(timings) + timings, _MODE)

    def _seal(self, timings: bytes) -> bytes:
        return hashlib.sha256(to_json(self._platform) + timings).digest()
