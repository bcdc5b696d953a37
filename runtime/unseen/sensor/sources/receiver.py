"""Reads a network stream in a thread of its own.

PyAV ends a wait for a silent camera only by a timeout. A pause must not wait for that.
"""

import queue
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import av
from av.container import InputContainer

from unseen.sensor.sources.control import ReadControl

_POLL_SECONDS = 0.1
_CLOSING_SECONDS = 1.0  # a camera that is sending is closed well within this
_MOST_WAITING = 64  # packets; more are left in the network's buffers


class Receiver:
    """It only passes on compressed packets. After `close` it drops them, and hangs up."""

    def __init__(self, connect: Callable[[], InputContainer], control: ReadControl) -> None:
        self._control, self._is_closed = control, threading.Event()
        self._arrived: queue.Queue[Any] = queue.Queue(_MOST_WAITING)
        self._thread = threading.Thread(target=self._read, args=[connect], daemon=True)
        self._thread.start()

    def container(self) -> InputContainer:
        """Once it has connected. Call this first, and once."""
        return self._take()

    def packets(self) -> Iterator[tuple[float, "av.Packet[Any]"]]:
        """Each with the monotonic time at which it came, until the connection ends."""
        return iter(self._take, None)

    def close(self) -> None:
        self._is_closed.set()
        self._thread.join(_CLOSING_SECONDS)
        while not self._arrived.empty():
            self._arrived.get()

    def _take(self) -> Any:
        while True:
            with suppress(queue.Empty):
                item = self._arrived.get(timeout=_POLL_SECONDS)
                break
            self._control.check()
        self._control.check()
        if isinstance(item, Exception):
            raise item
        return item

    def _read(self, connect: Callable[[], InputContainer]) -> None:
        try:
            with connect() as container:
                self._hand_over(container)
                with suppress(av.FFmpegError):
                    for packet in container.demux():
                        if packet.size and not self._hand_over((time.monotonic(), packet)):
                            break
                self._hand_over(None)
                self._is_closed.wait()  # the decoder still needs the container
        except Exception as error:
            self._hand_over(error)

    def _hand_over(self, item: object) -> bool:
        """False if nobody wants it any more."""
        while not self._is_closed.is_set():
            with suppress(queue.Full):
                self._arrived.put(item, timeout=_POLL_SECONDS)
                return True
        return False
