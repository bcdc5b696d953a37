import random

import pytest

from unseen_training.qbot.examples import made_up_scene
from unseen_training.qbot.pruning import Pruner

GRAMMAR = "a an the and then , . is it on in to up from person someone their"


@pytest.mark.parametrize(
    ("reference", "told", "target"),
    [
        ("a young man grabs a red cup .", "man grabs cup", "a man grabs a cup ."),
        ("a man sits on the couch .", "sits sofa", "a person sits on the sofa ."),
        ("a man sneezes , then reads a book .", "man reads book", "a man reads a book ."),
        ("a man reads in the garage .", "man reads", "a man reads ."),
        ("a man sits , eats and leaves .", "man sits eats", "a man sits and eats ."),
        ("a man grabs a cup and drinks from it .", "man drinks", ""),
    ],
)
def test_targets_keep_only_what_was_told(qbot, reference, told, target):
    allowed = f"{GRAMMAR} {told}".split()
    assert Pruner(qbot.hearing.lexicon).prune(reference.split(), allowed) == target.split()


def test_made_up_scenes_are_mostly_right():
    rng = random.Random(0)
    rooms = [made_up_scene("a person cooks in the kitchen", rng).room for _ in range(200)]
    assert 120 < rooms.count("kitchen") < 180
    assert {None, "bedroom"} <= set(rooms)
