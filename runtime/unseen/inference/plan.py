"""What the owner asks of inference, and what was settled on this machine."""

import os
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from unseen.config.values import LocalPath, Section
from unseen.inference.bundle import Graph, Variant

Choice = Literal["auto", "cpu", "tensorrt"]
Precision = Literal["fp32", "fp16", "int8"]

VARIANTS: dict[Precision, Variant] = {"fp32": "float", "fp16": "fp16", "int8": "qdq"}
"""The graphs that TensorRT compiles."""


class InferenceSettings(Section):
    backend: Choice = "auto"
    precision: Precision = "fp16"
    """Of the engines. The CPU always computes in 8 bits."""
    workspace_mb: int = Field(default=512, ge=16, le=1 << 20)
    """The most scratch memory that TensorRT may plan for one engine."""
    threads: int | None = Field(default=None, ge=1, le=256)
    """For each graph on the CPU. Left out, one for each core, up to four."""
    engine_cache: LocalPath | None = None

    def engine_folder(self) -> Path:
        if self.engine_cache:
            return self.engine_cache
        caches = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
        return Path(caches, "unseen", "engines").absolute()


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True)


class Platform(_Frozen):
    """All that ties an engine to a machine."""

    tensorrt: str
    """Such as "TensorRT 10.3.0"."""
    gpu: str | None
    """None for TensorRT-RTX, which builds without one."""


class Engine(_Frozen):
    path: Path
    sha256: str
    platform: Platform
    disagreement: float | None
    """With the CPU, as a share of pixels or of probability. None if it could not be run."""


class Plan(_Frozen):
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

    def cpu_only(self, reason: str) -> "Plan":
        """`reason` is the sentence to show."""
        return Plan(threads=self.threads, reason=reason)

    def __str__(self) -> str:
        for engine in self.engines.values():
            return f"{engine.platform.tensorrt} in {self.precision} on {engine.platform.gpu}"
        return "ONNX Runtime on the CPU"
