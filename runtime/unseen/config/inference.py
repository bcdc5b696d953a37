"""What the owner asks of inference."""

import os
from pathlib import Path
from typing import Literal

from pydantic import Field

from unseen.config.values import LocalPath, Section

Choice = Literal["auto", "cpu", "tensorrt"]
Precision = Literal["fp32", "fp16", "int8"]


class InferenceSettings(Section):
    """Where the models should run. `prepare` turns this into a `Plan`."""

    backend: Choice = "auto"
    precision: Precision = "fp16"
    """Applies to the GPU's engines. The CPU always computes in 8 bits."""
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
