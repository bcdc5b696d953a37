"""What this process can open, found by trying."""

import errno
import os
import socket
from collections.abc import Callable

from unseen.v1 import processes_pb2 as pb

# Where nothing blocks it, each of these succeeds or fails for some other reason, and harms nothing.
_PROBES: dict[str, Callable[[], object]] = {
    "open a file": lambda: os.close(os.open(os.devnull, os.O_RDONLY)),
    "open a camera": lambda: os.close(os.open("/dev/video0", os.O_RDONLY | os.O_NONBLOCK)),
    "make a network socket": lambda: socket.socket(socket.AF_INET).close(),
    "make a local socket": lambda: socket.socket(socket.AF_UNIX).close(),
    "start a program": lambda: os.execv(os.devnull + "/nothing", ["nothing"]),
}


def probe_lock() -> pb.LockProbe:
    found = pb.LockProbe()
    for name, probe in _PROBES.items():
        (found.cannot if _is_blocked(probe) else found.can).append(name)
    return found


def _is_blocked(probe: Callable[[], object]) -> bool:
    try:
        probe()
    except OSError as error:
        return error.errno == errno.EPERM
    return False
