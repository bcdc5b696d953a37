import os
import shutil
import subprocess
import sys

import pytest

from unseen.sample import SAMPLE_CLIP

NO_NETWORK = ["unshare", "--map-root-user", "--net"]


@pytest.fixture
def no_network():
    if not shutil.which("unshare") or subprocess.run([*NO_NETWORK, "true"]).returncode:
        pytest.skip("this system cannot make a network namespace")
    return NO_NETWORK


def test_describe_needs_no_network_and_leaves_nothing_behind(result_of, no_network, tmp_path):
    """ONNX Runtime's telemetry would leave a device id and a queue of events in the home folder."""
    home = {"PATH": os.environ["PATH"], "HOME": str(tmp_path), "TMPDIR": str(tmp_path)}
    result = result_of(
        "describe",
        SAMPLE_CLIP,
        typed="I dropped a pen\n",
        before=no_network,
        env=home,
        cwd=tmp_path,
    )
    assert "dropped a pen" in result["description"]
    assert list(tmp_path.iterdir()) == []


def test_telemetry_is_off_before_the_import():
    script = """
import os, sys
sys.addaudithook(
    lambda event, args: event == "import" and args[0] == "onnxruntime"
    and print(os.environ.get("ORT_DISABLE_TELEMETRY"), flush=True) or None
)
from unseen import QBot, Segmenter
Segmenter.load(), QBot.load()
"""
    environment = {k: v for k, v in os.environ.items() if k != "ORT_DISABLE_TELEMETRY"}
    assert subprocess.check_output([sys.executable, "-c", script], env=environment).split() == [
        b"1"
    ]
