"""The GPU backend."""

import hashlib
import math
import weakref
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from unseen.errors import GpuError
from unseen.inference.plan import Engine
from unseen.inference.runner import Step, Tensors
from unseen.inference.tensorrt.cuda import Gpu, the_gpu
from unseen.inference.tensorrt.library import installed_tensorrt


class _Buffer:
    """One tensor's memory on both sides, at the largest size that the engine allows."""

    def __init__(self, gpu: Gpu, shape: Iterable[int], dtype: Any) -> None:
        self.shape = tuple(shape)
        self.pinned = gpu.pinned(self.shape, dtype)
        self.memory = gpu.allocate(self.pinned.nbytes)

    def used(self) -> NDArray[Any]:
        return self.pinned[: math.prod(self.shape)]


class TensorRTRunner:
    """One engine loaded on the GPU, with buffers that every run reuses."""

    def __init__(self, serialised: bytes) -> None:
        self._gpu, self._library = the_gpu(), installed_tensorrt()
        trt, checked = self._library.module, self._library.checked
        runtime = self._library.runtime()
        with self._gpu.turn():
            engine = checked(runtime.deserialize_cuda_engine(serialised), "load an engine")
            # The scratch memory is ours, so that what it holds of a frame can be cleared too.
            strategy = trt.ExecutionContextAllocationStrategy.USER_MANAGED
            self._context = checked(engine.create_execution_context(strategy), "make a context")
            self._engine, self._scratch_size = engine, engine.device_memory_size_v2
            self._scratch = self._gpu.allocate(self._scratch_size)
            self._context.set_device_memory(int(self._scratch), self._scratch_size)
            names = [engine.get_tensor_name(index) for index in range(engine.num_io_tensors)]
            self._inputs = [n for n in names if engine.get_tensor_mode(n) == trt.TensorIOMode.INPUT]
            self._outputs = [name for name in names if name not in self._inputs]
            for name in self._inputs:
                if -1 in tuple(engine.get_tensor_shape(name)):
                    self._set_shape(name, tuple(engine.get_tensor_profile_shape(name, 0)[2]))
            self._buffers = {
                name: _Buffer(
                    self._gpu, self._shape(name), trt.nptype(engine.get_tensor_dtype(name))
                )
                for name in names
            }
        self._holder: weakref.ref[_Loop] | None = None

    def run(self, inputs: Tensors) -> Tensors:
        """The inputs are cleared from all buffers afterwards, as they may be a frame."""
        self._expect(inputs)
        with self._gpu.turn():
            self._evict()
            try:
                self._upload(inputs)
                self._execute()
                return self._download(self._outputs)
            finally:
                self._clear_inputs()

    def loop(self, state: Tensors, carried: Mapping[str, str]) -> Step:
        return _Loop(self, state, carried)

    def step(self, loop: "_Loop", inputs: Tensors) -> Tensors:
        self._expect([*loop.state, *inputs])
        with self._gpu.turn():
            if self._held_loop() is not loop:
                self._evict()
                self._upload(loop.state)
                self._holder = weakref.ref(loop)
            self._upload(inputs)
            self._execute()
            outputs = self._download(n for n in self._outputs if n not in loop.carried.values())
            for fed, produced in loop.carried.items():
                self._exchange(fed, produced)
            return outputs

    def _held_loop(self) -> "_Loop | None":
        return self._holder() if self._holder else None

    def _evict(self) -> None:
        """There is one set of buffers, so a loop that is interrupted waits in host memory."""
        if loop := self._held_loop():
            loop.state |= self._download(loop.carried)
        self._holder = None

    def _exchange(self, fed: str, produced: str) -> None:
        """An output becomes the next input with no copy."""
        buffers = self._buffers
        buffers[fed], buffers[produced] = buffers[produced], buffers[fed]

    def _expect(self, names: Iterable[str]) -> None:
        if differing := set(names) ^ set(self._inputs):
            raise ValueError(f"missing or unknown inputs: {', '.join(sorted(differing))}")

    def _upload(self, tensors: Tensors) -> None:
        for name, values in tensors.items():
            buffer = self._resized(name, values.shape)
            np.copyto(buffer.used().reshape(values.shape), values, casting="no")
            self._gpu.upload(buffer.memory, buffer.used())

    def _execute(self) -> None:
        for name in self._inputs:
            self._set_shape(name, self._buffers[name].shape)
        for name in self._outputs:
            self._resized(name, self._shape(name))
        for name, buffer in self._buffers.items():
            bound = self._context.set_tensor_address(name, int(buffer.memory))
            self._library.checked(bound, f"bind {name}")
        self._library.checked(self._context.execute_async_v3(self._gpu.stream_handle), "run")

    def _download(self, names: Iterable[str]) -> dict[str, NDArray[Any]]:
        buffers = {name: self._buffers[name] for name in names}
        for buffer in buffers.values():
            self._gpu.download(buffer.used(), buffer.memory)
        self._gpu.wait()
        for name, buffer in buffers.items():
            if not np.isfinite(buffer.used()).all():
                raise GpuError(f"an engine overflowed: {name} is not finite")
        return {name: b.used().reshape(b.shape).copy() for name, b in buffers.items()}

    def _clear_inputs(self) -> None:
        buffers = [self._buffers[name] for name in self._inputs]
        for buffer in buffers:
            buffer.pinned.fill(0)
        for buffer in buffers:
            self._gpu.clear(buffer.memory, buffer.pinned.nbytes)
        self._gpu.clear(self._scratch, self._scratch_size)
        self._gpu.wait()

    def _resized(self, name: str, shape: tuple[int, ...]) -> _Buffer:
        buffer = self._buffers[name]
        if math.prod(shape) > buffer.pinned.size:
            raise GpuError(f"{name} of shape {shape} is larger than the engine allows")
        buffer.shape = shape
        return buffer

    def _set_shape(self, name: str, shape: tuple[int, ...]) -> None:
        taken = self._context.set_input_shape(name, shape)
        self._library.checked(taken, f"take {name} of shape {shape}")

    def _shape(self, name: str) -> tuple[int, ...]:
        shape = self._context.get_tensor_shape(name)
        try:
            sizes = tuple(shape)
        except ValueError:  # the length of an invalid shape is negative
            sizes = (-1,)
        return self._library.checked(None if -1 in sizes else sizes, f"find the shape of {name}")


class _Loop:
    def __init__(self, runner: TensorRTRunner, state: Tensors, carried: Mapping[str, str]) -> None:
        self._runner, self.carried = runner, carried
        self.state = dict(state)
        """Out of date while this loop holds the buffers."""

    def __call__(self, inputs: Tensors) -> Tensors:
        return self._runner.step(self, inputs)


def load_engine(engine: Engine) -> TensorRTRunner:
    """An engine is code that the GPU runs, so only the bytes that were checked are loaded."""
    try:
        serialised = engine.path.read_bytes()
    except OSError as error:
        raise GpuError(f"cannot read {engine.path}: {error.strerror}") from None
    if hashlib.sha256(serialised).hexdigest() != engine.sha256:
        raise GpuError(f"{engine.path} has changed since it was checked")
    return TensorRTRunner(serialised)
