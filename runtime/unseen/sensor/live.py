"""The sensor process once it has been told to watch cameras."""

import ctypes
import os
import sys
import threading
from collections.abc import Collection
from typing import NoReturn

from unseen.config.cameras import Camera
from unseen.config.sources import Csi
from unseen.ipc.camera_settings import to_cameras
from unseen.ipc.pipes import Pipe
from unseen.sensor.lockdown import forbid_writing, probe_sensor_lock
from unseen.sensor.microphone import start_portaudio
from unseen.sensor.segmenter import Segmenter
from unseen.sensor.shared_segmenter import SharedSegmenter
from unseen.sensor.sources.gstreamer import list_plugins
from unseen.sensor.watching import Cameras
from unseen.v1 import processes_pb2 as pb

_M_MMAP_THRESHOLD = -3


def watch(pipe: Pipe, order: pb.Watch, segmenter: Segmenter) -> NoReturn:
    """Until the hub goes. The kernel then closes the cameras, whatever their threads are doing."""
    one_at_a_time = threading.Lock()

    def send(reply: pb.Reply) -> None:
        with one_at_a_time:
            try:
                pipe.send(reply)
            except OSError:
                os._exit(0)

    _return_large_buffers()
    settings = to_cameras(order.cameras)
    _start_libraries(settings.values())
    forbid_writing()
    cameras = Cameras(settings, order, SharedSegmenter(segmenter), send)
    try:
        while (request := pipe.receive(pb.Request)) is not None:
            if request.HasField("probe"):
                send(pb.Reply(lock=probe_sensor_lock()))
            else:
                cameras.obey(request)
    finally:
        os._exit(0)


def _start_libraries(cameras: Collection[Camera]) -> None:
    """Those that write files of their own as they start."""
    if any(camera.sound for camera in cameras):
        start_portaudio()
    if any(camera.decoder == "hardware" or isinstance(camera.origin, Csi) for camera in cameras):
        list_plugins()


def _return_large_buffers() -> None:
    """glibc would keep the space of a few full-size pictures for each thread, for good."""
    if sys.platform == "linux":
        ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, 1 << 20)
