"""Paste people into rooms: standing, lying down, partly hidden. And clutter that is no person."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from unseen_training.data.pictures import IGNORED, Picture, Pixels

Mask = NDArray[np.bool_]

_LIE_ON = ("floor", "floor mat", "bed", "sofa")
_HIDE_BEHIND = ("bed", "sofa", "chair", "table", "desk", "counter", "pillow")
_CLUTTER = ("clothes", "bag", "pillow", "towel", "box", "floor mat")
_SMALLEST_CUTOUT = 2500  # pixels; smaller ones are a blur when enlarged
_LEAST_CONTRAST = 14  # grey levels; a body that cannot be seen teaches the model to see ghosts


class Cutout(NamedTuple):
    image: Pixels
    outline: Pixels
    label: int


class Cutouts:
    def __init__(
        self, people: Sequence[Picture], rooms: Sequence[Picture], names: Sequence[str]
    ) -> None:
        def ids(wanted: Sequence[str]) -> list[int]:
            return [names.index(name) for name in wanted if name in names]

        self._lie_on, self._hide_behind = ids(_LIE_ON), ids(_HIDE_BEHIND)
        person = names.index("person")
        self._people = [
            cutout
            for image, mask in (picture.read() for picture in people)
            for cutout in _cut(image, mask == 1, person)
        ]
        # NYUv2's people are few, but they sit and bend, which the fashion photos never do.
        self._clutter: list[Cutout] = []
        for image, mask in (room.read_room(names) for room in rooms):
            self._people += 2 * list(_cut(image, mask == person, person))
            for label in ids(_CLUTTER):
                self._clutter += _cut(image, mask == label, label)
            unlabelled = (mask == IGNORED).astype(np.uint8)
            things = cv2.morphologyEx(unlabelled, cv2.MORPH_OPEN, np.ones((13, 13)))
            self._clutter += list(_cut(image, things > 0, IGNORED))[:1]

    def paste_person(self, image: Pixels, mask: Pixels, rng: np.random.Generator) -> None:
        if not self._people:
            return
        cutout = self._people[rng.integers(len(self._people))]
        if rng.random() < 0.55:
            angle = rng.choice([-90, 90]) + rng.normal(0, 12 if rng.random() < 0.7 else 50)
            placement = self._lying(mask, cutout, angle, np.exp(rng.uniform(-0.9, 0.1)), rng)
        else:
            centre = np.array([rng.random(), rng.uniform(0.35, 0.85)]) * mask.shape[::-1]
            length = np.exp(rng.uniform(-1.3, 0.4)) * len(mask)
            placement = _affine(cutout, centre, rng.normal(0, 8), length, 1.0, rng)
        self._paste(image, mask, cutout, placement, rng)

    def paste_clutter(self, image: Pixels, mask: Pixels, rng: np.random.Generator) -> None:
        """So that neither a pasted edge nor a heap on the floor means a person."""
        if self._clutter:
            cutout = self._clutter[rng.integers(len(self._clutter))]
            length = np.exp(rng.uniform(-2.3, -0.6))
            placement = self._lying(mask, cutout, rng.uniform(0, 360), length, rng)
            self._paste(image, mask, cutout, placement, rng)

    def _lying(
        self, mask: Pixels, cutout: Cutout, angle: float, length: float, rng: np.random.Generator
    ) -> NDArray[np.float64]:
        centre = np.array([rng.random(), rng.uniform(0.5, 0.9)]) * mask.shape[::-1]
        if len(support := np.argwhere(np.isin(mask, self._lie_on))):
            centre = support[rng.integers(len(support)), ::-1]
        # Seen from above at a slant, what lies is flatter than it is wide.
        return _affine(cutout, centre, angle, length * len(mask), rng.uniform(0.55, 1.1), rng)

    def _paste(
        self,
        image: Pixels,
        mask: Pixels,
        cutout: Cutout,
        placement: NDArray[np.float64],
        rng: np.random.Generator,
    ) -> None:
        size = mask.shape[::-1]
        alpha = cv2.warpAffine(cutout.outline.astype(np.float32), placement, size)
        if (alpha > 0.5).any() and rng.random() < 0.35:
            alpha[self._in_front(mask, alpha > 0.5, rng)] = 0
        if not (covered := alpha > 0.5).any():
            return
        pasted = cv2.warpAffine(cutout.image, placement, size, borderMode=cv2.BORDER_REPLICATE)
        darkness = rng.uniform(0.35, 0.75) if rng.random() < 0.35 else 1.0
        # Take on some of the room's light, as what is really there does.
        haze = rng.uniform(0, 0.3)
        lit = (1 - haze) * darkness * pasted + haze * image[covered].mean(0)
        if np.abs(lit[covered] - image[covered]).mean() < _LEAST_CONTRAST:
            return
        soft = cv2.GaussianBlur(alpha, (0, 0), rng.uniform(0.6, 1.6))[..., None]
        image[:] = soft * lit + (1 - soft) * image
        mask[covered] = cutout.label

    def _in_front(self, mask: Pixels, covered: Mask, rng: np.random.Generator) -> Mask:
        """Furniture that stays in front of what is pasted, hiding less than two thirds of it."""
        front = mask == rng.choice(self._hide_behind or [-1])
        if rng.random() < 0.5:
            along = np.indices(mask.shape)[rng.integers(2)]
            edge = np.quantile(along[covered], rng.uniform(0.45, 0.8))
            front = np.isin(mask, self._hide_behind) & (along > edge)
        return np.asarray(front & ((front & covered).sum() < 0.66 * covered.sum()))


def _cut(image: Pixels, where: Mask, label: int) -> Iterator[Cutout]:
    _, regions, stats, _ = cv2.connectedComponentsWithStats(where.astype(np.uint8))
    for region, (x, y, width, height, area) in enumerate(stats.tolist()):
        if region and area >= max(_SMALLEST_CUTOUT, 0.25 * width * height):
            box = np.s_[y : y + height, x : x + width]
            yield Cutout(image[box].copy(), (regions[box] == region).astype(np.uint8), label)


def _affine(
    cutout: Cutout,
    centre: NDArray[np.float64],
    angle: float,
    length: float,
    squash: float,
    rng: np.random.Generator,
) -> NDArray[np.float64]:
    """The matrix from the cutout into the room."""
    turn = cv2.getRotationMatrix2D((0, 0), float(angle), length / max(cutout.outline.shape))[:, :2]
    linear = np.diag([1.0, squash]) @ turn @ np.diag([rng.uniform(0.9, 1.35), 1.0])
    return np.column_stack([linear, centre - linear @ np.array(cutout.outline.shape[::-1]) / 2])
