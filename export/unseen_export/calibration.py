"""Watch a float graph at work, to learn how large each of its tensors gets."""

from collections import defaultdict
from pathlib import Path

import numpy as np
import onnx
from numpy.typing import NDArray

from unseen.inference.cpu import OnnxRuntimeRunner
from unseen.inference.runner import Tensors
from unseen_export.flow import Flow

_ROWS_OF_EACH_RUN = 32


class Watcher(OnnxRuntimeRunner):
    def __init__(self, graph: Path) -> None:
        self.model = onnx.load(graph, load_external_data=False)
        self.flow = Flow(self.model)
        self.peaks: dict[str, float] = defaultdict(float)
        """The largest magnitude of each activation."""
        self._rows: dict[str, list[NDArray[np.float32]]] = {
            node.input[0]: [] for node in self.flow.weight_products
        }
        self._rng = np.random.default_rng(0)
        self._results = [output.name for output in self.model.graph.output]
        opened = onnx.ModelProto()
        opened.CopyFrom(self.model)
        for name in sorted(self.flow.activations.difference(self._results)):
            opened.graph.output.add(name=name)
        path = graph.with_suffix(".watched")  # beside the weights that it points to
        try:
            path.write_bytes(opened.SerializeToString())
            super().__init__(path)
        finally:
            path.unlink(missing_ok=True)

    def run(self, inputs: Tensors) -> Tensors:
        tensors = super().run(inputs)
        for name, values in tensors.items():
            if values.size:
                self.peaks[name] = max(self.peaks[name], float(np.abs(values).max()))
        for name, kept in self._rows.items():
            rows = tensors[name].reshape(-1, tensors[name].shape[-1])
            kept.append(rows[self._rng.permutation(len(rows))[:_ROWS_OF_EACH_RUN]])
        return {name: tensors[name] for name in self._results}

    def rows(self, name: str) -> NDArray[np.float32]:
        """A fair sample [row, channel] of what a product with a weight was given."""
        return np.concatenate(self._rows[name])
