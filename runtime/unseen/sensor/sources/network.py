"""RTSP and HTTP MJPEG cameras. FFmpeg's errors hold the address, so none is passed on."""

import errno
import re
from contextlib import closing
from functools import partial

import av
from av.container import InputContainer

from unseen.config.cameras import Camera
from unseen.config.sources import Stream
from unseen.errors import UnseenError
from unseen.sensor.decoding import video_in
from unseen.sensor.sources.control import FIRST_PICTURE_SECONDS, STALL_SECONDS, ReadControl
from unseen.sensor.sources.jetson import decoder_for
from unseen.sensor.sources.receiver import Receiver
from unseen.sensor.sources.sampling import Frames, sampled

# The lists keep a stream from leading FFmpeg to a file, a playlist or another protocol.
_RTSP = {
    "format_whitelist": "rtsp",
    "protocol_whitelist": "tcp,tls",
    "rtsp_transport": "tcp",
    "allowed_media_types": "video",
}
_HTTP = {"format_whitelist": "mpjpeg,mjpeg,jpeg_pipe", "protocol_whitelist": "http,https,tcp,tls"}
# Cameras sign their own certificates. Studying the stream first would only delay it.
_EITHER = {"tls_verify": "0", "fpsprobesize": "0", "analyzeduration": "1"}
_LONGEST_RTSP_LOGIN = 127  # FFmpeg cuts off the rest

_REASONS = {
    errno.ECONNREFUSED: "connection refused; check the port, and that the camera's stream is on",
    errno.EHOSTUNREACH: "unreachable; check the address, and that the camera is on",
    errno.ENETUNREACH: "unreachable; check this device's network",
    errno.ETIMEDOUT: "no answer; check the address, and that the camera is on",
    errno.EIO: "cannot connect; check the host name, and whether the camera uses TLS",
}
_NO_VIDEO = "it sends no video that can be read; use the camera's RTSP or MJPEG address"


class LoginRefused(UnseenError):
    pass


def stream_frames(stream: Stream, camera: Camera, control: ReadControl) -> Frames:
    with closing(Receiver(partial(_connect, stream, camera), control)) as receiver:
        container = receiver.container()
        if not container.streams.video:
            raise UnseenError(_NO_VIDEO)
        video = video_in(container, "the stream")
        packets = ((at, packet) for at, packet in receiver.packets() if packet.stream is video)
        yield from sampled(packets, decoder_for(video, camera, control), control)
    raise UnseenError("the connection was closed")


def _connect(stream: Stream, camera: Camera) -> InputContainer:
    is_rtsp = stream.scheme.startswith("rtsp")
    logins = [f"{_escaped(name)}:{_escaped(word)}@" for name, word in camera.logins()]
    if is_rtsp and logins:
        logins = [login for login in logins if len(login.encode()) <= _LONGEST_RTSP_LOGIN + 1]
        if not logins:
            raise LoginRefused("the user name and password are too long for RTSP; shorten them")
    for login in logins or [""]:
        try:
            return av.open(
                f"{stream.scheme}://{login}{stream.place}{stream.path}",
                "r",
                container_options=_EITHER | (_RTSP if is_rtsp else _HTTP),
                metadata_errors="ignore",
                timeout=(FIRST_PICTURE_SECONDS, STALL_SECONDS),
            )
        except (av.HTTPUnauthorizedError, av.HTTPForbiddenError):
            continue
        except av.FFmpegError as error:
            reason = _reason(error)
        raise UnseenError(reason)
    raise LoginRefused(
        "wrong password or user name" if logins else "it asks for a user name and password"
    )


def _escaped(text: bytes) -> str:
    """No more than FFmpeg needs, since it limits the length."""
    return re.sub(
        "[\0-\x1f%/?#+\udc80-\udcff]",
        lambda found: f"%{ord(found[0]) & 0xFF:02X}",
        text.decode(errors="surrogateescape"),
    )


def _reason(error: av.FFmpegError) -> str:
    if isinstance(error, av.HTTPNotFoundError):
        return "not found; check the path after the host"
    if isinstance(error, av.InvalidDataError) or error.errno == errno.EINVAL:
        return _NO_VIDEO
    return _REASONS.get(error.errno or 0, f"cannot connect ({error.strerror})")
