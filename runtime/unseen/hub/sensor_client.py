"""The hub's side of the sensor process."""

from dataclasses import dataclass
from pathlib import Path

from unseen import wire
from unseen.hub.child import Child
from unseen.inference.bundle import Bundle
from unseen.scene.label_map import MAX_HEIGHT, MAX_WIDTH, LabelMap
from unseen.v1 import processes_pb2 as pb

_LARGEST_REPLY = 2 * MAX_WIDTH * MAX_HEIGHT + 1024  # two maps, and no room for a picture


@dataclass(frozen=True)
class Clip:
    start: LabelMap
    end: LabelMap
    end_seconds: float
    cut_off: bool


class SensorClient(Child):
    def __init__(self, bundle: Bundle) -> None:
        super().__init__("sensor", "unseen.sensor.process", bundle.folder, _LARGEST_REPLY)
        self._labels = bundle.manifest.segmenter.labels

    def read_clip(self, path: Path) -> Clip:
        clip = self.call(pb.Request(read_clip=wire.from_path(path))).clip
        start, end = wire.to_maps(clip.maps, self._labels)
        return Clip(start, end, clip.end_seconds, clip.cut_off)
