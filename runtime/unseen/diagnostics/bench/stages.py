"""The stages of an event, each as work to repeat on the sample clip."""

from collections.abc import Callable, Iterator
from itertools import count

import cv2
import numpy as np

from unseen.dialog.messages import Question, Turn
from unseen.inference.backends import Plan
from unseen.inference.bundle import Bundle
from unseen.qbot.bot import QBot
from unseen.sample import SAMPLE_CLIP
from unseen.scene.label_map import LabelMap, map_size
from unseen.scene.reading import read_scene
from unseen.sensor.clip import first_frame, last_frame
from unseen.sensor.resize import resize_ids, stretch

_CAMERA_SIZE = 1920, 1080
_ANSWERS = (
    "I came in to look for my {} keys",
    "tripped over {} boxes on the rug",
    "sat on the floor for {} minutes",
)


def fresh_answers() -> Iterator[list[str]]:
    """Never the same twice, as Q-BOT remembers the answers that it has parsed."""
    return ([answer.format(number) for answer in _ANSWERS] for number in count(2))


def stages(bundle: Bundle, plan: Plan) -> dict[str, Callable[[], object]]:
    backend, part = plan.backend(), bundle.manifest.segmenter
    segmenter, qbot = backend(bundle, "segmenter"), QBot(bundle, backend)
    images = first_frame(SAMPLE_CLIP).image, last_frame(SAMPLE_CLIP)[0].image
    large = np.asarray(cv2.resize(images[0], _CAMERA_SIZE), np.uint8)
    inputs = [{"frame": stretch(image, part.width, part.height)[None]} for image in images]
    ids = [segmenter.run(frame)["ids"][0].astype(np.uint8) for frame in inputs]

    def simplify(end: int) -> LabelMap:
        return LabelMap.simplified(resize_ids(ids[end], *map_size(*_CAMERA_SIZE)), part.labels)

    maps, answers = (simplify(0), simplify(1)), fresh_answers()
    interviewer = qbot.interviewer(*maps)

    def turns() -> list[Turn]:
        return [Turn(Question("What happened?"), answer) for answer in next(answers)]

    return {
        "decode": lambda: first_frame(SAMPLE_CLIP),
        "resize": lambda: stretch(large, part.width, part.height),
        "segment": lambda: segmenter.run(inputs[0]),
        "simplify": lambda: simplify(0),
        "scene": lambda: read_scene(*maps),
        **({"maps": lambda: qbot.interviewer_for(None, maps)} if bundle.reads_maps else {}),
        "question": lambda: interviewer.ask(turns()[:1], may_stop=False),
        "describe": lambda: interviewer.describe(turns(), None),
    }
