import numpy as np

from unseen.inference.bundle import Bundle
from unseen.qbot.caption.importance import facts_by_token, importance_by_fact
from unseen.qbot.caption.vocabulary import Vocabulary


def test_each_fact_sits_on_the_first_token_of_its_word(qbot):
    vocabulary = Vocabulary(Bundle().file("tokenizer.json").read_text(encoding="utf-8"))
    prompt = "he grabs the xylophone and sits".split()
    facts = facts_by_token(prompt, vocabulary, qbot.hearing.lexicon)
    assert len(vocabulary.tokens("xylophone")) > 1
    assert facts == {
        len(vocabulary.encode(prompt[:1])): ("grab", " grab"),
        len(vocabulary.encode(prompt[:3])): ("xylophone", "grab xylophone"),
        len(vocabulary.encode(prompt[:5])): ("sit", "xylophone sit"),
    }


def test_a_fact_told_twice_keeps_its_higher_worth():
    facts = {0: ("cup", "take cup"), 2: ("cup", "drop cup")}
    predicted = np.array([[0.75, 0.5], [1.0, 1.0], [0.25, 0.125]], np.float32)
    assert importance_by_fact(facts, predicted) == {"cup": 0.75, "take cup": 0.5, "drop cup": 0.125}
