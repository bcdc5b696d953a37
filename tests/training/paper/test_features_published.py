"""The published files are not at hand, so random weights stand in, under the published names."""

import os

import numpy as np
import pytest
import torch
from torch.nn import functional as F

from unseen.errors import UnseenError
from unseen.sample import SAMPLE_CLIP
from unseen_training.paper.features import extractor
from unseen_training.paper.features.extractor import Extractor
from unseen_training.paper.features.filling import choose_sources
from unseen_training.paper.features.pictures import picture_backbone
from unseen_training.paper.features.sound import log_mel_patches
from unseen_training.paper.features.sources import Sources

VGG19 = {0: 64, 2: 64, 5: 128, 7: 128} | dict.fromkeys((10, 12, 14, 16), 256)
VGG19 |= dict.fromkeys((19, 21, 23, 25, 28, 30, 32, 34), 512)
VGGISH = {0: 64, 3: 128, 6: 256, 8: 256, 11: 512, 13: 512}


def layer(name, *shape, bias=True):
    """Its rows overlap in memory, which keeps the files small."""
    inputs = int(np.prod(shape[1:]))
    values = torch.randn(shape[0] + inputs) * (2 / inputs) ** 0.5
    weights = {f"{name}.weight": values.unfold(0, inputs, 1)[: shape[0]].view(shape)}
    return weights | ({f"{name}.bias": 0.1 * torch.randn(shape[0])} if bias else {})


def normed(convolution, norm, outputs, inputs, size):
    parts = {"weight": 0.7, "bias": 0.0, "running_mean": 0.0, "running_var": 1.0}
    return layer(convolution, outputs, inputs, size, size, bias=False) | {
        f"{norm}.{part}": torch.full((outputs,), value) for part, value in parts.items()
    }


def vgg_weights(inputs, widths):
    weights = {}
    for index, width in widths.items():
        weights |= layer(f"features.{index}", width, inputs, 3, 3)
        inputs = width
    return weights


def vgg_by_hand(planes, weights, widths):
    for index in widths:
        parts = (weights[f"features.{index}.{part}"] for part in ("weight", "bias"))
        planes = F.conv2d(planes, *parts, padding=1).relu()
        planes = planes if index + 2 in widths else F.max_pool2d(planes, 2)
    return planes


def pspnet_weights():
    weights = {}
    for index, outputs, inputs in ((0, 64, 3), (3, 64, 64), (6, 128, 64)):
        weights |= normed(f"layer0.{index}", f"layer0.{index + 1}", outputs, inputs, 3)
    inputs = 128
    for stage, blocks in enumerate((3, 4, 6, 3), 1):
        width, skip = 32 << stage, f"layer{stage}.0.downsample"
        weights |= normed(f"{skip}.0", f"{skip}.1", 4 * width, inputs, 1)
        for name in (f"layer{stage}.{block}" for block in range(blocks)):
            shapes = (width, inputs, 1), (width, width, 3), (4 * width, width, 1)
            for index, shape in enumerate(shapes, 1):
                weights |= normed(f"{name}.conv{index}", f"{name}.bn{index}", *shape)
            inputs = 4 * width
    for level in range(4):
        weights |= normed(f"ppm.features.{level}.1", f"ppm.features.{level}.2", 512, 2048, 1)
    weights |= normed("cls.0", "cls.1", 512, 4096, 3) | layer("cls.4", 150, 512, 1, 1)
    weights |= normed("aux.0", "aux.1", 256, 1024, 3) | layer("aux.4", 150, 256, 1, 1)
    return {"epoch": 100, "state_dict": {f"module.{name}": w for name, w in weights.items()}}


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    torch.manual_seed(0)
    contents = {
        "pspnet": pspnet_weights(),
        "vgg19": vgg_weights(3, VGG19) | layer("classifier.6", 1000, 4096),
        "vggish": vgg_weights(1, VGGISH)
        | layer("embeddings.0", 4096, 12288)
        | layer("embeddings.2", 4096, 4096)
        | layer("embeddings.4", 128, 4096),
        "vggish_pca": {
            "pca_eigen_vectors": 0.05 * torch.randn(128, 128).double().numpy(),
            "pca_means": torch.rand(128).numpy(),
        },
    }
    paths = {name: tmp_path_factory.mktemp(name) / "weights.pth" for name in contents}
    for name, saved in contents.items():
        torch.save(saved, paths[name], _use_new_zipfile_serialization=False)
    as_numpy_1_wrote_it = paths["vggish_pca"].read_bytes().replace(b"numpy._core", b"numpy.core")
    paths["vggish_pca"].write_bytes(as_numpy_1_wrote_it)
    return paths, contents


def test_the_papers_networks_give_the_papers_shapes(files, monkeypatch):
    monkeypatch.setattr(extractor, "PSPNET_SIDE", 65)  # a fiftieth of the work
    sources = choose_sources(**files[0])
    assert (sources.substitutions(), len(sources.labels)) == ([], 150)
    features = Extractor(sources).clip(SAMPLE_CLIP, ["maps", "frames"])
    assert (features.maps.shape, features.frames.shape) == ((2, 28, 512), (4, 49, 512))
    assert not torch.equal(features.frames[0], features.frames[3])


def test_vgg19_computes_what_its_file_describes(files):
    paths, contents = files
    image = torch.rand(1, 3, 32, 64)
    mean, std = torch.tensor([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]])[..., None, None]
    expected = vgg_by_hand((image - mean) / std, contents["vgg19"], VGG19)
    found = picture_backbone(choose_sources(vgg19=paths["vgg19"]).pictures)(image)
    torch.testing.assert_close(found, expected, rtol=1e-3, atol=1e-3)


def test_vggish_and_its_pca_compute_what_their_files_describe(files):
    paths, contents = files
    samples, weights, pca = 0.1 * torch.randn(24_000), contents["vggish"], contents["vggish_pca"]
    planes = vgg_by_hand(log_mel_patches(samples)[:, None], weights, VGGISH)
    rows = planes.permute(0, 2, 3, 1).flatten(1)
    for name in ("embeddings.0", "embeddings.2", "embeddings.4"):
        rows = F.linear(rows, weights[f"{name}.weight"], weights[f"{name}.bias"]).relu()
    plain = Extractor(choose_sources(vggish=paths["vggish"]))
    torch.testing.assert_close(plain.sound(samples), rows, rtol=1e-3, atol=1e-3)
    assert plain.sound(samples[:100]).shape == (1, 128)

    whitened = (pca["pca_eigen_vectors"] @ (rows.numpy() - pca["pca_means"]).T).T
    found = Extractor(choose_sources(**paths)).sound(samples).numpy()
    assert found == pytest.approx(np.interp(whitened, (-2, 2), (0, 255)), abs=0.6)
    assert len(np.unique(found)) > 20


def test_the_log_mel_front_end_follows_vggishs_recipe():
    samples = np.random.default_rng(0).uniform(-0.5, 0.5, 32_000)
    patches = log_mel_patches(torch.from_numpy(samples).float())
    assert patches.shape == (3, 96, 64)
    start = 160 * (48 + 5)
    spectrum = abs(np.fft.rfft(samples[start : start + 400] * np.hanning(401)[:400], 512))
    mels = np.log1p(np.fft.rfftfreq(512, 1 / 16_000) / 700)
    edges = np.linspace(np.log1p(125 / 700), np.log1p(7500 / 700), 66)
    bands = [spectrum @ np.interp(mels, edges[band : band + 3], (0, 1, 0)) for band in range(64)]
    assert patches[1, 5].numpy() == pytest.approx(np.log(np.array(bands) + 0.01), abs=1e-4)


def test_wrong_weights_are_refused_and_no_code_in_them_runs(files, tmp_path):
    class MakesAFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    torch.save({"features.0.weight": MakesAFolder()}, tmp_path / "code.pth")
    for weights, reason in {
        files[0]["pspnet"]: "is not VGG19: it has no features.0.weight",
        files[0]["vggish"]: "is not VGG19: its layers have other sizes",
        SAMPLE_CLIP: "is not a PyTorch weights file",
        tmp_path / "code.pth": "is not a PyTorch weights file",
    }.items():
        with pytest.raises(UnseenError, match=reason):
            picture_backbone(choose_sources(vgg19=weights).pictures)
    assert not (tmp_path / "ran").exists()
    with pytest.raises(UnseenError, match="names no weights file"):
        picture_backbone(Sources().pictures)
