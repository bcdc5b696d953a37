import re
from functools import partial

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from pydantic import TypeAdapter

from unseen import Question
from unseen.dialog.messages import Turn
from unseen.qbot.caption.bank import Bank
from unseen.qbot.caption.situation import Situation
from unseen.qbot.diary.questions import BANK
from unseen.scene.reading import read_scene

BED, STANDING = ("bed", 10, 34, 50, 54), ("person", 70, 16, 80, 58)
LYING = ("person", 20, 55, 60, 64)
OFF_LIMITS = re.compile(
    r"\b(who|whom|whose|name|race|ethnic\w*|skin|colou?r|old|age|young|gender|sex|male|female|"
    r"man|woman|boy|girl|he|she|his|her|body|hair|face|hands?|legs?|tall|weight|look like|"
    r"wear\w*|cloth(es|ing)|dress(es|ed|ing)?|shirts?|shoes?|jackets?|coats?|hats?|glasses|"
    r"say|said|talk\w*|speak\w*|spoke|video|clip)\b",
    re.IGNORECASE,
)
ANSWERS = [
    *("", "yes", "no", "idk", "made tea", "I picked up the laptop", "Zoë opened the door"),
    *("he takes off his shirt and shoes", "my old mum said hello", "she put the cup on the table"),
    *(
        "the cat sat on the bed",
        "we ate in the kitchen",
        "a man walks in holding his jacket",
        "お茶",
    ),
]


def hold(dialog, answers):
    for answer in answers:
        if dialog.question:
            dialog.answer(answer)
    return [turn.question.text for turn in dialog.turns]


@pytest.fixture(scope="module")
def start(qbot):
    return partial(qbot.start, style="caption")


@pytest.fixture
def on_offer(qbot):
    def questions(*answers, scene=None):
        turns = [Turn(Question("What happened?"), answer) for answer in answers]
        situation = Situation(qbot.captioner().bank, qbot.captioner().listener, scene, turns)
        return {candidate.question.text for candidate in situation.candidates()}

    return questions


def test_both_banks_respect_privacy(qbot, root):
    source = root / "training" / "unseen_training" / "qbot" / "questions.yaml"
    bank = qbot.captioner().bank
    assert bank == TypeAdapter(Bank).validate_python(yaml.safe_load(source.read_bytes()))
    texts = [text for entry in bank.questions.values() for text in (entry.text, *entry.choices)]
    texts += [text for entry in BANK.values() for text in (entry.text, *entry.choices)]
    texts += [*bank.things, *bank.fixtures, *bank.verbs, *bank.verbs_alone]
    assert [text for text in texts if OFF_LIMITS.search(text)] == []


def test_closed_questions_offer_answers_to_tap(qbot):
    for entry in qbot.captioner().bank.questions.values():
        if re.match(r"({seen} )?(Did|Was|Were|Is)\b", entry.text):
            assert len(entry.choices) >= 2, entry.text


@given(answers=st.lists(st.sampled_from(ANSWERS), min_size=10, max_size=10), seen=st.booleans())
def test_questions_are_short_private_and_never_repeated(start, room, answers, seen):
    maps = (room(BED, STANDING), room(BED, LYING)) if seen else (None, None)
    asked = hold(start(*maps, max_questions=10, min_questions=10), answers)
    assert len({question.replace("they", "you") for question in asked}) == len(asked) > 0
    for question in asked:
        assert re.fullmatch(r"[A-Z][^{}]+\?", question)
        assert len(question.split()) <= 14
        assert not OFF_LIMITS.search(question)


def test_the_maps_choose_the_first_question(start, room):
    ends = [(STANDING, LYING), (BED, STANDING), (STANDING, BED), (BED, BED)]
    assert [start(room(BED, a), room(BED, b)).question.text for a, b in ends] == [
        "Someone ended up on the floor by the bed. What happened?",
        "Someone came into view. What happened?",
        "Someone left the camera's view. What happened?",
        "Nobody was in view. Did anything happen?",
    ]


def test_an_unexplained_fall_is_asked_about(start, room):
    def second_question(answer):
        return hold(start(room(STANDING), room(LYING), 3, 2), [answer, ""])[1]

    assert second_question("") == "Did someone fall?"
    assert second_question("I was doing yoga") != "Did someone fall?"


def test_a_bare_yes_is_followed_up(start, room):
    asked = hold(start(room(), room()), ["Yes", "the cat"])
    assert asked == ["Nobody was in view. Did anything happen?", "What was it?"]


def test_follow_ups(on_offer):
    assert "What did they do with the laptop?" in on_offer("Zoë picked up the laptop")
    assert "What did you do with the laptop?" in on_offer("I picked up the laptop")
    assert "What did you do with the laptop?" not in on_offer("I cleaned the laptop")
    assert "What did you do after opening the door?" in on_offer("opened the door")
    assert not any(re.search(r"\b(you|they)\b", text) for text in on_offer("the cat sat down"))


def test_what_is_settled_is_not_asked(on_offer, room):
    eating, which_room = "Did you eat or drink anything?", "What room were you in?"
    leaving = "Did you leave the room at the end?"
    assert {eating, which_room, leaving} <= on_offer("read a book")
    assert eating not in on_offer("ate toast") | on_offer("I didn't eat")
    assert which_room not in on_offer("read in the kitchen")
    scene = read_scene(room(BED, STANDING), room(BED, STANDING))
    assert {which_room, leaving, "How many people were there?"}.isdisjoint(
        on_offer("read", scene=scene)
    )


def test_the_answers_steer_the_questions(start):
    stories = ["", "I picked up the laptop", "sat on the sofa", "Zoë opened the fridge"]
    assert len({tuple(hold(start(min_questions=3), [s, "", ""])) for s in stories}) >= 3


def test_how_a_dialog_ends(start):
    told = ["I opened the fridge", "took out the milk", "poured a glass", "drank it", "washed up"]
    assert len(hold(start(min_questions=10), told)) == 3
    assert len(hold(start(max_questions=10, min_questions=10), [told[0], "stop", ""])) == 2
    assert len(hold(start(max_questions=10), [""] * 10)) == 3
    assert len(hold(start(max_questions=10), [", ".join(told), *["no"] * 9])) <= 4
    assert len(hold(start(max_questions=10), [", ".join(told), *["idk"] * 9])) < 10
    assert start(max_questions=0).question is None
