"""Lay patterned rugs on floors. NYUv2's floors are mostly plain, so any pattern reads as a bed."""

from collections.abc import Sequence

import cv2
import numpy as np

from unseen_training.data.pictures import Pixels

_SIDE = 512


def lay_rug(image: Pixels, mask: Pixels, names: Sequence[str], rng: np.random.Generator) -> None:
    if "floor" not in names or (floor := mask == names.index("floor")).mean() < 0.04:
        return
    height, width = mask.shape
    rows, columns = np.nonzero(floor)
    far, near = np.quantile(rows, rng.uniform(0, 0.35)), height * rng.uniform(0.97, 1.3)
    middle, half = columns.mean() + rng.normal(0, 0.08 * width), rng.uniform(0.2, 0.5) * width
    spread, skew = rng.uniform(1.3, 2.2), rng.normal(0, 0.1 * width)
    corners = [
        (middle - half, far),
        (middle + half, far + rng.normal(0, 6)),
        (middle + skew + spread * half, near),
        (middle + skew - spread * half, near),
    ]
    square = np.array([(0, 0), (_SIDE, 0), (_SIDE, _SIDE), (0, _SIDE)], np.float32)
    view = cv2.getPerspectiveTransform(square, np.array(corners, np.float32))
    inside = floor & (cv2.warpPerspective(np.ones((_SIDE, _SIDE)), view, (width, height)) > 0.5)
    if not inside.any():
        return
    rug = cv2.GaussianBlur(cv2.warpPerspective(_pattern(rng), view, (width, height)), (0, 0), 0.8)
    light = cv2.GaussianBlur(image.mean(2), (0, 0), 9) + 1
    shading = (light / light[inside].mean() * (0.5 + light[inside].mean() / 255))[..., None]
    image[inside] = np.clip(rug * shading, 0, 255)[inside]
    mask[inside] = names.index("floor mat" if "floor mat" in names else "floor")


def _pattern(rng: np.random.Generator) -> cv2.typing.MatLike:
    """Stripes, checks or blotches, a little rucked up."""

    def noise(cells: int) -> cv2.typing.MatLike:
        coarse = rng.normal(size=(cells, cells)).astype(np.float32)
        return cv2.resize(coarse, (_SIDE, _SIDE), interpolation=cv2.INTER_CUBIC)

    ruck, period = rng.uniform(0, 4), rng.uniform(20, 110)
    down, across = np.indices((_SIDE, _SIDE), np.float32) + ruck * np.stack([noise(9), noise(9)])
    stripes = [(axis % period < rng.uniform(0.25, 0.6) * period) / 2 for axis in (down, across)]
    blotches = noise(int(rng.integers(15, 60))) > 0.4
    mix = [stripes[0] + stripes[1], 2 * stripes[rng.integers(2)], blotches][
        rng.choice([0, 0, 1, 2])
    ]
    ground, figure = rng.uniform(110, 230) + rng.normal(0, 15, 3), rng.uniform(20, 220, 3)
    folds = 1 + 0.03 * ruck * noise(14) + 0.04 * noise(200)
    return (folds[..., None] * (ground + mix[..., None] * (figure - ground))).astype(np.float32)
