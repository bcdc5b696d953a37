"""Which word may come next: the answers' words in any tense, and grammar that states no fact.

The search offers the model no other, so it cannot invent one.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from typing import NamedTuple

from unseen.qbot.caption.actors import (
    ANYONE,
    FEMALES,
    MALES,
    actor_named,
    actors_by_verb,
    named_actors,
)
from unseen.qbot.caption.passages import PLACES, Passage
from unseen.qbot.lexicon import Lexicon
from unseen.qbot.words import (
    ARTICLES,
    BE,
    CONJUNCTIONS,
    DETERMINERS,
    FIRST_PERSON,
    FUNCTION_WORDS,
    PREPOSITIONS,
    PRONOUNS,
    PUNCTUATION,
    SUBJECTS,
    Word,
    plain,
    texts,
    word_set,
)

# Tuned on the validation dialogs. Each reward is added to a draft's log probability.
WORD_REWARD = 0.9  # for each word other than punctuation
FACT_REWARD = 1.1  # for the first use of a content word
IMPORTANCE_REWARD = 1.5  # also for that first use, times the word's predicted importance
PAIR_REWARD = 2.0  # times the predicted importance of a content word with the one before it
USUAL_LENGTH = 26  # words, after which no more is rewarded
_LONGEST = 48  # words, after which only a full stop may follow

_MOST_USES = 2  # of one content word, and never more often than the answers used it
_PLACE_WINDOW = 4  # words before an -ing word in which a preposition counts as naming a place

_GLUE = word_set(
    ". , 's a an the and then while as is are was be has it its them they their themselves "
    "to of in on at with into from for by that who which some someone something person there"
)
_NEVER = FIRST_PERSON | word_set("you your not no yes ? video clip")
_CANNOT_END = ARTICLES | CONJUNCTIONS | PUNCTUATION | word_set("their his of with to from into at")
_NEVER_AFTER_AN_ARTICLE = _CANNOT_END | PRONOUNS | BE | word_set("in on everything something")
_GENDERS = (
    (MALES | word_set("he him his himself men"), "he him his himself", "man"),
    (FEMALES | word_set("she her herself women"), "she her herself", "woman"),
)
_NOT_ADULTS = word_set("boy girl kid child baby teen teenager son daughter dog cat")
_ACTORS = MALES | FEMALES | word_set("person people kid teenager")
_SETTINGS = PLACES | {"room"}
_OPENS_A_PHRASE = PUNCTUATION | CONJUNCTIONS | PREPOSITIONS | _ACTORS
_BEFORE_A_VERB = SUBJECTS | _ACTORS | word_set("to then someone who")
_TAKES = word_set("take takes took taking give gives gave giving")  # "takes a sip" is "sips"
_VOWEL_SOUND = re.compile(r"[aei]|o(?!ne)|u(?!s[eu]|ni|t[ei])|hour|8")


class Draft(NamedTuple):
    """A sentence under way."""

    words: tuple[Word, ...] = ()
    reward: float = 0.0
    """Added to the log probability, which by itself favours saying little."""

    @property
    def last(self) -> str:
        return self.words[-1].text if self.words else "."


class Summary:
    """The rules for one passage's summary: which words may extend a draft, and their rewards."""

    def __init__(
        self,
        passage: Passage,
        lexicon: Lexicon,
        importance: Mapping[str, float],
        unsure: Container[str] = (),
    ) -> None:
        """`unsure` are the verbs that the answers deny or doubt."""
        self._importance = importance
        self._done_by = actors_by_verb(passage.statements, lexicon)
        self._actors = named_actors(self._done_by)
        self._spellings = {word: word for word in _GLUE}
        self._lemmas: dict[str, str] = {}
        self._mentions: Counter[str] = Counter()
        self._answers: dict[str, set[int]] = defaultdict(set)  # where each lemma was said
        self._free = _SETTINGS | set(passage.seen_words())
        groups = [[plain(text) for text in passage.seen_words()]]
        groups += [statement.sources for statement in passage.statements]
        self._may_act: set[str] = set()  # not the lemmas that were only ever things
        for index, words in enumerate(groups):
            said = ["", "", *texts(words)]
            for word, earlier, before in zip(words, said, said[1:], strict=False):
                if word.text not in _NEVER and lexicon.lemma(word.text) not in unsure:
                    is_thing = before in ARTICLES and earlier not in _TAKES
                    self._allow(word, index, lexicon, is_thing)
        told = set(self._spellings)
        for given, pronouns, noun in _GENDERS:
            if told & given:
                for text in [*pronouns.split(), *([] if told & _NOT_ADULTS else [noun])]:
                    self._spellings.setdefault(text, text)

    def words(self) -> Iterable[str]:
        return self._spellings

    def extend(self, draft: Draft, word: str) -> Draft | None:
        said = texts(draft.words)
        if word in PUNCTUATION and draft.last in PUNCTUATION | ARTICLES | {"and"}:
            return None
        if word == draft.last or said[-2:] == [word, "and"]:
            return None
        if draft.last in ARTICLES and word in _NEVER_AFTER_AN_ARTICLE:
            return None
        if draft.last in _CANNOT_END if word == "." else len(said) >= _LONGEST:
            return None
        if word in said and any(said[i : i + 3] == [*said[-2:], word] for i in range(len(said))):
            return None
        reward = 0.0 if word in PUNCTUATION else WORD_REWARD
        if lemma := self._lemmas.get(word):
            uses = sum(self._lemmas.get(text) == lemma for text in said)
            if uses >= min(_MOST_USES, self._mentions[lemma]) or not self._belongs(word, said):
                return None
            if lemma not in self._may_act and draft.last in _BEFORE_A_VERB:
                return None  # "holds a vacuum" is not "vacuums"
            if not self._has_its_actor(lemma, said):
                return None
            reward += (
                0 if uses else FACT_REWARD + IMPORTANCE_REWARD * self._importance.get(lemma, 0)
            )
            previous = next(filter(None, map(self._lemmas.get, reversed(said))), "")
            reward += PAIR_REWARD * self._importance.get(f"{previous} {lemma}", 0)
        words = (*draft.words, Word(word, self._spellings[word]))
        if draft.last in ("a", "an"):
            article = Word(draft.last, "an" if _VOWEL_SOUND.match(word) else "a")
            words = (*words[:-2], article, words[-1])
        return Draft(words, draft.reward + reward * (len(said) < USUAL_LENGTH))

    def is_complete(self, draft: Draft) -> bool:
        return draft.last == "." and any(word.text in self._lemmas for word in draft.words)

    def _allow(self, word: Word, answer: int, lexicon: Lexicon, is_thing: bool) -> None:
        self._spellings[word.text] = word.typed
        if word.text in FUNCTION_WORDS:
            return
        lemma = lexicon.lemma(word.text)
        self._mentions[lemma] += 1
        self._answers[lemma].add(answer)
        if not is_thing:
            self._may_act.add(lemma)
        inflects = word.typed.islower() and not is_thing
        for form in lexicon.forms(word.text) if inflects else [word.text]:
            self._spellings.setdefault(form, form)
            self._lemmas.setdefault(form, lemma)

    def _has_its_actor(self, lemma: str, said: Sequence[str]) -> bool:
        """A verb may follow only someone who, by the answers, did it."""
        actors = self._done_by.get(lemma, {ANYONE})
        if ANYONE in actors or (said and said[-1] in DETERMINERS):
            return True
        named = (actor for actor in map(actor_named, reversed(said)) if actor in self._actors)
        if (nearest := next(named, None)) is None:  # "someone", who is not Dad or the dog
            return not actors.isdisjoint(FIRST_PERSON | {"he", "she"})
        return nearest in actors

    def _belongs(self, word: str, said: Sequence[str]) -> bool:
        """A subject and its verb, or a verb and its object, must have been in one answer.

        Otherwise "he is standing" and "I hear a baby" could give "a baby is standing".
        """
        if word in self._free | _ACTORS:
            return True
        has_a_place = not PREPOSITIONS.isdisjoint(said[-_PLACE_WINDOW:])
        if word.endswith("ing") and has_a_place and said[-1] not in BE | DETERMINERS:
            return True  # it opens a phrase of its own: "on the bed reading"
        for earlier in reversed(said):
            if earlier in _OPENS_A_PHRASE:
                break
            if earlier in self._lemmas and earlier not in self._free:
                first, second = (self._answers[self._lemmas[text]] for text in (earlier, word))
                return not first.isdisjoint(second)
        return True
