"""The Python examples in the docs, run as they stand."""

import re
import subprocess
import sys

import cv2


def examples_in(page):
    return re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


def test_the_readme_shows_what_its_examples_give(root):
    """A line that ends in a comment is an expression, and the comment is its value."""
    shown, names = [], {}
    for example in examples_in(root / "README.md"):
        for line in example.splitlines():
            code, _, value = line.partition("  # ")
            if value:
                shown.append((eval(code, names), eval(value)))
            else:
                exec(code, names)
    assert shown
    assert [found for found, _ in shown] == [value for _, value in shown]


def test_the_python_apis_example(root, tmp_path, sample_frames):
    for name, frame in zip(("first.jpg", "last.jpg"), sample_frames, strict=True):
        cv2.imwrite(str(tmp_path / name), frame)
    (example,) = examples_in(root / "docs" / "python.md")
    printed = subprocess.check_output(
        [sys.executable, "-c", example], input="Yes\nNo\nI slipped\n", text=True, cwd=tmp_path
    )
    first, second = printed.splitlines()
    assert "Are you all right?" in first
    assert "someone ended up on the floor" in first and first.endswith("They slipped.")
    assert second == "The resident made tea."
