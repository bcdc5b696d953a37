"""Tells when a sound is loud. Only its level is used, and no sample is kept."""

import math
import threading
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from unseen.config.cameras import Sound

_BLOCK_SECONDS = 0.05
_ABOVE_USUAL = 10.0  # decibels; so that a vacuum cleaner is one event at most
_USUAL_SECONDS = 5.0
_SILENT_SECONDS = _RETRY_SECONDS = 10.0
_PORTAUDIO = threading.RLock()  # it cannot open or close two streams at once


class Loudness:
    def __init__(self, louder_than: float) -> None:
        self._louder_than = louder_than
        self._usual: float | None = None

    def is_loud(self, samples: NDArray[np.float32], seconds: float) -> bool:
        # The spread, not the size: cheap microphones add a constant offset.
        level = 20 * math.log10(max(float(samples.std()), 1e-5))
        usual = level if self._usual is None else self._usual
        self._usual = usual + (level - usual) * min(1, seconds / _USUAL_SECONDS)
        return level > max(self._louder_than, usual + _ABOVE_USUAL)


class Microphone:
    """Its failure is a `problem` to report; the camera goes on without it."""

    def __init__(self, sound: Sound, on_loud: Callable[[float], None]) -> None:
        self.problem = ""
        self._sound, self._on_loud = sound, on_loud
        self._loudness = Loudness(sound.louder_than)
        self._stream: Any = None
        self._retry_at = -math.inf

    def keep_open(self, now: float) -> None:
        """Opens it, and opens it again if it has failed or gone silent."""
        if now >= self._retry_at:
            self._retry_at = now + _RETRY_SECONDS
            with _PORTAUDIO:
                self.close()
                self._open()

    def close(self) -> None:
        stream, self._stream = self._stream, None
        if stream is not None:
            with _PORTAUDIO:
                stream.close()

    def _open(self) -> None:
        try:
            import sounddevice
        except OSError:
            self.problem = "no sound: PortAudio is missing; install libportaudio2"
            return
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

    def _measure(self, samples: NDArray[np.float32], *_: object) -> None:
        now = time.monotonic()
        self._retry_at = now + _SILENT_SECONDS
        if self._loudness.is_loud(samples, _BLOCK_SECONDS):
            self._on_loud(now)
