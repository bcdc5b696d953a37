"""The hub's side of the sensor process."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from unseen import wire
from unseen.hub.child import Child
from unseen.hub.launching import SENSOR
from unseen.inference.bundle import Bundle
from unseen.inference.plan import Plan
from unseen.scene.label_map import MAX_HEIGHT, MAX_WIDTH, LabelMap
from unseen.v1 import processes_pb2 as pb

if TYPE_CHECKING:
    from unseen.config.cameras import SensorSettings

_LARGEST_REPLY = 2 * MAX_WIDTH * MAX_HEIGHT + 1024  # two maps, and no room for a picture


@dataclass(frozen=True)
class Clip:
    start: LabelMap
    end: LabelMap
    end_seconds: float
    cut_off: bool


class SensorClient(Child):
    def __init__(self, bundle: Bundle, plan: Plan | None = None) -> None:
        super().__init__("sensor", SENSOR, bundle.folder, _LARGEST_REPLY, plan)
        self._labels = bundle.manifest.segmenter.labels

    def read_clip(self, path: Path) -> Clip:
        clip = self.call(pb.Request(read_clip=wire.from_path(path))).clip
        start, end = wire.to_maps(clip.maps, self._labels)
        return Clip(start, end, clip.end_seconds, clip.cut_off)

    def watch(
        self, settings: "SensorSettings", paused: Iterable[str], ended: Iterable[str]
    ) -> None:
        """From now on the sensor reports unasked. Passwords go by the pipe, never in argv."""
        watch = pb.Watch(settings=settings.model_dump_json(), paused=paused, ended=ended)
        self.send(pb.Request(watch=watch))

    def pause(self, camera: str, paused: bool) -> None:
        self.send(pb.Request(pause=pb.Pause(camera=camera, paused=paused)))
