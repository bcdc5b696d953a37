import pytest

WHAT = "What happened?"


@pytest.mark.parametrize("style", ["diary", "caption"])
@pytest.mark.parametrize(
    ("answer", "concern"),
    [
        ("I fell and I can't get up", "help"),
        ("he is on the floor and he is not breathing, he is very pale and he is cold", "help"),
        ("please ring Susan", "help"),
        ("cut my finger", "help"),
        ("I fell out of bed", "fall"),
        ("I heard a bang. Dad wasn't wearing his glasses and tripped", "fall"),
        ("I didn't take my pills", "unwell"),
        ("feeling dizzy", "unwell"),
        ("Nothing fell", None),
        ("I didn't fall", None),
        ("fell asleep", None),
        ("helped Sam", None),
        ("I took my pills", None),
        ("お茶", None),
    ],
)
def test_what_is_told(qbot, style, answer, concern):
    assert qbot.describe([(WHAT, answer)], style=style).concern == concern


@pytest.mark.parametrize(
    ("answers", "concern"),
    [
        ([], "floor"),
        ([""], "floor"),
        (["Yes", "No"], "floor"),
        (["I feel sick"], "floor"),
        (["I was doing yoga"], None),
        (["I was on the floor on purpose"], None),
        (["I was scrubbing the floor and I slipped"], "fall"),
        (["I need help"], "help"),
        (["No", "Yes"], "help"),
        (["No", "I'm hurt"], "help"),
        (["No", "I can't get up"], "help"),
    ],
)
def test_on_the_floor(hold, fall, answers, concern):
    dialog = hold(fall, *answers)
    assert dialog.concern == dialog.describe().concern == concern


def test_the_floor_counts_though_they_are_up_again(hold, got_up, came):
    assert (hold(got_up).concern, hold(came).concern) == ("floor", None)


def test_it_is_known_while_the_dialog_is_open(hold, came):
    dialog = hold(came, "I tripped on the stairs")
    assert (dialog.concern, bool(dialog.question)) == ("fall", True)


def test_a_no_is_read_with_its_question(qbot):
    questions = "Did you take your pills?", "Did you water the plants?"
    assert [qbot.describe([(q, "no")]).concern for q in questions] == ["unwell", None]


def test_a_correction_can_explain_the_floor_but_hides_no_fall(hold, fall):
    assert hold(fall).correct("I was doing yoga").concern is None
    assert hold(fall, "I fell").correct("I was doing yoga").concern == "fall"
