"""The package as users get it: outside the checkout, with no torch."""

import json
import re
import subprocess
import sys
import venv

import cv2
import pytest


def output_of(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=900, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    folder = tmp_path_factory.mktemp("user")
    venv.create(folder, with_pip=True)
    return folder


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_main_job_runs_when_installed(source, environment, root, tmp_path):
    if source == "wheel":
        output_of(sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, root)
        (package,) = tmp_path.glob("*.whl")
    elif (root / ".git").exists():
        package = f"git+{root.as_uri()}"
    else:
        pytest.skip("not a git checkout")
    python, unseen = environment / "bin" / "python", environment / "bin" / "unseen"
    output_of(python, "-m", "pip", "uninstall", "--yes", "unseen")
    output_of(python, "-m", "pip", "install", package)
    assert "torch" not in output_of(python, "-m", "pip", "list")

    (clip,) = environment.glob("lib/*/site-packages/unseen/sample/*.mp4")
    (tmp_path / "numpy.py").write_text("raise SystemExit('imported from the working folder')")
    result = json.loads(
        output_of(unseen, "describe", clip, "--json", input="I slipped\n", cwd=tmp_path)
    )
    assert (
        result["description"]
        == "In the bedroom, someone ended up on the floor by the bed. The resident slipped."
    )
    training = subprocess.run(
        [unseen, "train", "qbot", "--data", "."], capture_output=True, text=True
    )
    assert (training.returncode, "train extra" in training.stderr) == (2, True)


def test_the_python_examples_in_the_docs_run(root, sample_frames, tmp_path):
    for name, frame in zip(("first.jpg", "last.jpg"), sample_frames, strict=True):
        cv2.imwrite(str(tmp_path / name), frame)
    page = (root / "docs" / "python.md").read_text(encoding="utf-8")
    script = "\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL))
    shown = output_of(sys.executable, "-c", script, input="I slipped\n\n\n", cwd=tmp_path)
    assert "by the bed. The resident slipped." in shown
