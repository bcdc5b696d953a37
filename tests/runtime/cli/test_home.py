"""The commands that work on a home."""

import csv
import io
import os
import re
import stat
import subprocess
import sys
import time

import cv2
import numpy as np
import pytest

from hub_rig import HubRig
from unseen import Client

SLIPPED = "In the bedroom, someone ended up on the floor by the bed. The resident slipped.\n"


@pytest.fixture
def run(unseen, hub):
    def command(*arguments, **options):
        done = unseen(*arguments, "--config", hub.config, **options)
        assert done.returncode == 0, done.stderr
        return done

    return command


def test_events_lists_open_and_closed_dialogs(hub, result_of, run):
    first = hub.own.skip(hub.add_event()).event
    hub.own.finish(hub.own.answer(first, "I slipped").event)
    waiting = hub.add_event(camera="kitchen")
    newest, oldest = result_of("events", "--config", hub.config)
    assert (newest["description"], newest["state"], newest["dialog"]) == (None, "open", [])
    assert newest["question"] == waiting.question.text
    assert [newest["scene"][end]["posture"] for end in ("start", "end")] == ["upright", "low"]
    assert [turn["answer"] for turn in oldest["dialog"]] == [None, "I slipped"]
    assert oldest["description"] == hub.event(first).description.text
    assert newest.keys() == oldest.keys()
    assert (newest["concern"], oldest["concern"]) == ("floor", "fall")
    rows = csv.DictReader(io.StringIO(run("events", "--csv").stdout))
    assert [row["concern"] for row in rows] == ["floor", "fall"]
    assert run("events", "--search", "SLIPPED").stdout.endswith(f"{oldest['description']}\n")
    assert run("events", "--camera", "kitchen").stdout.endswith("Are you all right? [open]\n")


def test_typed_text_stays_text_in_a_spreadsheet_and_a_terminal(hub, run):
    typed = {
        "=1+1": "'=1+1",
        "@SUM(A1)": "'@SUM(A1)",
        "-2 degrees": "'-2 degrees",
        'tea;"=cmd|x': "tea;'\"=cmd|x",
        'Zoë said "hi",\nthen left\x1b[2J\x9b\r.': 'Zoë said "hi",\nthen left [2J  .',
    }
    for text in reversed(typed):
        hub.own.correct(hub.add_event(), text)
    exported = run("events", "--csv", env=os.environ | {"PYTHONIOENCODING": "ascii"}).stdout
    assert exported.startswith("\ufeffid,")
    rows = csv.DictReader(io.StringIO(exported[1:]))
    assert [row["description"] for row in rows] == list(typed.values())
    lines = run("events").stdout
    assert (len(lines.splitlines()), "\x1b" in lines) == (len(typed), False)


def test_forget_erases_from_the_log_too_while_the_hub_runs(hub, run, refusal_of):
    old = hub.own.answer(hub.add_event(ended=time.time() - 5 * 86400), "I hid the zebra").event
    other = hub.own.answer(hub.add_event(camera="kitchen"), "I fed the quokka").event
    hub.own.answer(hub.add_event(), "I met an axolotl")

    def remains():
        stored = b"".join(path.read_bytes() for path in (hub.log, *hub.data.iterdir()))
        return [word for word in ("zebra", "quokka", "axolotl") if word.encode() in stored]

    assert b"zebra" in (hub.data / "diary.db-wal").read_bytes()
    for vague in ([], ["--all", old.id]):
        assert "say what to erase" in refusal_of("forget", *vague, "--config", hub.config)
    assert "no event matches" in refusal_of("forget", "--camera", "", "--config", hub.config)
    run("forget", "--before", time.strftime("%Y-%m-%d", time.localtime(time.time() - 86400)))
    assert remains() == ["quokka", "axolotl"]
    run("forget", other.id)
    assert remains() == ["axolotl"]
    assert run("forget", "--all").stderr == "Erased 1 event.\n"
    assert remains() == list(hub.own.events()) == []


def test_the_qr_code_holds_the_link(run, result_of, hub):
    done = run("pair")
    rows = [line for line in done.stderr.splitlines() if line[:1] in "█▀"]
    lit = [[cell in half for cell in row] for row in rows for half in ("█▀", "█▄")]
    picture = np.pad(np.array(lit[:-1], np.uint8) * 255, 4, constant_values=255)
    link, *_ = cv2.QRCodeDetector().detectAndDecode(picture.repeat(6, 0).repeat(6, 1))
    assert link == done.stdout.strip()
    Client.pair(link, "Zoë's phone").close()
    assert result_of("phones", "--config", hub.config)[-1]["name"] == "Zoë's phone"


def test_answer_on_the_device_leaves_no_phone_behind(hub, run):
    event, phones = hub.add_event(), run("phones").stdout
    done = run("answer", "--no-wait", typed="I slipped\n\nstop\n")
    assert done.stdout == SLIPPED
    assert event.question.text in done.stderr
    assert run("phones").stdout == phones


def test_answer_pairs_once_by_link(hub, unseen, refusal_of, tmp_path):
    event, env = hub.add_event(), os.environ | {"XDG_CONFIG_HOME": str(tmp_path)}
    assert "put it in quotes" in refusal_of("answer", hub.link().partition("&")[0], env=env)
    assert unseen("answer", hub.link(), typed="I slipped\n", env=env).returncode == 0
    assert hub.event(event).question_id == f"{event.id}.2"
    assert stat.S_IMODE((tmp_path / "unseen" / "pairing.json").stat().st_mode) == 0o600
    assert "slipped" in unseen("answer", "--no-wait", typed="stop\n", env=env).stdout


def test_the_commands_work_before_the_hub_has_ever_run(tmp_path, result_of, refusal_of):
    rig = HubRig(tmp_path)
    assert result_of("events", "--config", rig.config) == []
    assert "cannot reach the hub" in refusal_of("answer", "--config", rig.config)
    assert "no phone has the id 7" in refusal_of("phones", "--revoke", 7, "--config", rig.config)
    assert "No such file" in refusal_of("serve", "--config", tmp_path / "absent.yaml")
    link = result_of("pair", "--config", rig.config)["link"]
    with rig, Client.pair(link) as client:
        assert client.status().cameras


def test_commands_find_the_config_in_the_current_folder(hub, result_of):
    assert result_of("pair", cwd=hub.folder)["grpc"].endswith(f":{hub.grpc_port}")


def test_the_python_client_in_the_docs_runs(hub, root, tmp_path):
    hub.add_event()
    page = (root / "docs" / "clients.md").read_text(encoding="utf-8")
    (script,) = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    typed = f"{hub.link()}\nI slipped\nstop\n"
    shown = subprocess.check_output(
        [sys.executable, "-c", script], input=typed, text=True, cwd=tmp_path
    )
    assert shown.endswith(SLIPPED)
    with Client.load(tmp_path / "pairing.json") as again:
        assert again.status().cameras
