"""Whether a camera shows nothing: it is covered, turned to the wall, or in the dark."""

import cv2
import numpy as np

from unseen.sensor.picture import Mask, Picture, grown

# Grey levels by which a cell must differ from its neighbours to show detail: while the camera is
# clear, and while it is covered. The gap keeps the state from flipping back and forth at dusk.
_BLANK_BELOW, _CLEAR_FROM = 2, 4
# A picture is blank with detail in at most this share of its cells. A printed clock takes less.
_DETAILED_SHARE = 0.05
_DETAIL_MARGIN = 2  # cells around any detail in a blank picture that are still read
# Seconds that a change must last, by whether the camera is covered now.
_PATIENCE = {False: 10.0, True: 2.0}
_INTERVAL = 2.0  # seconds between checks


def is_blank(picture: Picture, below: int = _BLANK_BELOW) -> bool:
    shown = _detailed(picture, below)[~grown(picture.hidden, 1)]
    return bool(np.count_nonzero(shown) <= _DETAILED_SHARE * shown.size)


def unreadable(picture: Picture) -> Mask:
    """The cells that show nothing: privacy regions, and most of a blank picture."""
    if is_blank(picture):
        return picture.hidden | ~grown(_detailed(picture, _CLEAR_FROM), _DETAIL_MARGIN)
    return picture.hidden


def _detailed(picture: Picture, least: int) -> Mask:
    return np.asarray(cv2.absdiff(picture.grid, cv2.blur(picture.grid, (3, 3)))) >= least


class Covering:
    """Tracks whether a camera is covered. The state changes only once a difference has lasted."""

    def __init__(self) -> None:
        self.is_covered = False
        self._next_check = -np.inf
        self._differs_since: float | None = None

    def see(self, picture: Picture) -> None:
        if picture.at < self._next_check:
            return
        self._next_check = picture.at + _INTERVAL
        if is_blank(picture, _CLEAR_FROM if self.is_covered else _BLANK_BELOW) == self.is_covered:
            self._differs_since = None
        elif self._differs_since is None:
            self._differs_since = picture.at
        elif picture.at - self._differs_since >= _PATIENCE[self.is_covered]:
            self.is_covered, self._differs_since = not self.is_covered, None
