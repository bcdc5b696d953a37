import numpy as np
import pytest
import torch

from unseen.errors import UnseenError
from unseen_training.paper.features.filling import choose_sources, joint_sources
from unseen_training.paper.features.sources import Sources
from unseen_training.paper.features.store import FeatureFolder, Features


@pytest.fixture
def official(tmp_path):
    """Made-up numbers in the layout of the official archives."""
    for folder, name, array in (
        ("i3d_rgb_vgg19_4", "LOUD1", np.full((4, 49, 512), 0.5)),
        ("i3d_rgb_vgg19_4", "MUTE1", np.ones((4, 49, 512), np.float32)),
        ("vggish", "LOUD1", np.full((62, 128), 200, np.uint8)),
        ("vggish", "BRIEF", np.zeros((0, 128), np.float32)),
    ):
        (tmp_path / folder).mkdir(exist_ok=True)
        np.save(tmp_path / folder / name, array)
    return FeatureFolder(tmp_path)


def test_official_files_load_as_they_are(official):
    features = official.read("LOUD1", ["frames", "sound"])
    assert features.maps is None
    torch.testing.assert_close(features.frames, torch.full((4, 49, 512), 0.5))
    torch.testing.assert_close(features.sound, torch.full((62, 128), 200.0))
    assert official.sources == Sources()
    assert official.sources.substitutions() == []


@pytest.mark.parametrize("clip", ["MUTE1", "BRIEF"])
def test_an_official_clip_without_sound_reads_as_silence(official, clip):
    assert torch.equal(official.read(clip, ["sound"]).sound, torch.zeros(1, 128))


@pytest.mark.parametrize(("clip", "kind"), [("OTHER", "sound"), ("LOUD1", "maps")])
def test_a_missing_file_is_named(official, clip, kind):
    with pytest.raises(UnseenError, match=rf"{clip}\.npy is missing"):
        official.read(clip, [kind])


def test_sound_that_was_never_made_is_not_taken_for_silence(tmp_path):
    folder = FeatureFolder(tmp_path)
    folder.write("done", "sound", torch.ones(3, 8))
    folder.write("pending", "maps", torch.ones(2, 28, 8))
    with pytest.raises(UnseenError, match="missing"):
        folder.read("pending", ["sound"])


def test_only_the_named_kinds_are_read(tmp_path):
    folder, two, four = FeatureFolder(tmp_path), torch.rand(2, 28, 8), torch.rand(4, 28, 8)
    folder.write("a.b", "maps", two)
    folder.write("a.b", "all_maps", four)
    assert folder.read("a.b", []) == Features(None, None, None)
    assert torch.equal(folder.read("a.b", ["maps"]).maps, two)
    assert torch.equal(folder.read("a.b", ["all_maps", "maps"]).maps, four)


def test_files_of_another_shape_or_kind_are_refused(official):
    file = official.path / "i3d_rgb_vgg19_4" / "LOUD1.npy"
    np.save(file, np.zeros((184, 2048)))
    with pytest.raises(UnseenError, match=r"\[184, 2048\], but frames are \[4, 49, channels\]"):
        official.read("LOUD1", ["frames"])
    file.write_bytes(file.read_bytes()[:300])
    with pytest.raises(UnseenError, match="not an array of numbers"):
        official.read("LOUD1", ["frames"])


def test_official_files_take_maps_from_vgg19_only(official, tmp_path):
    with pytest.raises(UnseenError, match="holds features from VGG19"):
        joint_sources(official, choose_sources(), ["maps"])
    (weights := tmp_path / "vgg19.pth").write_bytes(b"only its checksum is read here")
    official.sources = joint_sources(official, choose_sources(vgg19=weights), ["maps"])
    assert official.sources.pictures.weights == weights
    assert official.sources.sound == Sources().sound

    moved = weights.rename(tmp_path / "moved.pth")
    assert joint_sources(official, choose_sources(vgg19=moved), ["maps"]).pictures.weights == moved
    moved.write_bytes(b"other weights")
    with pytest.raises(UnseenError, match="give the same weights"):
        joint_sources(official, choose_sources(vgg19=moved), ["maps"])
