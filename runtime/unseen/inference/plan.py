"""Where the models run, as it was settled on this machine."""

from functools import partial
from pathlib import Path
from typing import Literal

from msgspec import Struct

from unseen.inference.bundle import Graph, Variant
from unseen.inference.onnx_runtime import on_cpu
from unseen.inference.runner import Backend

Choice = Literal["auto", "cpu", "tensorrt"]
Precision = Literal["fp32", "fp16", "int8"]

VARIANTS: dict[Precision, Variant] = {"fp32": "float", "fp16": "fp16", "int8": "qdq"}
"""The graphs that TensorRT compiles."""


class Platform(Struct, frozen=True):
    """All that ties an engine to a machine."""

    tensorrt: str
    """Such as "TensorRT 10.3.0"."""
    gpu: str | None
    """None for TensorRT-RTX, which builds without one."""


class Engine(Struct, frozen=True):
    path: Path
    sha256: str
    platform: Platform
    disagreement: float | None
    """With the CPU, as a share of pixels or of probability. None if it could not be run."""


class Plan(Struct, frozen=True):
    """Where the models run. The default is the CPU."""

    threads: int | None = None
    engines: dict[Graph, Engine] = {}
    precision: Precision | None = None
    """Of the engines."""
    reason: str | None = None
    """A sentence for the owner, if the CPU is a fallback."""

    @property
    def on_gpu(self) -> bool:
        return bool(self.engines)

    def backend(self) -> Backend:
        """It writes nothing. On a GPU, loading and running raise `GpuError`."""
        if not self.on_gpu:
            return partial(on_cpu, threads=self.threads)
        from unseen.inference.tensorrt_runner import load_engine

        return lambda _bundle, graph: load_engine(self.engines[graph])

    def cpu_only(self, reason: str) -> "Plan":
        """`reason` is the sentence to show."""
        return Plan(threads=self.threads, reason=reason)

    def __str__(self) -> str:
        for engine in self.engines.values():
            return f"{engine.platform.tensorrt} in {self.precision} on {engine.platform.gpu}"
        return "ONNX Runtime on the CPU"
