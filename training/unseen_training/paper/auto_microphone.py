"""A-BOT's ear: the last minutes from the default microphone, in memory only."""

import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

import av
import numpy as np
from numpy.typing import NDArray

from unseen.errors import UnseenError
from unseen.sensor.microphone import start_portaudio
from unseen_training.paper.features.sound import SAMPLE_RATE

Samples = NDArray[np.float32]

_BLOCK_SECONDS, _KEPT_SECONDS = 0.1, 600


@contextmanager
def recording() -> Iterator[Callable[[float, float], Samples]]:
    """What gives the sound between two times of `time.time`, in mono at 16 kHz."""
    if not (sounddevice := start_portaudio()):
        raise UnseenError("PortAudio does not start; install libportaudio2")
    blocks: deque[tuple[float, Samples]] = deque(maxlen=round(_KEPT_SECONDS / _BLOCK_SECONDS))
    resampler = av.AudioResampler("flt", "mono", SAMPLE_RATE)

    def keep(samples: Samples, *_: object) -> None:
        frame = av.AudioFrame.from_ndarray(samples.reshape(1, -1), "flt", "mono")
        frame.sample_rate = rate
        blocks.extend((time.time(), part.to_ndarray()[0]) for part in resampler.resample(frame))

    def between(start: float, end: float) -> Samples:
        parts = [samples for at, samples in blocks.copy() if start < at <= end + _BLOCK_SECONDS]
        return np.concatenate([np.zeros(0, np.float32), *parts])

    try:
        rate = round(sounddevice.query_devices(None, "input")["default_samplerate"])
        stream = sounddevice.InputStream(
            rate, round(rate * _BLOCK_SECONDS), channels=1, callback=keep
        )
        stream.start()
    except (sounddevice.PortAudioError, ValueError):
        raise UnseenError("cannot open the microphone; see `python -m sounddevice`") from None
    with closing(stream):
        yield between
