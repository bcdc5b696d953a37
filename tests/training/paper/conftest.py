import pytest

from made_up_task import write_task


@pytest.fixture(scope="session")
def made_up(tmp_path_factory):
    return write_task(tmp_path_factory.mktemp("made_up"))
