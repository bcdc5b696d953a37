import os
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest

from hub_rig import ForkingHubRig, HubRig
from unseen import Client
from unseen.hub.store.diary import Diary
from unseen.v1.home_pb2 import ListRequest

WHOLE_RESTARTS = int(os.environ.get("UNSEEN_KILLS", "5"))  # each takes over a second


def keep_answering(hub, acknowledged, answering, numbers):
    """As fast as it can, until it is refused."""
    with Client(hub.own.pairing, patience=0) as phone:
        while True:
            for event in phone.call("List", ListRequest(limit=5)).events:
                if event.question_id:
                    text = f"I ate {next(numbers)} grapes"
                    reply = phone.answer(event, text)
                    if reply.outcome == reply.RECORDED:
                        acknowledged[event.question_id] = text
                        answering.set()
                    break
            else:
                hub.try_to_report()
                time.sleep(0.005)


@pytest.mark.parametrize(("rig", "kills"), [(ForkingHubRig, 200), (HubRig, WHOLE_RESTARTS)])
def test_kill_9_at_random_moments_loses_no_acknowledged_answer(tmp_path, rig, kills):
    chance, acknowledged, numbers = random.Random(0), {}, count()
    with rig(tmp_path, asking={"questions": 10}, listen={"calls_per_second": 10**6}) as hub:
        hub.add_event()
        for _ in range(kills):
            answering = threading.Event()
            with ThreadPoolExecutor(2) as phones:
                work = [
                    phones.submit(keep_answering, hub, acknowledged, answering, numbers)
                    for _ in range(2)
                ]
                was_answering = answering.wait(30)
                time.sleep(chance.uniform(0, 0.06))
                hub.kill()
            assert was_answering, [phone.exception() for phone in work]
            assert {phone.exception().code for phone in work} == {"unavailable"}
            hub.start()
    with hub.database() as database:
        assert database.value("PRAGMA integrity_check") == "ok"
        stored = {
            f"{event.id}.{number}": turn.answer
            for event in Diary(database).events()
            for number, turn in enumerate(event.turns, 1)
        }
    assert len(acknowledged) >= kills
    assert {key: stored.get(key) for key in acknowledged} == acknowledged
    assert len(set(stored.values())) == len(stored), "an answer was stored twice"
