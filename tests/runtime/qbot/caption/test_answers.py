import pytest

from unseen.qbot.caption.answers import read_answer
from unseen.qbot.words import PUNCTUATION, join_words, split_words


@pytest.fixture
def read(qbot):
    return lambda answer: read_answer(answer, qbot.hearing.lexicon)


def asserted(reading):
    return " ".join(w.typed for c in reading.asserted for w in c if w.text not in PUNCTUATION)


@pytest.mark.parametrize(
    ("stance", "answers"),
    [
        (
            "yes",
            ["yes", "YEP!", "yeahhh", "i did", "He was.", "sure", "um yes", "ok", "sure did"],
        ),
        ("no", ["no", "Nope.", "nooo", "nah", "yeah no", "no I sat down", "no, tea"]),
        ("no", ["definitely not", "of course not", "I didn't", "not yet"]),
        (None, ["I think so", "yes, I didn't"]),
        (None, ["maybe", "not sure", "idk", "no idea", "no biscuits", "?", "🤷", "made tea"]),
    ],
)
def test_stance(read, stance, answers):
    assert [read(answer).stance for answer in answers] == [stance] * len(answers)


@pytest.mark.parametrize(
    ("answer", "kept", "denied"),
    [
        ("I didn't cook, I made tea", "i made tea", {"cook"}),
        ("Dad wasn't looking and tripped", "and Dad tripped", {"dad", "looking"}),
        ("he nearly fell", "he", {"nearly", "fell"}),
        ("i didn’t fall i sat down", "i sat down", {"fall"}),
        ("he doesn 't eat , drink or sit", "", {"eat", "drink", "sit"}),
        ("came in with no shoes", "came in", {"shoes"}),
        ("left without my keys", "left", {"keys"}),
        ("I don't think he fell", "", {"think", "fell"}),
        ("he never left but opened the door", "but he opened the door", {"left"}),
        ("fell and couldn't get up", "fell", {"get"}),
        ("sat down for a while", "sat down for a while", set()),
        ("I can't remember", "", {"remember"}),
    ],
)
def test_what_is_denied_is_taken_out(read, answer, kept, denied):
    reading = read(answer)
    assert (asserted(reading), reading.denied) == (kept, denied)


@pytest.mark.parametrize(
    ("answer", "kept"),
    [
        ("Made tea", "made tea"),
        ("MADE TEA", "made tea"),
        ("Rose came in", "Rose came in"),
        ("fed Biscuit", "fed Biscuit"),
        ("charged my iPad lol 😅", "charged my iPad"),
    ],
)
def test_capitals_stay_only_on_names(read, answer, kept):
    assert asserted(read(answer)) == kept


def test_asking_to_stop(read):
    stops = ["stop", "That's all", "no more questions please", "made tea thats it", "nothing else"]
    others = ["went to the bus stop", "I was done with dinner", "had enough tea"]
    assert [a for a in stops + others if read(a).stop] == stops


def test_words_go_back_together_as_typed():
    text = "Zoë's iPad fell at 6:30, so O'Neill paid £1.50. Dr. Rao cannot mail a@b.org at 3 p.m."
    assert join_words(word.typed for word in split_words(text)) == text
