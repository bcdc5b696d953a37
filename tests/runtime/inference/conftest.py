import subprocess
import sys

import pytest

import fake_gpu
from unseen.inference import cuda, tensorrt_library

WORKER = """
import resource, sys
resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
from unseen import QBot
from unseen.inference.backends import GpuError, Plan
from unseen.inference.bundle import Bundle
from unseen.qbot import sandbox
from unseen.records import from_json
qbot = QBot(Bundle(), from_json(Plan, sys.argv[1]).backend())
qbot.describe([("What happened?", "I sat")])
sandbox.lock(sandbox.GPU_CALLS)
try: print(qbot.describe([("What happened?", "I made tea")]).text)
except GpuError as error: print(error)
"""


@pytest.fixture
def locked_worker():
    """Given a plan's JSON, the sentence or the `GpuError` of a process that can write nothing."""
    command = [sys.executable, "-B", "-c", WORKER]
    return lambda plan: subprocess.check_output([*command, plan], text=True).strip()


@pytest.fixture
def gpu_in_children(tmp_path, monkeypatch):
    """Gives child processes a fake GPU, with any faults of `fake_gpu.Machine`."""

    def install(**faults):
        monkeypatch.syspath_prepend(folder := fake_gpu.install(tmp_path / "gpu", **faults))
        monkeypatch.setenv("PYTHONPATH", str(folder))

    return install


@pytest.fixture
def gpu_here(monkeypatch):
    """Gives this process a fake GPU, and the `Machine` whose faults a test may switch on."""
    import fake_pycuda
    import fake_tensorrt

    package = type(sys)("pycuda")
    package.driver = fake_pycuda
    fakes = {"tensorrt": fake_tensorrt, "pycuda": package, "pycuda.driver": fake_pycuda}
    for name, module in fakes.items():
        monkeypatch.setitem(sys.modules, name, module)
    monkeypatch.setattr(fake_gpu, "machine", fake_gpu.Machine())
    monkeypatch.setattr(fake_pycuda, "_pinned", [])
    monkeypatch.setenv("CUDA_CACHE_DISABLE", "1")
    yield fake_gpu.machine
    cuda._open_once.cache_clear()
    tensorrt_library.installed_tensorrt.cache_clear()
