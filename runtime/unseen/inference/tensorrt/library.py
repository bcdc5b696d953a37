"""TensorRT's Python module, which reports failure with None or False and a line in its log."""

from collections import deque
from contextlib import suppress
from functools import cache
from importlib import import_module
from typing import Any, TypeVar

from unseen.errors import GpuError
from unseen.inference.plan import Platform
from unseen.inference.tensorrt.cuda import the_gpu

OLDEST = (10, 3)

Result = TypeVar("Result")


class TensorRT:
    """The loaded library and its log, so that a failed call raises `GpuError` with the cause."""

    def __init__(self, module: Any, product: str) -> None:
        self.module, self.name = module, f"{product} {module.__version__}"
        errors: deque[str] = deque(maxlen=3)

        class ErrorLog(module.ILogger):  # type: ignore[misc]
            def log(self, severity: Any, message: str) -> None:
                if severity in (module.ILogger.INTERNAL_ERROR, module.ILogger.ERROR):
                    errors.append(" ".join(message.split()))

        self.logger, self._errors = ErrorLog(), errors
        self._runtime: Any = None

    def checked(self, result: Result | None, action: str) -> Result:
        logged = "; ".join(self._errors)
        self._errors.clear()
        if result is None or result is False:
            raise GpuError(f"{self.name} could not {action}" + (f": {logged}" if logged else ""))
        return result

    def runtime(self) -> Any:
        """Kept for good, as it must outlive its engines."""
        with the_gpu().turn():
            if self._runtime is None:
                with suppress(TypeError):  # how the bindings report a constructor that failed
                    self._runtime = self.module.Runtime(self.logger)
            return self.checked(self._runtime, "start")


@cache
def installed_tensorrt() -> TensorRT:
    library = TensorRT(_imported("tensorrt"), "TensorRT")
    if tuple(map(int, library.module.__version__.split(".")[:2])) < OLDEST:
        raise GpuError(f"{library.name} is too old: 10.3 or later is needed, as in JetPack 6.1")
    return library


@cache
def tensorrt_rtx() -> TensorRT:
    """It parses and builds with no GPU. Its engines are never run."""
    _imported("tensorrt_rtx_libs")
    return TensorRT(_imported("tensorrt_rtx_bindings"), "TensorRT-RTX")


def this_platform() -> Platform:
    gpu = the_gpu()  # first, as TensorRT crashes where there is no driver
    return Platform(tensorrt=installed_tensorrt().name, gpu=gpu.name)


def _imported(name: str) -> Any:
    try:
        return import_module(name)
    except (ImportError, OSError) as error:
        raise GpuError(f"{name} does not load ({error})") from None
