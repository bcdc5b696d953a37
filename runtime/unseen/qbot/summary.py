"""Grounding for a commentary: the answers' words in any tense, and grammar that states no fact."""

from collections import Counter
from collections.abc import Iterable

from unseen.qbot.grounding import Draft, is_malformed
from unseen.qbot.lexicon import Lexicon
from unseen.qbot.passages import Passage
from unseen.qbot.words import (
    ARTICLES,
    CONJUNCTIONS,
    FIRST_PERSON,
    FUNCTION_WORDS,
    PUNCTUATION,
    Word,
    plain,
    texts,
    word_set,
)

MALE = word_set("he him his himself man men boy guy male gentleman")
FEMALE = word_set("she her herself woman women girl lady female")

_CANNOT_END = ARTICLES | CONJUNCTIONS | PUNCTUATION | word_set("their his of with to from into at")


class Summary:
    """Any of the answers' words, in any tense, and grammar words that state no fact."""

    GLUE = word_set(
        ". , 's a an the and then while as is are was be has it its them they their themselves "
        "to of in on at with into from for by that who which some someone something person there"
    )
    word_reward = 0.6
    fact_reward = 0.6
    _LONGEST = 48

    def __init__(self, passage: Passage, lexicon: Lexicon) -> None:
        self._lemmas: dict[str, str] = {}
        self.spellings = {word: word for word in self.GLUE}
        self._mentions: Counter[str] = Counter()
        sources = [plain(text) for text in passage.seen_words()]
        sources += [word for statement in passage.statements for word in statement.sources]
        for word in sources:
            if word.text in FIRST_PERSON | word_set("you your not no yes ? video clip"):
                continue
            self.spellings[word.text] = word.typed
            if word.text not in FUNCTION_WORDS:
                self._mentions[lemma := lexicon.lemma(word.text)] += 1
                for form in lexicon.forms(word.text) if word.typed.islower() else [word.text]:
                    self.spellings.setdefault(form, form)
                    self._lemmas.setdefault(form, lemma)
        told = set(texts(sources))
        adults = not told & word_set("boy girl kid child baby teen teenager son daughter dog cat")
        for given, pronouns, noun in (
            (MALE, "he him his himself", "man"),
            (FEMALE, "she her herself", "woman"),
        ):
            if told & given:
                for text in [*pronouns.split(), *([noun] if adults else [])]:
                    self.spellings.setdefault(text, text)

    def words(self) -> Iterable[str]:
        return self.spellings

    def extend(self, draft: Draft, word: str) -> Draft | None:
        said = texts(draft.words)
        if is_malformed(draft, word) or word == draft.last:
            return None
        if word == "." and draft.last in _CANNOT_END:
            return None
        if len(said) >= self._LONGEST and word != ".":
            return None
        if any(said[i : i + 3] == [*said[-2:], word] for i in range(len(said) - 2)):
            return None
        reward = draft.reward + (0 if word in PUNCTUATION else self.word_reward)
        if lemma := self._lemmas.get(word):
            uses = sum(self._lemmas.get(text) == lemma for text in said)
            if uses >= min(2, self._mentions[lemma]):
                return None
            reward += 0 if uses else self.fact_reward
        return Draft((*draft.words, Word(word, self.spellings[word])), reward)

    def is_complete(self, draft: Draft) -> bool:
        return draft.last == "." and any(word.text in self._lemmas for word in draft.words)
