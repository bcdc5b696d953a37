"""Each stage alone, and how the ones that see pixels grow with the picture and the clip."""

import pytest
from inputs import HEIGHTS, LENGTHS, clip, frames

from unseen import QBot, Segmenter
from unseen.diagnostics.bench.stages import stages
from unseen.inference.bundle import Bundle
from unseen.inference.plan import Plan
from unseen.sensor.clip import first_frame, last_frame

STAGES = {
    "decode": "decode the sample clip's first frame",
    "resize": "resize 1080p for the segmenter",
    "segment": "run the segmenter's graph",
    "simplify": "simplify and check a label map",
    "scene": "read the scene from two maps",
    "question": "read an answer and choose a question",
    "describe": "write the sentence from three answers",
}


@pytest.fixture(scope="module")
def work():
    return stages(Bundle(), Plan())


@pytest.mark.parametrize("stage", STAGES)
def test_stage(timed, work, stage):
    assert timed(work[stage], 15, STAGES[stage]) is not None


@pytest.mark.parametrize("model", [Segmenter, QBot])
def test_loading(timed, model):
    assert isinstance(timed(model.load, 3, f"`{model.__name__}.load()`"), model)


@pytest.mark.parametrize("size", HEIGHTS)
def test_frame_sizes(timed, size):
    segmenter, image = Segmenter.load(), frames(HEIGHTS[size])[0]
    label_map = timed(lambda: segmenter.segment(image), 8, f"`segment` a frame of {size}")
    assert label_map.mask("person").any()


def time_both_ends(timed, path, name):
    _, (last, is_cut_off) = timed(lambda: (first_frame(path), last_frame(path)), 3, name)
    assert not is_cut_off
    return last.seconds


@pytest.mark.parametrize("size", list(HEIGHTS)[1:])
def test_clip_sizes(timed, size):
    name = f"decode both ends of 3 seconds of {size}"
    assert time_both_ends(timed, clip(HEIGHTS[size]), name) > 2.9


@pytest.mark.parametrize("length", LENGTHS)
@pytest.mark.parametrize("suffix", ["mp4", "mkv"])
def test_clip_lengths(timed, length, suffix):
    seconds, name = LENGTHS[length], f"decode both ends of {length} of 360p, {suffix.upper()}"
    assert time_both_ends(timed, clip(360, seconds, suffix), name) > seconds - 0.1
