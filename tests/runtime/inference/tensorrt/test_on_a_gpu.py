"""Real engines on a real GPU. Run `pytest -m gpu` on a Jetson."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from unseen import Segmenter
from unseen.engines.agreement import MOST_DISAGREEMENT
from unseen.errors import GpuError
from unseen.files.records import to_json
from unseen.inference.backends import InferenceSettings, prepare, probe
from unseen.inference.bundle import WEIGHTS, Bundle
from unseen.inference.plan import VARIANTS

pytestmark = pytest.mark.gpu


@pytest.fixture(scope="module", params=VARIANTS)
def plan(request, tmp_path_factory):
    try:
        probe()
    except GpuError as error:
        pytest.skip(f"needs an NVIDIA GPU with TensorRT and pycuda: {error}")
    folder = tmp_path_factory.mktemp("engines")
    settings = InferenceSettings(backend="tensorrt", precision=request.param, engine_cache=folder)
    return prepare(settings, Bundle())


def test_every_engine_agrees_with_the_cpu(plan):
    assert plan.engines.keys() == WEIGHTS.keys()
    limit = MOST_DISAGREEMENT[VARIANTS[plan.precision]]
    assert all(engine.disagreement <= limit for engine in plan.engines.values())


def test_camera_threads_share_the_segmenter(plan, segmenter, sample_frames):
    on_gpu = Segmenter(Bundle(), plan.backend())
    with ThreadPoolExecutor(4) as cameras:
        maps = list(cameras.map(on_gpu.segment, sample_frames * 4))
    for label_map, frame in zip(maps, sample_frames * 4, strict=True):
        assert np.mean(label_map.ids == segmenter.segment(frame).ids) > 0.9


def test_a_locked_worker_still_describes(plan, locked_worker):
    assert locked_worker(to_json(plan)) == "The resident made tea."
