import json
import os
import socket

import fake_gpu
from unseen.diagnostics.bench.timing import Latency

STAGES = ["decode", "resize", "segment", "simplify", "scene", "question", "describe", "event"]


def test_the_tail_is_a_round_that_happened():
    found = Latency.of([0.001 * ms for ms in (*range(1, 40), 500)])
    assert found == Latency(median_ms=20.5, p95_ms=39, max_ms=500, rounds=40)


def test_the_report_can_be_published(unseen, tmp_path):
    """TensorRT fails here with a message that holds a path."""
    (tmp_path / "secret cache").touch()
    home = {"cameras": {"nursery": "rtsp://u:hunter2@cam.local/"}, "engine_cache": "secret cache"}
    (config := tmp_path / "home.yaml").write_text(json.dumps(home | {"threads": 1}))
    gpu = os.environ | {"PYTHONPATH": str(fake_gpu.install(tmp_path / "gpu"))}
    out = tmp_path / "bench.json"
    done = unseen("bench", "--seconds", 0, "--config", config, "--out", out, env=gpu)
    assert done.returncode == 0, done.stderr
    assert "secret cache" in done.stderr
    for private in ("/", "secret", "nursery", "hunter2", "cam.local", f'"{socket.gethostname()}"'):
        assert private not in out.read_text()

    report = json.loads(out.read_text())
    assert (report["threads"], list(report["unavailable"])) == (1, ["tensorrt"])
    (cpu,) = report["backends"].values()
    assert list(cpu["stages"]) == STAGES
    assert all(0 < took["median_ms"] <= took["p95_ms"] for took in cpu["stages"].values())
    assert min(cpu["peak_memory_mb"].values()) > 20
    assert [line.split()[0] for line in done.stdout.splitlines()[4:12]] == STAGES


def test_a_fake_gpu_is_timed_and_a_worker_that_leaves_it_is_named(result_of, tmp_path):
    folder = fake_gpu.install(tmp_path / "gpu", fails_when_locked=True)
    gpu = os.environ | {"PYTHONPATH": str(folder), "XDG_CACHE_HOME": str(tmp_path)}
    report = result_of("bench", "--seconds", 0, env=gpu)
    assert list(report["backends"]) == ["cpu", "tensorrt"]
    result = report["backends"]["tensorrt"]
    assert result["runs_as"].startswith("TensorRT 10.3.0 in fp16 on Fake Orin")
    assert (list(result["stages"]), list(result["left_the_gpu"])) == (STAGES, ["qbot"])


def test_a_bad_path_is_refused_before_the_run(refusal_of, tmp_path):
    assert "No such file" in refusal_of("bench", "--out", tmp_path / "none" / "bench.json")
