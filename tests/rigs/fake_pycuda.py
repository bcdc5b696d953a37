"""A strict fake of `pycuda.driver`. Its public names are checked against the real one.

Misuse fails an assertion. Work on a stream is done only when the stream is synchronised, and new
device memory is full of rubbish.
"""

import threading
from collections import Counter

import numpy as np

import fake_gpu

_memory = {}  # by address
_pinned = []
_streams = {}
_copied = Counter()  # bytes, by direction
_thread = threading.local()
_in_use = threading.Lock()


class Error(Exception):
    pass


def _need_context():
    assert getattr(_thread, "has_context", False), "this thread has no CUDA context"


def init():
    if fake_gpu.machine.gpu is None:
        raise Error("cuInit failed: no CUDA-capable device is detected")
    Device._is_initialised = True


def get_driver_version():
    return 12060


class Device:
    _is_initialised = False

    def __init__(self, number, /):
        assert self._is_initialised and number == 0

    def name(self):
        return fake_gpu.machine.gpu

    def compute_capability(self):
        return 8, 7

    def retain_primary_context(self):
        return Context()


class Context:
    def push(self):
        assert _in_use.acquire(blocking=False), "the one stream is in use, or a pop is missing"
        _thread.has_context = True

    @staticmethod
    def pop():
        _need_context()
        _thread.has_context = False
        _in_use.release()


class Stream:
    def __init__(self):
        _need_context()
        self._work = []
        _streams[self.handle] = self

    @property
    def handle(self):
        return id(self)

    def synchronize(self):
        _need_context()
        while self._work:
            self._work.pop(0)()


class DeviceAllocation:
    def __init__(self, size):
        self._address = (len(_memory) + 1) << 32
        _memory[self._address] = np.full(size, 0xFF, np.uint8)

    def __int__(self):
        return self._address

    def __del__(self):
        _memory[self._address] = None


def _bytes_at(address, size):
    held = _memory[int(address)]
    assert held is not None, "this memory was freed"
    assert size <= held.size, "past the end of an allocation"
    return held[:size]


def mem_alloc(size, /):
    _need_context()
    if size <= 0:
        raise Error("cuMemAlloc failed: invalid argument")
    return DeviceAllocation(size)


def pagelocked_zeros(shape, dtype):
    _need_context()
    _pinned.append(np.zeros(shape, dtype))
    return _pinned[-1]


def _enqueue_copy(direction, host, address, stream):
    _need_context()
    assert any(host is block or host.base is block for block in _pinned), "memory is not pinned"
    assert host.flags.c_contiguous and host.size
    ends = [host.reshape(-1).view(np.uint8), _bytes_at(address, host.nbytes)]
    stream._work.append(lambda: np.copyto(*(ends if direction == "down" else ends[::-1])))
    _copied[direction] += host.nbytes


def memcpy_htod_async(dest, src, stream):
    _enqueue_copy("up", src, dest, stream)


def memcpy_dtoh_async(dest, src, stream):
    _enqueue_copy("down", dest, src, stream)


def memset_d8_async(dest, data, size, stream):
    _need_context()
    stream._work.append(lambda: _bytes_at(dest, size).fill(data))
