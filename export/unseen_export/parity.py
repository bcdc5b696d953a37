"""How far the exported graphs are from PyTorch."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from unseen.inference.bundle import DescriberPart
from unseen.inference.runner import Runner
from unseen.qbot.model import CachedDecoding
from unseen.qbot.vocabulary import START
from unseen_export.describer import DescriberLike


@torch.no_grad()
def pixel_disagreement(module: nn.Module, runner: Runner, frames: NDArray[np.uint8]) -> float:
    """The share of pixels that get another class."""
    differing = [
        module(torch.from_numpy(frame[None])).numpy() != runner.run({"frame": frame[None]})["ids"]
        for frame in frames
    ]
    return float(np.mean(differing))


@torch.no_grad()
def token_disagreement(
    network: DescriberLike,
    encoder: Runner,
    decoder: Runner,
    part: DescriberPart,
    prompt: Sequence[int],
    sentences: tuple[Sequence[int], Sequence[int]],
) -> float:
    """The share of probability that lands on other tokens, for an average step.

    PyTorch reads each sentence whole. The graphs go step by step, with the two beams changing
    places each time, so a fault in the cache shows.
    """
    length = min(map(len, sentences))
    tokens = torch.tensor([[START, *sentence[:length]] for sentence in sentences])
    memory, _ = network.encode(torch.tensor([list(prompt)] * 2))
    by_column, _ = network.decode(tokens, memory)
    columns = torch.tensor([*range(part.written_tokens), *prompt])
    expected = torch.zeros(2, length + 1, part.tokens).index_add(2, columns, by_column).numpy()
    decoding = CachedDecoding(encoder, decoder, part, prompt)
    distances = []
    for step in range(length + 1):
        order = [step % 2, 1 - step % 2]
        found = decoding.step(tokens[order, step].tolist(), [1, 0] if step else [0, 0])
        distances.append(np.abs(found - expected[order, step]).sum(1).mean() / 2)
    return float(np.mean(distances))
