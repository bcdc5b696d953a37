"""Probe for a GPU and get engines, each in a short-lived child that may crash or hang."""

import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Sequence
from pathlib import Path

from msgspec import Struct
from pydantic import BaseModel

from unseen.inference.bundle import DEFAULT_BUNDLE, Bundle, Graph, Model
from unseen.inference.plan import Engine, Platform
from unseen.inference.runner import GpuError
from unseen.inference.settings import InferenceSettings
from unseen.records import from_json

Progress = Callable[[str], object]

PROBE_SECONDS, BUILD_SECONDS = 60, 3600


class Order(BaseModel):
    settings: InferenceSettings
    bundle: Path
    models: Sequence[Model]
    build_only: bool
    """With TensorRT-RTX and no GPU."""


class Report(Struct):
    """One line from the child. Only progress is followed by another."""

    progress: str | None = None
    error: str | None = None
    platform: Platform | None = None
    engines: dict[Graph, Engine] = {}


def platform_from_child() -> Platform:
    platform = _ask_child([], "the GPU probe", PROBE_SECONDS, lambda _: None).platform
    assert platform
    return platform


def engines_from_child(
    settings: InferenceSettings,
    bundle: Bundle,
    models: Sequence[Model],
    progress: Progress,
    build_only: bool = False,
) -> dict[Graph, Engine]:
    settings = settings.model_copy(update={"engine_cache": settings.engine_folder()})
    order = Order(settings=settings, bundle=bundle.folder, models=models, build_only=build_only)
    arguments = [order.model_dump_json()]
    return _ask_child(arguments, "the engine builder", BUILD_SECONDS, progress).engines


def _ask_child(arguments: list[str], name: str, seconds: float, progress: Progress) -> Report:
    with (
        tempfile.TemporaryFile() as noise,
        subprocess.Popen(
            [sys.executable, "-m", "unseen.inference.engine_process", *arguments],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=noise,
            cwd=DEFAULT_BUNDLE,  # `-m` imports from the working folder
        ) as child,
    ):
        assert child.stdout
        is_late = threading.Event()

        def give_up() -> None:
            is_late.set()
            child.kill()

        deadline = threading.Timer(seconds, give_up)
        deadline.daemon = True
        deadline.start()
        try:
            for line in child.stdout:
                report = from_json(Report, line)
                if report.error:
                    raise GpuError(report.error)
                if report.progress is None:
                    return report
                progress(report.progress)
            status = child.wait()
        finally:
            deadline.cancel()
            child.kill()  # its work is done, and GPU libraries can crash or hang as they unload
        if is_late.is_set():
            raise GpuError(f"{name} gave no answer in {seconds:g} seconds")
        noise.seek(0)
        last_words = noise.read().decode(errors="replace").strip().splitlines()[-1:]
        cause = signal.strsignal(-status) if status < 0 else f"status {status}"
        raise GpuError(": ".join([f"{name} stopped ({cause})", *last_words]))
