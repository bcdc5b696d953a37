"""The versions and the power mode, found without loading any of the libraries."""

import platform
import re
import subprocess
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version

_PACKAGES = ("unseen", "onnxruntime", "av", "opencv-python-headless", "numpy", "pycuda")


def versions() -> dict[str, str]:
    found = {"python": platform.python_version()}
    for package in _PACKAGES:
        with suppress(PackageNotFoundError):
            found[package] = version(package)
    return found


def power_mode() -> str | None:
    """A Jetson's, such as "15W" or "MAXN_SUPER". It sets the cores and clocks."""
    try:
        said = subprocess.run(["nvpmodel", "-q"], capture_output=True, text=True, timeout=10).stdout
    except (OSError, subprocess.TimeoutExpired):
        return None
    found = re.search(r"NV Power Mode: *(\S+)", said)
    return found[1] if found else None
