"""A fresh interpreter that holds nothing of the hub's but its pipes."""

import os
import subprocess
import sys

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
