"""`unseen bench`: a report that its owner can publish, as it names no host, path or home."""

import os
import platform
import re
from contextlib import closing

from pydantic import BaseModel

from unseen.config.board import Board, this_board
from unseen.config.profiles import Profile
from unseen.diagnostics.bench.stages import fresh_answers, stages
from unseen.diagnostics.bench.timing import Latency, peak_memory_mb, timed
from unseen.diagnostics.sample_event import sample_event
from unseen.diagnostics.software import power_mode, versions
from unseen.errors import GpuError
from unseen.hub.children.qbot import QBotProcess
from unseen.hub.children.sensor import SensorProcess
from unseen.inference.backends import InferenceSettings, Plan, prepare
from unseen.inference.bundle import Bundle
from unseen.inference.cpu import default_threads
from unseen.inference.tensorrt.engine_client import Progress


class Result(BaseModel):
    """The times and memory that were measured on one backend."""

    runs_as: str
    stages: dict[str, Latency]
    peak_memory_mb: dict[str, int | None]
    disagreement: dict[str, float | None]
    """How far each engine's output is from the CPU's, as a share."""
    left_the_gpu: dict[str, str]
    """The processes that finished the event on the CPU, and why."""


class Report(BaseModel):
    """The machine, its software and settings, and each backend's result."""

    format_version: int = 1
    board: Board
    profile: str
    architecture: str
    cores: int | None
    threads: int
    workspace_mb: int
    power_mode: str | None
    load_average: float
    """Before the run. Other work makes every figure worse."""
    versions: dict[str, str]
    bundle: str
    """Its manifest's seal."""
    backends: dict[str, Result] = {}
    unavailable: dict[str, str] = {}


def benchmark(
    profile: Profile, settings: InferenceSettings, bundle: Bundle, budget: float, say: Progress
) -> Report:
    """Every backend that works here, whichever one the settings choose."""
    report = Report(
        board=this_board(),
        profile=profile.name,
        architecture=platform.machine(),
        cores=os.cpu_count(),
        threads=settings.threads or default_threads(),
        workspace_mb=settings.workspace_mb,
        power_mode=power_mode(),
        load_average=round(os.getloadavg()[0], 2),
        versions=versions(),
        bundle=bundle.manifest.seal,
    )
    report.backends["cpu"] = _measure(bundle, Plan(threads=settings.threads), budget, say)
    plan = prepare(settings.model_copy(update={"backend": "auto"}), bundle, say)
    try:
        if not plan.on_gpu:
            raise GpuError((plan.reason or "").removeprefix("Running on the CPU: "))
        report.backends["tensorrt"] = _measure(bundle, plan, budget, say)
    except GpuError as error:
        say(f"TensorRT is left out: {error}")
        report.unavailable["tensorrt"] = _without_paths(str(error))
    return report


def _measure(bundle: Bundle, plan: Plan, budget: float, say: Progress) -> Result:
    say(f"Timing {plan}...")
    latencies = {name: timed(work, budget) for name, work in stages(bundle, plan).items()}
    answers = fresh_answers()
    with (
        closing(QBotProcess(bundle, plan)) as worker,
        closing(SensorProcess(bundle, plan)) as sensor,
    ):
        latencies["event"] = timed(lambda: sample_event(sensor, worker, next(answers)), 2 * budget)
        children = {"sensor": sensor, "qbot": worker}
        return Result(
            runs_as=str(plan),
            stages=latencies,
            peak_memory_mb={name: peak_memory_mb(child.pid) for name, child in children.items()},
            disagreement={graph: engine.disagreement for graph, engine in plan.engines.items()},
            left_the_gpu={
                name: _without_paths(child.plan.reason)
                for name, child in children.items()
                if child.plan.reason
            },
        )


def _without_paths(reason: str) -> str:
    """From the first slash on, as a path may hold spaces and its owner's name."""
    return re.sub(r"(?s)/.*", "...", reason)
