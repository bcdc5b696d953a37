"""How soon a question reaches each of 20 gRPC clients that watch a real `unseen serve`."""

import threading
import time
from collections import defaultdict
from contextlib import ExitStack, suppress

import numpy as np
import psutil
import pytest

from hub_rig import HubRig, eventually
from rtsp_rig import RtspServer
from unseen.hub.diary import seconds
from unseen.sample import SAMPLE_CLIP
from unseen.sensor.clip import last_frame
from unseen.v1.home_pb2 import CameraStatus

CLIENTS, EVENTS = 20, 20
ANSWERS = [
    "I came in to fetch my glasses and slipped on the rug",
    "I was folding the laundry",
    "I picked up the basket and put it on the bed",
    "I called my daughter",
    "we talked about the garden",
    "I sat on the chair and drank some water",
    "I opened the window",
    "I fed the cat",
    "I read a book",
]


class Watchers:
    def __init__(self, hub):
        self.arrivals = defaultdict(list)
        self.events, self._arrived = {}, threading.Condition()
        for _ in range(CLIENTS):
            threading.Thread(target=self._watch, args=[hub.client()], daemon=True).start()

    def _watch(self, client):
        for update in client.watch():
            if question := update.event.question_id:
                now = time.time()
                with self._arrived:
                    self.arrivals[question].append(now)
                    self.events[question] = update.event
                    self._arrived.notify_all()

    def times_of(self, question):
        with self._arrived:
            assert self._arrived.wait_for(lambda: len(self.arrivals[question]) >= CLIENTS, 60)
        return np.array(self.arrivals[question])


def summary(times):
    median, tail, worst = 1000 * np.percentile(np.concatenate(times), [50, 95, 100])
    return (
        f"median {median:.1f} ms, 95th {tail:.1f} ms, worst {worst:.1f} ms ({len(times)} questions)"
    )


@pytest.mark.parametrize("source", ["rtsp", "file"])
def test_question_latency(source, tmp_path, note):
    """Over RTSP an event ends when its quiet gap runs out; a file's ends with the file."""
    first, later = [], []
    with ExitStack() as stack:
        camera = str(SAMPLE_CLIP)
        if source == "rtsp":
            server = stack.enter_context(RtspServer(tmp_path))
            server.play("room", [last_frame(SAMPLE_CLIP)[0].image])
            camera = server.url("room")
        hub = stack.enter_context(HubRig(tmp_path, {"room": camera}, {"questions": 10}))
        hub.own.pause()
        watchers = Watchers(hub)
        for number in range(1, EVENTS + 1):
            hub.own.pause()
            playing = source == "rtsp" and server.play("room", SAMPLE_CLIP, loop=False, wait=True)
            hub.own.resume()
            if playing:
                eventually(lambda: hub.own.status().cameras[0].state == CameraStatus.WATCHING)
                playing.go()
            arrivals = watchers.times_of(f"{number}.1")
            event = watchers.events[f"{number}.1"]
            first.append(arrivals - seconds(event.ended))
            for answer in ANSWERS:
                sent = time.time()
                event = hub.own.answer(event, answer).event
                if not event.question_id:
                    break
                later.append(watchers.times_of(event.question_id) - sent)
            hub.own.finish(event)
        family = [process := psutil.Process(hub.process.pid), *process.children()]
        with suppress(psutil.AccessDenied):  # only root may read the sensor's memory map
            memory = sum(member.memory_full_info().pss for member in family)
            note(f"{source}: {memory / 1e6:.0f} MB PSS in {len(family)} processes")
    note(f"{source}: from an event's end to its first question: {summary(first)}")
    note(f"{source}: from an answer to the next question: {summary(later)}")
