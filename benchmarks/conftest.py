"""Collects each benchmark's figures, and prints them at the end."""

from pathlib import Path

import pytest
from figures import Figure

_LINES = []


def pytest_addoption(parser):
    parser.addoption("--figures", type=Path, help="Append each figure to this file, as JSON.")


@pytest.fixture
def figure(request):
    """`figure("first question, RTSP", 20.1, "ms")`. A name stands for one figure in the suite."""

    def record(name, value, unit):
        made = Figure(request.path.stem.removeprefix("test_"), name, float(value), unit)
        _LINES.append(f"{name}: {made}")
        if path := request.config.getoption("--figures", None):
            made.append_to(path)

    return record


@pytest.fixture
def timed(benchmark, figure, request):
    """Runs the work, keeps its median time as a figure, and returns its last result."""

    def run(work, rounds, name=None, warmup_rounds=1):
        result = benchmark.pedantic(work, rounds=rounds, warmup_rounds=warmup_rounds)
        figure(name or request.node.name, benchmark.stats.stats.median, "s")
        return result

    return run


@pytest.fixture
def note():
    """A line for whoever watches the run. It is not kept."""
    return _LINES.append


def pytest_terminal_summary(terminalreporter):
    for line in _LINES:
        terminalreporter.write_line(line)
