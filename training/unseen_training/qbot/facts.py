"""Which facts a reference sentence holds, and how telling each is."""

import math
from collections import Counter
from collections.abc import Sequence

from unseen.qbot.caption.importance import facts_by_word
from unseen.qbot.lexicon import Lexicon
from unseen.qbot.words import Word, split_words, texts
from unseen_training.data.avsd import Recording


class FactWeights:
    """A fact weighs from 0, if every summary has it, to 1, if one alone does."""

    def __init__(self, recordings: Sequence[Recording], lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._counts = Counter(f for r in recordings for f in self.facts(split_words(r.summary)))
        self._summaries = len(recordings) + 1

    def facts(self, words: Sequence[Word]) -> set[str]:
        found = facts_by_word(texts(words), self._lexicon)
        return {fact for _, facts in found for fact in facts if not fact.startswith(" ")}

    def of(self, reference: str) -> dict[str, float]:
        return {
            fact: 1 - math.log(self._counts[fact] or 1, self._summaries)
            for fact in self.facts(split_words(reference))
        }
