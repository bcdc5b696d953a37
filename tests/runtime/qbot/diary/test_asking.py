import re

import pytest

from unseen import UnseenError
from unseen.qbot.diary.questions import BANK

HURT_OR_STUCK = "Are you hurt, or unable to get up?"


def asked(dialog):
    questions = [turn.question for turn in dialog.turns] + [dialog.question]
    return [question.text.rpartition(". ")[2] for question in questions if question]


def test_the_maps_choose_the_first_question(qbot, room, fall, got_up, came):
    pairs = fall, got_up, came, (room(), room()), ()
    assert [qbot.start(*maps).question.text for maps in pairs] == [
        "Someone ended up on the floor by the bed. Are you all right?",
        "Someone was on the floor by the bed, then upright. Are you all right?",
        "Someone came into view. What happened?",
        "Nobody was in view. Did anything happen?",
        "What happened?",
    ]


@pytest.mark.parametrize(
    ("answers", "then"),
    [
        (["Yes", "No"], [HURT_OR_STUCK, "What happened?"]),
        (["No", "I'm hurt"], [HURT_OR_STUCK, "Can you get up?"]),
        (["", ""], [HURT_OR_STUCK, "What happened?"]),
        (["I fell", "no"], [HURT_OR_STUCK, "How did it happen?"]),
        (["I tripped on the rug", "no"], [HURT_OR_STUCK]),
        (["I slipped on the mat but I'm not hurt"], ["Can you get up?"]),
        (["my dad fell off his chair"], ["Is anyone hurt, or unable to get up?"]),
        (["I was doing yoga"], []),
        (["all good just looking for the remote"], []),
        (["I was on the floor on purpose"], []),
        (["I need help"], []),
        (["No", "I can't get up"], [HURT_OR_STUCK]),
        (["I fell and I can't get up"], []),
        (["stop"], []),
    ],
)
def test_after_the_floor(hold, fall, answers, then):
    assert asked(hold(fall, *answers)) == ["Are you all right?", *then]


def test_someone_seen_up_again_is_not_asked_if_they_can_get_up(hold, got_up):
    assert asked(hold(got_up, "Yes")) == ["Are you all right?", "Are you hurt?"]


@pytest.mark.parametrize(
    ("answer", "then"),
    [
        ("made tea", []),
        ("the postman", []),
        ("", []),
        ("don't know", []),
        ("why do you ask?", ["What were you doing just now?"]),
        ("my back hurts", ["Do you need any help?"]),
        ("I tripped on the stairs", ["Are you hurt?"]),
        ("call an ambulance", []),
    ],
)
def test_after_a_routine_event(hold, came, answer, then):
    assert asked(hold(came, answer)) == ["What happened?", *then]


def test_a_bare_yes_is_followed_up(hold, room):
    assert asked(hold((room(), room()), "Yes")) == ["Did anything happen?", "What was it?"]
    assert asked(hold((room(), room()), "No")) == ["Did anything happen?"]


def test_only_a_plea_or_a_stop_ends_it_before_the_fewest_questions(hold, came):
    ten = {"max_questions": 10, "min_questions": 10}
    assert len(hold(came, *["made tea"] * 10, **ten).turns) == 10
    assert hold(came, "made tea", "help me", **ten).question is None
    assert hold(came, "made tea", "leave me alone", **ten).question is None


def test_every_closed_question_has_answers_to_tap_and_each_is_written_down(qbot):
    for entry in BANK.values():
        is_closed = bool(re.match("Are|Is|Can|Do|Did", entry.text))
        assert bool(entry.choices) == (entry.meanings.keys() == {"yes", "no"}) == is_closed
        entries = {qbot.describe([(entry.text, choice)]).text for choice in entry.choices}
        assert len(entries) == len(entry.choices)
        assert not any('"' in text for text in entries)


def test_a_refused_answer_leaves_the_question_open(qbot):
    dialog = qbot.start(max_questions=1)
    question = dialog.question
    with pytest.raises(UnseenError, match="1,001 characters"):
        dialog.answer("x" * 1001)
    assert (dialog.question, dialog.turns) == (question, ())
    dialog.answer("x" * 1000)
    with pytest.raises(UnseenError, match="the dialog is over"):
        dialog.skip()


def test_confirming_and_correcting(qbot):
    dialog = qbot.start()
    dialog.answer("I made tea")
    assert dialog.describe().review is None
    assert (dialog.confirm().review, dialog.question) == ("confirmed", None)
    corrected = dialog.correct("Zoë made cocoa")
    assert (corrected.text, corrected.review) == ("Zoë made cocoa", "corrected")
    assert [(edge.who, edge.object) for edge in corrected.graph] == [("Zoë", "cocoa")]
    assert dialog.describe() == dialog.confirm() == corrected


def test_bad_starts(qbot, sample_frames):
    with pytest.raises(UnseenError, match="from 0 to 10, not 11"):
        qbot.start(max_questions=11)
    with pytest.raises(UnseenError, match="takes a LabelMap, not ndarray"):
        qbot.start(*sample_frames)
