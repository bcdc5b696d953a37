import random

import pytest
import torch
import yaml
from transformers import AutoModel

from unseen import QBot, UnseenError
from unseen.inference.bundle import Bundle
from unseen.qbot.diary.labels import WORD_LABELS
from unseen.qbot.diary.retelling import Reteller
from unseen.qbot.diary.tagger import Tagged
from unseen_training.data.accounts import load_indirect_answers, load_statements
from unseen_training.evaluation.residents import CONCERNS
from unseen_training.exporting import export_bundle
from unseen_training.models import load_tagger
from unseen_training.tagger.example import Example
from unseen_training.tagger.made_up import made_up_answers
from unseen_training.tagger.network import from_bert
from unseen_training.tagger.parses import parse_all
from unseen_training.tagger.teacher import teach
from unseen_training.tagger.typing_noise import retyped


@pytest.fixture(scope="module")
def taught(teacher, tmp_path_factory):
    cache = tmp_path_factory.mktemp("parses") / "parses.spacy"
    return lambda text: teach(text, parse_all([text], str(teacher), cache)[text])


def retold(qbot, words):
    tagged = [
        Tagged(
            m.word._replace(space=" " * m.word.is_word), m.word.key, *map(m.labels.get, WORD_LABELS)
        )
        for m in words
    ]
    return Reteller(qbot.hearing.lexicon).retell(tagged)


@pytest.mark.parametrize(
    ("text", "entry"),
    [
        ("I dont like my tea.", "The resident doesn't like their tea."),
        ("I can sit and read.", "The resident can sit and read."),
        ("My son took my keys.", "The resident's son took the resident's keys."),
        ("Went to the shop.", "The resident went to the shop."),
    ],
)
def test_the_teacher_s_labels_give_the_retelling(qbot, taught, text, entry):
    words, form = taught(text)
    assert (retold(qbot, words), form) == (entry, "statement")


def test_retyping_keeps_the_labels_with_their_words(qbot, taught):
    example = Example("", tuple(taught("I sat. I got up.")[0]), {"form": "statement"})
    rng = random.Random(0)
    by_typing = {
        " ".join(m.word.text for m in words): retold(qbot, words)
        for words in (retyped(example, rng).words for _ in range(300))
    }
    assert by_typing["sat I got up"] == "The resident sat. They got up."
    assert by_typing["I sat . I got up"] == "The resident sat. They got up."


@torch.no_grad()
def test_the_network_starts_as_the_pretrained_one_and_ignores_padding(tiny_bert):
    network = from_bert(str(tiny_bert), range(500), 0.0).eval()
    tokens, parts = torch.tensor([[2, 40, 41, 3, 0, 0]]), torch.tensor([[0, 0, 1, 1, 0, 0]])
    states = AutoModel.from_pretrained(tiny_bert)(tokens[:, :4], token_type_ids=parts[:, :4])[0]
    words, answer, _ = network.logits(tokens, parts, (tokens == 0).float())
    assert torch.allclose(words[:, :4], network.word_head(states), atol=1e-5)
    assert torch.allclose(answer, network.logits(tokens[:, :4], parts[:, :4])[1], atol=1e-5)


def test_train_and_export(unseen, teacher, tiny_bert, tiny_data, tmp_path):
    recipe = {"pretrained": str(tiny_bert), "teacher": str(teacher), "made_up_answers": 300}
    recipe |= {"bfloat16": False, "warmup_steps": 1, "steps": 20, "validate_every": 10}
    (tmp_path / "recipe.yaml").write_text(yaml.safe_dump(recipe | {"learning_rate": 0.003}))
    run = ["--config", tmp_path / "recipe.yaml", "--out", tmp_path / "run"]
    done = unseen("train", "tagger", "--data", tiny_data, *run)
    assert done.returncode == 0, done.stderr
    first, second = (float(line.split()[-1]) for line in done.stderr.splitlines() if "loss" in line)
    assert second > first

    manifest = export_bundle(tmp_path / "bundle", None, None, None, tiny_data, tmp_path / "run")
    changed = {n for n, digest in manifest.sha256.items() if digest != Bundle().checksum(n)}
    assert changed == {name for name in Bundle().manifest.sha256 if name.startswith("tagger.")}
    assert load_tagger(tmp_path / "bundle").shape.layers == 1
    assert "tea" in QBot.load(tmp_path / "bundle").describe([("", "I made tea")]).text


def test_no_held_out_answer_is_trained_on(data):
    trained = {answer.lower().rstrip(".") for _, answer, _ in made_up_answers()}
    tested = [
        answer for answers in yaml.safe_load(CONCERNS.read_bytes()).values() for answer in answers
    ]
    assert len(tested) == 200
    assert trained.isdisjoint(answer.lower().rstrip(".") for answer in tested)
    train, test = ({a.question for a in load_indirect_answers(data, s)} for s in ("train", "test"))
    assert test and train.isdisjoint(test)


def test_statements_as_a_spreadsheet_saves_them(tmp_path):
    (path := tmp_path / "accounts" / "train.tsv").parent.mkdir()
    path.write_bytes("\ufeffSource\tText\r\n\r\nown\tI made tea \r\n".encode())
    assert load_statements(tmp_path, "train") == [("own", "I made tea")]
    path.write_text("source\ttext\nown,I made tea\n")
    with pytest.raises(UnseenError, match="line 2 has 1 columns, not 2"):
        load_statements(tmp_path, "train")
