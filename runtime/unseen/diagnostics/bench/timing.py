"""How long a piece of work takes, and how much memory the child processes hold."""

import re
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import numpy as np
from pydantic import BaseModel

FEWEST_ROUNDS, MOST_ROUNDS = 3, 200


class Latency(BaseModel):
    """How long one stage took over repeated rounds."""

    median_ms: float
    p95_ms: float
    max_ms: float
    rounds: int

    @classmethod
    def of(cls, seconds: list[float]) -> "Latency":
        """The 95th percentile is the time of a real round, never interpolated."""
        ms = 1000 * np.array(seconds)
        figures = np.median(ms), np.percentile(ms, 95, method="higher"), ms.max()
        median, tail, longest = (round(float(figure), 3) for figure in figures)
        return cls(median_ms=median, p95_ms=tail, max_ms=longest, rounds=len(seconds))


def timed(work: Callable[[], object], budget: float) -> Latency:
    """After one round to warm up, as many as fit in `budget` seconds."""
    work()
    seconds: list[float] = []
    while len(seconds) < FEWEST_ROUNDS or (len(seconds) < MOST_ROUNDS and sum(seconds) < budget):
        began = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - began)
    return Latency.of(seconds)


def peak_memory_mb(pid: int) -> int | None:
    """The largest resident size of a process. None off Linux.

    Not PSS: the sensor holds pixels, so it lets only root read its memory map.
    """
    with suppress(OSError):
        if peak := re.search(rb"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_bytes()):
            return int(peak[1]) // 1024
    return None
