"""pip finds a wheel of every runtime dependency for a Jetson. None of them is run here."""

import json
import subprocess
import sys
from importlib.metadata import requires

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name


def needed(lines, python, extra=""):
    jetson = {
        "python_version": python,
        "python_full_version": f"{python}.3",
        "platform_machine": "aarch64",
        "sys_platform": "linux",
        "extra": extra,
    }
    found = map(Requirement, lines)
    return {f"{r.name}{r.specifier}" for r in found if not r.marker or r.marker.evaluate(jetson)}


def resolved(requirements, python, glibc):
    """pip does not widen a manylinux tag by itself, so each older one is named."""
    tags = ["manylinux2014", *(f"manylinux_2_{minor}" for minor in range(17, glibc + 1))]
    command = [sys.executable, "-m", "pip", "install", "--dry-run", "--quiet", "--report=-"]
    command += ["--ignore-installed", "--only-binary=:all:", "--target=unused"]
    command += [f"--python-version={python}", *(f"--platform={tag}_aarch64" for tag in tags)]
    done = subprocess.run([*command, *requirements], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["install"]


@pytest.mark.parametrize(("python", "glibc"), [("3.10", 35), ("3.12", 39)], ids=["JP6", "JP7"])
def test_the_runtime_resolves_for_aarch64(python, glibc):
    wanted = needed(requires("unseen"), python)
    # pycuda has no wheels, and is compiled on the board.
    assert needed(requires("unseen"), python, "jetson") - wanted == {"pycuda>=2024.1"}
    wheels = []
    while wanted:
        wheels += resolved(wanted, python, glibc)
        # pip reads markers as this Python, and so misses what only an older one needs.
        lines = [line for wheel in wheels for line in wheel["metadata"].get("requires_dist", ())]
        names = {canonicalize_name(wheel["metadata"]["name"]) for wheel in wheels}
        wanted = {
            line
            for line in needed(lines, python)
            if canonicalize_name(Requirement(line).name) not in names
        }
    files = [wheel["download_info"]["url"] for wheel in wheels]
    assert {"onnxruntime", "av", "grpcio"} <= names
    assert all(file.endswith(("aarch64.whl", "none-any.whl")) for file in files), files
