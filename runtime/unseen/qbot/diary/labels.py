"""What the tagger says of each word and of a whole answer. Training and the runtime share this."""

from itertools import accumulate
from typing import Literal, get_args

WORD_LABELS: dict[str, tuple[str, ...]] = {
    # "I", "me" or "my" for whoever answers; `joined` as in "Tom and I".
    "speaker": ("no", "yes", "joined"),
    # A verb that changes with the speaker: "am", "feel", "don't".
    "agrees": ("no", "yes"),
    # The speaker was left out before this word: alone, or with "was", "is" or "has".
    "subject": ("no", "alone", "was", "is", "has"),
    # Punctuation was left out before this word.
    "pause": ("no", "comma", "stop"),
    # It stands outside the statement: "um", "thanks", or the "no" of "no I sat down".
    "aside": ("no", "yes"),
    # Someone or something else that a following "they" could mean; `subject` for "their" too.
    "rival": ("no", "mentioned", "subject"),
    "name": ("no", "yes"),
    # Its part in the scene graph. `unsure` is a verb that is denied, doubted or only possible.
    "role": ("no", "who", "verb", "unsure", "particle", "object", "place"),
}

Form = Literal["statement", "fragment", "quote", "nothing"]
Stance = Literal["open", "yes", "no"]
ANSWER_LABELS: dict[str, tuple[str, ...]] = {"form": get_args(Form), "stance": get_args(Stance)}

Fact = Literal[
    "plea",
    "injury",
    "fall",
    "unwell",
    "purpose",
    "mistake",
    "fine",
    "unhurt",
    "up",
    "event",
    "other",
    "stop",
    "back",
]
"""The README of the tagger's made-up answers explains each."""
FACTS: tuple[Fact, ...] = get_args(Fact)


def columns(labels: dict[str, tuple[str, ...]]) -> dict[str, slice]:
    """Where each label's probabilities stand in the tagger's output."""
    ends = accumulate(map(len, labels.values()))
    return {
        name: slice(end - len(values), end)
        for (name, values), end in zip(labels.items(), ends, strict=True)
    }
