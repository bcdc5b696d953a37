"""From a stream's packets to a few frames a second."""

import re
from collections import deque
from collections.abc import Generator, Iterable, Sequence
from typing import Any, Protocol

import av

from unseen.sensor.decoding import Shape, decode
from unseen.sensor.sources.control import ReadControl

# The start of an IDR picture. Other key frames may still need the frames before them.
_FRESH_START = {
    "h264": re.compile(b"\0\0\1[\x25\x45\x65]"),
    "hevc": re.compile(b"\0\0\1[\x26\x28]"),
}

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
        self._all_stand_alone = stream.codec_context.codec.intra_only
        self._fresh_start = _FRESH_START.get(stream.codec_context.name)

    def newest(self, packets: Batch) -> tuple[av.VideoFrame, Shape] | None:
        needed = max(
            (i for i, packet in enumerate(packets) if self._stands_alone(packet)), default=0
        )
        last = deque(decode(self._stream, packets[needed:]), maxlen=1)
        return (last[0], Shape.of(last[0], self._stream)) if last else None

    def close(self) -> None:
        """Drops the frames that it keeps for reference, as the stream may stay open a while."""
        self._stream.codec_context.flush_buffers()

    def _stands_alone(self, packet: "av.Packet[Any] | None") -> bool:
        if packet is None or self._all_stand_alone:
            return packet is not None
        return bool(
            packet.is_keyframe and self._fresh_start and self._fresh_start.search(bytes(packet))
        )


def stream_time(packet: "av.Packet[Any]") -> float | None:
    stamp = packet.pts if packet.dts is None else packet.dts
    return None if stamp is None else stamp * float(packet.time_base)


def sampled(
    packets: Iterable[tuple[float, "av.Packet[Any]"]], decoder: Decoder, control: ReadControl
) -> Frames:
    """Packets are decoded in batches, so that those before a fresh start need not be at all."""
    held: list[av.Packet[Any]] = []
    at = last_at = last_time = -float("inf")
    try:
        for at, packet in packets:
            held.append(packet)
            # The stream's own time still counts when a hold-up delivers many packets at once.
            time = stream_time(packet) or 0.0
            if time - last_time < control.interval and at - last_at < 1.25 * control.interval:
                continue
            batch, held = held, []
            if newest := decoder.newest(batch):
                last_at, last_time = at, time
                yield at, *newest
        if newest := decoder.newest([*held, None]):
            yield at, *newest
    finally:
        decoder.close()
