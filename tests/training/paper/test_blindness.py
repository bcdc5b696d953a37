"""No video, sound, caption or summary reaches Q-BOT."""

import json
import shutil

import pytest
import torch

from made_up_task import SIZES, small_config
from unseen_training.paper.features.store import FeatureFolder
from unseen_training.paper.protocol import run_cases
from unseen_training.paper.task import PaperTask

NAMES = [f"test-{number}" for number in range(SIZES["test"])]


@pytest.fixture(scope="module", params=["generative", "discriminative"])
def agents(request, made_up):
    torch.manual_seed(0)
    config = small_config(setting=request.param, maps="ends", frames=True, sound=True, beam_width=1)
    return PaperTask(config, made_up, made_up / "features").agents.eval()


def observe(agents, data):
    """With nine rounds fixed Q-BOT asks, and with ten it describes. Untrained agents say little,
    so their tensors are compared as well as their words."""
    thoughts = {agents.q_bot: [], agents.a_bot: []}
    hooks = [
        agent.register_forward_hook(
            lambda agent, _, thought: thoughts[agent].append(
                torch.cat([thought.context, *thought.state], -1)
            )
        )
        for agent in thoughts
    ]
    cases = []
    for given in (9, 10):
        agents.config = agents.config.switched({"given_rounds": [given]})
        cases.append(run_cases(agents, data, "test", data / "features"))
    for hook in hooks:
        hook.remove()
    asking, _, describing = thoughts[agents.q_bot]
    said = [case.dialog[9][0] for case in cases[0]], [case.description for case in cases[1]]
    return (said, asking.tolist(), describing.tolist()), thoughts[agents.a_bot][0].tolist()


def changed(made_up, folder, what):
    shutil.copytree(made_up, folder)
    if what in ("frames", "sound", "maps"):
        features = FeatureFolder(folder / "features")
        for name in NAMES:
            features.write(name, what, torch.randn_like(getattr(features.read(name, [what]), what)))
        return folder
    path = folder / "avsd" / "test.json"
    contents = json.loads(path.read_text())
    for dialog in contents["dialogs"]:
        (dialog["dialog"][0] if what == "answer" else dialog)[what] = "a high red thing"
    path.write_text(json.dumps(contents))
    return folder


def test_q_bot_reads_the_dialog_and_the_maps_and_nothing_else(agents, made_up, tmp_path):
    q_bot, a_bot = observe(agents, made_up)
    noticed = {}
    for what in ("frames", "sound", "caption", "summary", "maps", "answer"):
        q_now, a_now = observe(agents, changed(made_up, tmp_path / what, what))
        noticed[what] = q_now != q_bot, a_now != a_bot
    for private in ("frames", "sound", "caption"):
        assert noticed[private] == (False, True)
    assert noticed["summary"] == (False, False)
    assert noticed["maps"][0] and noticed["answer"][0]
