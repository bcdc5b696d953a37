"""The memory of a process and its children."""

import os
from collections import defaultdict

import psutil
import pytest

needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root may read the sensor's memory")


def megabytes(pid: int) -> float:
    """Their summed PSS, as it would be with nothing else running.

    The kernel's figure would let the benchmark's own process carry part of each shared library.
    So all anonymous memory counts, and each mapped file once, at its largest in any of them.
    """
    parent, anonymous = psutil.Process(pid), 0
    files: dict[str, int] = defaultdict(int)
    for process in (parent, *parent.children(recursive=True)):
        for mapped in process.memory_maps():
            anonymous += mapped.anonymous
            files[mapped.path] = max(files[mapped.path], mapped.rss - mapped.anonymous)
    return (anonymous + sum(files.values())) / 1e6
