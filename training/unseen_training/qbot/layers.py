"""T5's layers, written so that they trace to small ONNX graphs with a key/value cache."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional as F

_BUCKETS, _FARTHEST = 32, 128


class Norm(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.ones(channels))

    def forward(self, states: Tensor) -> Tensor:
        return self.weight * (states / torch.sqrt(states.pow(2).mean(-1, keepdim=True) + 1e-6))


class PositionBias(nn.Module):
    buckets: Tensor

    def __init__(self, heads: int, both_ways: bool) -> None:
        super().__init__()
        self.table = nn.Parameter(torch.zeros(_BUCKETS, heads))
        offsets = torch.arange(-_FARTHEST, _FARTHEST + 1)  # key position minus query position
        count = _BUCKETS // 2 if both_ways else _BUCKETS
        distance = offsets.abs() if both_ways else (-offsets).clamp(min=0)
        exact = count // 2
        far = torch.log(distance.clamp(min=1) / exact) / math.log(_FARTHEST / exact) * exact
        buckets = torch.where(distance < exact, distance, (exact + far.long()).clamp(max=count - 1))
        self.register_buffer("buckets", buckets + both_ways * count * (offsets > 0), False)

    def forward(self, queries: Tensor, keys: Tensor) -> Tensor:
        offsets = (keys[None, :] - queries[:, None]).clamp(-_FARTHEST, _FARTHEST) + _FARTHEST
        return self.table[self.buckets].T[:, offsets][None]  # [1, head, query, key]


class Attention(nn.Module):
    """`project` makes `parts` of Q, K and V with one matrix."""

    def __init__(self, channels: int, heads: int, head_channels: int, parts: int) -> None:
        super().__init__()
        self.heads, self.head_channels = heads, head_channels
        self.norm = Norm(channels)
        self.project = nn.Linear(channels, parts * heads * head_channels, bias=False)
        self.mix = nn.Linear(heads * head_channels, channels, bias=False)

    def split_heads(self, projected: Tensor) -> list[Tensor]:
        batch, length, _ = projected.shape
        return [
            part.reshape(batch, length, self.heads, self.head_channels).transpose(1, 2)
            for part in projected.split(self.heads * self.head_channels, -1)
        ]  # each [batch, head, token, channel]

    def parts(self, states: Tensor) -> list[Tensor]:
        return self.split_heads(self.project(self.norm(states)))

    def forward(self, query: Tensor, key: Tensor, value: Tensor, bias: Tensor | None) -> Tensor:
        scores = query @ key.transpose(2, 3)
        weights = (scores if bias is None else scores + bias).softmax(-1)
        return self.mix((weights @ value).transpose(1, 2).flatten(2))


class FeedForward(nn.Module):
    def __init__(self, channels: int, inner: int, dropout: float) -> None:
        super().__init__()
        self.inner = inner
        self.norm = Norm(channels)
        self.expand = nn.Linear(channels, 2 * inner, bias=False)
        self.dropout = nn.Dropout(dropout)
        self.reduce = nn.Linear(inner, channels, bias=False)

    def forward(self, states: Tensor) -> Tensor:
        gate, linear = self.expand(self.norm(states)).split(self.inner, -1)
        return self.reduce(self.dropout(F.gelu(gate) * linear))
