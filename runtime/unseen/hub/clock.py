"""The hub's one source of the time of day, so that a test can set it."""

import time
from collections.abc import Callable

Clock = Callable[[], float]
"""Seconds since 1970. Waits and time limits use the monotonic clock instead."""

system_clock: Clock = time.time
