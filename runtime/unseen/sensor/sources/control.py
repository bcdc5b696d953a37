"""How an open camera is read: how often a picture is wanted, and when to stop waiting for one."""

import threading
import time

from unseen.errors import UnseenError

# Seconds between pictures: while something moves, and while nothing does.
ALERT_INTERVAL, IDLE_INTERVAL = 0.2, 0.5
STALL_SECONDS = 12.0
FIRST_PICTURE_SECONDS = 18.0  # a stream shows nothing until its next key frame


class Stopped(Exception):
    """The camera was paused, or the sensor is ending."""


class ReadControl:
    """Every wait for a camera calls `check`, which ends it on a pause or a stall."""

    def __init__(self, stop: threading.Event) -> None:
        self.is_alert = True
        self._stop = stop
        self._deadline = time.monotonic() + FIRST_PICTURE_SECONDS
        self._has_delivered = False

    @property
    def interval(self) -> float:
        """A little short, or jitter would often cost a whole frame more."""
        return 0.95 * (ALERT_INTERVAL if self.is_alert else IDLE_INTERVAL)

    def renew(self) -> None:
        self._deadline = time.monotonic() + STALL_SECONDS
        self._has_delivered = True

    def check(self) -> None:
        if self._stop.is_set():
            raise Stopped
        if time.monotonic() > self._deadline:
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
