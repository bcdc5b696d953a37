"""The segmenter's scores, on the final label maps."""

import csv
from collections import defaultdict
from pathlib import Path
from typing import Any

import av
import numpy as np

from unseen.errors import UnseenError
from unseen.scene.label_map import MODEL_HEIGHT, MODEL_WIDTH
from unseen.scene.reading import read_moment
from unseen.sensor.resize import resize_ids
from unseen.sensor.segmenter import Segmenter
from unseen_training.data.pictures import class_names, grey_copy, pictures_in, tuning_split
from unseen_training.evaluation.confusion import Confusion
from unseen_training.loop import with_progress

# Model-labelled before any training. Low is lying, or sitting or kneeling on the floor.
CLIP_FRAMES = Path(__file__).with_name("clip_frames.csv")


def score_rooms(
    segmenter: Segmenter, data: Path, held_out: int | None, limit: int | None
) -> dict[str, Any]:
    """On the test rooms, or on the `held_out` tuning rooms."""
    names = class_names(data)
    if list(segmenter.names[: len(names)]) != names:
        raise UnseenError("the bundle has other labels than nyuv2/classes.txt; choose with --only")
    rooms = tuning_split(data, held_out)[1] if held_out else pictures_in(data / "nyuv2" / "test")
    colour, grey = Confusion(len(segmenter.names)), Confusion(len(segmenter.names))
    for room in with_progress(rooms[:limit], "Rooms"):
        image, mask = room.read_room(names)
        truth = resize_ids(mask, MODEL_WIDTH, MODEL_HEIGHT)
        for confusion, frame in ((colour, image), (grey, grey_copy(image))):
            confusion.add(
                truth, resize_ids(segmenter.segment(frame).ids, MODEL_WIDTH, MODEL_HEIGHT)
            )
    return {
        "images": len(rooms[:limit]),
        "miou": colour.mean_iou(),
        "miou_grey": grey.mean_iou(),
        "pixel_accuracy": colour.pixel_accuracy(),
        "person_iou": colour.iou().get(names.index("person")),
    }


def score_clip_frames(segmenter: Segmenter, data: Path, limit: int | None) -> dict[str, Any]:
    labels: dict[str, dict[int, dict[str, str]]] = defaultdict(dict)
    for row in list(csv.DictReader(CLIP_FRAMES.read_text().splitlines()))[:limit]:
        labels[row["clip"]][int(row["frame"])] = row
    results: dict[str, list[bool]] = defaultdict(list)
    wrong = []
    for clip, frames in with_progress(list(labels.items()), "Clips"):
        with av.open(data / "clips" / clip) as container:
            for index, frame in enumerate(container.decode(video=0)):
                if index not in frames:
                    continue
                image = np.asarray(frame.to_ndarray(format="bgr24"), np.uint8)
                seen, people = read_moment(segmenter.segment(image)), int(frames[index]["people"])
                checks = {"occupied" if people else "empty": bool(seen.people) == bool(people)}
                if people:
                    checks["posture"] = seen.posture == frames[index]["posture"]
                    checks["count"] = seen.people == people
                for name, right in checks.items():
                    results[name].append(right)
                    wrong += [] if right else [f"{clip} frame {index}: {name}"]
    scores = {name: {"right": sum(found), "of": len(found)} for name, found in results.items()}
    return scores | {"wrong": wrong}
