"""Keeps frames out of files, logs and core dumps, in this process and in any that it starts."""

import ctypes
import errno
import os
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import av.logging
import cv2

from unseen.ipc.lock_probe import probe_lock
from unseen.v1 import processes_pb2 as pb

_PR_SET_DUMPABLE = 4


def lock_down() -> None:
    av.logging.set_level(None)  # FFmpeg's messages hold addresses
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    if sys.platform == "linux":
        # A core pattern that pipes to a program ignores the limits below, and exec makes a child
        # dumpable again. The filter outlasts exec, and leaves all memory out of a dump.
        with suppress(OSError):
            Path("/proc/self/coredump_filter").write_text("0")
        ctypes.CDLL(None).prctl(_PR_SET_DUMPABLE, *[ctypes.c_ulong(0)] * 4)
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def forbid_writing() -> None:
    """For good. Call it before the first frame is read, and after libraries have set up."""
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))


def probe_sensor_lock() -> pb.LockProbe:
    found = probe_lock()
    (found.can if _can_write() else found.cannot).append("write to a file")
    return found


def _can_write() -> bool:
    """Only the limit counts as a refusal: a full disk or a missing folder protects nothing."""
    try:
        # Without a folder, tempfile looks for one by writing to it.
        with tempfile.TemporaryFile(dir=os.environ.get("TMPDIR", "/tmp"), buffering=0) as file:
            file.write(b"?")
    except OSError as error:
        return error.errno != errno.EFBIG
    return True
