import shutil

import numpy as np
import pytest
from pycocoevalcap.bleu.bleu import Bleu
from pycocoevalcap.cider.cider import Cider
from pycocoevalcap.meteor.meteor import Meteor
from pycocoevalcap.rouge.rouge import Rouge

from unseen_training.evaluation.captions import cider_by_dialog, keyed
from unseen_training.paper import metrics
from unseen_training.paper.metrics import caption_scores, self_bleu

TEA = "A man walks into the kitchen, and makes some tea."
BOOK = "The woman sits on a sofa and reads her book."
DOOR = "Someone opens the door of a closet and sneezes."
CASES = [
    ("a man walks into the room and makes tea", TEA),
    ("a woman is sitting on a couch reading a book", BOOK),
    ("a man walks into the room and makes tea", TEA),
    ("a man walks into the room and makes tea", DOOR),
    ("", BOOK),
    ("A man walks into the room and makes tea.", TEA),
    ("a person opens the door of a closet", DOOR),
]
SENTENCES, REFERENCES = zip(*CASES, strict=True)
KEYED = keyed(REFERENCES), keyed(SENTENCES)


def test_without_java_the_other_scores_are_pycocoevalcaps(monkeypatch):
    monkeypatch.setenv("PATH", "")
    expected = {f"bleu{n}": score for n, score in enumerate(Bleu().compute_score(*KEYED)[0], 1)}
    expected["rouge_l"] = Rouge().compute_score(*KEYED)[0]
    expected["cider"], each = Cider().compute_score(*KEYED)
    scores = caption_scores(SENTENCES, REFERENCES)
    assert scores == pytest.approx({name: 100 * score for name, score in expected.items()})
    assert cider_by_dialog(SENTENCES, REFERENCES) == pytest.approx(100 * each)


@pytest.mark.skipif(not shutil.which("java"), reason="METEOR needs Java")
def test_meteor_is_pycocoevalcaps_and_spice_fetches_nothing(monkeypatch, tmp_path):
    monkeypatch.setattr(metrics.stanford, "SPICEDIR", str(tmp_path))
    monkeypatch.setattr(metrics.stanford, "urlretrieve", lambda *_, **__: pytest.fail("download"))
    scores = caption_scores(SENTENCES, REFERENCES)
    assert "spice" not in scores
    # pycocoevalcap's own steps, on the Java process that is already up.
    monkeypatch.setattr(type(metrics._meteor()), "_stat", Meteor._stat)
    assert scores["meteor"] == 100 * metrics._meteor().compute_score(*KEYED)[0]
    assert 10 < scores["meteor"] < 50
    metrics._meteor.cache_clear()


def test_self_bleu_is_bleu_against_the_other_questions():
    questions = [
        "what is the man doing in the the room",
        "what is the man holding",
        "is the man doing anything else in the room ?",
        "what is the man doing",
    ]
    plain = keyed(questions)
    others = {i: [plain[j][0] for j in plain if j != i] for i in plain}
    assert self_bleu([questions]) == pytest.approx(
        np.mean(Bleu().compute_score(others, plain)[1][3])
    )


def test_self_bleu_runs_from_varied_to_alike_within_each_dialog():
    alike, varied = ["does he leave the room"] * 3, ["does he leave the room", "any sound", ""]
    assert self_bleu([alike]) == 1
    assert self_bleu([varied, varied]) == 0
    assert self_bleu([alike, alike, alike, varied, ["alone"]]) == 0.75
    assert self_bleu([["is he happy"] * 2]) == pytest.approx(0.1**0.25)
