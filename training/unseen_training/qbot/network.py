"""The describer: a shortened Flan-T5 that can also point at a token of its prompt."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from unseen.errors import UnseenError
from unseen_training.pretrained import pretrained_file
from unseen_training.qbot.layers import Attention, FeedForward, Norm, PositionBias

_POINTER_CHANNELS = 128
_MASKED = -1e9


@dataclass(frozen=True)
class DescriberShape:
    tokens: int
    written_tokens: int
    """The first so many tokens can be written freely; the others only copied."""
    channels: int
    inner_channels: int
    heads: int
    head_channels: int
    encoder_layers: int
    decoder_layers: int
    dropout: float


class EncoderLayer(nn.Module):
    def __init__(self, shape: DescriberShape) -> None:
        super().__init__()
        self.attention = Attention(shape.channels, shape.heads, shape.head_channels, 3)
        self.feed_forward = FeedForward(shape.channels, shape.inner_channels, shape.dropout)
        self.dropout = nn.Dropout(shape.dropout)

    def forward(self, states: Tensor, bias: Tensor) -> Tensor:
        states = states + self.dropout(self.attention(*self.attention.parts(states), bias))
        return states + self.dropout(self.feed_forward(states))


class DecoderLayer(nn.Module):
    def __init__(self, shape: DescriberShape) -> None:
        super().__init__()
        self.attention = Attention(shape.channels, shape.heads, shape.head_channels, 3)
        self.cross = Attention(shape.channels, shape.heads, shape.head_channels, 1)
        self.memory = nn.Linear(shape.channels, 2 * shape.heads * shape.head_channels, bias=False)
        self.feed_forward = FeedForward(shape.channels, shape.inner_channels, shape.dropout)
        self.dropout = nn.Dropout(shape.dropout)

    def forward(
        self,
        states: Tensor,
        bias: Tensor,
        memory: Sequence[Tensor],
        padding: Tensor | None,
        past: Sequence[Tensor],
    ) -> tuple[Tensor, Tensor, Tensor]:
        """With a `past`, each row is one beam's newest token, and all rows share one prompt."""
        query, key, value = self.attention.parts(states)
        if past:
            key, value = torch.cat([past[0], key], 2), torch.cat([past[1], value], 2)
        states = states + self.dropout(self.attention(query, key, value, bias))
        # Beams stand in for positions here, so that the prompt is never copied for each beam.
        rows = states.transpose(0, 1) if past else states
        read = self.cross(*self.cross.parts(rows), *memory, padding)
        states = states + self.dropout(read.transpose(0, 1) if past else read)
        return states + self.dropout(self.feed_forward(states)), key, value


class DescriberNetwork(nn.Module):
    def __init__(self, shape: DescriberShape) -> None:
        super().__init__()
        self.shape = shape
        self.embedding = nn.Embedding(shape.tokens, shape.channels)
        self.dropout = nn.Dropout(shape.dropout)
        self.encoder_bias = PositionBias(shape.heads, both_ways=True)
        self.encoder = nn.ModuleList(EncoderLayer(shape) for _ in range(shape.encoder_layers))
        self.encoder_norm = Norm(shape.channels)
        self.decoder_bias = PositionBias(shape.heads, both_ways=False)
        self.decoder = nn.ModuleList(DecoderLayer(shape) for _ in range(shape.decoder_layers))
        self.decoder_norm = Norm(shape.channels)
        self.write = nn.Linear(shape.channels, shape.written_tokens, bias=False)
        self.pointer_key = nn.Linear(shape.channels, _POINTER_CHANNELS)
        self.pointer_query = nn.Linear(shape.channels, _POINTER_CHANNELS)
        self.pointer_gate = nn.Linear(shape.channels, 1)
        self.worth = nn.Linear(shape.channels, 2)
        nn.init.constant_(self.worth.bias, -2.5)  # most facts are in no summary
        for projection in (self.pointer_key, self.pointer_query):
            nn.init.normal_(projection.weight, std=0.2)

    def encode(self, prompt: Tensor, padding: Tensor | None = None) -> tuple[list[Tensor], Tensor]:
        """The memory, and the logits [batch, token, 2] of how much each token's facts matter.

        The memory is each decoder layer's keys and values, then the pointer's keys.
        """
        positions = torch.arange(prompt.shape[1], device=prompt.device)
        bias = self.encoder_bias(positions, positions)
        bias = bias if padding is None else bias + padding
        states = self.dropout(self.embedding(prompt))
        for layer in self.encoder:
            states = layer(states, bias)
        states = self.dropout(self.encoder_norm(states))
        memory = []
        for layer in self.decoder:
            assert isinstance(layer, DecoderLayer)
            memory += layer.cross.split_heads(layer.memory(states))
        memory.append(self.pointer_key(states).transpose(1, 2) / _POINTER_CHANNELS**0.5)
        return memory, self.worth(states).float()

    def decode(
        self,
        tokens: Tensor,
        memory: Sequence[Tensor],
        padding: Tensor | None = None,
        past: Sequence[Tensor] = (),
    ) -> tuple[Tensor, list[Tensor]]:
        """Probabilities [batch, position, written tokens + prompt length], and the new cache."""
        done = past[0].shape[2] if past else 0
        keys = torch.arange(done + tokens.shape[1], device=tokens.device)
        bias = self.decoder_bias(keys[done:], keys)
        if not past:
            bias = bias + _MASKED * (keys[None, :] > keys[:, None])
        states = self.dropout(self.embedding(tokens))
        cache = []
        for index, layer in enumerate(self.decoder):
            pair = slice(2 * index, 2 * index + 2)
            states, key, value = layer(states, bias, memory[pair], padding, past[pair])
            cache += [key, value]
        states = self.dropout(self.decoder_norm(states))
        pointing = (self.pointer_query(states) @ memory[-1]).float()
        pointing = pointing if padding is None else pointing + padding[:, 0]
        copies = self.pointer_gate(states).float().sigmoid()
        written = self.write(states).float().softmax(-1)
        return torch.cat([(1 - copies) * written, copies * pointing.softmax(-1)], -1), cache

    def forward(self, prompts: Tensor, targets: Tensor) -> tuple[Tensor, Tensor]:
        """Each target token's probability, and the importance logits. Inputs are padded with 0."""
        padding = _MASKED * (prompts == 0)[:, None, None, :]
        shifted = torch.cat([torch.zeros_like(targets[:, :1]), targets[:, :-1]], 1)
        memory, importance = self.encode(prompts, padding)
        probabilities, _ = self.decode(shifted, memory, padding)
        written = torch.arange(self.shape.written_tokens, device=prompts.device)
        columns = torch.cat([written.expand(len(prompts), -1), prompts], 1)
        return (probabilities * (columns[:, None, :] == targets[..., None])).sum(-1), importance


def from_t5(
    model: str,
    rows: Sequence[int],
    written_tokens: int,
    encoder_layers: Sequence[int],
    decoder_layers: Sequence[int],
    dropout: float,
) -> DescriberNetwork:
    """A network from some layers and vocabulary rows of a T5 v1.1 model, and a fresh pointer."""
    config = json.loads(pretrained_file(model, "config.json").read_bytes())
    source = load_file(pretrained_file(model, "model.safetensors"))
    shape = DescriberShape(
        tokens=len(rows),
        written_tokens=min(written_tokens, len(rows)),
        channels=config["d_model"],
        inner_channels=config["d_ff"],
        heads=config["num_heads"],
        head_channels=config["d_kv"],
        encoder_layers=len(encoder_layers),
        decoder_layers=len(decoder_layers),
        dropout=dropout,
    )

    def take(layer: str, *names: str) -> Tensor:
        try:
            return torch.cat([source[f"{layer}.{name}.weight"] for name in names])
        except KeyError as missing:
            raise UnseenError(f"{model} has no {missing}; check the layer lists") from None

    state = {
        "embedding.weight": source["shared.weight"][list(rows)],
        "write.weight": source.get("lm_head.weight", source["shared.weight"])[
            list(rows[:written_tokens])
        ],
    }
    for side, layers in (("encoder", encoder_layers), ("decoder", decoder_layers)):
        first = f"{side}.block.0.layer.0.SelfAttention"
        state[f"{side}_bias.table"] = take(first, "relative_attention_bias")
        state[f"{side}_norm.weight"] = take(side, "final_layer_norm")
        for new, old in enumerate(layers):
            block = f"{side}.block.{old}.layer"
            last = f"{block}.{1 if side == 'encoder' else 2}"
            weights = {
                "attention.norm": take(f"{block}.0", "layer_norm"),
                "attention.project": take(f"{block}.0.SelfAttention", "q", "k", "v"),
                "attention.mix": take(f"{block}.0.SelfAttention", "o"),
                "feed_forward.norm": take(last, "layer_norm"),
                "feed_forward.expand": take(f"{last}.DenseReluDense", "wi_0", "wi_1"),
                "feed_forward.reduce": take(f"{last}.DenseReluDense", "wo"),
            }
            if side == "decoder":
                weights["cross.norm"] = take(f"{block}.1", "layer_norm")
                weights["cross.project"] = take(f"{block}.1.EncDecAttention", "q")
                weights["cross.mix"] = take(f"{block}.1.EncDecAttention", "o")
                weights["memory"] = take(f"{block}.1.EncDecAttention", "k", "v")
            state |= {f"{side}.{new}.{name}.weight": value for name, value in weights.items()}
    network = DescriberNetwork(shape)
    network.load_state_dict(network.state_dict() | state)
    return network
