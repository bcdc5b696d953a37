import shutil
import stat

import pytest

from hub_rig import HubRig
from unseen import Refusal
from unseen.v1 import home_pb2 as api


@pytest.fixture
def hub(tmp_path):
    with HubRig(tmp_path) as running:
        yield running


@pytest.fixture
def run(unseen, hub):
    def command(*arguments):
        done = unseen(*arguments, "--config", hub.config)
        assert done.returncode == 0, done.stderr
        return done.stderr

    return command


def test_a_backup_made_while_serving_goes_over_a_crashed_home(hub, run, refusal_of, tmp_path):
    kept, stolen = hub.own.answer(hub.add_event(), "I slipped").event, hub.client()
    for _ in range(2):
        assert "Saved 1 events" in run("backup", file := tmp_path / "my bäckup?.db")
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    later = hub.add_event()
    cursor = next(update.cursor for update in hub.own.watch() if update.cursor)
    run("phones", "--revoke", stolen.pairing.phone_id)
    hub.own.pause("kitchen")
    assert "stop it first" in refusal_of("restore", file, "--config", hub.config)
    hub.kill()
    assert "set-aside" in run("restore", file)
    hub.start()
    assert list(hub.own.events(with_maps=True)) == [kept]
    assert hub.add_event().id > later.id
    assert next(hub.own.watch(cursor)).reset
    assert hub.own.status().cameras[1].state == api.CameraStatus.PAUSED
    with pytest.raises(Refusal, match="revoked"):
        stolen.status()
    run("forget", "--all")
    assert not (hub.data / "set-aside").exists()


@pytest.mark.parametrize("has_started_afresh", [False, True])
def test_phones_and_pauses_come_back_on_a_new_disk(hub, run, tmp_path, has_started_afresh):
    event = hub.add_event()
    hub.own.pause("kitchen")
    run("backup", tmp_path / "backup")
    hub.stop()
    shutil.rmtree(hub.data)
    if has_started_afresh:
        hub.start().stop()
    assert "those of the backup" in run("restore", tmp_path / "backup")
    hub.start()
    assert hub.newest() == event
    assert hub.own.status().cameras[1].state == api.CameraStatus.PAUSED


def test_nothing_is_lost_to_a_wrong_file(hub, run, refusal_of, tmp_path):
    event = hub.add_event()
    for precious in (hub.config, hub.data / "diary.db"):
        assert "is not a backup" in refusal_of("backup", precious, "--config", hub.config)
    assert "No such file" in refusal_of("backup", tmp_path / "no" / "b", "--config", hub.config)
    run("backup", file := tmp_path / "backup")
    hub.stop()
    whole = file.read_bytes()
    for wrong in (
        b"",
        b"text" * 999,
        whole[: len(whole) // 2],
        whole[:16384] + bytes(4096) + whole[20480:],
    ):
        file.write_bytes(wrong)
        assert "nothing was changed" in refusal_of("restore", file, "--config", hub.config)
    assert hub.start().newest() == event
