"""The one copy of a model's weights: 8 bits, in a file that both ONNX and PyTorch read."""

import json
import struct
from pathlib import Path

import onnx
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

INT8, TRANSPOSED, SCALE = ":int8", ":int8_transposed", ":scale"
_SMALLEST = 4096  # values; biases and norms below this stay float
_ONNX_TYPES = {
    "I8": onnx.TensorProto.INT8,
    "F32": onnx.TensorProto.FLOAT,
    "I64": onnx.TensorProto.INT64,
}


def save_weights(network: nn.Module, path: Path) -> None:
    """Symmetric, with a scale for each output channel, as TensorRT requires."""
    linear = {f"{n}.weight" for n, module in network.named_modules() if type(module) is nn.Linear}
    stored = {}
    for name, weight in network.state_dict().items():
        if weight.ndim < 2 or weight.numel() < _SMALLEST or not weight.is_floating_point():
            stored[name] = weight.clone()
            continue
        scale = weight.flatten(1).abs().amax(1).clamp(min=1e-12) / 127
        levels = (weight / _along_rows(scale, weight)).round().to(torch.int8)
        # ONNX multiplies by [inputs, outputs], the other way round from PyTorch.
        stored |= {name + TRANSPOSED: levels.T} if name in linear else {name + INT8: levels}
        stored[name + SCALE] = scale
    save_tensors(stored, path)


def save_tensors(tensors: dict[str, Tensor], path: Path) -> None:
    save_file({name: tensor.contiguous() for name, tensor in tensors.items()}, path)
    path.chmod(path.parent.stat().st_mode & 0o666)  # safetensors writes for the owner alone


def load_weights(path: Path) -> dict[str, Tensor]:
    """A state dict for the network that was saved."""
    stored = load_file(path)
    state = {}
    for key, tensor in stored.items():
        name = key.partition(":")[0]
        if key == name:
            state[name] = tensor
        elif key != name + SCALE:
            levels = tensor.T if key == name + TRANSPOSED else tensor
            state[name] = levels * _along_rows(stored[name + SCALE], levels)
    return state


def references(path: Path) -> dict[str, onnx.TensorProto]:
    """For each stored tensor, an ONNX initialiser that points at its bytes in the file."""
    with path.open("rb") as file:
        (size,) = struct.unpack("<Q", file.read(8))
        header = json.loads(file.read(size))
    tensors = {}
    for name, entry in header.items():
        start, end = entry["data_offsets"]
        tensor = onnx.TensorProto(
            name=name,
            dims=entry["shape"],
            data_type=_ONNX_TYPES[entry["dtype"]],
            data_location=onnx.TensorProto.EXTERNAL,
        )
        place = {"location": path.name, "offset": 8 + size + start, "length": end - start}
        for key, value in place.items():
            tensor.external_data.add(key=key, value=str(value))
        tensors[name] = tensor
    return tensors


def _along_rows(scale: Tensor, like: Tensor) -> Tensor:
    return scale.reshape(-1, *[1] * (like.ndim - 1))
