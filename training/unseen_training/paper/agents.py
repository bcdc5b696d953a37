"""The QA-Cooperative network (Figure 3): both agents, and the history encoder that they share."""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from unseen.errors import UnseenError
from unseen.qbot.paper.words import Words
from unseen_training.loop import BEST, has_bfloat16
from unseen_training.paper.abot import ABot
from unseen_training.paper.config import HISTORY_SIZE, PaperConfig
from unseen_training.paper.encoder import Encoder
from unseen_training.paper.features.store import Sources
from unseen_training.paper.projection import Projection
from unseen_training.paper.qbot import QBot


class Agents(nn.Module):
    def __init__(
        self, config: PaperConfig, words: Words, channels: Mapping[str, int], sources: Sources
    ) -> None:
        """`channels` are those of the maps', frames' and sound's features, made by `sources`."""
        super().__init__()
        self.config, self.words = config, words
        self.channels, self.sources = dict(channels), sources
        self.embedding = nn.Embedding(len(words.words), config.word_size)
        nn.init.normal_(self.embedding.weight, std=0.3)
        if config.setting != "a_bot":
            self.history_encoder = Encoder(self.embedding, HISTORY_SIZE, config)
            self.q_bot = QBot(self.embedding, channels.get("maps", 0), config)
        if config.setting != "baseline":
            senses = channels.get("frames", 0), channels.get("sound", 0)
            self.a_bot = ABot(self.embedding, *senses, config)

    @property
    def device(self) -> torch.device:
        return self.embedding.weight.device

    def autocast(self) -> AbstractContextManager[Any]:
        enabled = self.config.bfloat16 and has_bfloat16()
        return torch.autocast(self.device.type, torch.bfloat16, enabled)

    def standardise(self, rows: Mapping[str, Tensor]) -> None:
        """To some training features [row, channel], keyed as `channels` is."""
        projections = {"maps": "q_bot.see", "frames": "a_bot.see", "sound": "a_bot.hear"}
        modules = dict(self.named_modules())
        for kind, found in rows.items():
            if isinstance(projection := modules.get(projections[kind]), Projection):
                projection.standardise(found)

    def snapshot(self) -> dict[str, Any]:
        return {
            "paper": self.config.model_dump(),
            "words": list(self.words.words),
            "channels": self.channels,
            "sources": self.sources.model_dump_json(),
            "weights": self.state_dict(),
        }


def load_agents(run: Path, switches: Mapping[str, object] | None = None) -> Agents:
    """The best epoch of a run, on the CPU and ready to infer, with other inference `switches`."""
    if not (run / BEST).is_file():
        raise UnseenError(f"{run} has no {BEST}; name a folder that `unseen train paper` wrote")
    saved = torch.load(run / BEST, map_location="cpu", weights_only=True)
    if "paper" not in saved:
        raise UnseenError(f"{run} holds another model; name a run of `unseen train paper`")
    agents = Agents(
        PaperConfig(**saved["paper"]).switched(switches or {}),
        Words(saved["words"]),
        saved["channels"],
        Sources.model_validate_json(saved["sources"]),
    )
    agents.load_state_dict(saved["weights"])
    return agents.eval()
