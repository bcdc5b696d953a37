import numpy as np
import pytest

from unseen.qbot.paper.search import Search
from unseen.qbot.paper.selection import Candidates
from unseen.qbot.paper.words import END, SPECIAL, START, UNKNOWN, Words

A, B, C, D = 3, 4, 5, 6


def run(search, *models, earlier=None):
    """Each model gives the probabilities of the next word from the last one."""
    tables = np.full((len(models), 12, 12), 1e-9)
    tables[:, :, 7:] = 1e-8
    for table, model in zip(tables, models, strict=True):
        for last, following in model.items():
            table[last, list(following)] = list(following.values())
    owners = np.arange(len(models))

    def step(words, parents, count):
        nonlocal owners
        owners = owners[parents]
        logs = np.log(tables[owners, words])
        likeliest = np.argsort(-logs)[:, :count]
        return np.take_along_axis(logs, likeliest, 1), likeliest

    return search.run(step, earlier or [()] * len(models))


GARDEN_PATH = {
    START: {A: 0.6, B: 0.4},
    A: {C: 0.4, D: 0.3, END: 0.3},
    B: {D: 1.0},
    C: {END: 0.6, D: 0.4},
    D: {END: 1.0},
}
BRIEF = {START: {C: 1.0}, C: {END: 1.0}}


@pytest.mark.parametrize(("width", "expected"), [(1, (A, C)), (3, (B, D)), (5, (B, D))])
def test_a_wider_beam_finds_the_likelier_sentence_whatever_is_beside_it(width, expected):
    assert run(Search(8, width), BRIEF, GARDEN_PATH, BRIEF) == [(C,), expected, (C,)]


def test_a_sentence_is_never_empty_endless_or_a_loop():
    assert run(Search(8), {START: {END: 0.9, A: 0.1}, A: {END: 1.0}}) == [(A,)]
    circle = {START: {A: 1.0}, A: {B: 0.9, END: 0.1}, B: {A: 0.9, END: 0.1}}
    assert run(Search(3), circle) == [(A, B, A)]
    assert run(Search(20), circle) == [(A, B, A, B)]


def test_novelty_steers_away_from_a_speakers_own_earlier_sentences():
    earlier = [[(A, C)], [], [(D, A)]]
    assert run(Search(8, novelty=1), *[GARDEN_PATH] * 3, earlier=earlier) == [
        (B, D),
        (A, C),
        (A, C),
    ]


def test_the_cluster_is_chosen_before_the_candidate():
    vectors = np.array([[9.0], [-9.0], [1.0], [2.0]], np.float32)
    candidates = Candidates(vectors, np.array([0, 0, 7, 7]))
    allowed = np.array([[1, 1, 1, 1], [1, 1, 1, 0], [1, 1, 0, 0]], bool)
    assert candidates.choose(np.ones((3, 1), np.float32), allowed).tolist() == [3, 2, 0]


def test_typed_text_reads_as_avsds():
    words = Words([*SPECIAL, "i", "don", "'t", "know", "."])
    assert words.encode("I don’t KNOW.", 9) == words.encode("i don 't know .", 9)
    assert words.decode(words.encode("i don 't know .", 9)) == "i don't know."
    assert words.encode("", 9) == words.encode("茶", 9) == (UNKNOWN,)
