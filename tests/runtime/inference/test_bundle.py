import json
import shutil

import pytest

from unseen import QBot, Segmenter, UnseenError
from unseen.inference.bundle import DEFAULT_BUNDLE, MANIFEST, Bundle, seal_of
from unseen.sample import SAMPLE_CLIP


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(DEFAULT_BUNDLE, tmp_path / "my bündle")


def load_captions(folder):
    return QBot.load(folder).start(style="caption")


def test_a_bundle_from_before_the_tagger_uses_the_default_one(copy, result_of):
    manifest = json.loads((copy / MANIFEST).read_bytes())
    del manifest["tagger"]
    for path in copy.glob("tagger.*"):
        path.unlink()
        del manifest["sha256"][path.name]
    manifest["seal"] = seal_of(json.dumps(manifest))
    (copy / MANIFEST).write_text(json.dumps(manifest))
    result = result_of("describe", SAMPLE_CLIP, "--bundle", copy, typed="I slipped\n")
    assert result["description"].endswith(" The resident slipped.")
    assert result["concern"] == "fall"
    assert load_captions(copy).question


def test_the_default_bundle_is_whole_and_within_its_size():
    bundle = Bundle()
    bundle.check_complete()
    sizes = {path.name: path.stat().st_size for path in DEFAULT_BUNDLE.iterdir()}
    assert set(sizes) == {MANIFEST, *bundle.manifest.sha256}
    assert sum(sizes.values()) <= 75e6
    assert max(sizes.values()) <= 45e6
    assert SAMPLE_CLIP.stat().st_size <= 1e6


@pytest.mark.parametrize(
    ("name", "load"),
    [
        ("segmenter.safetensors", Segmenter.load),
        ("segmenter.int8.onnx", Segmenter.load),
        ("tagger.safetensors", QBot.load),
        ("tagger.tokenizer.json", QBot.load),
        ("describer.safetensors", load_captions),
        ("tokenizer.json", load_captions),
        ("policy.json", load_captions),
    ],
)
def test_one_changed_bit_is_noticed(copy, name, load):
    content = bytearray((copy / name).read_bytes())
    content[len(content) // 2] ^= 1
    (copy / name).write_bytes(content)
    with pytest.raises(UnseenError, match=f"{name} does not match its checksum"):
        load(copy)


def test_describe_refuses_damage(copy, refusal_of, tmp_path):
    def reason(folder=copy):
        return refusal_of("describe", SAMPLE_CLIP, "--bundle", folder)

    assert "is not a bundle" in reason(tmp_path)
    (copy / "decoder.int8.onnx").unlink()
    assert "decoder.int8.onnx is missing" in reason()
    (copy / MANIFEST).write_text('{"format_version": 3}')
    assert "has format 3" in reason()
    (copy / MANIFEST).write_text('{"format_ver')
    assert "damaged: manifest.json" in reason()


@pytest.mark.parametrize(
    ("part", "key", "value", "load"),
    [
        ("segmenter", "width", 224, Segmenter.load),
        ("segmenter", "labels", ["wall", "person"], Segmenter.load),
        ("describer", "layers", 1, QBot.load),
    ],
)
def test_an_edited_manifest_is_noticed(copy, part, key, value, load):
    manifest = json.loads((copy / MANIFEST).read_bytes())
    manifest[part][key] = value
    (copy / MANIFEST).write_text(json.dumps(manifest))
    with pytest.raises(UnseenError, match="was changed after export"):
        load(copy)
