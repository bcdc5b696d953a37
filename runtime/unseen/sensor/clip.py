"""The first and last frame of a video file, without decoding what lies between."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.container import InputContainer
from av.stream import Disposition
from numpy.typing import NDArray

from unseen.errors import UnseenError
from unseen.sensor.limits import MAX_PIXELS, check_frame_size

# Left to itself FFmpeg plays text files as video, and follows playlists onto the network.
_FORMATS = (
    "mov,matroska,avi,mpegts,mpeg,flv,asf,ogg,mxf,nut,dhav,ivf,gif,apng,h264,hevc,m4v,mjpeg,"
    "mpjpeg,mpegvideo,yuv4mpegpipe,jpeg_pipe,png_pipe"
)
_REORDERED = 16  # frames; no codec shows a frame later than this after decoding it
_HELD_BYTES = 64_000_000


@dataclass(frozen=True)
class Frame:
    image: NDArray[np.uint8]
    """BGR, the right way up."""
    pixel_aspect: float
    seconds: float


def first_frame(path: Path) -> Frame:
    with _open(path) as (container, stream):
        packets = (packet for packet in _demux(container) if packet.stream is stream)
        for frame in _decode(stream, packets):
            return _upright(frame, stream, path)
    raise _no_frames(path)


def last_frame(path: Path) -> tuple[Frame, bool]:
    """The last frame that decodes whole, and whether the file is cut off.

    Headers are often wrong, so they only say where to start looking.
    """
    step_back = 0.0
    while True:
        with _open(path) as (container, stream):
            stream.codec_context.thread_type = "AUTO"
            declared = (container.duration or 0) / av.time_base
            from_start = step_back >= declared
            if not from_start:
                target = (container.start_time or 0) + (declared - step_back) * av.time_base
                try:
                    container.seek(int(target))
                except av.FFmpegError:
                    step_back = declared
                    continue
            tail = _Tail(stream)
            for packet in _demux(container):
                tail.add(packet)
            if frame := tail.last_frame():
                return _upright(frame, stream, path), tail.is_cut_off(declared)
        if from_start:
            raise _no_frames(path)
        step_back = max(1.0, 2 * step_back)


class _Tail:
    """Holds the packets since the last two key frames, and decodes as few of them as it can."""

    def __init__(self, stream: av.VideoStream) -> None:
        self._stream = stream
        self._earlier: list[av.Packet[Any]] = []
        self._packets: list[av.Packet[Any]] = []
        self._held = 0
        self._reached = self._frame_seconds = 0.0
        self._ends_torn = False

    def add(self, packet: "av.Packet[Any]") -> None:
        self._ends_torn = packet.is_corrupt
        seconds = float((packet.duration or 0) * packet.time_base)
        if (stamp := packet.dts if packet.pts is None else packet.pts) is not None:
            self._reached = max(self._reached, float(stamp * packet.time_base) + seconds)
        if packet.stream is not self._stream or packet.is_corrupt:
            return
        self._frame_seconds = seconds
        if packet.is_keyframe:
            self._earlier, self._packets, self._held = self._packets, [], 0
        self._packets.append(packet)
        self._held += packet.size
        if self._held > _HELD_BYTES and len(self._packets) > 2 * _REORDERED:
            # Key frames are far apart, so feed the decoder now rather than hold the whole file.
            self._skim(self._packets[:-_REORDERED])
            self._packets, self._held = self._packets[-_REORDERED:], 0

    def last_frame(self) -> av.VideoFrame | None:
        for packets in (self._packets, self._earlier):
            self._skim(packets[:-_REORDERED])
            last = None
            for last in _decode(self._stream, packets[-_REORDERED:]):  # noqa: B007
                pass
            if last is not None:
                return last
            self._stream.codec_context.flush_buffers()
        return None

    def is_cut_off(self, declared: float) -> bool:
        return self._ends_torn or self._reached < declared - max(0.15, 3 * self._frame_seconds)

    def _skim(self, packets: Iterable["av.Packet[Any]"]) -> None:
        """Decode only what later frames depend on."""
        decoder = self._stream.codec_context
        decoder.skip_frame = "NONREF"
        for packet in packets:
            with suppress(av.FFmpegError):
                decoder.decode(packet)
        decoder.skip_frame = "DEFAULT"


@contextmanager
def _open(path: Path) -> Iterator[tuple[InputContainer, av.VideoStream]]:
    if path.exists() and not path.is_file():
        raise UnseenError(f"{path} is not a file; name one video file")
    options = {"format_whitelist": _FORMATS, "protocol_whitelist": "none"}
    # By descriptor, so that FFmpeg sees no name to take for a URL or a pattern.
    with path.open("rb") as named, open(named.fileno(), "rb", closefd=False) as file:
        try:
            container = av.open(file, "r", container_options=options, metadata_errors="ignore")
        except (av.FFmpegError, OSError):
            file.seek(0)
            raise _unreadable(path, file.read(8)) from None
        with container:
            covers = Disposition.attached_pic
            streams = [s for s in container.streams.video if not s.disposition & covers]
            if not streams or streams[0].codec_context is None:
                raise UnseenError(f"{path} has no video that can be decoded; name a video file")
            decoder = streams[0].codec_context
            check_frame_size(decoder.width, decoder.height, str(path))
            # The size can change in mid-stream. Decoders pad their frames a little.
            decoder.options = {"max_pixels": str(int(1.05 * MAX_PIXELS))}
            yield container, streams[0]


def _demux(container: InputContainer) -> Iterator["av.Packet[Any]"]:
    """Packets up to the end of the file, or up to the damage that ends it early."""
    with suppress(av.FFmpegError):
        yield from (packet for packet in container.demux() if packet.size)


def _decode(stream: av.VideoStream, packets: Iterable["av.Packet[Any]"]) -> Iterator[av.VideoFrame]:
    """Undamaged frames. The closing None drains the decoder."""
    for packet in chain(packets, [None]):
        with suppress(av.FFmpegError):
            if packet is None or not packet.is_corrupt:
                yield from (f for f in stream.codec_context.decode(packet) if not f.is_corrupt)


def _upright(frame: av.VideoFrame, stream: av.VideoStream, path: Path) -> Frame:
    check_frame_size(frame.width, frame.height, str(path))
    turns = round(frame.rotation / 90) % 4
    image = np.rot90(np.asarray(frame.to_ndarray(format="bgr24"), np.uint8), turns)
    aspect = float(stream.sample_aspect_ratio or 1)
    ticks = (frame.pts or 0) - (stream.start_time or 0)
    seconds = float(ticks * (stream.time_base or 0))
    return Frame(np.ascontiguousarray(image), 1 / aspect if turns % 2 else aspect, seconds)


def _unreadable(path: Path, head: bytes) -> UnseenError:
    if not head:
        return UnseenError(f"{path} is empty; name a video file")
    if head[4:] == b"ftyp":
        return UnseenError(
            f"{path} is an MP4 or MOV file that has lost its index, as when recording or copying "
            "stops early; copy it again"
        )
    return UnseenError(f"{path} is not a video; use MP4, MKV, MOV or AVI")


def _no_frames(path: Path) -> UnseenError:
    return UnseenError(f"{path} has no video frame that decodes; copy it again")
