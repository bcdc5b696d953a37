"""The hold on an open camera: how often a picture is wanted, and when to stop waiting for one."""

import threading
import time
from types import SimpleNamespace

import av.container.core

from unseen.errors import UnseenError

# Seconds between pictures: while something moves, and while nothing does.
ALERT_INTERVAL, IDLE_INTERVAL = 0.2, 0.5
STALL_SECONDS = 12.0
_FIRST_PICTURE_SECONDS = 18.0  # a stream shows nothing until its next key frame


class Stopped(Exception):
    """The camera was paused, or the sensor is ending."""


class Leash:
    def __init__(self, stop: threading.Event) -> None:
        self.is_alert = True
        self._stop = stop
        self._deadline = time.monotonic() + _FIRST_PICTURE_SECONDS
        self._has_delivered = False

    @property
    def interval(self) -> float:
        """A little short, or jitter would often cost a whole frame more."""
        return 0.95 * (ALERT_INTERVAL if self.is_alert else IDLE_INTERVAL)

    def renew(self) -> None:
        self._deadline = time.monotonic() + STALL_SECONDS
        self._has_delivered = True

    def is_over(self) -> bool:
        return self._stop.is_set() or time.monotonic() > self._deadline

    def check(self) -> None:
        if self._stop.is_set():
            raise Stopped
        if self.is_over():
            raise UnseenError(
                f"stalled: no picture for {STALL_SECONDS:.0f} s"
                if self._has_delivered
                else "stalled: it sends no picture; check the address and the camera"
            )

    def sleep(self, seconds: float) -> None:
        """Time that is chosen to pass is no stall."""
        self._deadline += max(0, seconds)
        self._stop.wait(seconds)
        self.check()

    def hold_ffmpeg(self) -> float:
        """Makes FFmpeg's waits in this thread end with the leash. Returns the timeout to give PyAV.

        PyAV can interrupt FFmpeg only by a timeout, so the clock that it reads is made to leap.
        """
        _FFMPEG_CLOCK.leash = self
        vars(av.container.core).update(time=SimpleNamespace(monotonic=_ffmpeg_time))
        return _FIRST_PICTURE_SECONDS


class _Clock(threading.local):
    leash: Leash | None = None
    leapt = 0.0


_FFMPEG_CLOCK = _Clock()


def _ffmpeg_time() -> float:
    clock = _FFMPEG_CLOCK
    if clock.leash and clock.leash.is_over():
        clock.leapt += 2 * _FIRST_PICTURE_SECONDS
    return time.monotonic() + clock.leapt
