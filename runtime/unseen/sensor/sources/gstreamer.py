"""A GStreamer pipeline in a child process, which hands back small raw frames."""

import os
import re
import select
import shutil
import signal
import subprocess
import sys
from contextlib import suppress

import av
import numpy as np

from unseen.errors import UnseenError
from unseen.sensor.sources.leash import Leash

WIDTH, HEIGHT = 512, 384
_FRAME_BYTES = WIDTH * HEIGHT * 3 // 2
_PIPE_BYTES = 1 << 20  # so that the child can finish a frame while nobody reads
# The kernel ends the child if the sensor is killed.
_COMMAND = ("setpriv", "--pdeathsig", "KILL", "gst-launch-1.0", "-q", "--no-fault")


class Pipeline:
    """`elements` end in one that scales. They must hold no secret: anyone can read a command."""

    def __init__(self, elements: str, leash: Leash) -> None:
        if sys.platform != "linux" or not shutil.which("gst-launch-1.0"):
            raise UnseenError("gst-launch-1.0 not found; install gstreamer1.0-tools")
        import fcntl

        # NVIDIA's elements print to standard output, so frames need a pipe of their own.
        self._frames, sink = os.pipe()
        with suppress(OSError):
            fcntl.fcntl(sink, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)
        ending = f"video/x-raw,format=I420,width={WIDTH},height={HEIGHT} ! fdsink sync=false"
        try:
            self._process = subprocess.Popen(
                [*_COMMAND, *f"{elements} ! {ending} fd={sink}".split()],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                bufsize=0,
                pass_fds=[sink],
                env=os.environ | {"LC_ALL": "C"},
                restore_signals=False,  # a refused write to a file must fail, not kill
            )
        except OSError:
            os.close(self._frames)
            raise
        finally:
            os.close(sink)
        assert self._process.stdin and self._process.stderr
        self._input, self._errors = self._process.stdin, self._process.stderr
        os.set_blocking(self._input.fileno(), False)
        self._leash = leash
        self._partial = bytearray()
        self._newest: bytes | None = None
        self._said = b""
        self._has_ended = False

    def feed(self, data: bytes) -> None:
        while data:
            data = data[self._exchange(data, 0.1) :]
            self._check_running()

    def finish(self) -> None:
        """Waits for the frames of all that it was fed."""
        self._input.close()
        while not self._has_ended:
            self._exchange(b"", 0.1)

    def newest(self, seconds: float = 0) -> av.VideoFrame | None:
        """The last frame not yet taken, waiting that long for more output."""
        if not self._input.closed:
            self._exchange(b"", seconds)
            self._check_running()
        data, self._newest = self._newest, None
        if data is None:
            return None
        planes = np.frombuffer(data, np.uint8).reshape(-1, WIDTH)
        return av.VideoFrame.from_ndarray(planes, "yuv420p")

    def close(self) -> None:
        # Asked first, so that it hands a CSI camera back to NVIDIA's daemon.
        self._process.send_signal(signal.SIGINT)
        os.close(self._frames)
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(0.5)
        self._process.kill()
        with self._process:
            pass

    def _exchange(self, data: bytes, seconds: float) -> int:
        """Reads what is ready, and returns how much of the data it could write."""
        self._leash.check()
        sources = [self._frames, self._errors.fileno()]
        readable, writable, _ = select.select(sources, [self._input] if data else [], [], seconds)
        if self._errors.fileno() in readable:
            self._said = (self._said + self._errors.read(4096))[-4096:]
        if self._frames in readable:
            self._read_frames()
        with suppress(BrokenPipeError):  # its output ends next
            return (self._input.write(data) or 0) if writable else 0
        return 0

    def _read_frames(self) -> None:
        data = os.read(self._frames, _PIPE_BYTES)
        self._has_ended = not data
        self._partial += data
        if whole := len(self._partial) // _FRAME_BYTES * _FRAME_BYTES:
            self._newest = bytes(self._partial[whole - _FRAME_BYTES : whole])
            del self._partial[:whole]

    def _check_running(self) -> None:
        if not self._has_ended:
            return
        if missing := re.search(rb'no element "(\w+)"', self._said):
            raise UnseenError(
                f"GStreamer has no {missing[1].decode()}; this needs a Jetson with "
                "nvidia-l4t-gstreamer and gstreamer1.0-plugins-bad"
            )
        raise UnseenError("GStreamer stopped; check the camera, and that nothing else is using it")
