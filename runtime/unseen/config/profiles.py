"""Each board's starting settings. The files in boards/ are links to device_configs/."""

from pathlib import Path
from typing import Literal, get_args

import yaml
from pydantic import PositiveInt

from unseen.config.board import Board, this_board
from unseen.config.inference import InferenceSettings
from unseen.config.values import Section
from unseen.errors import UnseenError

DeviceName = Literal["auto", "orin-nano-4gb", "orin-nano-8gb", "orin-nx", "agx-orin", "thor", "cpu"]
PROFILE_NAMES: tuple[DeviceName, ...] = get_args(DeviceName)[1:]

_FOLDER = Path(__file__).with_name("boards")
_BY_MODEL: dict[str, DeviceName] = {
    "Orin Nano": "orin-nano-8gb",
    "Orin NX": "orin-nx",
    "AGX Orin": "agx-orin",
}
# A Nano with less memory is the 4 GB one.
_SMALL_NANO_MB = 5000  # the kernel sees about 3,500 of 4 GB, and 7,600 of 8 GB


class Profile(Section):
    """A board's file in device_configs/."""

    name: DeviceName
    compatible: tuple[str, ...]
    """How the device tree's name for its module or chip starts, after "nvidia,"."""
    cameras: PositiveInt
    inference: InferenceSettings

    @property
    def is_jetson(self) -> bool:
        return bool(self.compatible)

    def fill(self, settings: InferenceSettings) -> InferenceSettings:
        """With this profile's values for the keys that the owner left out."""
        missing = self.inference.model_fields_set - settings.model_fields_set
        return settings.model_copy(update={key: getattr(self.inference, key) for key in missing})


def profile_for(name: str) -> Profile:
    if name != "auto":
        return _read(name)
    if detected := detect(this_board()):
        return _read(detected)
    # An unknown machine may well have a GPU.
    return _read("cpu").model_copy(update={"inference": InferenceSettings()})


def detect(board: Board) -> DeviceName | None:
    """By the module before the model name: an Orin NX on a Nano's carrier can say "Nano"."""
    for profile in map(_read, PROFILE_NAMES if board.compatible else ()):
        starts = tuple(f"nvidia,{start}" for start in profile.compatible)
        if any(name.startswith(starts) for name in board.compatible):
            return profile.name
    found = next((name for words, name in _BY_MODEL.items() if words in board.model), None)
    if found == "orin-nano-8gb" and (board.memory_mb or 0) < _SMALL_NANO_MB:
        return "orin-nano-4gb"
    return found


def _read(name: str) -> Profile:
    if name not in PROFILE_NAMES:
        raise UnseenError(
            f"there is no device {name!r}; choose one of {', '.join(get_args(DeviceName))}"
        )
    return Profile(name=name, **yaml.safe_load((_FOLDER / f"{name}.yaml").read_bytes()))
