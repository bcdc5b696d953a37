"""Runs of the paper's networks with random weights, which answer sharply to every input."""

import torch
from transformers import ResNetConfig, ResNetForImageClassification, WhisperConfig, WhisperModel

from unseen_training.config import load_config
from unseen_training.data.avsd import load_dialogs
from unseen_training.loop import BEST
from unseen_training.paper.agents import Agents
from unseen_training.paper.cases import vocabulary
from unseen_training.paper.config import PaperConfig
from unseen_training.paper.features.filling import choose_sources

_CHANNELS = 8


def write_run(folder, data, **switches):
    torch.manual_seed(0)
    switches = {"word_size": 16, "bfloat16": False, "clusters": 2} | switches
    config = load_config(PaperConfig, "paper", **switches)
    folder.mkdir(exist_ok=True)
    if config.frames or config.map_count:
        shape = ResNetConfig(embedding_size=8, hidden_sizes=[_CHANNELS] * 4, depths=[1] * 4)
        ResNetForImageClassification(shape).save_pretrained(folder / "resnet")
    if config.sound:
        heads = {"encoder_attention_heads": 1, "decoder_attention_heads": 1}
        shape = WhisperConfig(d_model=_CHANNELS, encoder_layers=0, decoder_layers=0, **heads)
        WhisperModel(shape).save_pretrained(folder / "whisper")
    sources = choose_sources(resnet=str(folder / "resnet"), whisper=str(folder / "whisper"))
    channels = dict.fromkeys(["maps", "frames", "sound"], _CHANNELS)
    agents = Agents(config, vocabulary(load_dialogs(data, "train"), 1), channels, sources)
    with torch.no_grad():
        for weight in agents.parameters():
            weight *= 3 if weight.ndim == 2 else 1
    torch.save(agents.snapshot() | {"training": config.model_dump()}, folder / BEST)
    return folder
