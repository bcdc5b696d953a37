"""A trained Q-BOT into a bundle's folder."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from unseen.errors import UnseenError
from unseen.files.records import to_json
from unseen.inference.bundle import Bundle, PaperPart
from unseen.qbot.paper.networks import CANDIDATES, SETTINGS, MapInput, Networks, Settings
from unseen.qbot.paper.trial import Trial, trial_outputs, worst_share
from unseen.scene.label_map import plain_name
from unseen_export.parity import within_limit
from unseen_export.writing import MOST_FROM_PYTORCH, write_unrounded
from unseen_training.data.avsd import load_dialogs
from unseen_training.paper.agents import Agents, load_agents
from unseen_training.paper.candidates import QUESTIONS, Pool, encode_side
from unseen_training.paper.cases import read_videos
from unseen_training.paper.config import HISTORY_SIZE, PaperConfig
from unseen_training.paper.decoders import Draft, Selector
from unseen_training.paper.deploying_graphs import Deployed, trace_graphs
from unseen_training.paper.features.palette import ADE20K_LABELS
from unseen_training.paper.features.pictures import MAP_HEIGHT, MAP_WIDTH, MapEncoder, map_encoder
from unseen_training.paper.history import HistoryReader
from unseen_training.paper.play import rounds_in

_OTHER_LABEL = "otherprop"


@torch.no_grad()
def write_paper_qbot(
    folder: Path,
    run: Path,
    training: dict[str, Any],
    labels: Sequence[str],
    base: Bundle,
    data: Path | None,
) -> PaperPart:
    """`labels` are the segmenter's. `base` gives the word lists that tell what an answer said."""
    agents = load_agents(run)
    config = agents.config
    if obstacle := _obstacle(config):
        raise UnseenError(f"{run} cannot be deployed: {obstacle}")
    pool = training_pool(agents, data)
    if questions := list(pool.texts[QUESTIONS].values()):
        side = encode_side(agents, pool, QUESTIONS, config.clusters)
        np.savez(folder / CANDIDATES, vectors=side.vectors, clusters=side.clusters)
    maps = _map_input([*labels, *agents.sources.labels]) if config.map_count else None
    network = Deployed(agents, map_encoder(agents.sources, maps.labels) if maps else None).eval()
    searches = {"writer": config.description_search, "asker": config.question_search}
    settings = Settings(
        words=list(agents.words.words),
        history_size=HISTORY_SIZE,
        searches={graph: searches[graph] for graph in network.generators},
        questions=questions,
        maps=maps,
    )
    (folder / SETTINGS).write_bytes(to_json(settings))
    shutil.copyfile(base.file("lexicon.json"), folder / "lexicon.json")
    runners = write_unrounded(folder, trace_graphs(network, settings))
    found = trial_outputs(Networks(settings, runners))
    share = worst_share(found, _in_pytorch(network, settings, Trial.of(agents.words)))
    subject = "the float Q-BOT differs from PyTorch"
    return PaperPart(
        network={"paper": config.setting}
        | ({"maps": agents.sources.pictures.name} if maps else {}),
        training=training,
        parity={"float": within_limit(share, MOST_FROM_PYTORCH["float"], subject)},
        graphs=tuple(runners),
    )


def training_pool(agents: Agents, data: Path | None) -> Pool:
    """The candidates outside a test. The generative setting has none."""
    if agents.config.setting != "discriminative":
        return Pool([])
    if data is None:
        raise UnseenError(
            "a discriminative model picks its sentences from the training dialogs; give --data"
        )
    return Pool(read_videos(load_dialogs(data, "train"), agents.words))


def _obstacle(config: PaperConfig) -> str | None:
    if not config.cooperative:
        lack = "it has no Q-BOT" if config.setting == "a_bot" else "its Q-BOT asks nothing"
        return f"with `setting: {config.setting}` {lack}; use a generative or discriminative run"
    if config.maps == "all":
        return "it reads four maps, and a camera keeps only the first and last; use `maps: ends`"
    return None


def _map_input(labels: Sequence[str]) -> MapInput:
    """With more colours than today's segmenter needs, as a stored event keeps its own labels."""
    names = {plain_name(label) for label in (*labels, *ADE20K_LABELS)} - {_OTHER_LABEL}
    return MapInput(labels=[*sorted(names), _OTHER_LABEL], height=MAP_HEIGHT, width=MAP_WIDTH)


def _in_pytorch(network: Deployed, settings: Settings, trial: Trial) -> list[NDArray[Any]]:
    """`trial_outputs`, by the path that training takes."""
    maps, outputs = None, []
    if network.viewer:
        viewer = MapEncoder(network.viewer.backbone, trial.maps[0].names)
        maps = viewer(torch.tensor(np.stack([m.ids for m in trial.maps])).long())[None]
        outputs.append(maps)
    for rounds in trial.dialogs:
        history = HistoryReader(network.history_encoder)([rounds])
        thought = network.q_bot(history, rounds_in([rounds], history.words.device), maps).take()
        if isinstance(network.q_bot.decoder, Selector):
            outputs.append(network.q_bot.decoder.query(thought))
        for graph, generator in network.generators.items():
            draft, steps = generator.begin(thought), []
            for step in trial.steps(settings.searches[graph].width):
                words, parents = map(torch.from_numpy, step)
                logs, draft = generator.step(words, Draft(*(part[parents] for part in draft)))
                steps.append(logs.exp())
            outputs.append(torch.stack(steps))
    return [output.numpy() for output in outputs]
