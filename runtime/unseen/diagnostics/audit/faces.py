"""How often a face is told from its picture, and from its label map."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from unseen.errors import UnseenError
from unseen.inference.cpu import OnnxRuntimeRunner
from unseen.sensor.photos import read_photo
from unseen.sensor.resize import resize_ids, stretch
from unseen.sensor.segmenter import Segmenter

Image = NDArray[np.uint8]
Features = NDArray[np.float64]

_DETECTOR, _RECOGNISER = "yunet_n_dynamic.onnx", "MobileFaceNet.onnx"
_CANVAS, _FACE = 224, 112
# Where the recogniser expects the eyes, the nose and the corners of the mouth.
_LANDMARKS = np.array([[38.3, 51.7], [73.5, 51.5], [56.0, 71.7], [41.5, 92.4], [70.7, 92.2]])
_GRID = 36, 44
# The ridge penalties that are tried, as multiples of a picture's mean squared length.
_PENALTIES = 10.0 ** np.arange(-4, 2)
_FACE_CONFIDENCE = 0.6  # the detector's score, from 0 to 1, from which a face counts as found


@dataclass(frozen=True)
class Rates:
    """The share of pictures with a face found, and of held-out ones each method names rightly."""

    detected: float
    stock: float
    fitted: float


@dataclass(frozen=True)
class FaceAudit:
    """How well the same people are recognised from their pictures and from their label maps."""

    people: int
    held_out: int
    pictures: Rates
    maps: Rates


def audit_faces(folder: Path, segmenter: Segmenter) -> FaceAudit:
    """Half of each person's pictures are known to whoever is guessing; the rest are held out."""
    stock = _StockRecogniser(folder / "models")
    albums = [
        sorted(person.glob("[!.]*")) for person in sorted(folder.glob("*/*/")) if person.is_dir()
    ]
    if len(albums) < 2 or min(map(len, albums)) < 2:
        raise UnseenError(f"{folder} needs SET/PERSON/ folders: two people, two pictures each")
    who = np.repeat(np.arange(len(albums)), [len(album) for album in albums])
    known = np.concatenate([np.arange(len(album)) < len(album) // 2 for album in albums])
    pictures = [read_photo(path) for album in albums for path in album]
    maps = [segmenter.segment(picture).ids for picture in pictures]
    classes = np.unique(np.concatenate([ids.ravel() for ids in maps]))
    colours = np.random.default_rng(0).integers(0, 256, (256, 3), np.uint8)

    def rates(images: Sequence[Image], grids: Sequence[NDArray[np.generic]]) -> Rates:
        found, embeddings = zip(*map(stock.embed, images), strict=True)
        cells = np.array([grid.ravel() for grid in grids], np.float64)
        fitted = max(method(cells, who, known) for method in (_nearest, _ridge))
        return Rates(float(np.mean(found)), _nearest(np.array(embeddings), who, known), fitted)

    return FaceAudit(
        len(albums),
        int((~known).sum()),
        rates(pictures, [stretch(picture, *_GRID) for picture in pictures]),
        rates(
            [colours[ids] for ids in maps],
            [resize_ids(ids, *_GRID)[..., None] == classes for ids in maps],
        ),
    )


class _StockRecogniser:
    def __init__(self, models: Path) -> None:
        for name in (_DETECTOR, _RECOGNISER):
            if not (models / name).is_file():
                raise UnseenError(f"{models / name} is missing; docs/privacy.md has the layout")
        size = _CANVAS, _CANVAS
        self._detector = cv2.FaceDetectorYN.create(
            str(models / _DETECTOR), "", size, _FACE_CONFIDENCE
        )
        self._recogniser = OnnxRuntimeRunner(models / _RECOGNISER)

    def embed(self, image: Image) -> tuple[bool, Features]:
        """Whether a face was found. If none was, the whole image stands for it."""
        scale = _CANVAS / 2 / max(image.shape[:2])
        placed = np.array([[scale, 0, _CANVAS / 4], [0, scale, _CANVAS / 4]])
        canvas = cv2.warpAffine(image, placed, (_CANVAS, _CANVAS))
        _, faces = self._detector.detect(canvas)
        if faces is None:
            face = stretch(image, _FACE, _FACE)
        else:
            landmarks = faces[0, 4:14].reshape(5, 2)
            aligned, _ = cv2.estimateAffinePartial2D(landmarks, _LANDMARKS, method=cv2.LMEDS)
            face = cv2.warpAffine(canvas, aligned, (_FACE, _FACE))
        planes = face[..., ::-1].transpose(2, 0, 1)[None].astype(np.float32) / 127.5 - 1
        (embedding,) = self._recogniser.run({"input0": planes}).values()
        return faces is not None, embedding[0] / np.linalg.norm(embedding)


def _nearest(features: Features, who: NDArray[np.intp], known: NDArray[np.bool_]) -> float:
    distances = (features[known] ** 2).sum(1) - 2 * features[~known] @ features[known].T
    return float(np.mean(who[known][distances.argmin(1)] == who[~known]))


def _ridge(features: Features, who: NDArray[np.intp], known: NDArray[np.bool_]) -> float:
    """The best of several penalties. Choosing on held-out pictures can only favour the guesser."""
    centred = features - features[known].mean(0)
    kernel = centred @ centred[known].T
    unit = np.eye(known.sum()) * max(np.diag(kernel[known]).mean(), 1e-9)
    targets = np.eye(who.max() + 1)[who[known]]
    scores = (
        kernel[~known] @ np.linalg.solve(kernel[known] + p * unit, targets) for p in _PENALTIES
    )
    return max(float(np.mean(score.argmax(1) == who[~known])) for score in scores)
