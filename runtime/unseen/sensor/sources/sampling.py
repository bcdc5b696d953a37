"""From a stream's packets to a few frames a second."""

from collections import deque
from collections.abc import Generator, Iterable, Sequence
from typing import Any, Protocol

import av

from unseen.sensor.decoding import Shape, decode

INTERVAL = 0.2  # seconds between the frames that are looked at

Frames = Generator[tuple[float, av.VideoFrame, Shape], None, None]
"""Each with the monotonic time at which it came."""
Batch = Sequence["av.Packet[Any] | None"]


class Decoder(Protocol):
    def newest(self, packets: Batch) -> tuple[av.VideoFrame, Shape] | None:
        """The last frame that is ready after these packets. A closing None drains the decoder."""

    def close(self) -> None: ...


class CpuDecoder:
    def __init__(self, stream: av.VideoStream) -> None:
        self._stream = stream
        stream.codec_context.thread_count = 1  # each camera has a thread already
        self._stands_alone = stream.codec_context.codec.intra_only

    def newest(self, packets: Batch) -> tuple[av.VideoFrame, Shape] | None:
        if self._stands_alone:
            packets = packets[-2:] if packets[-1] is None else packets[-1:]
        last = deque(decode(self._stream, packets), maxlen=1)
        return (last[0], Shape.of(last[0], self._stream)) if last else None

    def close(self) -> None:
        pass


def stream_time(packet: "av.Packet[Any]") -> float | None:
    stamp = packet.pts if packet.dts is None else packet.dts
    return None if stamp is None else stamp * float(packet.time_base)


def sampled(packets: Iterable[tuple[float, "av.Packet[Any]"]], decoder: Decoder) -> Frames:
    """Packets are decoded in batches, which is cheaper while the decoder's memory is cached."""
    held: list[av.Packet[Any]] = []
    at = last_at = last_time = -float("inf")
    try:
        for at, packet in packets:
            held.append(packet)
            # The stream's own time still counts when a hold-up delivers many packets at once.
            time = stream_time(packet) or 0.0
            if time - last_time < 0.95 * INTERVAL and at - last_at < 1.25 * INTERVAL:
                continue
            batch, held = held, []
            if newest := decoder.newest(batch):
                last_at, last_time = at, time
                yield at, *newest
        if newest := decoder.newest([*held, None]):
            yield at, *newest
    finally:
        decoder.close()
