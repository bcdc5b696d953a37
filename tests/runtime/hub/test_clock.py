"""A real hub whose clock is wrong, and is set."""

import random
import time
from datetime import datetime, timezone

import pytest
from cryptography import x509

from diary_rig import fill
from hub_rig import ForkingHubRig, HubRig, eventually
from unseen.hub.auth.phones import Phones
from unseen.v1 import home_pb2 as api

DAY = 86400
IN_1970, IN_2023 = 500 - time.time(), 1.68e9 - time.time()


def problems(hub):
    return " ".join(hub.own.status().problems)


def restart(hub, offset):
    hub.kill()
    hub.set_clock(offset)
    hub.start()


def start(folder, **settings):
    rig = ForkingHubRig(folder, **settings)
    rig.set_clock(0)
    return rig


def test_every_time_that_the_hub_sets_comes_from_its_clock(tmp_path):
    rig = HubRig(tmp_path, asking={"expire_after": "1h"}, time_zone="UTC", retention={"age": "1d"})
    rig.set_clock(behind := -30 * DAY)
    earliest = time.time() + behind - 1
    with rig as hub:
        event = hub.add_event()
        with hub.database() as database:
            (phone,) = Phones(database).all()
        certificate = x509.load_pem_x509_certificate((hub.data / "server.pem").read_bytes())
        times = [
            event.expires.seconds - 3600,
            hub.own.status().cameras[0].since.seconds,
            phone.paired,
            certificate.not_valid_before_utc.timestamp() + DAY,
        ]
        day, latest = hub.own.call("Digest", api.DigestRequest()).day, time.time() + behind
        assert all(earliest <= moment <= latest for moment in times), times
        ends = (datetime.fromtimestamp(moment, timezone.utc) for moment in (earliest, latest))
        assert day in {end.date().isoformat() for end in ends}
        assert hub.event(event).state == api.Event.OPEN  # by the system's clock it has expired


@pytest.mark.parametrize("days", [400, 4000])
def test_a_start_far_ahead_erases_nothing_and_locks_nobody_out(tmp_path, days):
    with start(tmp_path) as hub:
        events = [hub.own.finish(hub.add_event()) for _ in range(3)]
        restart(hub, days * DAY)
        assert "clock may be wrong" in problems(hub)
        ahead = hub.add_event()
        restart(hub, 0)
        newest, *older = hub.own.events(with_maps=True)
        assert (older, problems(hub)) == (events[::-1], "")
        assert abs(newest.ended.seconds - (ahead.ended.seconds - days * DAY)) <= 1


@pytest.mark.parametrize("offset", [IN_1970, IN_2023], ids=["1970", "2023"])
@pytest.mark.parametrize("is_running", [True, False])
def test_a_boot_at_a_stale_date(tmp_path, offset, is_running):
    with start(tmp_path, asking={"quiet_hours": "00:00-23:59"}, time_zone="UTC") as hub:
        hub.own.status()
        certificate = (hub.data / "server.pem").read_bytes()
        restart(hub, offset)
        assert "clock is wrong" in problems(hub)
        began = time.time()
        fall = hub.own.finish(hub.own.answer(hub.add_event(), "I fell").event)
        waiting = hub.add_event()
        assert waiting.question_id  # the hour is unknown, so it is not quiet
        hub.own.pause("kitchen")
        hub.set_clock(0) if is_running else restart(hub, 0)
        eventually(lambda: not problems(hub))
        for event in (fall, waiting):
            assert began - 2 <= hub.event(event).ended.seconds <= time.time() + 1
        assert hub.event(fall).description == fall.description
        assert hub.own.answer(waiting, "I sat").outcome == api.AnswerResponse.RECORDED
        assert (hub.data / "server.pem").read_bytes() == certificate
        assert began - 2 <= hub.own.status().cameras[1].since.seconds <= time.time() + 1


def test_a_shorter_leap_is_warned_of_before_much_goes(tmp_path):
    with start(tmp_path, retention={"age": "30d"}) as hub:
        hub.own.finish(hub.add_event())
        restart(hub, 60 * DAY)
        assert "1 of the diary's 1 events are past retention.age" in eventually(
            lambda: problems(hub)
        )
        restart(hub, 60 * DAY)
        assert "removed in 7 days" in eventually(lambda: problems(hub))
        assert len(list(hub.own.events())) == 1


def test_retention_says_how_many_it_removes(tmp_path):
    rig = start(tmp_path, retention={"age": "23h"})
    with rig.database() as database:
        fill(database, 100)  # a day's
    with rig as hub:
        eventually(lambda: "retention removed 5 events" in hub.log.read_text())
        assert (len(list(hub.own.events())), problems(hub)) == (95, "")


@pytest.mark.parametrize("seed", range(3))
def test_no_mix_of_jumps_kills_and_restarts_loses_what_was_acknowledged(tmp_path, seed):
    chance, told = random.Random(seed), {}
    offsets = [0, 0, IN_1970, IN_2023, -3600, -10 * DAY, 3 * DAY, 80 * DAY, 400 * DAY, 9000 * DAY]
    with start(tmp_path, asking={"questions": 10}, retention={"age": "30d"}) as hub:
        told[hub.add_event().id] = []
        for step in range(120):
            action = chance.choice(["event", "answer", "answer", "answer", "jump", "kill", "stop"])
            if action == "event":
                told[hub.add_event().id] = []
            elif action == "answer":
                for event in [event for event in hub.own.events() if event.question_id][:1]:
                    text = chance.choice([f"I fell {step} times", f"I ate {step} grapes"])
                    if hub.own.answer(event, text).outcome == api.AnswerResponse.RECORDED:
                        told[event.id].append(text)
            elif action == "jump":
                hub.set_clock(chance.choice(offsets))
                time.sleep(chance.choice([0, 0.15]))
            else:
                hub.kill() if action == "kill" else (hub.process.terminate(), hub.process.wait())
                hub.set_clock(chance.choice(offsets))
                hub.start()
            assert {e.id: [turn.answer for turn in e.turns] for e in hub.own.events()} == told
    assert sum(map(len, told.values())) > 10
    assert "Traceback" not in hub.log.read_text()
