"""A fake Q-BOT whose questions and sentence follow from the turns alone, and that can fail."""

from hypothesis import strategies as st

from unseen.dialog.messages import MAX_CHARACTERS, Description, Question

ENOUGH = "that is all"
TOO_LONG, NOT_UNICODE = "x" * (MAX_CHARACTERS + 1), "caf\udce9"
TYPED = st.text(max_size=6) | st.sampled_from(
    ["", " \n", " tea ", ENOUGH, f" {'🐈' * MAX_CHARACTERS} ", TOO_LONG, NOT_UNICODE]
)


def sentence_of(answers):
    return f"Told: {[answer for answer in answers if answer]!r}"


class FakeInterviewer:
    failure = None

    def ask(self, turns, may_stop):
        if self.failure:
            raise self.failure
        if may_stop and turns[-1:] and turns[-1].answer == ENOUGH:
            return None
        return Question(f"Question {len(turns) + 1}?")

    def concern(self, turns):
        return None

    def describe(self, turns, correction):
        if self.failure:
            raise self.failure
        text = correction or sentence_of(turn.answer for turn in turns)
        told = tuple(turn.answer for turn in turns if turn.answer)
        return Description(text, None, told, (), None, "corrected" if correction else None)
