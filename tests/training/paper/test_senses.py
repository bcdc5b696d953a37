"""Each picture and sound path learns the made-up task, and fails without its input."""

from statistics import fmean

import pytest
import torch

from made_up_task import FACTS, IS_REAL, facts_of, small_config
from unseen_training.paper.agents import load_agents
from unseen_training.paper.projection import Projection
from unseen_training.paper.protocol import run_cases
from unseen_training.paper.task import train

LEARN = {"imitated_share": 1, "learning_rate": 2e-3 if IS_REAL else 4e-3, "dropout": 0.0}


@pytest.mark.timeout(3600 if IS_REAL else 600)
@pytest.mark.parametrize(
    ("setting", "inputs"),
    [
        ("generative", {"frames": True}),
        ("generative", {"sound": True, "maps": "ends"}),
        ("discriminative", {"frames": True, "maps": "ends"}),
        ("discriminative", {"sound": True}),
        ("a_bot", {"frames": True}),
        ("a_bot", {"sound": True}),
    ],
    ids=lambda value: value if isinstance(value, str) else "+".join(value),
)
def test_only_what_was_sensed_is_described(made_up, tmp_path, setting, inputs):
    steps = 200 if IS_REAL else 100 if setting == "discriminative" else 60
    budget = {"steps": steps, "validate_every": steps, "last_epochs": 0}
    config = small_config(setting=setting, **budget, **LEARN, **inputs)
    train(config, made_up, made_up / "features", tmp_path)
    agents = load_agents(tmp_path, {"given_rounds": [0], "clusters": 1})
    outcomes = run_cases(agents, made_up, "test", made_up / "features")
    right = {
        kind: fmean(
            set(agents.words.decode(outcome.description).split()) & set(names)
            == {facts_of(outcome.video.recording.image_id)[kind]}
            for outcome in outcomes
        )
        for kind, names in FACTS.items()
    }
    print(f"\n{setting} with {' and '.join(inputs)}: {right}")
    for kind, share in right.items():
        assert share >= 0.9 if kind in inputs else share <= 0.5, right


@pytest.mark.parametrize(("channels", "offset", "spread"), [(128, 128, 40), (2048, 5, 0.01)])
def test_any_extractors_features_are_told_apart_and_learnt_at_one_pace(channels, offset, spread):
    def first_step(features):
        torch.manual_seed(0)
        projection = Projection(features.shape[1], 64)
        projection.standardise(features)
        before = projection(features)
        before[0].sum().backward()
        torch.optim.Adam(projection.parameters(), 2e-3).step()
        return before.std(0).mean().item(), (projection(features) - before).abs().max().item()

    torch.manual_seed(1)
    difference, moved = first_step(offset + spread * torch.randn(50, channels))
    assert difference > 0.05
    assert moved < 1, "an LSTM's gates would saturate"
