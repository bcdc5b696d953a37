import struct
import wave

import av
import numpy as np
import pytest

from unseen import UnseenError
from unseen.sensor import clip
from unseen.sensor.clip import first_frame, last_frame

X265 = {"x265-params": "log-level=none:keyint=20:pools=none"}
KINDS = {
    "h264.mp4": ("libx264", {"g": 20}),
    "h264.mkv": ("libx264", {"g": 20}),
    "h264.mov": ("libx264", {"g": 20}),
    "h264.avi": ("libx264", {"g": 20}),
    "h264.ts": ("libx264", {"g": 20}),
    "h264.flv": ("libx264", {"g": 20}),
    "raw.h264": ("libx264", {"g": 20}),
    "h265.mp4": ("libx265", X265),
    "h265.mkv": ("libx265", X265),
    "vp9.webm": ("libvpx-vp9", {"g": 20, "deadline": "realtime"}),
    "vp9.mp4": ("libvpx-vp9", {"g": 20, "deadline": "realtime"}),
    "mjpeg.avi": ("mjpeg", {}),
    "mjpeg.mov": ("mjpeg", {}),
    "mpeg4.avi": ("mpeg4", {"bf": 2}),
    "clip.gif": ("gif", {}),
}


def numbered(count, noisy=True):
    """Frames that show their own number, in binary, above some noise."""
    rng = np.random.default_rng(0)
    images = []
    for number in range(count):
        image = np.zeros((64, 128, 3), np.uint8)
        image[:32] = np.repeat(255 * (number >> np.arange(16) & 1), 8)[:, None]
        if noisy:
            image[48:] = rng.integers(256, size=(16, 128, 1))
        images.append(image)
    return images


def number_of(frame):
    return int(((frame.image[16, 4::8, 1] > 127) << np.arange(16)).sum())


def ends_of(path):
    last, is_cut_off = last_frame(path)
    return number_of(first_frame(path)), number_of(last), is_cut_off


@pytest.mark.parametrize("count", [1, 2, 41, 55])
@pytest.mark.parametrize("name", KINDS)
def test_first_and_last_frame(tmp_path, write_video, name, count):
    codec, options = KINDS[name]
    if codec == "libx265" and count < 3:
        # With B-frames, x265 gives so short a clip a random decoding time, which muxers refuse.
        options = {key: f"{value}:bframes=0" for key, value in options.items()}
    path = write_video(tmp_path / name, numbered(count), codec, **options)
    assert ends_of(path) == (0, count - 1, False)


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv"])
def test_variable_frame_rate(tmp_path, write_video, name):
    times = np.cumsum(np.random.default_rng(1).choice([20, 40, 900, 3000], 50)).tolist()
    assert ends_of(write_video(tmp_path / name, numbered(50), times=times, g=12)) == (0, 49, False)


@pytest.mark.parametrize("claimed", [0, 5, 5000])
def test_a_wrong_frame_count_in_the_header(tmp_path, write_video, claimed):
    path = write_video(tmp_path / "a.avi", numbered(50), "mjpeg")
    data = bytearray(path.read_bytes())
    struct.pack_into("<I", data, data.index(b"avih") + 24, claimed)
    struct.pack_into("<I", data, data.index(b"strh") + 40, claimed)
    path.write_bytes(data)
    assert ends_of(path)[:2] == (0, 49)


@pytest.mark.parametrize("share", [0.3, 0.62, 0.9])
@pytest.mark.parametrize(
    "name", ["h264.mp4", "h264.mkv", "h265.mkv", "vp9.webm", "mjpeg.avi", "h264.avi"]
)
def test_a_cut_off_file_gives_its_last_whole_frame(tmp_path, write_video, name, share):
    codec, options = KINDS[name]
    muxing = {"movflags": "faststart"} if name.endswith("mp4") else None
    path = write_video(tmp_path / name, numbered(100), codec, muxing=muxing, **options)
    size = int(share * path.stat().st_size)
    with av.open(path) as whole:
        packets = [p for p in whole.demux(video=0) if p.size and p.pos + p.size + 4 <= size]
        decoder = whole.streams.video[0].codec_context
        *_, expected = (frame for packet in [*packets, None] for frame in decoder.decode(packet))
    path.write_bytes(path.read_bytes()[:size])
    last, is_cut_off = last_frame(path)
    assert is_cut_off
    assert np.array_equal(last.image, expected.to_ndarray(format="bgr24"))


def test_sound_that_outlasts_the_picture_is_no_cut(tmp_path):
    path = tmp_path / "a.mkv"
    with av.open(path, "w") as container:
        video, audio = container.add_stream("libx264", 10), container.add_stream("aac", 8000)
        video.width, video.height = 128, 64
        for image in numbered(10):
            container.mux(video.encode(av.VideoFrame.from_ndarray(image, format="bgr24")))
        silence = av.AudioFrame.from_ndarray(np.zeros((2, 40_000), np.float32), "fltp", "stereo")
        silence.sample_rate = 8000
        container.mux([*audio.encode(silence), *audio.encode(None), *video.encode(None)])
    assert ends_of(path) == (0, 9, False)


@pytest.mark.parametrize("degrees", [90, 180, -90])
def test_the_rotation_flag(tmp_path, write_video, degrees):
    stored = [np.rot90(image, -degrees // 90) for image in numbered(7)]
    path = write_video(tmp_path / "a.mov", stored, rotation=degrees)
    assert first_frame(path).image.shape == (64, 128, 3)
    assert ends_of(path) == (0, 6, False)


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv"])
def test_an_hour_is_not_read_through(tmp_path, write_video, monkeypatch, name):
    times = list(range(0, 3_600_000, 1000))
    path = write_video(
        tmp_path / name, numbered(3600, False), times=times, g=30, preset="ultrafast"
    )
    read = []
    demux = clip.demux
    monkeypatch.setattr(clip, "demux", lambda c: (read.append(p) or p for p in demux(c)))
    assert ends_of(path) == (0, 3599, False)
    assert len(read) < 100


def test_key_frames_far_apart_are_not_all_held(tmp_path, write_video, monkeypatch):
    monkeypatch.setattr(clip, "_HELD_BYTES", 10_000)
    path = write_video(tmp_path / "a.mkv", numbered(200), g=1000, sc_threshold=0)
    assert ends_of(path) == (0, 199, False)


@pytest.mark.parametrize("name", ["Zoë's día 1.mp4", "http:clip%03d.mp4", "-x.mp4", "wrong.txt"])
def test_names(tmp_path, write_video, name):
    path = write_video(tmp_path / "a.mp4", numbered(3)).rename(tmp_path / name)
    assert ends_of(path) == (0, 2, False)


def test_what_is_no_video(tmp_path, write_video):
    whole = write_video(tmp_path / "whole.mp4", numbered(50)).read_bytes()
    with wave.open(str(tmp_path / "sound.wav"), "w") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(16000))
    files = {
        "empty.mp4": (b"", "is empty"),
        "notes.txt": (b"FFmpeg would play this as a terminal session.\n" * 200, "not a video"),
        "noise.mkv": (np.random.default_rng(0).bytes(50_000), "not a video"),
        "list.ffconcat": (b"ffconcat version 1.0\nfile whole.mp4\n", "not a video"),
        "sound.wav": ((tmp_path / "sound.wav").read_bytes(), "not a video"),
        "cut.mp4": (whole[: len(whole) // 2], "lost its index"),
    }
    for name, (content, reason) in files.items():
        (tmp_path / name).write_bytes(content)
        with pytest.raises(UnseenError, match=reason):
            first_frame(tmp_path / name)
    with pytest.raises(UnseenError, match="not a file"):
        first_frame(tmp_path)


@pytest.mark.parametrize(("width", "height"), [(8200, 16), (4400, 4400)])
def test_above_8k(tmp_path, write_video, width, height):
    path = write_video(tmp_path / "a.avi", [np.zeros((height, width, 3), np.uint8)], "mjpeg")
    with pytest.raises(UnseenError, match=f"{width}x{height}, is above the limit of 8K"):
        first_frame(path)
