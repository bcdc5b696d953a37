"""Pictures with their masks: NYUv2 rooms and the person sets."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from unseen.errors import UnseenError

Pixels = NDArray[np.uint8]

IGNORED = 255
_UNLABELLED = "otherprop"  # NYUv2's masks lump small things together with unlabelled pixels


@dataclass(frozen=True)
class Picture:
    """`N.jpg`, and `N.png` with a class id in each pixel."""

    path: Path

    def read(self) -> tuple[Pixels, Pixels]:
        mask_path = self.path.with_suffix(".png")
        image = cv2.imdecode(np.fromfile(self.path, np.uint8), cv2.IMREAD_COLOR)
        mask = cv2.imdecode(np.fromfile(mask_path, np.uint8), cv2.IMREAD_UNCHANGED)
        if image is None or mask is None or mask.shape != image.shape[:2]:
            raise UnseenError(f"{mask_path} must be a one-channel mask the size of {self.path}")
        return np.asarray(image), np.asarray(mask)

    def read_room(self, names: Sequence[str]) -> tuple[Pixels, Pixels]:
        """With `IGNORED` wherever the mask names no class."""
        image, mask = self.read()
        named = [index for index, name in enumerate(names) if name != _UNLABELLED]
        return image, np.where(np.isin(mask, named), mask, IGNORED).astype(np.uint8)


def pictures_in(folder: Path) -> list[Picture]:
    pictures = [Picture(path) for path in sorted(folder.rglob("*.jpg"))]
    if not pictures:
        raise UnseenError(f"{folder} holds no .jpg pictures; check --data")
    return pictures


def class_names(data: Path) -> list[str]:
    text = (data / "nyuv2" / "classes.txt").read_text(encoding="utf-8-sig")
    return [line.strip() for line in text.strip().splitlines()]


def tuning_split(data: Path, held_out: int) -> tuple[list[Picture], list[Picture]]:
    """The training rooms and the rooms held out for tuning, whatever the seed."""
    rooms = sorted(pictures_in(data / "nyuv2" / "train"), key=lambda p: p.path.stem.zfill(12))
    if held_out >= len(rooms):
        raise UnseenError(f"held_out is {held_out}, but there are only {len(rooms)} rooms")
    # Neighbouring numbers show the same room, so hold out runs of four rather than single ones.
    starts = np.linspace(0, len(rooms), -(-held_out // 4), endpoint=False).astype(int)
    chosen = set((starts[:, None] + np.arange(4)).ravel()[:held_out].tolist())
    training = [room for index, room in enumerate(rooms) if index not in chosen]
    return training, [rooms[index] for index in sorted(chosen)]


def grey_copy(image: Pixels) -> Pixels:
    return np.asarray(cv2.cvtColor(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR))
