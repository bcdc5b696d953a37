"""An idle camera's CPU time, against a process that only decodes the same RTSP stream."""

import ctypes
import shutil
import subprocess
import sys
import time

import av
import cv2
import pytest

from footage_rig import noisy
from rtsp_rig import RtspServer
from sensor_rig import Sensor
from unseen.sample import SAMPLE_CLIP
from unseen.sensor.clip import first_frame

SECONDS = 20
# Width, height, frames a second and kilobits a second, as cameras are commonly set.
STREAMS = [(640, 360, 15, 512), (1280, 720, 15, 2048), (1920, 1080, 25, 4096)]
# On one thread, which costs the least CPU time.
ONLY_DECODE = """
import av, sys
container = av.open(sys.argv[1], options={"rtsp_transport": "tcp"})
container.streams.video[0].codec_context.thread_count = 1
print(flush=True)
for frame in container.decode(video=0):
    pass
"""


def write_still_room(path, width, height, rate, kilobits):
    """High profile without B-frames, and a key frame every two seconds."""
    room = cv2.resize(first_frame(SAMPLE_CLIP).image, (width, height))
    coding = {"preset": "veryfast", "bf": "0", "g": str(2 * rate), "b": f"{kilobits}k"}
    with av.open(path, "w") as container:
        stream = container.add_stream("libx264", rate, options=coding)
        stream.width, stream.height = width, height
        for image in noisy([room] * 4 * rate, 4):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(image, format="bgr24")))
        container.mux(stream.encode(None))
    return path


def cpu_seconds(process):
    """Of all its threads, and finer than the ticks in /proc."""
    clock = ctypes.c_int()
    assert ctypes.CDLL(None).clock_getcpuclockid(process.pid, ctypes.byref(clock)) == 0
    return time.clock_gettime(clock.value)


@pytest.mark.skipif(not shutil.which("mediamtx"), reason="mediamtx is not on PATH")
@pytest.mark.parametrize(("width", "height", "rate", "kilobits"), STREAMS)
def test_idle_camera(tmp_path, note, width, height, rate, kilobits):
    clip = write_still_room(tmp_path / "room.mp4", width, height, rate, kilobits)
    with RtspServer(tmp_path, password="plain") as server:
        server.relay("room", clip)
        command = [sys.executable, "-c", ONLY_DECODE, server.url("room")]
        with (
            Sensor({"room": server.url("room")}) as sensor,
            subprocess.Popen(command, stdout=subprocess.PIPE) as decoder,
        ):
            try:
                sensor.until("room", "WATCHING")
                decoder.stdout.readline()
                time.sleep(3)
                processes = sensor.process, decoder
                before = [cpu_seconds(process) for process in processes]
                time.sleep(SECONDS)
                watching, decoding = (
                    cpu_seconds(process) - spent
                    for process, spent in zip(processes, before, strict=True)
                )
            finally:
                decoder.kill()
    assert {state for state, _ in sensor.statuses("room")} == {"CONNECTING", "WATCHING"}
    note(
        f"idle camera, {height}p at {rate} fps: {watching / SECONDS:.2%} of a core, against "
        f"{decoding / SECONDS:.2%} for decoding alone: {watching / decoding:.2f} times"
    )
    assert watching <= 1.3 * decoding
