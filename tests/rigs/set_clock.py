"""Gives a hub a clock that is off by the seconds in a file, and quickens its housekeeping."""

import functools
import time
from pathlib import Path

from unseen.hub import serving


def install(folder):
    def clock():
        offset = Path(folder, "clock")
        return time.time() + (float(offset.read_text()) if offset.exists() else 0)

    serving.serve = functools.partial(serving.serve, clock=clock)
    serving._HOUSEKEEPING_SECONDS = serving._TICK_SECONDS = 0.05
