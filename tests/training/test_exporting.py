import json
import shutil

import numpy as np
import pytest
import torch
from transformers import SegformerConfig, SegformerForSemanticSegmentation

from unseen import QBot, Segmenter, UnseenError
from unseen.inference.bundle import Bundle
from unseen.qbot.caption.vocabulary import END, Vocabulary
from unseen.sample import SAMPLE_CLIP
from unseen.sensor.resize import stretch
from unseen_export import variants
from unseen_training.evaluation.report import measure
from unseen_training.exporting import export_bundle
from unseen_training.models import load_describer, load_segmenter


def test_train_export_evaluate_describe(unseen, result_of, runs, tiny_data, tmp_path):
    parts = ["--segmenter", runs / "segmenter", "--qbot", runs / "qbot"]
    done = unseen("export", *parts, "--data", tiny_data, "--out", tmp_path / "bundle")
    assert done.returncode == 0, done.stderr
    manifest = Bundle(tmp_path / "bundle").manifest
    assert manifest.sha256.keys() == Bundle().manifest.sha256.keys()
    assert manifest.describer.calibration["inputs"] == "training data"
    bundle = ["--bundle", tmp_path / "bundle"]
    shown = unseen("evaluate", "--data", tiny_data, "--only", "text", *bundle).stdout
    assert "closed loop, 3" in shown
    scores = result_of("evaluate", "--data", tiny_data, "--only", "segmenter", *bundle)
    assert scores["segmenter"]["miou"] > 55
    again = measure(["segmenter", "text"], tiny_data, "test", None, bundle[1], "qdq", True)
    assert again["segmenter"]["miou"] == pytest.approx(scores["segmenter"]["miou"], abs=3)
    assert list(again["text"]["settings"]) == ["closed loop, 10"]
    result = result_of("describe", SAMPLE_CLIP, *bundle, typed="Zoë made tea\n")
    assert "Zoë made tea" in result["description"]


def test_a_hub_segmenter_with_its_own_labels(tmp_path, sample_frames, result_of):
    names = ["wall", "floor", "person", *(f"class {number}" for number in range(147))]
    torch.manual_seed(0)
    config = SegformerConfig(
        depths=[1, 1, 1, 1],
        hidden_sizes=[16, 32, 64, 64],
        num_attention_heads=[1, 1, 2, 2],
        decoder_hidden_size=64,
        id2label=dict(enumerate(names)),
    )
    model = SegformerForSemanticSegmentation(config).eval()
    model.save_pretrained(tmp_path / "model")
    preparation = {"image_mean": [0.5, 0.4, 0.3], "image_std": [0.2] * 3, "size": 128}
    (tmp_path / "model" / "preprocessor_config.json").write_text(json.dumps(preparation))
    export_bundle(tmp_path / "bundle", str(tmp_path / "model"), None)

    label_map = Segmenter.load(tmp_path / "bundle").segment(sample_frames[0])
    assert label_map.names == tuple(names)
    frame = stretch(sample_frames[0], 128, 128)
    rgb = (frame[..., ::-1] / 255 - preparation["image_mean"]) / 0.2
    logits = model(torch.tensor(rgb).permute(2, 0, 1)[None].float()).logits
    expected = torch.nn.functional.interpolate(logits, (72, 96), mode="bilinear").argmax(1)[0]
    assert len(expected.unique()) > 3
    reloaded = load_segmenter(tmp_path / "bundle")(torch.from_numpy(frame[None]))[0]
    assert (reloaded == expected).float().mean() > 0.9
    assert (label_map.ids == expected.numpy()).mean() > 0.6  # specks are merged away
    assert QBot.load(tmp_path / "bundle").start(label_map, label_map).question
    assert result_of("describe", SAMPLE_CLIP, "--bundle", tmp_path / "bundle")["description"]


@torch.no_grad()
def test_the_default_bundle_loads_back_into_pytorch(segmenter, sample_frames):
    frame = torch.from_numpy(stretch(sample_frames[0], 336, 252)[None])
    assert (
        np.mean(load_segmenter()(frame)[0].numpy() == segmenter.segment(sample_frames[0]).ids)
        > 0.93
    )
    vocabulary = Vocabulary(Bundle().file("tokenizer.json").read_text(encoding="utf-8"))
    prompt, target = (
        torch.tensor([[*vocabulary.encode(text.split()), END]])
        for text in ("summary : | what happened ? a man makes tea", "a man makes tea .")
    )
    probabilities, _ = load_describer()(prompt, target)
    assert probabilities.prod() > 0.01


def test_a_graph_that_fails_parity_replaces_nothing(runs, tmp_path, monkeypatch):
    out = tmp_path / "bundle"
    before = export_bundle(out, None, runs / "qbot")
    lookup = variants._lookup

    def faulty(node, table):
        for step in lookup(node, table):
            step.op_type = "Add" if step.op_type == "Mul" else step.op_type
            yield step

    monkeypatch.setattr(variants, "_lookup", faulty)
    with pytest.raises(UnseenError, match="int8 encoder and decoder differs from PyTorch"):
        export_bundle(out, None, runs / "qbot")
    assert Bundle(out).manifest == before
    assert list(tmp_path.iterdir()) == [out]


def test_calibrating_again_needs_no_test_data_and_keeps_the_rest(runs, tiny_data, tmp_path):
    first = export_bundle(tmp_path / "first", str(runs / "segmenter"), runs / "qbot")
    assert first.segmenter.calibration["inputs"] == "samples"
    unread = shutil.ignore_patterns("test*", "valid*")
    data = shutil.copytree(tiny_data, tmp_path / "data", ignore=unread)
    second = export_bundle(tmp_path / "second", None, None, tmp_path / "first", data)
    changed = {name for name, digest in first.sha256.items() if second.sha256[name] != digest}
    assert "segmenter.qdq.onnx" in changed
    assert all(name.endswith((".fp16.onnx", ".qdq.onnx")) for name in changed)


def test_export_replaces_nothing_but_a_bundle(runs, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(UnseenError, match=r"holds notes\.txt"):
        export_bundle(tmp_path, str(runs / "segmenter"), None)
    with pytest.raises(UnseenError, match="not a folder that `unseen train qbot` wrote"):
        export_bundle(tmp_path / "bundle", None, runs / "segmenter")
