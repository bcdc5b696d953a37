"""An answer as the words that were typed, so that a retelling can leave the rest untouched."""

import re
import unicodedata
from typing import NamedTuple

from unseen.dialog.messages import printable

_WORD = re.compile(
    r"(\s*)((?:https?://|www\.)\S*\w|(?<![\w.+-])[\w.+-]+@[\w.-]*\w"
    r"|(?i:\b(?:i\.e|e\.g|[ap]\.m)\b\.?|\b(?:dr|mrs?|ms|etc|approx)\.)|\d+(?:[.,:]\d+)+\w*"
    r"|[^\W_]+(?:['’‘`´][^\W_]+)*|\S)"
)
# Joiners are left, as emoji and some scripts are spelled with them.
_INVISIBLE = re.compile(
    "[\u00ad\u034f\u061c\u115f\u1160\u180e\u200b\u200e\u200f\u202a-\u202e\u2060-\u206f"
    "\u2800\u3164\ufeff\uffa0]"
)
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")
_APOSTROPHES = str.maketrans("’‘`´", "''''")
_NEGATED = "do does did is are was were has have had ca wo could would should must ai"
_CONTRACTIONS = {f"{verb}nt": f"{verb}n't" for verb in _NEGATED.split()} | {
    "im": "i'm",
    "ive": "i've",
    "thats": "that's",
    "hes": "he's",
    "shes": "she's",
    "theres": "there's",
}


class Typed(NamedTuple):
    """A word or a single sign."""

    space: str
    """What came before it: a space, or nothing."""
    text: str

    @property
    def key(self) -> str:
        """In lower case, with the apostrophe that a hurried typist leaves out."""
        lower = self.text.lower().translate(_APOSTROPHES)
        return _CONTRACTIONS.get(lower, lower)

    @property
    def is_word(self) -> bool:
        return self.text[0].isalnum()


def visible(text: str) -> str:
    """On one line, without what cannot be seen. Empty if nothing can be."""
    text = unicodedata.normalize("NFC", _COLOUR_CODE.sub("", text))  # a Mac may split accents off
    text = re.sub(r"(?<=\w)[ \t]*[\r\n]+\s*(?=\w)", ". ", _INVISIBLE.sub("", text))
    text = " ".join(printable(text).split())
    return text if any(unicodedata.category(char)[0] not in "CMZ" for char in text) else ""


def split_typed(text: str) -> list[Typed]:
    return [Typed(*found) for found in _WORD.findall(text)]


def join_typed(words: list[Typed]) -> str:
    return "".join(space + text for space, text in words).strip()
