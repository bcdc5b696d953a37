"""A pause is a promise."""

import json
from contextlib import closing

import pytest

from hub_rig import HubRig, eventually
from unseen.config.cameras import Camera
from unseen.hub.store.camera_memory import CameraMemory
from unseen.hub.store.database import Database
from unseen.v1.home_pb2 import CameraStatus


def cameras(text):
    """From "hall=0 den=1"."""
    return {name: Camera(source=source) for name, source in (p.split("=") for p in text.split())}


@pytest.mark.parametrize(
    ("pauses", "later", "paused"),
    [
        ("hall", ["lobby=0 den=1"], "lobby"),
        ("hall", ["lobby=7 den=1"], "lobby"),
        ("hall", ["hall=7 den=1"], "hall"),
        ("hall", ["hall=0 den=1 attic=2"], "hall"),
        ("hall", ["hall=1 den=0"], "hall den"),
        ("hall", ["den=1", "lobby=0 den=1"], "lobby"),
        ("hall den", ["a=5 b=6 c=7"], "a b c"),
        ("hall den", ["hall=0 den=1 attic=2"], "hall den attic"),
        ("", ["lobby=0 attic=2"], ""),
    ],
)
def test_a_pause_follows_its_camera(tmp_path, pauses, later, paused):
    with closing(Database(tmp_path)) as database:
        memory = CameraMemory(database, cameras("hall=0 den=1"))
        memory.change(pauses.split(), True, 5.0)
        for config in later:
            memory.save()
            memory = CameraMemory(database, cameras(config))
    assert memory.paused == set(paused.split())


def test_a_damaged_record_pauses_every_camera(tmp_path):
    (tmp_path / "cameras.json").write_text("{")
    with closing(Database(tmp_path)) as database:
        assert CameraMemory(database, cameras("hall=0 den=1")).paused == {"hall", "den"}


def test_a_pause_and_its_time_outlast_a_new_name_and_a_lost_diary(tmp_path):
    with HubRig(tmp_path) as hub:
        since = hub.own.pause("kitchen").cameras[1].since
        hub.kill()
        (hub.data / "diary.db").unlink()
        hub.config.write_text(hub.config.read_text().replace("kitchen", "galley"))
        galley = hub.start().client().status().cameras[1]
        assert (galley.name, galley.state, galley.since) == ("galley", CameraStatus.PAUSED, since)
        assert "a new diary begins" in hub.log.read_text()


def test_a_camera_has_been_offline_since_before_the_restart(tmp_path):
    def offline():
        (camera,) = hub.own.status().cameras
        return camera.state == CameraStatus.OFFLINE and camera

    with HubRig(tmp_path, {"hall": "/dev/video-unplugged"}) as hub:
        since = eventually(offline).since
        eventually(
            lambda: json.loads((hub.data / "cameras.json").read_text())["cameras"]["hall"]["since"]
        )
        hub.kill()
        hub.start()
        assert eventually(offline).since == since
