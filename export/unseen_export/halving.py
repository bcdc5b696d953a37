"""Rewrite a float graph to compute in FP16 wherever that is safe. Its inputs and outputs stay."""

from collections.abc import Mapping

import numpy as np
import onnx
from onnx import NodeProto, TensorProto
from onnx.helper import make_node

from unseen_export.flow import PRODUCTS, Flow

# T5's largest values come in rare spikes, so leave room for much more than calibration saw.
LARGEST_IN_HALF = float(np.finfo(np.float16).max) / 32

# Squares and sums overflow, and the epsilon of a norm underflows. Q/DQ is float in opset 17.
_KEPT_FLOAT = frozenset(
    "Cast CumSum DequantizeLinear Exp Log Pow QuantizeLinear Reciprocal ReduceL2 ReduceMean "
    "ReduceProd ReduceSum".split()
)


def halved(model: onnx.ModelProto, peaks: Mapping[str, float]) -> onnx.ModelProto:
    """Products go to FP16, and other operators follow if all of their activations have gone.

    Float stays for the heads, and for any operator with a tensor whose peak is too large.
    """
    flow, tensors = Flow(model), _Tensors()
    for original in model.graph.node:
        node = NodeProto()
        node.CopyFrom(original)
        activations = [name for name in node.input if name in flow.activations]
        fits = all(peaks.get(name, 0) <= LARGEST_IN_HALF for name in (*node.input, *node.output))
        is_product = node.op_type in PRODUCTS and node.output[0] in flow.before_a_product
        is_integer = is_product and all(name in flow.widened for name in node.input)
        follows = node.op_type not in PRODUCTS and tensors.born_half.issuperset(activations)
        in_half = (
            bool(activations)
            and fits
            and node.op_type not in _KEPT_FLOAT
            and (follows or (is_product and not is_integer))
        )
        for index, name in enumerate(node.input):
            if node.op_type == "Shape":
                node.input[index] = tensors.named(name, name in tensors.born_half)
            elif name in flow.floats:
                is_setting = node.op_type == "Resize" and index > 0
                node.input[index] = tensors.named(name, in_half and not is_setting)
        for index, name in enumerate(node.output):
            if name in flow.floats:
                node.output[index] = tensors.made(name, in_half)
        tensors.nodes.append(node)
        if is_integer and fits:
            tensors.born_half.add(node.output[0])  # TensorRT's INT8 kernel takes the cast in
    for output in model.graph.output:
        tensors.named(output.name, half=False)
    result = onnx.ModelProto()
    result.CopyFrom(model)
    result.graph.ClearField("node")
    result.graph.node.extend(tensors.nodes)
    return result


class _Tensors:
    """A float tensor keeps its name. Its FP16 twin has a suffix, and either is cast at need."""

    def __init__(self) -> None:
        self.nodes: list[NodeProto] = []
        self.born_half: set[str] = set()
        self._missing_floats: set[str] = set()
        self._halves: set[str] = set()

    def made(self, name: str, half: bool) -> str:
        if not half:
            return name
        for names in (self.born_half, self._missing_floats, self._halves):
            names.add(name)
        return f"{name}:half"

    def named(self, name: str, half: bool) -> str:
        twin = f"{name}:half"
        if half and name not in self._halves:
            self._halves.add(name)
            self.nodes.append(make_node("Cast", [name], [twin], to=TensorProto.FLOAT16))
        elif not half and name in self._missing_floats:
            self._missing_floats.remove(name)
            self.nodes.append(make_node("Cast", [twin], [name], to=TensorProto.FLOAT))
        return twin if half else name
