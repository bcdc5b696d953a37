import pytest

BED, STANDING = ("bed", 10, 34, 50, 54), ("person", 70, 16, 80, 58)
LYING = ("person", 20, 55, 60, 64)


@pytest.fixture(scope="session")
def fall(room):
    return room(BED, STANDING), room(BED, LYING)


@pytest.fixture(scope="session")
def got_up(fall):
    return fall[::-1]


@pytest.fixture(scope="session")
def came(room):
    return room(BED), room(BED, STANDING)


@pytest.fixture(scope="session")
def hold(qbot):
    """The dialog after these answers, each of which must have been asked for."""

    def held(maps, *answers, **options):
        dialog = qbot.start(*maps, **options)
        for answer in answers:
            dialog.answer(answer)
        return dialog

    return held
