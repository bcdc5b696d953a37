"""A video file, played once at its own pace."""

import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import av

from unseen.config.cameras import Camera
from unseen.sensor.decoding import demux, no_frames, open_video
from unseen.sensor.sources.control import ReadControl
from unseen.sensor.sources.jetson import decoder_for
from unseen.sensor.sources.sampling import Frames, sampled, stream_time

_UNSTAMPED_FRAME = 0.04  # seconds
_LONGEST_FRAME = 10.0  # seconds; a longer step is a break in the time stamps


def file_frames(path: Path, camera: Camera, control: ReadControl) -> Frames:
    with open_video(path) as (container, stream):
        packets = (packet for packet in demux(container) if packet.stream is stream)
        frames = sampled(_paced(packets, control), decoder_for(stream, camera, control), control)
        first = next(frames, None)
        if first is None:
            raise no_frames(path)
        yield first
        del first
        yield from frames


def _paced(
    packets: Iterable["av.Packet[Any]"], control: ReadControl
) -> Iterator[tuple[float, "av.Packet[Any]"]]:
    due, reached = time.monotonic(), None
    for packet in packets:
        stamp = stream_time(packet)
        if stamp is None or reached is None or abs(stamp - reached) > _LONGEST_FRAME:
            due, reached = due + _UNSTAMPED_FRAME, stamp
        elif stamp > reached:
            due, reached = due + stamp - reached, stamp
        due = max(due, time.monotonic() - 0.1)  # on a busy machine, play late rather than fast
        control.sleep(due - time.monotonic())
        yield due, packet
