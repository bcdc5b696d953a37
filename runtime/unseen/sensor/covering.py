"""Whether a camera shows nothing: it is covered, turned to the wall, or in the dark."""

import cv2
import numpy as np

from unseen.sensor.picture import Mask, Picture, grown

# Grey levels between neighbouring cells. They are far apart so that dusk does not flap.
_BLANK_BELOW, _CLEAR_FROM = 2, 4
_DETAILED_SHARE = 0.05  # more than a clock printed on the picture takes up
_PATIENCE = {False: 10.0, True: 2.0}  # seconds, by whether it is covered now
_INTERVAL = 2.0


def is_blank(picture: Picture, below: int = _BLANK_BELOW) -> bool:
    shown = _detailed(picture, below)[~grown(picture.hidden, 1)]
    return bool(np.count_nonzero(shown) <= _DETAILED_SHARE * shown.size)


def unreadable(picture: Picture) -> Mask:
    """The cells that show nothing: privacy regions, and most of a blank picture."""
    if is_blank(picture):
        return picture.hidden | ~grown(_detailed(picture, _CLEAR_FROM), 2)
    return picture.hidden


def _detailed(picture: Picture, least: int) -> Mask:
    return np.asarray(cv2.absdiff(picture.grid, cv2.blur(picture.grid, (3, 3)))) >= least


class Covering:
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
