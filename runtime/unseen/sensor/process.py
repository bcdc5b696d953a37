"""The sensor process: the only one that holds pixels."""

import os
import sys
import threading
from typing import NoReturn

from unseen import wire
from unseen.config.cameras import SensorSettings
from unseen.config.sources import Csi
from unseen.inference.backends import backend_for
from unseen.inference.bundle import Bundle
from unseen.inference.plan import Plan
from unseen.pipes import Pipe, answer_requests, reporting_pipe
from unseen.sensor.clip import first_frame, last_frame
from unseen.sensor.lockdown import forbid_writing, lock_down, sensor_abilities
from unseen.sensor.microphone import start_portaudio
from unseen.sensor.segmenter import Segmenter
from unseen.sensor.shared_segmenter import SharedSegmenter
from unseen.sensor.sources.gstreamer import list_plugins
from unseen.sensor.watching import Cameras
from unseen.v1 import processes_pb2 as pb


def main(folder: str, plan_json: str = "{}") -> None:
    with reporting_pipe() as pipe:
        lock_down()
        bundle = Bundle(folder)
        segmenter = Segmenter(bundle, backend_for(Plan.model_validate_json(plan_json)))
        part = bundle.manifest.segmenter

        def answer(request: pb.Request) -> pb.Reply:
            if request.HasField("watch"):
                _watch(pipe, request.watch, SharedSegmenter(segmenter, (part.width, part.height)))
            forbid_writing()
            if request.HasField("probe"):
                return pb.Reply(abilities=sensor_abilities())
            return _read_clip(segmenter, request)

        pipe.send(pb.Reply(ready=pb.Ready()))
        answer_requests(pipe, answer)


def _watch(pipe: Pipe, order: pb.Watch, segmenter: SharedSegmenter) -> NoReturn:
    """Until the hub goes. The kernel then closes the cameras, whatever their threads are doing."""
    one_at_a_time = threading.Lock()

    def send(reply: pb.Reply) -> None:
        with one_at_a_time:
            try:
                pipe.send(reply)
            except OSError:
                os._exit(0)

    settings = SensorSettings.model_validate_json(order.settings)
    _start_libraries(settings)
    forbid_writing()
    cameras = Cameras(settings, order, segmenter, send)
    try:
        while (request := pipe.receive(pb.Request)) is not None:
            if request.HasField("probe"):
                send(pb.Reply(abilities=sensor_abilities()))
            else:
                cameras.obey(request)
    finally:
        os._exit(0)


def _start_libraries(settings: SensorSettings) -> None:
    """Those that write files of their own as they start."""
    cameras = settings.cameras.values()
    if any(camera.sound for camera in cameras):
        start_portaudio()
    if any(camera.decoder == "hardware" or isinstance(camera.origin, Csi) for camera in cameras):
        list_plugins()


def _read_clip(segmenter: Segmenter, request: pb.Request) -> pb.Reply:
    path = wire.to_path(request.read_clip)
    first = first_frame(path)
    start = segmenter.segment(first.image, first.pixel_aspect)
    del first  # one 8K frame is 100 MB
    last, is_cut_off = last_frame(path)
    end = segmenter.segment(last.image, last.pixel_aspect)
    clip = pb.Clip(maps=wire.from_maps(start, end), end_seconds=last.seconds, cut_off=is_cut_off)
    return pb.Reply(clip=clip)


if __name__ == "__main__":
    main(*sys.argv[1:])
