"""Tells when a sound is loud. Only its level is used, and no sample is kept."""

import math
import threading
import time
from collections.abc import Callable
from functools import cache
from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from unseen.config.cameras import Sound

_BLOCK_SECONDS = 0.05  # of sound in each measurement
# Decibels by which a sound must exceed the usual level, so a vacuum cleaner is one event at most.
_ABOVE_USUAL = 10.0
_USUAL_SECONDS = 5.0  # the time constant of the running average that is the usual level
_RETRY_SECONDS = 10.0  # a microphone that delivers nothing for this long is opened again
_QUIETEST = 1e-5  # of full scale, or -100 decibels; anything quieter is measured as this
_PORTAUDIO = threading.Lock()  # it cannot open or close two streams at once


@cache
def start_portaudio() -> ModuleType | None:
    """Do this while files can be written.

    Otherwise its JACK client leaves an empty database behind, which holds up every later start.
    """
    try:
        import sounddevice
    except Exception:  # its own error class cannot be imported unless it starts
        return None
    return sounddevice


class Loudness:
    """Follows a room's usual sound level, and tells when a sound stands out from it."""

    def __init__(self, louder_than: float) -> None:
        self._louder_than = louder_than
        self._usual: float | None = None

    def is_loud(self, samples: NDArray[np.float32], seconds: float) -> bool:
        # The standard deviation, not the magnitude: cheap microphones add a constant offset.
        level = 20 * math.log10(max(float(samples.std()), _QUIETEST))
        usual = level if self._usual is None else self._usual
        self._usual = usual + (level - usual) * min(1, seconds / _USUAL_SECONDS)
        return level > max(self._louder_than, usual + _ABOVE_USUAL)


class Microphone:
    """It has its own thread, as a device can take seconds to open and the camera must not wait.

    Its failure is a `problem` to report, and it is tried again.
    """

    def __init__(self, sound: Sound, on_loud: Callable[[float], None]) -> None:
        self.problem = ""
        self._sound, self._on_loud = sound, on_loud
        self._loudness = Loudness(sound.louder_than)
        self._stream: Any = None
        self._has_delivered = False
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._keep_open, daemon=True)

    def open(self) -> None:
        if self._thread.ident is None:
            self._thread.start()

    def close(self) -> None:
        self._closed.set()
        with _PORTAUDIO:
            self._release()

    def _keep_open(self) -> None:
        if not (sounddevice := start_portaudio()):
            self.problem = "no sound: PortAudio does not start; install libportaudio2"
            return
        while True:
            with _PORTAUDIO:
                if self._closed.is_set():
                    return
                if not self._has_delivered:
                    self._reopen(sounddevice)
            self._has_delivered = False
            self._closed.wait(_RETRY_SECONDS)

    def _reopen(self, sounddevice: ModuleType) -> None:
        self._release()
        name = self._sound.device
        device = int(name) if name and name.isdecimal() else name
        try:
            rate = sounddevice.query_devices(device, "input")["default_samplerate"]
            self._stream = sounddevice.InputStream(
                rate, round(rate * _BLOCK_SECONDS), device, channels=1, callback=self._measure
            )
            self._stream.start()
            self.problem = ""
        except (sounddevice.PortAudioError, ValueError):
            self.problem = "no sound: cannot open the microphone; see `python -m sounddevice`"

    def _release(self) -> None:
        stream, self._stream = self._stream, None
        if stream is not None:
            stream.close()

    def _measure(self, samples: NDArray[np.float32], *_: object) -> None:
        self._has_delivered = True
        if self._loudness.is_loud(samples, _BLOCK_SECONDS):
            self._on_loud(time.monotonic())
