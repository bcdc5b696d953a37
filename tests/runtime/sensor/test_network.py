"""The real sensor process, watching real servers on loopback."""

import base64
import re
import socket
import subprocess
from urllib.parse import quote

import cv2
import pytest

import mjpeg_rig
from hub_rig import eventually
from mjpeg_rig import MjpegServer
from rtsp_rig import PASSWORD, USER, RtspServer, free_port
from sensor_rig import PATIENCE, Sensor
from unseen.sample import SAMPLE_CLIP


@pytest.fixture
def server(tmp_path, program):
    program("mediamtx")
    with RtspServer(tmp_path) as running:
        yield running


@pytest.fixture(scope="module")
def room(sample_frames):
    return cv2.resize(sample_frames[0], (320, 240))


@pytest.fixture(scope="module")
def certificate(tmp_path_factory, program):
    files = [tmp_path_factory.mktemp("tls") / name for name in ("cert.pem", "key.pem")]
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=camera"
    command = [program("openssl"), *request.split(), "-out", files[0], "-keyout", files[1]]
    subprocess.run(command, check=True, capture_output=True)
    return files


def test_a_stream_that_is_cut_and_restarted(server, data, room):
    hall = server.play("hall", data / "clips" / "gmdcsa_s1_fall_13.mp4", loop=False, wait=True)
    with Sensor({"hall": {"source": server.url("hall"), "quiet_gap": "10m"}}) as sensor:
        sensor.until("hall", "WATCHING")
        hall.go()
        sensor.until("hall", "ACTIVE")
        assert hall.has_played.wait(PATIENCE)
        server.cut()
        scene = sensor.scene("hall")
        assert (scene.start.posture, scene.end.posture, scene.end.on) == ("upright", "low", "floor")
        hall.stop()
        sensor.until("hall", "OFFLINE", "refused")
        server.start()
        server.play("hall", [room])  # another scene, at another size
        sensor.until("hall", "WATCHING")
        sensor.until("hall", "WATCHING")
        assert len(sensor.sightings("hall")) == 1


def test_stalls_are_noticed_and_do_not_delay_a_pause(server, tmp_path, room):
    server.play("frozen", SAMPLE_CLIP)
    server.play("paused", SAMPLE_CLIP)
    with RtspServer(tmp_path) as alive:
        mute = alive.play("mute", [room])
        alive.play("dark", [room * 0])
        cameras = {name: server.url(name) for name in ("frozen", "paused")}
        with Sensor(cameras | {name: alive.url(name) for name in ("mute", "dark")}) as sensor:
            sensor.until("mute", "WATCHING")
            for name in cameras:
                sensor.until(name, "ACTIVE")
            server.stall()
            mute.mute()
            for _ in ("while stalled", "while connecting"):
                sensor.pause("paused")
                sensor.until("paused", "PAUSED")
                sensor.pause("paused", False)
                sensor.until("paused", "CONNECTING")
            sensor.pause("paused")
            sensor.until("paused", "PAUSED")
            assert "OFFLINE" not in dict(sensor.statuses("frozen"))  # it has not given up yet
            assert sensor.sighting("frozen").cause == "motion"
            sensor.until("frozen", "OFFLINE", "stalled")
            sensor.until("mute", "OFFLINE", "stalled")
            sensor.until("dark", "COVERED", "dark")
            server.unstall()
            sensor.until("frozen", "WATCHING")
            eventually(lambda: server.viewers() == 1)
            assert not sensor.sightings("paused")


def test_every_way_to_give_a_password(server, tmp_path, room, certificate, monkeypatch):
    (tmp_path / "password").write_text(PASSWORD + "\r\n", "utf-8-sig")
    monkeypatch.setenv("CAMERA_PASSWORD", PASSWORD)
    bare = {"source": f"rtsp://127.0.0.1:{server.port}/room", "username": USER}
    with (
        RtspServer(tmp_path, "a@b#c!", digest=True) as digest,
        RtspServer(tmp_path, "looks%41encoded", certificate=certificate) as secure,
        MjpegServer(room) as http,
        MjpegServer(room, certificate) as https,
    ):
        for each in (server, digest, secure):
            each.play("room", [room])
        cameras = {
            "raw": server.url("room"),
            "encoded": server.url("room", quote(PASSWORD, "")),
            "key": bare | {"password": PASSWORD},
            "file": bare | {"password_file": tmp_path / "password"},
            "variable": bare | {"password_env": "CAMERA_PASSWORD"},
            "digest": digest.url("room"),
            "rtsps": secure.url("room"),
            "http": http.url(),
            "https": https.url(password=quote(mjpeg_rig.PASSWORD, "")),
        }
        with Sensor(cameras) as sensor:
            for name in cameras:
                sensor.until(name, "WATCHING")


def test_a_colon_in_a_password_reaches_a_fake_rtsp_server():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(PATIENCE)
        address = f"rtsp://ann:{mjpeg_rig.PASSWORD}@127.0.0.1:{listener.getsockname()[1]}/v"
        with Sensor({"hall": address}), listener.accept()[0] as connection:
            connection.recv(4096)
            connection.sendall(
                b'RTSP/1.0 401 Unauthorized\r\nCSeq: 1\r\nWWW-Authenticate: Basic realm="x"\r\n\r\n'
            )
            login = re.search(rb"Authorization: Basic (\S+)", connection.recv(4096))[1]
    assert base64.b64decode(login).decode() == f"ann:{mjpeg_rig.PASSWORD}"


def test_reasons_are_useful_and_hold_no_secret(server, room):
    server.play("room", [room])
    with MjpegServer(room) as http:
        playlist = b"#EXTM3U\n#EXT-X-TARGETDURATION:5\n#EXTINF:5,\nvideo.ts\n#EXT-X-ENDLIST\n"
        http.pages = {
            "/list.m3u8": (200, {"Content-Type": "application/vnd.apple.mpegurl"}, playlist),
            "/moved": (302, {"Location": f"file://{SAMPLE_CLIP}"}),
            "/page": (200, {}, b"<html>Sign in</html>"),
        }
        reasons = {
            server.url("room", "hunter2"): "wrong password",
            server.url("room", "hunter2" * 20): "too long",
            f"rtsp://127.0.0.1:{server.port}/room?key=hunter2": "asks for a user name",
            server.url("other?key=hunter2"): "not found",
            f"rtsp://ann:hunter2@127.0.0.1:{free_port()}/v": "connection refused",
            http.url(password="hunter2"): "wrong password",
            http.url("other?key=hunter2"): "not found",
            http.url("page"): "no video",
            http.url("list.m3u8"): "no video",
            http.url("moved"): "no video",
        }
        with Sensor({str(n): source for n, source in enumerate(reasons)}) as sensor:
            for n, reason in enumerate(reasons.values()):
                sensor.until(str(n), "OFFLINE", reason)
    assert not re.search(rb"hunter2|p@ss|p%40ss", sensor.all_it_said())
    assert "/video.ts" not in http.asked


def test_an_event_over_http(sample_frames):
    standing, lying = sample_frames
    with (
        MjpegServer(standing) as http,
        Sensor({"hall": {"source": http.url(), "quiet_gap": "1s"}}) as sensor,
    ):
        sensor.until("hall", "WATCHING")
        http.image = lying
        assert sensor.scene("hall").change == "went_low"
        http.image = None
        sensor.until("hall", "OFFLINE")
