"""Training views that look like a home camera's frames."""

from collections.abc import Sequence

import cv2
import numpy as np

from unseen.scene.label_map import MODEL_HEIGHT, MODEL_WIDTH
from unseen.sensor.resize import resize_ids, stretch
from unseen_training.data.pictures import IGNORED, Picture, Pixels
from unseen_training.segmenter.cutouts import Cutouts
from unseen_training.segmenter.rugs import lay_rug

# All that is known of the person sets' backgrounds, and of a room's unlabelled things.
NOT_PERSON = IGNORED

_ASPECTS = {4 / 3: 0.6, 16 / 9: 0.28, 3 / 4: 0.06, 9 / 16: 0.06}


class Views:
    """Draws a random frame and its mask."""

    def __init__(
        self,
        rooms: Sequence[Picture],
        people: Sequence[Picture],
        names: Sequence[str],
        width: int,
        height: int,
    ) -> None:
        self._rooms, self._people, self._names = rooms, people, names
        self._size = (width, height)
        self._cutouts = Cutouts(people, rooms, names)
        # Each person set is drawn equally often: the small one has the varied poses.
        folders = [picture.path.parent for picture in people]
        shares = np.array([1 / folders.count(folder) for folder in folders])
        self._people_shares = shares / shares.sum()

    def draw(self, index: int, rng: np.random.Generator) -> tuple[Pixels, Pixels]:
        if rng.random() < 0.1:
            image, mask = self._person_photo(rng)
        else:
            image, mask = self._room(index, rng)
        if rng.random() < 0.5:
            image, mask = image[:, ::-1], mask[:, ::-1]
        image = degrade(stretch(np.ascontiguousarray(image), *self._size), rng)
        return image, resize_ids(np.ascontiguousarray(mask), MODEL_WIDTH, MODEL_HEIGHT)

    def _room(self, index: int, rng: np.random.Generator) -> tuple[Pixels, Pixels]:
        image, mask = crop(*self._rooms[index % len(self._rooms)].read_room(self._names), rng)
        if rng.random() < 0.3:
            lay_rug(image, mask, self._names, rng)
        for _ in range(rng.choice(4, p=[0.55, 0.2, 0.15, 0.1])):
            self._cutouts.paste_clutter(image, mask, rng)
        for _ in range(rng.choice(3, p=[0.55, 0.35, 0.1])):
            self._cutouts.paste_person(image, mask, rng)
        return image, mask

    def _person_photo(self, rng: np.random.Generator) -> tuple[Pixels, Pixels]:
        image, mask = self._people[rng.choice(len(self._people), p=self._people_shares)].read()
        mask = np.where(mask == 1, self._names.index("person"), NOT_PERSON).astype(np.uint8)
        turns = rng.choice([0, 1, 3], p=[0.5, 0.25, 0.25])
        return crop(np.rot90(image, turns), np.rot90(mask, turns), rng)


def crop(image: Pixels, mask: Pixels, rng: np.random.Generator) -> tuple[Pixels, Pixels]:
    """A window in the shape of some camera's frame."""
    aspect = rng.choice(list(_ASPECTS), p=list(_ASPECTS.values()))
    full_height, full_width = mask.shape
    zoom = 1.0 if rng.random() < 0.35 else rng.uniform(0.6, 1.0)
    height = int(zoom * min(full_height, full_width / aspect))
    width = min(full_width, round(height * aspect))
    top, left = rng.integers([full_height - height + 1, full_width - width + 1])
    window = np.s_[top : top + height, left : left + width]
    return image[window].copy(), mask[window].copy()


def degrade(image: Pixels, rng: np.random.Generator) -> Pixels:
    """Colour casts, infrared grey, dim light, blur and compression."""
    light = (image / np.float32(255)) ** rng.uniform(0.75, 1.35)
    light = light * rng.uniform(0.9, 1.1, 3) * rng.uniform(0.8, 1.25)
    if rng.random() < 0.22:
        # Infrared brightens each colour differently, and its lamp lights the middle most.
        light = np.repeat(light @ rng.dirichlet([1, 4, 3])[:, None], 3, axis=2)
        if rng.random() < 0.4:
            rows, columns = (np.linspace(-1, 1, size) ** 2 for size in image.shape[:2])
            light *= 1.15 - rng.uniform(0.1, 0.45) * (rows[:, None] + columns)[..., None]
    if rng.random() < 0.18:
        noise = rng.normal(0, rng.uniform(0.003, 0.02), (*image.shape[:2], 1))
        light = light * rng.uniform(0.2, 0.6) + noise
    degraded = np.clip(255 * light, 0, 255).astype(np.uint8)
    if rng.random() < 0.2:
        degraded = np.asarray(cv2.GaussianBlur(degraded, (0, 0), rng.uniform(0.4, 1.2)))
    if rng.random() < 0.3:
        quality = [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(25, 85))]
        compressed = cv2.imencode(".jpg", degraded, quality)[1]
        degraded = np.asarray(cv2.imdecode(compressed, cv2.IMREAD_COLOR))
    return degraded
