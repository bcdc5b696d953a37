"""Python from a cold start, with its bytecode cached as after an installation."""

import os
import subprocess
import sys

from inputs import CACHE

from unseen.inference.cpu import default_threads

ENVIRONMENT = {
    "PYTHONDONTWRITEBYTECODE": "",
    "PYTHONPYCACHEPREFIX": str(CACHE / "bytecode"),
    "OMP_NUM_THREADS": str(default_threads()),
}


def python(*arguments: object, typed: str = "") -> str:
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(
        command, input=typed, capture_output=True, encoding="utf-8", env=os.environ | ENVIRONMENT
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def unseen(*arguments: object, typed: str = "") -> str:
    return python("-m", "unseen", *arguments, typed=typed)
