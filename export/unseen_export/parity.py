"""How far the exported graphs are from PyTorch."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from unseen.engines.agreement import Text, decoded, moved_probability, moved_tags, segmented
from unseen.errors import UnseenError
from unseen.inference.bundle import DescriberPart
from unseen.inference.runner import Runner, Tensors
from unseen_export.describer import DescriberLike

TAGGER_OUTPUTS = ("words", "answer", "facts")


@torch.no_grad()
def pixel_disagreement(
    module: nn.Module, runner: Runner, frames: Sequence[NDArray[np.uint8]]
) -> float:
    """The share of pixels that get another class."""
    expected = torch.cat([module(torch.from_numpy(frame[None])) for frame in frames]).numpy()
    return float(np.mean(segmented(runner, frames) != expected))


@torch.no_grad()
def tag_disagreement(module: nn.Module, runner: Runner, turns: Sequence[Tensors]) -> float:
    outputs = (module(*map(torch.from_numpy, turn.values())) for turn in turns)
    expected = [dict(zip(TAGGER_OUTPUTS, map(np.asarray, out), strict=True)) for out in outputs]
    return moved_tags(list(map(runner.run, turns)), expected)


@torch.no_grad()
def token_disagreement(
    network: DescriberLike, encoder: Runner, decoder: Runner, part: DescriberPart, text: Text
) -> float:
    """PyTorch reads each sentence whole, while the graphs go step by step."""
    tokens = torch.tensor(text.sentences)
    memory, _ = network.encode(torch.tensor([list(text.prompt)] * len(tokens)))
    by_column, _ = network.decode(tokens, memory)
    columns = torch.tensor([*range(part.written_tokens), *text.prompt])
    expected = torch.zeros(*tokens.shape, part.tokens).index_add(2, columns, by_column).numpy()
    return moved_probability(decoded(encoder, decoder, part, text)[0], expected)


def within_limit(found: float, limit: float, subject: str) -> float:
    if not found <= limit:
        raise UnseenError(
            f"{subject} by {found:.1%} (the limit is {limit:.1%}); nothing was written"
        )
    return round(found, 5)
