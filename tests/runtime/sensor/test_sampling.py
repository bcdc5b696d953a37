import threading

import av
import numpy as np
import pytest

from unseen.sensor.decoding import demux, open_video
from unseen.sensor.sources import sampling
from unseen.sensor.sources.control import ReadControl

X265 = "log-level=none:pools=none:keyint=12:min-keyint=12:"
# As RTSP carries them. The last item is whether some packets can be left out.
STREAMS = {
    "plain.ts": ("libx264", {"g": 12, "bf": 0}, True),
    "reordered.ts": ("libx264", {"g": 12, "bf": 2}, True),
    "open.ts": ("libx264", {"g": 12, "bf": 2, "x264-params": "open-gop=1"}, False),
    "refreshed.ts": ("libx264", {"g": 12, "bf": 0, "intra-refresh": 1}, False),
    "hevc.ts": ("libx265", {"x265-params": X265 + "open-gop=0:bframes=0"}, True),
    "hevc-open.ts": ("libx265", {"x265-params": X265 + "open-gop=1"}, False),
    "mjpeg.avi": ("mjpeg", {}, True),
}


@pytest.mark.parametrize("name", STREAMS)
def test_leaving_packets_out_changes_no_frame(
    tmp_path, write_video, monkeypatch, sample_frames, name
):
    codec, options, saves = STREAMS[name]
    panning = [np.roll(sample_frames[0][::5, ::5], step, 1) for step in range(63)]
    clip = write_video(tmp_path / name, panning, codec, **options)
    with av.open(clip) as whole:
        expected = {frame.pts: frame.to_ndarray(format="bgr24") for frame in whole.decode(video=0)}
    fed, decode = [], sampling.decode
    monkeypatch.setattr(sampling, "decode", lambda s, batch: fed.extend(batch) or decode(s, batch))
    control = ReadControl(threading.Event())
    control.is_alert = False
    with open_video(clip) as (container, stream):
        packets = ((0.0, packet) for packet in demux(container))  # as if all came at once
        found = [f for _, f, _ in sampling.sampled(packets, sampling.CpuDecoder(stream), control)]
    assert 12 <= len(found) <= 15 and found[-1].pts == max(expected)
    assert all(
        np.array_equal(frame.to_ndarray(format="bgr24"), expected[frame.pts]) for frame in found
    )
    assert (len(fed) < len(panning)) == saves
