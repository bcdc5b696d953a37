"""Prints each event's speed as a multiple of the paper's, from the medians of this run."""

import pytest

_MEDIANS = {}
_NOTES = []


@pytest.fixture
def timed(benchmark, request):
    def run(work, rounds):
        result = benchmark.pedantic(work, rounds=rounds, warmup_rounds=1)
        _MEDIANS[request.node.name] = benchmark.stats.stats.median
        return result

    return run


@pytest.fixture
def note():
    return _NOTES.append


def pytest_terminal_summary(terminalreporter):
    if paper := _MEDIANS.get("test_paper_pipeline"):
        for name, median in _MEDIANS.items():
            if name.startswith("test_event"):
                terminalreporter.write_line(f"{name}: {paper / median:.1f} times the paper's speed")
    for line in _NOTES:
        terminalreporter.write_line(line)
