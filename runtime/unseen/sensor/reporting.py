"""What the sensor tells the hub about one camera."""

import threading
import time
from collections.abc import Callable

from google.protobuf.timestamp_pb2 import Timestamp

from unseen.ipc import wire
from unseen.scene.label_map import LabelMap
from unseen.sensor.events import Event
from unseen.v1 import processes_pb2 as pb
from unseen.v1.home_pb2 import CameraStatus

Send = Callable[[pb.Reply], None]

_LONGEST_DETAIL = 200  # characters


class Reporter:
    """Sends one camera's state changes, events and label maps to the hub."""

    def __init__(self, name: str, send: Send) -> None:
        self._name, self._send = name, send
        self._status = CameraStatus(name=name)
        self._lock = threading.Lock()  # so that a heartbeat cannot overtake a change

    def state(
        self, state: CameraStatus.State, detail: str = "", someone: bool | None = None
    ) -> None:
        """Sent if it is a change."""
        detail = detail[:_LONGEST_DETAIL].encode(errors="replace").decode()
        with self._lock:
            before = self._status
            status = CameraStatus(name=self._name, state=state, detail=detail, since=before.since)
            if someone is not None:
                status.someone = someone
            if status != before:
                if state != before.state:
                    status.since.GetCurrentTime()
                self._status = status
                self._send(pb.Reply(camera=status))

    def repeat(self) -> None:
        with self._lock:
            self._send(pb.Reply(camera=self._status))

    def view(self, label_map: LabelMap) -> None:
        self._send(pb.Reply(view=wire.from_map(label_map)))

    def event(self, event: Event) -> None:
        maps = wire.from_maps(event.start, event.end)
        for name in ("someone_before", "someone_after"):
            if (someone := getattr(event, name)) is not None:
                setattr(maps, name, someone)
        sighting = pb.Sighting(
            camera=self._name,
            started=_on_the_clock(event.started),
            ended=_on_the_clock(event.ended),
            cause=event.cause,
            maps=maps,
        )
        self._send(pb.Reply(sighting=sighting))


def _on_the_clock(monotonic: float) -> Timestamp:
    stamp = Timestamp()
    stamp.FromNanoseconds(time.time_ns() + round((monotonic - time.monotonic()) * 1e9))
    return stamp
