"""Disks that are really full or read-only: a small tmpfs, in a namespace of its own."""

import json
import subprocess

import pytest

from diary_rig import KEEP_ALL, fill
from hub_rig import HubRig, eventually
from unseen import Client
from unseen.v1 import home_pb2 as api


@pytest.fixture
def hub(tmp_path, program, unseen):
    """Its 3,000 events fill over half of the disk. `inside` runs a shell command there."""
    rig = HubRig(tmp_path, retention=KEEP_ALL)
    with rig.database() as database:
        fill(database, 3000)
    rig.client_link = rig.link()
    script = "mv data old && mkdir data && mount -t tmpfs -o size=20m x data && cp old/* data"
    command = [
        program("unshare"),
        "--map-root-user",
        "--mount",
        "sh",
        "-c",
        f"{script} && echo && cat",
    ]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=tmp_path, **pipes) as holder:
        if not holder.stdout.readline():
            pytest.skip("this system allows no mount namespace")
        rig.launcher = [
            "nsenter",
            f"--target={holder.pid}",
            "--user",
            "--mount",
            "--preserve-credentials",
        ]
        rig.inside = lambda line: (
            subprocess.run(
                [*rig.launcher, "sh", "-c", f"cd {rig.data}; {line}"], capture_output=True
            ).stdout
        )
        rig.command = lambda *words: unseen(*words, "--config", rig.config, before=rig.launcher)
        with rig, Client.pair(rig.client_link) as rig._own:
            eventually(lambda: rig.inside("find reserve -size +1900k"))
            yield rig


@pytest.mark.parametrize("is_serving", [True, False])
def test_erasing_and_revoking_work_on_a_full_disk(hub, is_serving):
    if not is_serving:
        hub.stop()
    hub.inside("cat /dev/zero > filler")
    if is_serving:
        assert "the disk is full" in eventually(lambda: hub.own.status().problems)[0]
        assert hub.own.pause("kitchen").cameras[1].state == api.CameraStatus.PAUSED
    assert len(json.loads(hub.command("events", "--json").stdout)) == 3000
    revoked = hub.command("phones", "--revoke", 1, "--json")
    assert (revoked.returncode, revoked.stdout) == (0, "[]\n"), revoked.stderr
    assert hub.command("forget", "--all").stderr == "Erased 3000 events.\n"
    assert b"laundry" not in hub.inside("cat diary.db*")


@pytest.mark.parametrize("has_crashed", [True, False])
def test_events_can_be_read_from_a_read_only_disk(hub, has_crashed):
    hub.own.correct(hub.newest(), "The last word")
    hub.kill() if has_crashed else hub.stop()
    eventually(lambda: hub.inside("mount -o remount,ro,bind $PWD && echo done"))
    events = json.loads(hub.command("events", "--json").stdout)
    assert (len(events), events[0]["description"]) == (3000, "The last word")
    for command in (["forget", "--all"], ["serve"]):
        done = hub.command(*command)
        assert (done.returncode, len(done.stderr.splitlines())) == (2, 1), done.stderr
