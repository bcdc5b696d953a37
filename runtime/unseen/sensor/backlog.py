"""What a camera has delivered and its event finder has not yet read."""

import threading
from collections import deque

from unseen.sensor.events import Trigger
from unseen.sensor.picture import Picture

_FULL_SIZE = 3  # pictures; any more wait at the segmenter's size
_LONGEST = 40  # waiting items, at which every second picture and sound is dropped

Input = Picture | Trigger | float
"""A float is the time of a loud sound."""


class Backlog:
    """Never makes the camera wait. When it is full, the pictures in it are thinned out."""

    def __init__(self, small: tuple[int, int]) -> None:
        self._small = small
        self._items: deque[Input] = deque()
        self._changed = threading.Condition()
        self._is_closed = False

    def put(self, item: Input) -> None:
        if isinstance(item, Picture) and len(self._items) >= _FULL_SIZE:
            item.shrink(*self._small)
        with self._changed:
            if len(self._items) >= _LONGEST:
                pictures = [old for old in self._items if isinstance(old, Picture)]
                sounds = [old for old in self._items if isinstance(old, float)]
                for dropped in pictures[1::2] + sounds[1::2]:
                    self._items.remove(dropped)
            self._items.append(item)
            self._changed.notify()

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            self._changed.notify()

    def take(self, seconds: float | None) -> Input | None:
        """None if nothing came in that time. Raises EOFError once it is closed and empty."""
        with self._changed:
            if not self._changed.wait_for(lambda: self._items or self._is_closed, seconds):
                return None
            if not self._items:
                raise EOFError
            return self._items.popleft()
