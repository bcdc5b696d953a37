"""English words and their inflections."""

from dataclasses import dataclass
from typing import NamedTuple

from unseen.qbot.words import FUNCTION_WORDS


class Verb(NamedTuple):
    """The five forms of one verb, such as take, takes, took, taken and taking."""

    base: str
    present: str
    past: str
    participle: str
    gerund: str


@dataclass(frozen=True)
class WordLists:
    """The bundle's `lexicon.json`. An entry is a word's forms, with spaces between them."""

    verbs: list[str]
    nouns: list[str]
    others: list[str]


class Lexicon:
    """Looks up whether a word is a known noun or verb, and its other forms."""

    def __init__(self, lists: WordLists) -> None:
        self._verbs: dict[str, tuple[Verb, ...]] = {}
        for entry in lists.verbs:
            alone = (Verb(*entry.split()),)  # shared by its forms, as few are another verb's too
            for form in set(alone[0]):
                self._verbs[form] = self._verbs.get(form, ()) + alone
        self._nouns = {form: entry for entry in lists.nouns for form in entry.split()}
        self._others = FUNCTION_WORDS | set(lists.others)

    def knows(self, word: str) -> bool:
        return word in self._nouns or word in self._verbs or word in self._others

    def is_noun(self, word: str) -> bool:
        return word in self._nouns

    def present(self, base: str) -> str:
        """Such as "tries" for "try"; `base` itself if it is no verb's."""
        return next((v.present for v in self._verbs.get(base, ()) if v.base == base), base)

    def verb(self, word: str) -> Verb | None:
        """The likeliest verb that `word` is a form of."""
        return next(iter(self._verbs.get(word, ())), None)

    def is_form(self, word: str, *forms: str) -> bool:
        """Whether `word` is one of the named fields of some verb."""
        verbs = self._verbs.get(word, ())
        return any(getattr(verb, form) == word for verb in verbs for form in forms)

    def is_past(self, word: str) -> bool:
        """An unknown word counts if it ends in -ed, to cover rare verbs and typing slips."""
        return self.is_form(word, "past") or (word.endswith("ed") and not self.knows(word))

    def forms(self, word: str) -> set[str]:
        """`word` in every tense and number."""
        return {word, *self._nouns.get(word, "").split(), *(self.verb(word) or ())}

    def lemma(self, word: str) -> str:
        verb = self.verb(word)
        return verb.base if verb else self._nouns.get(word, word).partition(" ")[0]
