import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from unseen_training.evaluation.sources import unsourced_words

WHAT = "What happened?"
GENDERED = r"\b(he|she|his|her|him|man|woman|boy|girl)\b"
THINGS = "kettle toaster window ladder hammer blanket candle guitar bucket mirror".split()


@pytest.fixture
def caption(qbot):
    return lambda *answers: qbot.describe([(WHAT, a) for a in answers], style="caption").text


@pytest.mark.parametrize(
    ("answer", "entry"),
    [
        ("Nothing fell", "Nothing fell."),
        ("I didn't take my pills", "The resident didn't take their pills."),
        ("he can't get up", "He can't get up."),
        ("Did I fall? I don't remember", 'The resident said: "Did I fall? I don\'t remember".'),
        ("Ich habe Tee gemacht", 'The resident said: "Ich habe Tee gemacht".'),
        ("i don't know", "Nothing is known about what happened."),
    ],
)
def test_with_nothing_to_summarise_the_diary_s_sentence_stands(caption, answer, entry):
    assert caption(answer) == entry


@pytest.mark.parametrize(
    ("answer", "undone"),
    [
        ("he nearly falls", "fall|fell"),
        ("he forgets to take his pills", "pill"),
        ("he tries to get up", r"\bup\b"),
        ("he could not get up", r"\bup\b"),
        ("he does not eat, drink or sit", "eat|drink|sit"),
        ("did he fall?", "fall|fell"),
        ("he is hit by the boy", "hit"),
    ],
)
def test_what_was_not_done_is_not_said_to_be(caption, answer, undone):
    text = caption("a man walks into the kitchen and opens the fridge", answer)
    assert "fridge" in text
    assert not re.search(undone, text)


@pytest.mark.parametrize(
    ("answers", "kept", "mix_up"),
    [
        (
            ["I heard a bang. Dad wasn't wearing his glasses and tripped"],
            "Dad trip|bang",
            r"Dad[^.]* hear|^(?!.*Dad).*trip|(?<!n't )wear",
        ),
        (
            ["he is standing still", "the video has the sound of a baby"],
            "stand",
            r"baby (is )?stand",
        ),
        (["he is sitting down", "a baby can be heard in the video"], "sit", r"baby[^.]* sit"),
        (["the dog bit Tom"], "dog", r"Tom (is )?bit"),
        (["she pushed him and he fell"], "push", r"(woman|She)(?!.* he )[^.]* f[ae]ll"),
        (["the man hands the woman a cup and she drinks it"], "cup", r"cup and drinks"),
        (["I walk the dog and feed the cat"], "resident walks the dog", r"dog (walks|feeds)"),
        (
            ["the man is doing homework and the woman is cooking", "he gets a snack, she laughs"],
            "homework|cook",
            r"(She|woman)( is cooking and)? gets",
        ),
    ],
)
def test_a_deed_stays_with_whoever_did_it(caption, answers, kept, mix_up):
    assert re.search(kept, text := caption(*answers))
    assert not re.search(mix_up, text)


def test_a_summary_turns_no_thing_into_an_action(caption):
    text = caption("he has a broom and a vacuum", "the man is in the hall")
    assert "broom" in text
    assert not re.search(r"hall and vacuum|to vacuum|vacuum(s|ing|ed)", text)


def test_a_summary_matches_each_article_to_its_word(caption):
    text = caption(
        "the older guy walks into the entryway", "he opens the umbrella and eats the apple"
    )
    assert "apple" in text
    assert not re.search(r"(?i)\ba [aeiou]", text)


def test_a_commentary_is_summarised_with_no_gender_unless_given(qbot):
    dialog = [
        ("", "there is one person in the video"),
        ("", "the person walks into the kitchen and opens the fridge"),
        ("", "the person takes out a bottle and drinks from it"),
        ("Does the person sneeze?", "no"),
        ("", "the person does not sit on the stool"),
    ]
    text = qbot.describe(dialog, style="caption").text
    assert "fridge" in text
    assert "bottle" in text
    assert not re.search(f"{GENDERED}|sneez|stool|video", text.lower())


def test_ten_long_commentaries_all_count(caption):
    def commentary(thing):
        steps = (f"the man looks at the {thing} for {n} seconds" for n in range(22))
        return f"{'. '.join(steps)}. he drops the {thing}"

    text = caption(*map(commentary, THINGS))
    assert [thing for thing in THINGS if thing not in text] == []


WORDS = (
    "I my me we not no yes didn't and but then , . ? the a made tea cat Zoë fell on off floor was "
    "it he 's walks room kitchen 😀 3 without never stop that or"
).split()


@settings(max_examples=80)
@given(st.lists(st.lists(st.sampled_from(WORDS), max_size=9).map(" ".join), max_size=3))
def test_jumbled_words_never_bring_in_new_ones(qbot, answers):
    text = qbot.describe([(WHAT, answer) for answer in answers], style="caption").text
    assert text.endswith((".", '"'))
    # Each word stands alone here, so the check does not turn on how a jumble is read.
    typed = [("", word) for answer in answers for word in answer.split()]
    allowed = "nothing known about what happened nobody no not never without didn t yes stop"
    assert unsourced_words(re.sub('".*"', "", text), typed, allowed) == []
