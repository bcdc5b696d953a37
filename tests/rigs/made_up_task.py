"""A made-up task, not AVSD: each clip has a colour, a pitch and a room that no caption tells.

The colour is only in the frames, the pitch only in the sound, and the room only in the maps.
"""

import json
import os

import av
import numpy as np
import torch

from unseen_training.config import load_config
from unseen_training.paper.config import PaperConfig
from unseen_training.paper.features.extractor import Extractor
from unseen_training.paper.features.filling import choose_sources
from unseen_training.paper.features.pictures import map_encoder
from unseen_training.paper.features.store import FeatureFolder

COLOURS = {"red": (0, 0, 230), "green": (0, 200, 0), "blue": (230, 0, 0)}
PITCHES = {"low": 200, "middle": 900, "high": 4000}
ROOMS = {"bedroom": "bed", "lounge": "sofa", "study": "desk"}
FACTS = {"frames": list(COLOURS), "sound": list(PITCHES), "maps": list(ROOMS)}
IS_REAL = os.environ.get("UNSEEN_REAL_FEATURES") == "1"
"""Real features come from video files through the hub's networks; the others are drawn."""
# Among thousands of real channels, the noise of 81 clips can be learnt by heart.
SIZES = {"train": 162 if IS_REAL else 81, "valid": 9, "test": 27}
_TIMES = ["first", "soon", "midway", "later", "last"]


def small_config(**switches):
    small = {"word_size": 32, "fewest_uses": 1, "batch_size": 8, "candidates": 20, "clusters": 2}
    brief = {"steps": 1, "validate_every": 1, "averaged_steps": 4, "bfloat16": False}
    return load_config(PaperConfig, "paper", **small | brief | switches)


def facts_of(image_id):
    """Every mix comes equally often, so that one fact says nothing of another."""
    number = int(image_id.split("-")[1])
    return {kind: names[number // 3**n % 3] for n, (kind, names) in enumerate(FACTS.items())}


def write_task(folder):
    (folder / "avsd").mkdir(parents=True)
    features = FeatureFolder(folder / "features")
    make = _RealFeatures(features) if IS_REAL else _drawn_features
    rng = np.random.default_rng(0)
    for split, count in SIZES.items():
        names = [f"{split}-{number}" for number in range(count)]
        dialogs = [_dialog(name, **facts_of(name)) for name in names]
        (folder / "avsd" / f"{split}.json").write_text(json.dumps({"dialogs": dialogs}))
        for name in names:
            for kind, tensor in make(facts_of(name), rng).items():
                features.write(name, kind, tensor)
    return folder


def _dialog(name, frames, sound, maps):
    asked = {"colour": frames, "pitch": sound}
    rounds = [
        (f"{what} {when}", f"{fact} {when}") for when in _TIMES for what, fact in asked.items()
    ]
    return {
        "image_id": name,
        "caption": "a thing makes a sound",
        "summary": f"{frames} and {sound} in {maps}",
        "dialog": [{"question": question, "answer": answer} for question, answer in rounds],
    }


def _drawn_features(facts, rng):
    """Noise around 128, as in VGGish's files, with the fact's channel raised in half the places."""
    shapes = {"frames": (4, 49), "sound": (rng.integers(5, 11),), "maps": (2, 28)}
    drawn = {}
    for kind, shape in shapes.items():
        values = rng.normal(size=(*shape, 8)).astype(np.float32)
        values[..., rng.integers(2) :: 2, FACTS[kind].index(facts[kind])] += 6
        drawn[kind] = torch.from_numpy(128 + 10 * values)
    return drawn | {"all_maps": drawn["maps"].repeat(2, 1, 1)}


class _RealFeatures:
    def __init__(self, features):
        features.sources = sources = choose_sources()
        self._clip, self._labels = features.path / "clip.mkv", sources.labels
        self._extractor, self._maps = Extractor(sources), map_encoder(sources, sources.labels)

    @torch.no_grad()
    def __call__(self, facts, rng):
        image = rng.integers(90, 160, (96, 128, 3), np.uint8)
        top, left = rng.integers(40), rng.integers(70)
        image[top : top + 56, left : left + 56] = COLOURS[facts["frames"]]
        turns = PITCHES[facts["sound"]] * rng.uniform(0.9, 1.1) * np.arange(32_000) / 16_000
        wave = rng.uniform(3000, 12_000) * np.sin(2 * np.pi * turns) + rng.normal(0, 300, 32_000)
        with av.open(self._clip, "w") as container:
            video = container.add_stream("libx264", 2, width=128, height=96)
            audio = container.add_stream("pcm_s16le", 16_000, layout="mono")
            sound = av.AudioFrame.from_ndarray(wave.astype(np.int16)[None], "s16", "mono")
            sound.sample_rate = 16_000
            for _ in range(4):
                container.mux(video.encode(av.VideoFrame.from_ndarray(image, "bgr24")))
            container.mux([*video.encode(None), *audio.encode(sound)])
        found = self._extractor.clip(self._clip, ["frames", "sound"])
        ids = torch.full((2, 96, 128), self._labels.index("wall"))
        top, left = rng.integers(40), rng.integers(70)
        ids[:, top : top + 56, left : left + 56] = self._labels.index(ROOMS[facts["maps"]])
        return {"frames": found.frames, "sound": found.sound, "maps": self._maps(ids)}
