"""One event's cost beside the paper's pipeline: warm models, equal threads, no result caches."""

import os
import subprocess
import sys
import time
from contextlib import closing

import cv2
import psutil
import pytest
import torch
from paper_pipeline import PaperPipeline

from unseen import Dialog, QBot, Segmenter, wire
from unseen.hub.qbot_client import QBotClient
from unseen.hub.sensor_client import SensorClient
from unseen.inference.bundle import Bundle
from unseen.inference.onnx_runtime import default_threads
from unseen.sample import SAMPLE_CLIP
from unseen.sensor.clip import first_frame, last_frame

ACCOUNT = [
    "I was looking for my keys",
    "tripped on the rug",
    "sat on the floor for a bit",
    "got up",
    "picked up the laptop",
    "no",
    "put it on the desk",
    "drank some water",
    "no",
    "went back to bed",
]
COMMENTARY = [
    "a man walks into the bedroom holding a laptop and a cup of coffee",
    "he sets the cup on the night stand and sits down on the edge of the bed",
    "he opens the laptop and types something on it for a few seconds",
    "no , he is the only person in the room",
    "he closes the laptop and puts it on the pillow",
    "he picks the cup back up and takes a sip",
    "yes , he stands up and walks over to the window",
    "he looks outside and then closes the curtains",
    "no , he does not leave the room",
    "he lies down on the floor next to the bed",
]
ANSWERS = {"3 answers": ACCOUNT[:3], "10 answers": ACCOUNT, "10 of commentary": COMMENTARY}
DESCRIBE = [sys.executable, "-m", "unseen", "describe", SAMPLE_CLIP]


@pytest.fixture(scope="module")
def frames():
    return first_frame(SAMPLE_CLIP).image, last_frame(SAMPLE_CLIP)[0].image


def converse(mind, answers):
    dialog = Dialog(mind, len(answers), len(answers))
    for answer in answers:
        dialog.answer(answer)
    return dialog.describe().text


def test_paper_pipeline(timed, frames):
    torch.set_num_threads(default_threads())
    pipeline = PaperPipeline().eval()
    features = timed(lambda: [pipeline(torch.from_numpy(frame)) for frame in frames], rounds=5)
    assert features[0].shape == (1, 512, 7, 7)


@pytest.mark.parametrize("answers", ANSWERS)
def test_event_in_the_library(timed, frames, answers):
    segmenter, qbot = Segmenter.load(), QBot.load()

    def event():
        qbot.listener.hear.cache_clear()
        return converse(qbot.mind(*map(segmenter.segment, frames)), ANSWERS[answers])

    assert "said" not in timed(event, rounds=20)


def test_event_through_the_processes(timed):
    """Decodes the clip as well. Each round spaces its answers anew, to miss the cache."""
    with closing(SensorClient(Bundle())) as sensor, closing(QBotClient(Bundle())) as worker:
        spaces = iter(range(1, 100))

        def event():
            clip, gap = sensor.read_clip(SAMPLE_CLIP), " " * next(spaces)
            answers = [answer.replace(" ", gap, 1) for answer in ACCOUNT]
            mind = worker.mind(wire.from_maps(clip.start, clip.end), clip.start.names)
            return converse(mind, answers)

        assert "tripped on the rug" in timed(event, rounds=20)


@pytest.mark.parametrize("height", [360, 1080, 2160])
def test_one_frame(timed, frames, height):
    segmenter, image = Segmenter.load(), cv2.resize(frames[0], (height * 16 // 9, height))
    assert timed(lambda: segmenter.segment(image), rounds=20).mask("person").any()


def test_ten_answers_of_1000_characters(timed):
    qbot = QBot.load()
    lines = [", ".join(f"moved box {turn}{n} to the hall" for n in range(37)) for turn in range(10)]
    assert "936" in timed(lambda: qbot.describe([("", line) for line in lines]).text, rounds=3)


def test_describe_from_a_cold_start(timed):
    typed = "\n".join(ACCOUNT[:3]).encode()
    done = timed(lambda: subprocess.run(DESCRIBE, input=typed, capture_output=True), rounds=5)
    assert b"keys" in done.stdout


@pytest.mark.skipif(os.geteuid() != 0, reason="only root may read the sensor's memory map")
def test_memory(note, tmp_path):
    """The summed PSS of `describe` and its children, with each at its own largest."""
    (answers := tmp_path / "answers").write_text("\n".join(COMMENTARY))
    command = [*DESCRIBE, "--questions", "10", "--answers", answers]
    largest = {}
    with psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as hub:
        while hub.poll() is None:
            try:
                for process in (hub, *hub.children()):
                    sizes = process.memory_full_info()
                    before = largest.get(process.pid, (0, 0))
                    largest[process.pid] = max(before[0], sizes.pss), max(before[1], sizes.rss)
            except psutil.Error:
                continue
            time.sleep(0.005)
    assert (hub.returncode, len(largest)) == (0, 3)
    pss, rss = (sum(sizes) / 1e6 for sizes in zip(*largest.values(), strict=True))
    note(f"memory of the three processes: {pss:.0f} MB PSS, {rss:.0f} MB RSS")
