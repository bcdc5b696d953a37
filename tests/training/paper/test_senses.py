"""Each picture and sound path learns the made-up task, and fails without its input."""

from statistics import fmean

import pytest

from made_up_task import FACTS, facts_of, small_config
from unseen_training.paper.agents import load_agents
from unseen_training.paper.protocol import run_cases
from unseen_training.paper.task import train

LEARN = {
    "steps": 60,
    "validate_every": 60,
    "imitated_share": 1,
    "learning_rate": 4e-3,
    "dropout": 0.0,
}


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
    config = small_config(setting=setting, last_epochs=0, **LEARN, **inputs)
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
