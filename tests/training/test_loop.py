import json
import os
import socket
import subprocess
import sys

import pytest
import torch
from torch import nn

from unseen import UnseenError
from unseen_training.config import LoopConfig, load_config
from unseen_training.loop import BEST, CHECKPOINT, fit
from unseen_training.segmenter.task import SegmenterConfig

CONFIG = LoopConfig(
    seed=1,
    pretrained="",
    bfloat16=False,
    steps=40,
    warmup_steps=2,
    batch_size=8,
    learning_rate=0.1,
    weight_decay=0,
    averaged_steps=3,
    validate_every=5,
    patience=2,
)


class Line(nn.Module):
    """A task that learns y = 3x, with scripted validation scores."""

    def __init__(self, scores):
        super().__init__()
        self.layers = nn.Sequential(nn.Dropout(0.1), nn.Linear(1, 1))
        self.scores = iter(scores)

    objective = property(lambda self: self)

    def forward(self, x):
        return (self.layers(x) - 3 * x).square().mean()

    def parameter_groups(self):
        return [{"params": list(self.parameters())}]

    def batch(self, rng):
        return (torch.tensor(rng.normal(size=(8, 1))).float(),)

    def validate(self):
        if (score := next(self.scores)) is None:
            raise KeyboardInterrupt
        return score

    def snapshot(self):
        return {"weights": self.state_dict()}


def weights(path, key="weights"):
    return torch.cat([w.flatten() for w in torch.load(path)[key].values()]).tolist()


def test_a_resumed_run_equals_one_that_never_stopped(tmp_path):
    fit(lambda _: Line(range(8)), CONFIG, tmp_path / "whole")
    with pytest.raises(KeyboardInterrupt):
        fit(lambda _: Line([0, 1, 2, None]), CONFIG, tmp_path / "broken")
    fit(lambda _: Line(range(3, 8)), CONFIG, tmp_path / "broken")
    fit(lambda _: Line(range(8)), CONFIG.model_copy(update={"seed": 2}), tmp_path / "other")
    whole, broken, other = (
        weights(tmp_path / name / BEST) for name in ("whole", "broken", "other")
    )
    assert whole == broken != other


def test_early_stopping_keeps_the_best_step(tmp_path):
    history = fit(lambda _: Line([1, 5, 4, 3, 9]), CONFIG, tmp_path)
    assert (history.step, history.best_step, history.best_score) == (20, 10, 5)
    assert torch.load(tmp_path / BEST)["training"]["step"] == 10
    assert weights(tmp_path / BEST) != weights(tmp_path / CHECKPOINT, "model")


def test_another_recipe_does_not_overwrite_a_run(tmp_path):
    fit(lambda _: Line(range(8)), CONFIG, tmp_path)
    with pytest.raises(UnseenError, match="trained with seed: 1, not 2"):
        fit(lambda _: Line(range(8)), CONFIG.model_copy(update={"seed": 2}), tmp_path)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("stpes: 3", "stpes: Extra inputs"),
        ("width: 100", "width: Input should be a multiple of 14"),
        ("steps: [", "not valid YAML"),
        ("- steps", "key: value"),
        ("steps: 3\nsteps: 4", "line 2 repeats steps"),
    ],
)
def test_bad_recipes(tmp_path, text, reason):
    (tmp_path / "a.yaml").write_text(text)
    with pytest.raises(UnseenError, match=reason):
        load_config(SegmenterConfig, "segmenter", tmp_path / "a.yaml")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_recipes_as_people_type_them(tmp_path, encoding):
    (tmp_path / "a.yaml").write_bytes("learning_rate: 3e-4\r\nbfloat16: no\r\n".encode(encoding))
    config = load_config(SegmenterConfig, "segmenter", tmp_path / "a.yaml")
    assert (config.learning_rate, config.bfloat16) == (3e-4, False)


@pytest.mark.parametrize("model", ["segmenter", "qbot"])
def test_two_cpu_ranks(model, runs, recipes, tiny_data, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    launch = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2"]
    launch += ["--master-addr=127.0.0.1", f"--master-port={port}", "-m", "unseen"]
    train = ["train", model, "--data", tiny_data, "--config", recipes[model], "--out", tmp_path]
    cpu_only = os.environ | {"CUDA_VISIBLE_DEVICES": "", "GLOO_SOCKET_IFNAME": "lo"}
    subprocess.run([*launch, *train], check=True, env=cpu_only, timeout=600)
    assert torch.load(tmp_path / BEST)["training"]["ranks"] == 2
    first, last = json.loads((tmp_path / "history.json").read_text())["validations"]
    assert last["loss"] < first["loss"]
    # The first rank draws the same batches as a lone one, so any difference came from the second.
    alone, paired = (torch.tensor(weights(run / BEST)) for run in (runs / model, tmp_path))
    assert (alone - paired).abs().max() > 0.01
