"""Every CUDA call: one context, one stream, and buffers that are allocated once."""

import math
import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from unseen.errors import GpuError


class Gpu:
    """Call its methods only inside `with gpu.turn()`. A copy is complete only after `wait`."""

    def __init__(self) -> None:
        os.environ.setdefault("CUDA_CACHE_DISABLE", "1")  # the workers may write no files
        try:
            import pycuda.driver as driver
        except (ImportError, OSError) as error:
            raise GpuError(f"pycuda does not load ({error})") from None
        self._driver, self._lock = driver, threading.Lock()
        with self._as_gpu_errors():
            driver.init()
            device = driver.Device(0)
            major, minor = device.compute_capability()
            self.name = f"{device.name()} (sm_{major}{minor}, CUDA {driver.get_driver_version()})"
            # TensorRT works in the primary context, so buffers must be made there.
            self._context = device.retain_primary_context()
        with self.turn():
            self._stream = driver.Stream()
        self.stream_handle: int = self._stream.handle

    @contextmanager
    def turn(self) -> Iterator[None]:
        """The GPU, for this thread alone. pycuda aborts if a thread ends with a context pushed."""
        with self._lock, self._as_gpu_errors():
            self._context.push()
            try:
                yield
            finally:
                self._driver.Context.pop()

    def allocate(self, size: int) -> Any:
        """Device memory, whose `int` is its address. Even an empty tensor needs one of its own."""
        return self._driver.mem_alloc(max(size, 1))

    def pinned(self, shape: Sequence[int], dtype: DTypeLike) -> NDArray[Any]:
        """Flat host memory that the GPU can copy to and from by itself."""
        return self._driver.pagelocked_zeros(max(math.prod(shape), 1), np.dtype(dtype))

    def upload(self, memory: Any, pinned: NDArray[Any]) -> None:
        if pinned.size:
            self._driver.memcpy_htod_async(memory, pinned, self._stream)

    def download(self, pinned: NDArray[Any], memory: Any) -> None:
        if pinned.size:
            self._driver.memcpy_dtoh_async(pinned, memory, self._stream)

    def clear(self, memory: Any, size: int) -> None:
        if size:
            self._driver.memset_d8_async(memory, 0, size, self._stream)

    def wait(self) -> None:
        self._stream.synchronize()

    @contextmanager
    def _as_gpu_errors(self) -> Iterator[None]:
        try:
            yield
        except self._driver.Error as error:
            raise GpuError(f"CUDA: {' '.join(str(error).split())}") from None


_opening = threading.Lock()
_open_once = cache(Gpu)


def the_gpu() -> Gpu:
    with _opening:
        return _open_once()
