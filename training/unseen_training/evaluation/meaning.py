"""Find what a diary entry lost of a statement.

This is the check on Q-BOT, so it imports nothing of the runtime's: it has its own word lists, and
LemmInflect for word forms.
"""

import re
from collections import Counter
from functools import cache

from lemminflect import getAllLemmas

# What a change of person may replace.
_PERSON = frozenset(
    "i me my mine myself im ive m ve ll d s am is are was were have has do does".split()
)
_DENIAL = re.compile(
    r"\b(can)(?:not|'?t)\b|\b(do|does|did|is|are|was|were|has|have|had|wo|could|would|should|ai)n'?t\b"
)
_FRAME = re.compile(r'(?:The resident|Asked ".*?", the resident) said: "')


def lost_words(statement: str, entry: str) -> list[str]:
    """The words, numbers and denials that the entry lacks, or has fewer times."""
    written = Counter(_words(entry))
    lost = []
    for word in _words(statement):
        if word in _PERSON:
            continue
        kept = word if written[word] else next((w for w in +written if word in _lemmas(w)), None)
        if kept is None:
            lost.append(word)
        else:
            written[kept] -= 1
    return lost


def is_quoted(entry: str) -> bool:
    return bool(_FRAME.search(entry))


def _words(text: str) -> list[str]:
    plain = _DENIAL.sub(r"\1\2 not", re.sub("[’‘`´]", "'", text.lower()))
    return re.findall(r"\d+(?:[.,:/]\d+)+|[^\W_]+|[%$£€]", plain)


@cache
def _lemmas(word: str) -> frozenset[str]:
    return frozenset(getAllLemmas(word).get("VERB", ()))
