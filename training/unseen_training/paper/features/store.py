"""A folder of features, laid out as the official AVSD files are: `<kind>/<video>.npy`."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from pydantic import ValidationError
from torch import Tensor

from unseen.errors import UnseenError, first_problem
from unseen_training.paper.features.sources import VGGISH_CHANNELS, Kind, Sources

__all__ = ["FeatureFolder", "Features", "Kind", "Sources"]

_RECORD = "sources.json"
_OFFICIAL_NAMES: dict[Kind, str] = {"frames": "i3d_rgb_vgg19_4", "sound": "vggish"}
# The axes before the channels; None is any length.
_SHAPES: dict[Kind, tuple[int | None, ...]] = {
    "maps": (2, 28),
    "all_maps": (4, 28),
    "frames": (4, 49),
    "sound": (None,),
}


@dataclass(frozen=True)
class Features:
    maps: Tensor | None = None  # [maps, 28, channels], Q-BOT's
    frames: Tensor | None = None  # [4, 49, channels], A-BOT's
    sound: Tensor | None = None  # [rows, channels], one every 0.48 s, A-BOT's


def silence(channels: int) -> Tensor:
    """The sound features of a clip with no sound track."""
    return torch.zeros(1, channels)


class FeatureFolder:
    def __init__(self, path: Path) -> None:
        self.path = path

    @property
    def sources(self) -> Sources:
        """A folder with no record holds the official files, made by the paper's networks."""
        record = self.path / _RECORD
        try:
            return Sources.model_validate_json(record.read_bytes() if record.exists() else "{}")
        except ValidationError as error:
            raise UnseenError(f"{record}: {first_problem(error)}; make the folder again") from None

    @sources.setter
    def sources(self, sources: Sources) -> None:
        self.path.mkdir(parents=True, exist_ok=True)
        (self.path / _RECORD).write_text(sources.model_dump_json(indent=1))

    def has(self, image_id: str, kind: Kind) -> bool:
        return self._file(image_id, kind).exists()

    def holds(self, kind: Kind) -> bool:
        return any(self._folder(kind).glob("*.npy"))

    def read(self, image_id: str, kinds: Collection[Kind]) -> Features:
        """Only the named kinds, as float32. `all_maps` takes the place of `maps`."""
        found = {kind: self._read(image_id, kind) for kind in kinds}
        maps = found.get("all_maps", found.get("maps"))
        return Features(maps, found.get("frames"), found.get("sound"))

    def write(self, image_id: str, kind: Kind, tensor: Tensor) -> None:
        file = self._file(image_id, kind)
        _check_shape(tuple(tensor.shape), kind, file)
        file.parent.mkdir(parents=True, exist_ok=True)
        partial = file.with_suffix(".partial")  # so that a stopped run leaves no half file
        with partial.open("wb") as stream:
            np.save(stream, tensor.numpy(force=True))
        partial.replace(file)

    def _folder(self, kind: Kind) -> Path:
        official = self.path / _OFFICIAL_NAMES.get(kind, kind)
        return official if official.is_dir() else self.path / kind

    def _file(self, image_id: str, kind: Kind) -> Path:
        return self._folder(kind) / f"{image_id}.npy"

    def _read(self, image_id: str, kind: Kind) -> Tensor:
        file = self._file(image_id, kind)
        if file.exists():
            features = _load(file, kind)
            return features if len(features) else silence(features.shape[-1])
        # `unseen paper features` writes silence down, so only an official archive can omit it.
        is_known = any(self.has(image_id, other) for other in _SHAPES)
        if file.parent.name == _OFFICIAL_NAMES["sound"] and is_known:
            return silence(VGGISH_CHANNELS)
        raise UnseenError(f"{file} is missing; make it with `unseen paper features`")


def _load(file: Path, kind: Kind) -> Tensor:
    try:
        array = np.load(file).astype(np.float32)
    except (ValueError, EOFError):
        raise UnseenError(f"{file} is not an array of numbers; copy or make it again") from None
    _check_shape(array.shape, kind, file)
    return torch.from_numpy(array)


def _check_shape(shape: tuple[int, ...], kind: Kind, file: Path) -> None:
    wanted = _SHAPES[kind]
    if len(shape) != len(wanted) + 1 or any(
        size not in (None, found) for size, found in zip(wanted, shape, strict=False)
    ):
        axes = ", ".join(str(size or "rows") for size in wanted)
        raise UnseenError(f"{file} has shape {list(shape)}, but {kind} are [{axes}, channels]")
