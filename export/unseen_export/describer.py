"""A describer network as an encoder graph and a one-step decoder graph."""

from collections.abc import Sequence
from typing import Protocol

import onnx
import torch
from torch import Tensor, nn

from unseen.inference.bundle import DescriberPart, Graph
from unseen.qbot.caption.model import cache_names
from unseen_export.tracing import trace


class DescriberLike(Protocol):
    def encode(
        self, prompt: Tensor, padding: Tensor | None = None
    ) -> tuple[list[Tensor], Tensor]: ...

    def decode(
        self,
        tokens: Tensor,
        memory: Sequence[Tensor],
        padding: Tensor | None = None,
        past: Sequence[Tensor] = (),
    ) -> tuple[Tensor, list[Tensor]]: ...


class Encoder(nn.Module):
    def __init__(self, network: DescriberLike) -> None:
        super().__init__()
        self.network = network

    def forward(self, prompt: Tensor) -> tuple[Tensor, ...]:
        memory, importance = self.network.encode(prompt)
        return *memory, importance.sigmoid()


class DecoderStep(nn.Module):
    def __init__(self, network: DescriberLike) -> None:
        super().__init__()
        self.network = network

    def forward(self, tokens: Tensor, parents: Tensor, *state: Tensor) -> tuple[Tensor, ...]:
        """Reordering the beams here lets a backend keep the cache to itself between steps."""
        memory, past = state[: len(state) // 2 + 1], state[len(state) // 2 + 1 :]
        probabilities, cache = self.network.decode(tokens, memory, None, [p[parents] for p in past])
        return probabilities, *cache


def memory_names(layers: int) -> list[str]:
    return [*cache_names(layers, "memory"), "pointer_keys"]


def trace_describer(network: DescriberLike, part: DescriberPart) -> dict[Graph, onnx.ModelProto]:
    prompt = torch.arange(3, 10)[None]
    memory = memory_names(part.layers)
    past, new = (cache_names(part.layers, prefix) for prefix in ("past", "new"))
    memory_axes = {name: {2: "prompt_length"} for name in memory}
    axes = memory_axes | {name: {1: "prompt_length"} for name in ("prompt", "worth")}
    encoder = trace(Encoder(network), {"prompt": prompt}, [*memory, "worth"], axes)
    inputs = {"tokens": torch.ones(2, 1, dtype=torch.long), "parents": torch.tensor([1, 0])}
    inputs |= dict(zip(memory, network.encode(prompt)[0], strict=True))
    inputs |= {name: torch.zeros(3, part.heads, 5, part.head_channels) for name in past}
    axes = memory_axes | {"tokens": {0: "beams"}, "parents": {0: "beams"}}
    axes |= {name: {0: "past_beams", 2: "past_length"} for name in past}
    axes |= {name: {0: "beams", 2: "length"} for name in new}
    axes["probabilities"] = {0: "beams", 2: "columns"}
    decoder = trace(DecoderStep(network), inputs, ["probabilities", *new], axes)
    return {"encoder": encoder, "decoder": decoder}
