"""What takes days, or a reboot: the hub's timekeeping on made-up clocks."""

from contextlib import closing

import pytest

from diary_rig import fill
from unseen.config.schema import Retention
from unseen.hub.store.database import Database
from unseen.hub.store.diary import Diary
from unseen.hub.store.retention import retain_or_warn
from unseen.hub.timekeeper import Timekeeper
from unseen.v1 import home_pb2 as api

DAY, NOW = 86400, 1_800_000_000


class Device:
    def __init__(self, database):
        self.database, self.boots = database, 0

    def boot(self, at):
        self.offset, self.uptime, self.boots = at, 0, self.boots + 1
        clocks = lambda: self.offset + self.uptime, 3600, lambda: self.uptime
        self.time = Timekeeper(self.database, *clocks, str(self.boots))

    def run(self, seconds, jump=0):
        self.uptime, self.offset = self.uptime + seconds, self.offset + jump
        self.time.settle()

    def see(self):
        stamp = {"seconds": int(self.time.now())}
        Diary(self.database).add(api.Event(started=stamp, ended=stamp))

    @property
    def dates(self):
        return [event.ended.seconds for event in Diary(self.database).events()][::-1]


@pytest.fixture
def device(tmp_path):
    with closing(Database(tmp_path)) as database:
        yield Device(database)


def test_events_from_boots_that_never_knew_the_time_keep_their_order(device):
    device.boot(NOW)
    device.see()
    for _ in range(2):
        device.boot(0)
        for _ in range(2):
            device.run(100)
            device.see()
    device.boot(NOW + DAY)
    assert device.dates == [NOW, *(NOW + DAY - back for back in (300, 200, 100, 0))]


def test_a_clock_that_resumes_where_it_stopped_is_put_right_with_its_events(device):
    device.boot(NOW)
    device.see()
    device.boot(NOW + 10)
    device.see()
    device.run(60, jump=7200)
    assert device.dates == [NOW, NOW + 7210]


def test_events_keep_their_dates_when_a_clock_of_long_standing_jumps(device):
    device.boot(NOW)
    device.see()
    device.run(2 * DAY)
    device.run(1, jump=7200)
    assert device.dates == [NOW]


def test_after_months_switched_off_the_clock_is_believed_within_a_week(device):
    device.boot(NOW)
    device.boot(later := NOW + 200 * DAY)
    device.see()
    device.run(4 * DAY)
    device.boot(later + 5 * DAY)
    assert device.time.reading().doubt == "ahead"
    device.run(3 * DAY)
    assert (device.time.reading().doubt, device.dates, device.time.has_leapt) == ("", [later], True)


def test_1970_is_never_believed(device):
    device.boot(0)
    device.run(30 * DAY)
    assert "clock is wrong: it says 1970-01-31" in device.time.reading().complaint


@pytest.mark.parametrize(("key", "value"), [("age", "1d"), ("size", "1MB")])
def test_a_lowered_limit_takes_effect_after_a_week_of_warning(device, key, value):
    fill(database := device.database, 600)
    now = next(Diary(database).events()).ended.seconds

    def after(days):
        warning = retain_or_warn(database, Retention(**{key: value}), now, False, days * DAY)
        return warning, len(device.dates)

    for days, left in ((0, "7 days"), (6.5, "1 day.")):
        warning, count = after(days)
        assert (f"past retention.{key}, and will be removed in {left}" in warning, count) == (
            True,
            600,
        )
    warning, count = after(0.5)
    assert (warning, 50 < count < 300) == ("", True)


@pytest.mark.parametrize("days", [0.05, 80])
def test_nothing_goes_by_age_for_a_week_after_a_leap_whatever_the_clock_does_next(device, days):
    fill(database := device.database, 15)
    now = next(Diary(database).events()).ended.seconds + (30 + days - 0.18) * DAY

    def count_after(at, has_leapt, days):
        retain_or_warn(database, Retention(age="30d"), at, has_leapt, days * DAY)
        return len(device.dates)

    assert count_after(now, True, 0) == 15
    assert count_after(None, False, 30) == 15  # while the clock is doubted
    assert count_after(now, False, 6) == 15
    assert count_after(now, False, 1) < 15
