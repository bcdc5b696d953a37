"""A fresh interpreter that holds nothing of the hub's but its pipes.

This imports little, so that a command can launch its children before it loads the rest.
"""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from unseen.sample import SAMPLE_CLIP

SENSOR, WORKER = "unseen.sensor.process", "unseen.qbot.process"
ENGINE_BUILDER = "unseen.engines.process"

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
_NO_CODE = SAMPLE_CLIP.parent  # `-m` imports from the working folder
_ahead: dict[str, Process] = {}


def launch(module: str) -> Process:
    """It imports its code, and then waits to be told what to load."""
    if module in _ahead:
        return _ahead.pop(module)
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
def launched_ahead() -> Iterator[None]:
    """Start a sensor and a worker early for `launch` to use. Unused ones are stopped."""
    try:
        for module in (SENSOR, WORKER):
            _ahead[module] = launch(module)
        yield
    finally:
        while _ahead:
            with _ahead.popitem()[1] as process:
                process.kill()
