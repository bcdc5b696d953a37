"""The tagger: a small BERT encoder with one head for each word and one for the whole answer."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional as F

from unseen.qbot.diary.labels import ANSWER_LABELS, FACTS, WORD_LABELS, columns
from unseen.qbot.diary.tokens import MOST_TOKENS
from unseen_training.pretrained import pretrained_file

_EPSILON = 1e-12  # BERT's


@dataclass(frozen=True)
class TaggerShape:
    tokens: int
    channels: int
    inner: int
    heads: int
    layers: int


class Block(nn.Module):
    def __init__(self, shape: TaggerShape, dropout: float) -> None:
        super().__init__()
        self.heads, self.head_channels = shape.heads, shape.channels // shape.heads
        self.project = nn.Linear(shape.channels, 3 * shape.channels)
        self.mix = nn.Linear(shape.channels, shape.channels)
        self.mixed_norm = nn.LayerNorm(shape.channels, _EPSILON)
        self.expand = nn.Linear(shape.channels, shape.inner)
        self.reduce = nn.Linear(shape.inner, shape.channels)
        self.reduced_norm = nn.LayerNorm(shape.channels, _EPSILON)
        self.dropout = nn.Dropout(dropout)

    def forward(self, states: Tensor, bias: Tensor | None) -> Tensor:
        parts = self.project(states).reshape(len(states), -1, 3 * self.heads, self.head_channels)
        query, key, value = parts.transpose(1, 2).split(self.heads, 1)  # [batch, head, token, _]
        scores = (query * self.head_channels**-0.5) @ key.transpose(2, 3)
        mixed = (scores if bias is None else scores + bias).softmax(-1) @ value
        mixed = mixed.transpose(1, 2).reshape(len(states), -1, self.heads * self.head_channels)
        states = self.mixed_norm(states + self.dropout(self.mix(mixed)))
        return self.reduced_norm(states + self.dropout(self.reduce(F.gelu(self.expand(states)))))


class TaggerNetwork(nn.Module):
    def __init__(self, shape: TaggerShape, dropout: float = 0.0) -> None:
        super().__init__()
        self.shape = shape
        self.tokens = nn.Embedding(shape.tokens, shape.channels)
        self.positions = nn.Embedding(MOST_TOKENS, shape.channels)
        self.parts = nn.Embedding(2, shape.channels)
        self.norm = nn.LayerNorm(shape.channels, _EPSILON)
        self.dropout = nn.Dropout(dropout)
        self.blocks = nn.ModuleList(Block(shape, dropout) for _ in range(shape.layers))
        self.word_head = nn.Linear(shape.channels, sum(map(len, WORD_LABELS.values())))
        self.answer_head = nn.Linear(2 * shape.channels, sum(map(len, ANSWER_LABELS.values())))
        self.fact_head = nn.Linear(2 * shape.channels, len(FACTS))

    def logits(
        self, tokens: Tensor, parts: Tensor, padding: Tensor | None = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        """For words [batch, token, label], the answer [batch, 1, label] and its facts."""
        positions = self.positions(torch.arange(tokens.shape[1], device=tokens.device))
        states = self.dropout(self.norm(self.tokens(tokens) + self.parts(parts) + positions))
        bias = None if padding is None else -1e4 * padding[:, None, None, :]
        for block in self.blocks:
            states = block(states, bias)
        # The largest values keep a worry that is a few words in a long answer.
        peaks = (states if padding is None else states - 1e4 * padding[..., None]).amax(1, True)
        whole = torch.cat([states[:, :1], peaks], -1)
        return self.word_head(states), self.answer_head(whole), self.fact_head(whole)

    def forward(self, tokens: Tensor, parts: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Probabilities."""
        words, answer, facts = self.logits(tokens, parts)
        return _shares(words, WORD_LABELS), _shares(answer, ANSWER_LABELS), facts.sigmoid()


def _shares(logits: Tensor, labels: dict[str, tuple[str, ...]]) -> Tensor:
    sizes = [span.stop - span.start for span in columns(labels).values()]
    return torch.cat([part.softmax(-1) for part in logits.split(sizes, -1)], -1)


def from_bert(pretrained: str, rows: Sequence[int], dropout: float) -> TaggerNetwork:
    """With only these rows of its vocabulary."""
    config = json.loads(pretrained_file(pretrained, "config.json").read_bytes())
    source = load_file(pretrained_file(pretrained, "model.safetensors"))
    source = {name.removeprefix("bert."): weight for name, weight in source.items()}
    sizes = ("hidden_size", "intermediate_size", "num_attention_heads", "num_hidden_layers")
    network = TaggerNetwork(TaggerShape(len(rows), *(config[size] for size in sizes)), dropout)
    state = {
        "tokens.weight": source["embeddings.word_embeddings.weight"][list(rows)],
        "positions.weight": source["embeddings.position_embeddings.weight"][:MOST_TOKENS],
        "parts.weight": source["embeddings.token_type_embeddings.weight"],
    }
    names = {
        "mix": "attention.output.dense",
        "mixed_norm": "attention.output.LayerNorm",
        "expand": "intermediate.dense",
        "reduce": "output.dense",
        "reduced_norm": "output.LayerNorm",
    }
    for kind in ("weight", "bias"):
        state[f"norm.{kind}"] = source[f"embeddings.LayerNorm.{kind}"]
        for index in range(network.shape.layers):
            ours, theirs = f"blocks.{index}", f"encoder.layer.{index}"
            state |= {
                f"{ours}.{a}.{kind}": source[f"{theirs}.{b}.{kind}"] for a, b in names.items()
            }
            state[f"{ours}.project.{kind}"] = torch.cat(
                [source[f"{theirs}.attention.self.{p}.{kind}"] for p in ("query", "key", "value")]
            )
    network.load_state_dict(network.state_dict() | state)
    return network
