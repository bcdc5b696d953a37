import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from unseen import UnseenError
from unseen.qbot.messages import Relation
from unseen_training.evaluation.residents import score_residents
from unseen_training.evaluation.sources import unsourced_words

WHAT = "What happened?"
GENDERED = r"\b(he|she|his|her|him|man|woman|boy|girl)\b"


@pytest.fixture
def fall(room):
    bed = ("bed", 10, 34, 50, 54)
    return room(bed, ("person", 70, 16, 80, 58)), room(bed, ("person", 20, 55, 60, 64))


@pytest.mark.parametrize(
    ("dialog", "sentence"),
    [
        ([(WHAT, "made tea")], "Someone made tea."),
        ([(WHAT, "I made some tea")], "The resident made some tea."),
        ([(WHAT, "I was just getting water")], "The resident was getting water."),
        ([(WHAT, "my mum dropped her keys")], "The resident's mum dropped her keys."),
        ([(WHAT, "Zoë fed Biscuit")], "Zoë fed Biscuit."),
        ([(WHAT, "MADE TEA ☕")], "Someone made tea."),
        ([("Did you leave the room?", "yep")], "The resident left the room."),
        ([(WHAT, "Will shut the window at -5°C")], "Will shut the window at -5°C."),
        ([("Did you take your pills?", "yes took them")], "The resident took their pills."),
        ([("What did you eat?", "toast")], "The resident ate toast."),
        ([("Did you pick anything up?", "yes")], "The resident picked something up."),
        ([(WHAT, "the puppy chewed my slipper")], "The puppy chewed the resident's slipper."),
        ([(WHAT, "I had coffee not tea")], "The resident had coffee."),
        ([(WHAT, "I was reading not sleeping")], "The resident was reading."),
        ([(WHAT, "I washed the dishes not the pans")], "The resident washed the dishes."),
        ([(WHAT, "I had lunch no dessert")], "The resident had lunch."),
        ([(WHAT, "it was Tom not me")], "It was Tom."),
        ([(WHAT, "I was probably not asleep")], "Nothing is known about what happened."),
        ([(WHAT, "he seems to make no sound")], "Nothing is known about what happened."),
        ([(WHAT, "I read"), ("Did you leave the room?", "no")], "The resident read."),
        ([(WHAT, "I fell and couldn't get up")], "The resident fell and could not get up."),
        ([(WHAT, "Ich habe Tee gemacht")], 'The resident said: "Ich habe Tee gemacht".'),
        ([("Did you fall?", "sí")], 'Asked "Did you fall?", the resident said: "sí".'),
        ([(WHAT, "i don't know"), (WHAT, None)], "Nothing is known about what happened."),
        ([], "Nothing is known about what happened."),
    ],
)
def test_sentences(qbot, dialog, sentence):
    assert qbot.describe(dialog).text == sentence


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        (WHAT, "false alarm"),
        (WHAT, "wet floor"),
        (WHAT, "just me"),
        ("Was anyone else in the room?", "only us"),
        (WHAT, "done the dishes"),
        (WHAT, "I made coffee. no wait, tea"),
        (WHAT, "I never touched the stove but Tom did"),
        (WHAT, "made tea (green)"),
        (WHAT, "<b>made tea</b>"),
        (WHAT, "you woke me up"),
        ("Did you drop your phone?", "no, my keys"),
        ("Why did you fall?", "dizzy"),
    ],
)
def test_what_a_retelling_could_twist_is_quoted(qbot, question, answer):
    assert qbot.describe([(question, answer)]).text.endswith(f'resident said: "{answer}".')


@pytest.mark.parametrize(
    ("deed", "past"),
    [("water the plants", "watered"), ("dust the shelf", "dusted"), ("hoover it", "hoovered")],
)
def test_a_yes_to_did_is_in_the_past_or_quoted(qbot, deed, past):
    text = qbot.describe([(f"Did you {deed}?", "I did")]).text
    assert past in text or text.startswith(f'Asked "Did you {deed}?"')


def test_a_quotation_keeps_its_place(qbot):
    dialog = [(WHAT, "dropped a mug (blue)"), ("What did you do next?", "I picked it up")]
    text = qbot.describe(dialog).text
    assert text.index("dropped a mug") < text.index("picked it up")


@pytest.mark.parametrize("who", ["dad", "Priyanka"])
def test_someone_known_never_becomes_a_stranger(qbot, who):
    text = qbot.describe([(WHAT, f"{who} is cooking dinner, he is hungry, he looks tired")]).text
    assert text.lower().startswith(f"{who.lower()} is cooking dinner")


def test_a_summary_turns_no_thing_into_an_action(qbot):
    answers = ["he has a broom and a vacuum", "the man is in the hall"]
    text = qbot.describe([("", answer) for answer in answers]).text
    assert not re.search(r"hall and vacuum|to vacuum|vacuum(s|ing|ed)", text)


def test_a_summary_matches_each_article_to_its_word(qbot):
    answers = ["the older guy walks into the entryway", "he opens the umbrella and eats the apple"]
    assert not re.search(r"(?i)\ba [aeiou]", qbot.describe([("", a) for a in answers]).text)


def test_the_tuning_dialogs(qbot):
    assert score_residents(qbot, "valid", None)["wrong"] == []


@pytest.mark.parametrize("answers", [[], [None], ["don't know", "no idea"], ["🤷"], ["no"]])
def test_with_nothing_told_it_says_what_the_maps_show(qbot, fall, answers):
    description = qbot.describe([(WHAT, answer) for answer in answers], *fall)
    assert description.text == description.seen
    assert description.text == "In the bedroom, someone ended up on the floor by the bed."
    assert description.told == ()


@pytest.mark.parametrize(
    ("answer", "sentence"),
    [
        ("I read in the office", "The resident read in the office."),
        ("it wasn't the bedroom, I was reading", "The resident was reading."),
        ("I wasn't on the floor", "In the bedroom, someone was in view."),
        ("nobody was there", "The resident said that nobody was there."),
    ],
)
def test_an_answer_overrules_the_maps(qbot, fall, answer, sentence):
    assert qbot.describe([(WHAT, answer)], *fall).text == sentence


def test_seen_and_told_stay_apart(qbot, fall):
    answer = "Zoë picked up the keys from the table"
    description = qbot.describe([(WHAT, answer), ("Did someone fall?", "no")], *fall)
    assert description.told == (answer,)
    assert description.graph == (
        Relation("someone", "end up", None, "on the floor by the bed", "seen"),
        Relation("Zoë", "pick up", "the keys", "from the table", "told"),
    )


def test_a_commentary_is_summarised_with_no_gender_unless_given(qbot):
    dialog = [
        ("", "there is one person in the video"),
        ("", "the person walks into the kitchen and opens the fridge"),
        ("", "the person takes out a bottle and drinks from it"),
        ("Does the person sneeze?", "no"),
        ("", "the person does not sit on the stool"),
    ]
    text = qbot.describe(dialog).text
    assert "fridge" in text
    assert "bottle" in text
    assert not re.search(f"{GENDERED}|sneez|stool|video", text.lower())


@pytest.mark.parametrize(
    ("answers", "mix_up"),
    [
        (["he is standing still", "the video has the sound of a baby"], r"baby (is )?stand"),
        (
            [
                "he is standing still",
                "the video has the sound of a baby",
                "the man stays there for the whole video",
            ],
            r"baby (is )?stand",
        ),
        (["he is sitting down", "a baby can be heard in the video"], r"baby[^.]* sit"),
        (
            ["the man is doing homework and the woman is cooking", "he gets a snack, she laughs"],
            r"(She|woman)( is cooking and)? gets",
        ),
    ],
)
def test_a_summary_does_not_mix_up_who_did_what(qbot, answers, mix_up):
    assert not re.search(mix_up, qbot.describe([("", answer) for answer in answers]).text)


def test_a_short_account_of_several_actors_is_retold_whole(qbot):
    answers = ["she is feeding the dog, the cat is asleep on the sofa", "she goes out"]
    text = qbot.describe([(WHAT, answer) for answer in answers]).text
    assert re.search(r"She is feeding the dog.*cat is asleep on the sofa.*[Ss]he goes out", text)


THINGS = "kettle toaster window ladder hammer blanket candle guitar bucket mirror".split()


def test_ten_long_accounts_all_count(qbot):
    def account(thing):
        steps = (f"I moved box {thing[:3]}{n} across the hall" for n in range(25))
        return f"{', '.join(steps)[:900].rpartition(',')[0]}. Then I cleaned the {thing}"

    dialog = [(WHAT, account(thing)) for thing in THINGS]
    assert min(len(answer) for _, answer in dialog) > 850
    text = qbot.describe(dialog).text
    assert [thing for thing in THINGS if f"cleaned the {thing}" not in text] == []


def test_no_sentence_is_left_without_a_fact(qbot):
    questions = [WHAT, "What were you doing at the beginning?", "What else did you do?"]
    questions += [
        f"What did you do {when}?" for when in ("afterwards", "after that", "after eating", "next")
    ]
    questions += ["How did it end?", "What happened next?", "What did you do before eating?"]
    counts = 530, 532, 534, 536, 540, 542, 544, 549, 550, 552
    dialog = [(asked, f"I ate {n} grapes") for asked, n in zip(questions, counts, strict=True)]
    assert all("grapes" in sentence for sentence in qbot.describe(dialog).text.split(". "))


def test_ten_long_commentaries_all_count(qbot):
    def commentary(thing):
        steps = (f"the man looks at the {thing} for {n} seconds" for n in range(22))
        return f"{'. '.join(steps)}. he drops the {thing}"

    text = qbot.describe([(WHAT, commentary(thing)) for thing in THINGS]).text
    assert [thing for thing in THINGS if thing not in text] == []


def test_an_endless_clause_is_quoted_whole(qbot):
    answer = "moved the " + "big red " * 120 + "sofa"
    assert answer in qbot.describe([(WHAT, answer)]).text


WORDS = (
    "I my me we not no yes didn't and but then , . ? the a made tea cat Zoë fell on off floor was "
    "it he 's walks room kitchen 😀 3 without never stop that or"
).split()


@settings(max_examples=150)
@given(st.lists(st.lists(st.sampled_from(WORDS), max_size=9).map(" ".join), max_size=3))
def test_jumbled_words_never_bring_in_new_ones(qbot, answers):
    text = qbot.describe([(WHAT, answer) for answer in answers]).text
    # Each word stands alone here, so the check does not turn on how a jumble is read.
    typed = [("", word) for answer in answers for word in answer.split()]
    allowed = "nothing known about what happened nobody no not never without"
    assert unsourced_words(re.sub('".*"', "", text), typed, allowed) == []


@settings(max_examples=100)
@given(st.text(max_size=40), st.text(max_size=60))
def test_any_text_gives_a_printable_sentence(qbot, question, answer):
    text = qbot.describe([(question, answer)]).text
    assert text
    assert not re.search(r"[\x00-\x1f\x7f-\x9f]", text)


@pytest.mark.parametrize(
    ("dialog", "reason"),
    [
        ([(WHAT, "x" * 1001)], "1,001 characters; shorten it to 1,000"),
        ([(WHAT, "tea")] * 11, "10 questions at most"),
        ([(WHAT, 3)], "must be text"),
        ([(WHAT, "\udce9")], "not valid Unicode"),
        (["made tea"], "pairs"),
    ],
)
def test_refusals(qbot, dialog, reason):
    with pytest.raises(UnseenError, match=reason):
        qbot.describe(dialog)


def test_threads_share_one_qbot(qbot):
    dialogs = [[(WHAT, f"I cleaned the {thing}")] for thing in THINGS]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(qbot.describe, dialogs)) == list(map(qbot.describe, dialogs))
