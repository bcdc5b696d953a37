"""A fresh interpreter that holds nothing of the hub's but its pipes.

This imports little, so that a command can launch its children before it loads the rest.
"""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

SENSOR, WORKER = "unseen.sensor.process", "unseen.qbot.process"

LEAN_LIBRARIES = {"OPENBLAS_NUM_THREADS": "1", "PYDANTIC_DISABLE_PLUGINS": "1"}
"""NumPy's threads would spin as it loads, and a plugin would be shown all that is validated."""

Process = subprocess.Popen[bytes]

_INHERITED = (
    "PATH",
    "PYTHON",
    "LD_",
    "LANG",
    "LC_",
    "HOME",
    "TMPDIR",
    "SYSTEMROOT",
    "OPENBLAS_",
    "CUDA_",
    "GST_",
    "ALSA_",
    "PULSE_",
    "XDG_RUNTIME_DIR",
    "SSL_CERT_",
)
_NO_CODE = Path(__file__).parents[1] / "models"  # `-m` imports from the working folder


class ChildDied(RuntimeError):
    """Not the user's mistake: a fault, or the system killed the process."""


def launch(module: str) -> Process:
    """It imports its code, and then waits to be told what to load."""
    inherited = {key: value for key, value in os.environ.items() if key.startswith(_INHERITED)}
    return subprocess.Popen(
        [sys.executable, "-m", module],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        cwd=_NO_CODE,
        env=inherited | LEAN_LIBRARIES,
        start_new_session=True,  # Ctrl-C is for the hub, which then stops its children
    )


@contextmanager
def launched(module: str) -> Iterator[Process]:
    """For a `Child` that is yet to be made, and may never be."""
    process = launch(module)
    try:
        yield process
    finally:
        process.kill()
        process.wait()
