import pytest

from unseen.dialog.messages import Relation

WHAT = "What happened?"


def test_seen_and_told_stay_apart(qbot, fall):
    answer = "Zoë picked up the keys from the table"
    description = qbot.describe([(WHAT, answer)], *fall)
    assert description.told == (answer,)
    assert description.graph == (
        Relation("someone", "end up", None, "on the floor by the bed", "seen"),
        Relation("Zoë", "pick up", "the keys", "from the table", "told"),
    )


@pytest.mark.parametrize(
    ("answers", "deeds"),
    [
        (
            ["made tea and fed my cat"],
            ["the resident make tea", "the resident feed the resident's cat"],
        ),
        (["I heard a bang. Dad tripped"], ["the resident hear a bang", "Dad trip"]),
        (["I didn't fall, I sat down"], ["the resident sit down"]),
        (["Nothing fell"], []),
        (["nobody came"], []),
        (["I didn't take my pills"], []),
        (["I took no pills"], []),
        (["I never eat or drink at night"], []),
        (["I nearly fell"], []),
        (["I don't think I fell"], []),
        (["Did I fall? I don't remember"], []),
        (["I took my pills", "actually I didn't take them"], []),
    ],
)
def test_it_holds_nothing_that_was_denied_or_doubted(qbot, answers, deeds):
    graph = qbot.describe([(WHAT, answer) for answer in answers]).graph
    assert [" ".join(filter(None, (r.who, r.action, r.object))) for r in graph] == deeds
