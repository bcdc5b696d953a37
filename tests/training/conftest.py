"""Tiny pretrained models and a tiny data folder, all made up, so that training takes seconds."""

import json
import os
import shutil

import cv2
import numpy as np
import pytest
import torch
import yaml
from transformers import (
    BertConfig,
    BertModel,
    Dinov2Config,
    Dinov2Model,
    T5Config,
    T5ForConditionalGeneration,
)

from unseen_training.pretrained import pretrained_file

CLASSES = ["wall", "floor", "bed", "person", "otherprop"]
COLOURS = np.array(
    [(200, 200, 200), (30, 90, 150), (200, 60, 30), (40, 40, 220), (0, 0, 0)], np.uint8
)
LOOP = {"bfloat16": False, "warmup_steps": 1, "batch_size": 4, "validate_every": 10, "steps": 20}


def write_pair(path, mask, painted):
    path.parent.mkdir(parents=True, exist_ok=True)
    cv2.imwrite(str(path.with_suffix(".jpg")), COLOURS[painted])
    cv2.imwrite(str(path.with_suffix(".png")), mask)


@pytest.fixture(scope="session")
def tiny_data(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("data"), np.random.default_rng(0)
    for number in range(16):
        mask = np.zeros((120, 160), np.uint8)
        mask[rng.integers(50, 90) :] = 1
        mask[40:90, (left := rng.integers(80)) : left + 70] = 2
        mask[:4] = 4
        write_pair(folder / "nyuv2" / ("test" if number < 3 else "train") / str(number), mask, mask)
    for number in range(2):
        mask = np.zeros((160, 120), np.uint8)
        mask[20:150, 40 + number : 80] = 1
        write_pair(folder / "people" / "made_up" / str(number), mask, 3 * mask)
    (folder / "nyuv2" / "classes.txt").write_text("\n".join(CLASSES))
    (folder / "avsd").mkdir()
    for split, things in {
        "train": "cup book box towel",
        "valid": "bag pen",
        "test": "mug pot",
    }.items():
        dialogs = [
            {
                "image_id": thing,
                "caption": f"a person in the kitchen grabs a {thing} and opens the door .",
                "summary": f"a man picks up a {thing} , opens the door and leaves .",
                "dialog": [
                    {"question": "what is he doing ?", "answer": f"the man picks up a {thing}"},
                    {"question": "what happens next ?", "answer": "he opens the door and leaves"},
                    {"question": "is there a dog ?", "answer": "no"},
                ],
            }
            for thing in things.split()
        ]
        (folder / "avsd" / f"{split}.json").write_text(json.dumps({"dialogs": dialogs}))
    (folder / "accounts").mkdir()
    for split, thing in {"train": "tea", "valid": "soup", "test": "toast"}.items():
        rows = f"source\ttext\nhappydb\tI made {thing}.\nsymptoms\tI feel sick after {thing}\n"
        (folder / "accounts" / f"{split}.tsv").write_text(rows)
    rows = "".join(f"Do you like number {n}?\tI love it.\tyes\n" for n in range(20))
    (folder / "accounts" / "indirect_answers.tsv").write_text(f"question\tanswer\tmeans\n{rows}")
    return folder


@pytest.fixture(scope="session")
def teacher(root):
    found = next((root / ".venv" / "teacher").glob("en_core_web_sm/en_core_web_sm-*"), None)
    if found is None:
        without = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        without("spaCy's en_core_web_sm is missing; see scripts/install-test-tools")
    return found


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    torch.manual_seed(0)
    config = BertConfig(
        hidden_size=64, intermediate_size=64, num_hidden_layers=1, num_attention_heads=2
    )
    BertModel(config).save_pretrained(folder := tmp_path_factory.mktemp("bert"))
    shutil.copy(pretrained_file("sentence-transformers/all-MiniLM-L6-v2", "tokenizer.json"), folder)
    return folder


@pytest.fixture(scope="session")
def tiny_dinov2(tmp_path_factory):
    torch.manual_seed(0)
    config = Dinov2Config(
        hidden_size=48, num_hidden_layers=2, num_attention_heads=2, layerscale_value=0.5
    )
    Dinov2Model(config).save_pretrained(folder := tmp_path_factory.mktemp("dinov2"))
    return folder


@pytest.fixture(scope="session")
def tiny_t5(tmp_path_factory):
    torch.manual_seed(0)
    config = T5Config(
        d_model=32,
        d_ff=64,
        d_kv=8,
        num_heads=2,
        num_layers=2,
        feed_forward_proj="gated-gelu",
        tie_word_embeddings=False,
        decoder_start_token_id=0,
    )
    T5ForConditionalGeneration(config).save_pretrained(folder := tmp_path_factory.mktemp("t5"))
    shutil.copy(pretrained_file("google/flan-t5-small", "tokenizer.json"), folder)
    return folder


@pytest.fixture(scope="session")
def recipes(tmp_path_factory, tiny_dinov2, tiny_t5):
    folder = tmp_path_factory.mktemp("recipes")
    settings = {
        "segmenter": {
            "pretrained": str(tiny_dinov2),
            "width": 112,
            "height": 84,
            "head_channels": 32,
            "views": 60,
            "held_out": 4,
            "learning_rate": 0.01,
        },
        "qbot": {
            "pretrained": str(tiny_t5),
            "encoder_layers": [0, 1],
            "decoder_layers": [1],
            "tokens": 1500,
            "written_tokens": 300,
            "commentaries": 40,
            "learning_rate": 0.03,
        },
    }
    for name, keys in settings.items():
        (folder / f"{name}.yaml").write_text(yaml.safe_dump(LOOP | keys))
    return {name: folder / f"{name}.yaml" for name in settings}


@pytest.fixture(scope="session")
def runs(unseen, recipes, tiny_data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs")
    for name, recipe in recipes.items():
        done = unseen(
            "train", name, "--data", tiny_data, "--config", recipe, "--out", folder / name
        )
        assert done.returncode == 0, done.stderr
    return folder
