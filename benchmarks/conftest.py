"""Collects each benchmark's figures, and prints them at the end."""

import time
from pathlib import Path
from statistics import median
from timeit import timeit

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
def in_turn(figure):
    """Like `timed`, for named works that are compared: taking turns, they meet the same noise."""

    def run(works, rounds):
        results = {name: work() for name, work in works.items()}
        times = {name: [] for name in works}
        for name in list(works) * rounds:
            time.sleep(0.05)  # the last one's idle threads may still be spinning
            times[name].append(timeit(works[name], "import gc; gc.enable()", number=1))
        for name, seconds in times.items():
            figure(name, median(seconds), "s")
        return results.values()

    return run


@pytest.fixture
def note():
    """A line for whoever watches the run. It is not kept."""
    return _LINES.append


def pytest_terminal_summary(terminalreporter):
    for line in _LINES:
        terminalreporter.write_line(line)
