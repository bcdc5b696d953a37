"""Features from real video files, with the default segmenter and tiny random hub models."""

import shutil

import av
import numpy as np
import onnxruntime
import pytest
import torch
import typer
from transformers import ResNetConfig, ResNetForImageClassification, WhisperConfig, WhisperModel

from unseen.errors import UnseenError
from unseen.sample import SAMPLE_CLIP
from unseen_export.tracing import trace
from unseen_training.paper.features.clips import four_frames, sound_track
from unseen_training.paper.features.command import KindOption, features
from unseen_training.paper.features.extractor import Extractor
from unseen_training.paper.features.filling import choose_sources, clips_by_id
from unseen_training.paper.features.palette import ADE20K_LABELS, palette
from unseen_training.paper.features.pictures import map_encoder
from unseen_training.paper.features.store import FeatureFolder


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    torch.manual_seed(0)
    resnet = ResNetConfig(embedding_size=8, hidden_sizes=[8, 8, 8, 16], depths=[1] * 4)
    sizes = {"layers": 1, "attention_heads": 1, "ffn_dim": 8}
    halves = {f"{half}_{key}": n for half in ("encoder", "decoder") for key, n in sizes.items()}
    models = {
        "resnet": ResNetForImageClassification(resnet),
        "whisper": WhisperModel(WhisperConfig(d_model=8, **halves)),
    }
    folders = {name: str(tmp_path_factory.mktemp(name)) for name in models}
    for name, model in models.items():
        model.save_pretrained(folders[name])
    return folders


@pytest.fixture(scope="module")
def whistle(tmp_path_factory):
    """Two seconds of 1 kHz at half of full scale, in stereo at 44.1 kHz, under one frame."""
    path = tmp_path_factory.mktemp("clips") / "whistle.mkv"
    wave = (16384 * np.sin(2 * np.pi * 1000 * np.arange(88_200) / 44_100)).astype(np.int16)
    with av.open(path, "w") as container:
        video = container.add_stream("libx264", 10, width=64, height=48)
        audio = container.add_stream("pcm_s16le", 44_100, layout="stereo")
        sound = av.AudioFrame.from_ndarray(wave.repeat(2)[None], "s16", "stereo")
        sound.sample_rate = 44_100
        picture = av.VideoFrame.from_ndarray(np.zeros((48, 64, 3), np.uint8), "bgr24")
        container.mux([*video.encode(picture), *video.encode(None), *audio.encode(sound)])
    return path


@pytest.mark.parametrize(("count", "expected"), [(31, [0, 10, 20, 30]), (2, [0, 0, 1, 1])])
def test_four_frames_are_equally_spaced_and_upright(write_video, tmp_path, count, expected):
    images = [np.full((48, 64, 3), 8 * index, np.uint8) for index in range(count)]
    frames = four_frames(write_video(tmp_path / "ramp.mp4", images, rotation=90, qp=0))
    assert [round(frame.mean() / 8) for frame in frames] == expected
    assert {frame.shape for frame in frames} == {(64, 48, 3)}


def test_the_sound_track_keeps_its_length_pitch_and_level(whistle):
    samples = sound_track(whistle)
    assert len(samples) == pytest.approx(32_000, abs=20)
    assert abs(np.fft.rfft(samples, 16_000)).argmax() == 1000
    assert samples.std() == pytest.approx(0.5 / 2**0.5, rel=0.02)


def test_a_class_has_one_colour_under_any_label_set(segmenter):
    assert len(palette(ADE20K_LABELS).unique(dim=0)) == 150
    assert len(palette(segmenter.names).unique(dim=0)) == len(segmenter.names)
    assert torch.equal(
        palette(["person", "floor mat", "television", "robot"]),
        palette(["robot", "television receiver", "rug", "Person;individual"]).flip(0),
    )


def test_the_map_encoder_goes_by_names_and_traces_to_onnx(tiny, room):
    label_map, sources = room(("person", 30, 10, 45, 60)), choose_sources(**tiny)
    ids = torch.tensor(np.stack([label_map.ids, room().ids])).long()
    encoder = map_encoder(sources, label_map.names)
    expected = encoder(ids).detach()
    assert expected.shape == (2, 28, 16)
    assert not torch.allclose(expected[0], expected[1])
    backwards = map_encoder(sources, label_map.names[::-1])
    torch.testing.assert_close(backwards(len(label_map.names) - 1 - ids), expected)
    graph = trace(encoder, {"ids": ids}, ["maps"]).SerializeToString()
    (found,) = onnxruntime.InferenceSession(graph).run(None, {"ids": ids.numpy()})
    assert found == pytest.approx(expected.numpy(), abs=1e-4)


def test_sound_needs_no_other_network_and_may_be_long(tiny, tmp_path):
    extractor = Extractor(choose_sources(resnet=str(tmp_path), whisper=tiny["whisper"]))
    assert extractor.sound(np.zeros(48 * 16_000, np.float32)).shape == (100, 8)
    with pytest.raises(UnseenError, match="one channel of floats"):
        extractor.sound(np.zeros(16_000, np.int16))
    with pytest.raises(UnseenError, match="is not a resnet"):
        Extractor(choose_sources(resnet=tiny["whisper"])).load(["frames"])


def test_the_command_names_substitutes_skips_bad_clips_and_resumes(tiny, whistle, tmp_path, capsys):
    (clips := tmp_path / "clips").mkdir()
    shutil.copy(SAMPLE_CLIP, clips / "mute.mp4")
    (clips / "broken.mp4").write_text("not a video")
    (clips / "notes.txt").write_text("not a video")
    folder = FeatureFolder(tmp_path / "features")
    with pytest.raises(typer.Exit) as stopped:
        features([clips], folder.path, **tiny)
    said = capsys.readouterr()
    assert stopped.value.exit_code == 2
    assert "1 made, 0 already there, 1 failed" in said.out
    assert "broken.mp4 is not a video" in said.err
    assert said.err.count("is a substitute for the paper's") == 3

    stored = folder.read("mute", ["maps", "frames", "sound"])
    again = Extractor(folder.sources).clip(SAMPLE_CLIP, ["maps"])
    torch.testing.assert_close(stored.maps, again.maps)
    assert not torch.allclose(stored.maps[0], stored.maps[1])
    assert stored.frames.shape == (4, 49, 16)
    assert torch.equal(stored.sound, torch.zeros(1, 8))

    features([clips / "mute.mp4", whistle], folder.path, [KindOption.sound], **tiny)
    assert "1 made, 1 already there, 0 failed" in capsys.readouterr().out
    assert folder.read("whistle", ["sound"]).sound.shape == (5, 8)
    assert not folder.has("whistle", "frames")
    with pytest.raises(UnseenError, match="choose another --out"):
        features([whistle], folder.path, whisper=tiny["whisper"])


def test_two_clips_cannot_share_an_id(tmp_path):
    with pytest.raises(UnseenError, match="would share the id a"):
        clips_by_id([tmp_path / "a.mp4", tmp_path / "a.mkv"])
