"""SmolVLM2 exported to ONNX Runtime, in 8 bits and with a key/value cache."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np
import torch
from onnxruntime.quantization import quantize_dynamic
from torch import Tensor, nn
from transformers import AutoConfig, AutoTokenizer, DynamicCache

from peers.smolvlm import MODEL, SIDE, WRITTEN_TOKENS, Frames, InTransformers, pixel_values, prompt
from unseen.inference.cpu import OnnxRuntimeRunner
from unseen.inference.runner import Tensors
from unseen.qbot.caption.model import cache_names


class Vision(nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.tower, self.connector = model.model.vision_model, model.model.connector

    def forward(self, pixels: Tensor) -> Tensor:
        patches = self.tower.embeddings.patch_embedding(pixels).flatten(2).transpose(1, 2)
        states = patches + self.tower.embeddings.position_embedding.weight
        for layer in self.tower.encoder.layers:
            states = layer(states, None)
        return self.connector(self.tower.post_layernorm(states))


class Text(nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.body, self.head = model.model.text_model, model.lm_head

    def forward(self, embedded: Tensor, *past: Tensor) -> tuple[Tensor, ...]:
        cache = DynamicCache()
        for layer, pair in enumerate(zip(past[::2], past[1::2], strict=True)):
            cache.update(*pair, layer)
        keys = torch.arange(past[0].shape[2] + embedded.shape[1])
        positions = keys[past[0].shape[2] :]
        mask = -1e9 * (keys[None] > positions[:, None])[None, None]
        states, turns = embedded, self.body.rotary_emb(embedded, positions[None])
        for block in self.body.layers:
            states = block(states, mask, past_key_values=cache, position_embeddings=turns)
        logits = self.head(self.body.norm(states[:, -1:]))
        return logits, *(part for held in cache.layers for part in (held.keys, held.values))


class InOnnxRuntime:
    def __init__(self, folder: Path) -> None:
        self._config = AutoConfig.from_pretrained(MODEL)
        self._tokenizer = AutoTokenizer.from_pretrained(MODEL)
        self._embeddings = np.load(folder / "embeddings.npy")
        self._vision = OnnxRuntimeRunner(folder / "vision.onnx")
        self._text = OnnxRuntimeRunner(folder / "text.onnx")

    def describe(self, frames: Frames) -> str:
        ids = np.array(self._tokenizer(prompt(len(frames)))["input_ids"])
        seen = [self._vision.run({"pixels": f[None]})["features"][0] for f in pixel_values(frames)]
        embedded = self._embeddings[ids]
        embedded[ids == self._config.image_token_id] = np.concatenate(seen)
        step = self._text.loop(*_cache(self._config, 0))
        tokens: list[int] = []
        while len(tokens) < WRITTEN_TOKENS and self._tokenizer.eos_token_id not in tokens:
            tokens.append(int(step({"embedded": embedded[None]})["logits"].argmax()))
            embedded = self._embeddings[tokens[-1:]]
        return str(self._tokenizer.decode(tokens))


@torch.no_grad()
def export(folder: Path) -> None:
    folder.mkdir()
    model = InTransformers().model
    model.set_attn_implementation("eager")
    table = model.get_input_embeddings().weight
    np.save(folder / "embeddings.npy", table.numpy())
    pixels = {"pixels": torch.zeros(1, 3, SIDE, SIDE)}
    _write(Vision(model), pixels, ["features"], {}, folder / "vision.onnx")
    past, carried = _cache(model.config, 3)
    inputs = {"embedded": table[None, :2]} | {name: torch.tensor(past[name]) for name in past}
    axes = {"embedded": {1: "length"}} | {name: {2: "past"} for name in past}
    _write(Text(model), inputs, ["logits", *carried.values()], axes, folder / "text.onnx")


def _cache(config: Any, length: int) -> tuple[Tensors, dict[str, str]]:
    """Zeros for each of its inputs, and the output that replaces each."""
    text = config.text_config
    past, new = (cache_names(text.num_hidden_layers, prefix) for prefix in ("past", "new"))
    zeros = np.zeros((1, text.num_key_value_heads, length, text.head_dim), np.float32)
    return dict.fromkeys(past, zeros), dict(zip(past, new, strict=True))


def _write(
    module: nn.Module, inputs: dict[str, Tensor], outputs: list[str], axes: Any, path: Path
) -> None:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        torch.onnx.export(
            module.eval(),
            tuple(inputs.values()),
            path,
            input_names=list(inputs),
            output_names=outputs,
            dynamic_axes=axes,
            opset_version=17,
            dynamo=False,
        )
    quantize_dynamic(path, path, op_types_to_quantize=["MatMul"], per_channel=True)
