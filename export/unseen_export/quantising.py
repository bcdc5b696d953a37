"""Calibrated INT8 for TensorRT: symmetric Q/DQ before the products with a stored weight.

The stored weights are used as they are, since SmoothQuant would quantise them a second time. A
step covers the input's peak, since clipping DINOv2's outliers does more harm than coarse steps.
A product for which that is too coarse is left alone.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx.helper import make_node
from onnx.numpy_helper import from_array

from unseen_export.calibration import Watcher

MOST_ERROR = 0.03
"""Of a product's result, for an average token. T5's feed-forward layers reach thirty times this."""

Floats = NDArray[np.float32]


def calibrated_steps(watcher: Watcher, stored: Mapping[str, NDArray[Any]]) -> dict[str, float]:
    """For each product that bears it, named by its output, the size of one step of its input."""
    steps = {}
    for node in watcher.flow.weight_products:
        source, weight = node.input
        levels, scale = watcher.flow.widened[weight].input
        rows, matrix = watcher.rows(source), stored[levels] * stored[scale]
        step = max(watcher.peaks[source], 1e-6) / 127
        if _error(np.round(rows / step) * step @ matrix, rows @ matrix) <= MOST_ERROR:
            steps[node.output[0]] = step
    return steps


def quantised(model: onnx.ModelProto, steps: Mapping[str, float]) -> onnx.ModelProto:
    result = onnx.ModelProto()
    result.CopyFrom(model)
    graph = result.graph
    graph.ClearField("node")
    if steps:
        # With no zero point, ONNX would quantise to uint8, which TensorRT refuses.
        graph.initializer.append(from_array(np.array(0, np.int8), "zero_point"))
    for node in model.graph.node:
        if (out := node.output[0]) not in steps:
            graph.node.append(node)
            continue
        step, levels, rounded = (f"{out}:{part}" for part in ("step", "levels", "rounded"))
        graph.initializer.append(from_array(np.array(steps[out], np.float32), step))
        graph.node.extend(
            [
                make_node("QuantizeLinear", [node.input[0], step, "zero_point"], [levels]),
                make_node("DequantizeLinear", [levels, step, "zero_point"], [rounded]),
                make_node("MatMul", [rounded, node.input[1]], [out]),
            ]
        )
    return result


def _error(found: Floats, exact: Floats) -> float:
    """Each token counts alike, or a few huge ones would hide that the rest are lost."""
    shares = np.square(found - exact).sum(1) / (np.square(exact).sum(1) + 1e-12)
    return float(np.sqrt(shares.mean()))
