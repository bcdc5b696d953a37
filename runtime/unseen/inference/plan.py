"""Where the models run, as it was settled on this machine."""

from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path

from unseen.config.inference import Precision
from unseen.inference.bundle import Graph, Variant
from unseen.inference.cpu import on_cpu
from unseen.inference.runner import Backend
from unseen.ipc import wire
from unseen.v1 import processes_pb2 as pb

VARIANTS: dict[Precision, Variant] = {"fp32": "float", "fp16": "fp16", "int8": "qdq"}
"""The graphs that TensorRT compiles."""


@dataclass(frozen=True)
class Platform:
    """All that ties an engine to a machine."""

    tensorrt: str
    """Such as "TensorRT 10.3.0"."""
    gpu: str | None
    """None for TensorRT-RTX, which builds without one."""


@dataclass(frozen=True)
class Engine:
    """A compiled graph in the cache."""

    path: Path
    sha256: str
    platform: Platform
    disagreement: float | None
    """The share of pixels or of probability that differs from the CPU's. None if not run."""


@dataclass(frozen=True)
class Plan:
    """Where the models run. The default is the CPU."""

    threads: int | None = None
    engines: dict[Graph, Engine] = field(default_factory=dict)
    precision: Precision | None = None
    """The engines' precision; None on the CPU."""
    reason: str | None = None
    """A sentence for the owner, if the CPU is a fallback."""

    @property
    def on_gpu(self) -> bool:
        return bool(self.engines)

    def backend(self) -> Backend:
        """It writes nothing. On a GPU, loading and running raise `GpuError`."""
        if not self.on_gpu:
            return partial(on_cpu, threads=self.threads)
        from unseen.inference.tensorrt.runner import load_engine  # the hub must not load CUDA

        return lambda _bundle, graph: load_engine(self.engines[graph])

    def cpu_only(self, reason: str) -> "Plan":
        """`reason` is the sentence to show."""
        return Plan(threads=self.threads, reason=reason)

    def __str__(self) -> str:
        for engine in self.engines.values():
            return f"{engine.platform.tensorrt} in {self.precision} on {engine.platform.gpu}"
        return "ONNX Runtime on the CPU"


def from_plan(plan: Plan) -> pb.Plan:
    message = pb.Plan(threads=plan.threads, precision=plan.precision)
    for graph, engine in plan.engines.items():
        message.engines.add(graph=graph, **asdict(engine) | {"path": wire.from_path(engine.path)})
    return message


def to_plan(message: pb.Plan) -> Plan:
    fields, engines = wire.plain(message), {}
    for engine in fields["engines"]:
        path, platform = wire.to_path(engine["path"]), Platform(**engine["platform"])
        engines[engine["graph"]] = Engine(path, engine["sha256"], platform, engine["disagreement"])
    return Plan(fields["threads"], engines, fields["precision"])
