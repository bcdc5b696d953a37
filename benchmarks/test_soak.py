"""Eight cameras and twenty clients, while parts are killed. `UNSEEN_SOAK_EVENTS=10000` runs it.

A real camera takes seconds over an event, so the events that the option counts come from a fake
sensor. The real sensor gets a hundredth as many, from real RTSP streams.
"""

import os
import time
from itertools import cycle

import numpy as np
import pytest
from soaking import CHILDREN, Soak

from hub_rig import ROOMS, HubRig, sample_maps
from mqtt_rig import Mosquitto
from rtsp_rig import RtspServer, write_loop
from unseen import LabelMap, Segmenter
from unseen.ipc import wire
from unseen.sample import SAMPLE_CLIP

EVENTS = int(os.environ.get("UNSEEN_SOAK_EVENTS", "0"))
MOST_GROWTH = 0.05  # of a process's memory

pytestmark = [
    pytest.mark.skipif(not EVENTS, reason="UNSEEN_SOAK_EVENTS is not set"),
    pytest.mark.timeout(0),
]


def shifted_maps():
    """More different maps than the worker remembers."""
    names = Segmenter.load().names
    both = wire.to_maps(sample_maps(), names)
    return [
        wire.from_maps(*(LabelMap.simplified(np.roll(one.ids, by, (0, 1)), names) for one in both))
        for by in np.ndindex(8, 32)
    ]


def schedule(rounds, lasting, of_children):
    """The children are spared in the second half, or each restart would hide their leaks."""
    return [*lasting, *of_children] * rounds + [*lasting, *[None] * len(of_children)] * rounds


def report(soak, figure, kind, began):
    figure(f"{kind}: events", len(soak.stored), "")
    figure(f"{kind}: answers acknowledged", len(soak.acknowledged), "")
    figure(f"{kind}: length", time.monotonic() - began, "s")
    for fault, count in soak.kills.items():
        figure(f"{kind}: {fault.replace('_', ' ')}", count, "")
    levels = {name: soak.levels(name) for name in ("hub", *CHILDREN)}
    for name, both in levels.items():
        for when, level in zip(("early", "late"), both, strict=True):
            for value, unit in zip(level, ("MB", "threads", "descriptors"), strict=True):
                figure(f"{kind}: {name}, {unit}, {when}", value, "")
    for name, (early, late) in levels.items():
        assert late[0] <= (1 + MOST_GROWTH) * early[0], name
        assert all(late[1:] <= early[1:] + 2), name


def test_soak_with_a_fake_sensor(tmp_path, figure):
    maps, began = cycle(shifted_maps()), time.monotonic()
    with Mosquitto(tmp_path) as broker, HubRig(tmp_path, 8, mqtt=broker.settings) as hub:
        soak = Soak(hub, broker, answered_share=0.1)
        lasting, of_children = (
            [soak.kill_broker, soak.cut_clients],
            [soak.kill_worker, soak.kill_sensor],
        )
        soak.run(
            EVENTS,
            schedule(min(5, 1 + EVENTS // 2000), lasting, of_children),
            lambda camera: hub.try_to_report(camera=camera, maps=next(maps)),
        )
    report(soak, figure, "fake sensor", began)


def test_soak_with_real_streams(tmp_path, figure):
    clip, began = write_loop(tmp_path / "loop.mp4", SAMPLE_CLIP, 3, 5), time.monotonic()
    with Mosquitto(tmp_path) as broker, RtspServer(tmp_path) as server:
        for room in ROOMS:
            server.relay(room, clip)
        cameras = {room: {"source": server.url(room), "quiet_gap": "3s"} for room in ROOMS}

        def kill_streams():
            server.cut()
            server.start()

        with HubRig(tmp_path, cameras, mqtt=broker.settings) as hub:
            soak = Soak(hub, broker, answered_share=1)
            lasting = [kill_streams, soak.kill_broker, soak.cut_clients]
            faults = schedule(1 + EVENTS // 10_000, lasting, [soak.kill_worker, soak.kill_sensor])
            soak.run(max(16, EVENTS // 100), faults)
    report(soak, figure, "real streams", began)
