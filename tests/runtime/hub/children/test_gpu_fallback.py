"""The children on a fake GPU, which fails in the ways that a real one might."""

import json
import os
from contextlib import closing

import pytest

import fake_gpu
from hub_rig import HubRig, eventually
from unseen.hub.children.qbot import QBotProcess
from unseen.inference.backends import InferenceSettings, prepare
from unseen.inference.bundle import Bundle
from unseen.ipc.pipes import Pipe
from unseen.sample import SAMPLE_CLIP
from unseen.v1 import processes_pb2 as pb

SLIPPED = "In the bedroom, someone ended up on the floor by the bed. The resident slipped."


@pytest.fixture(scope="module")
def caches(tmp_path_factory):
    return tmp_path_factory.mktemp("caches")


@pytest.fixture
def gpu(tmp_path, monkeypatch, caches):
    def install(**faults):
        monkeypatch.syspath_prepend(folder := fake_gpu.install(tmp_path / "gpu", **faults))
        monkeypatch.setenv("PYTHONPATH", str(folder))
        monkeypatch.setenv("XDG_CACHE_HOME", str(caches))
        return folder

    return install


def describe(unseen, *options):
    done = unseen("describe", SAMPLE_CLIP, "--json", *options, typed="I slipped\n")
    assert done.returncode == 0, done.stderr
    assert (json.loads(done.stdout)["description"], json.loads(done.stdout)["isolation"]) == (
        SLIPPED,
        "seccomp",
    )
    return done.stderr


def test_describe_runs_on_the_gpu_under_the_lock(gpu, unseen):
    gpu()
    assert "CPU" not in describe(unseen, "--backend", "tensorrt")


def test_without_a_gpu_auto_says_so_and_tensorrt_refuses(gpu, unseen, refusal_of):
    gpu(gpu=None)
    assert "Running on the CPU: " in describe(unseen)
    assert "cannot be used" in refusal_of("describe", SAMPLE_CLIP, "--backend", "tensorrt")


def test_a_worker_whose_driver_cannot_bear_the_lock_moves_to_the_cpu(gpu, caplog, monkeypatch):
    sent, send = [], Pipe.send
    monkeypatch.setattr(Pipe, "send", lambda pipe, m: (sent.append(m), send(pipe, m)))
    gpu()
    plan = prepare(InferenceSettings(backend="tensorrt"), Bundle())
    gpu(fails_when_locked=True)
    with closing(QBotProcess(Bundle(), plan)) as worker:
        assert not worker.call(pb.Request(probe=True)).lock.can
        first, last = (m.plan.engines for m in sent if isinstance(m, pb.Load))
        assert first and not last
    assert "Now on the CPU, because the Q-BOT worker stopped" in caplog.text
    assert "The GPU failed" in worker.plan.reason


def test_a_hub_whose_gpu_fails_carries_on_and_says_so(gpu, tmp_path):
    folder = gpu()
    prepare(InferenceSettings(backend="tensorrt"), Bundle())
    gpu(runs_before_failure=1)
    rig = HubRig(tmp_path, cameras={"bedroom": str(SAMPLE_CLIP)}, backend="tensorrt")
    rig.environment["PYTHONPATH"] += os.pathsep + str(folder)
    with rig as hub:
        eventually(lambda: hub.newest().question_id)
        assert (
            hub.own.finish(hub.own.answer(hub.newest(), "I slipped").event).description.text
            == SLIPPED
        )
        assert ["Now on the CPU" in said for said in hub.own.status().backends] == [True, True]
    assert hub.log.read_text().count("Now on the CPU") == 2
