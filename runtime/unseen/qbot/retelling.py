"""Grounding for an account: every word of the answers, in their order, with grammar between.

Keeping the order keeps who did what to whom.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from unseen.qbot.evidence import Statement
from unseen.qbot.grounding import Draft, is_malformed
from unseen.qbot.lexicon import Lexicon
from unseen.qbot.parsing import parse
from unseen.qbot.passages import Passage
from unseen.qbot.words import (
    ARTICLES,
    BE,
    DETERMINERS,
    FIRST_PERSON,
    FUNCTION_WORDS,
    QUESTION_WORDS,
    SUBJECTS,
    Word,
    plain,
    texts,
    word_set,
)

_GLUE = ARTICLES | word_set(". , and someone it was were")
_LONGEST_GLUE = 9
_REWARD = 3.0  # for each filled slot, so that beams which get on are the ones kept
_THIRD_PERSON = {
    **dict.fromkeys(["i", "we", "you"], "resident they"),
    **dict.fromkeys(["me", "us"], "resident them"),
    **dict.fromkeys(["my", "our", "your"], "resident their"),
    **dict.fromkeys(["myself", "ourselves", "yourself"], "themselves"),
    **dict.fromkeys(["anyone", "anybody"], "someone"),
    "mine": "resident theirs",
    "anything": "something",
    "any": "some",
}
# The grammar that a word of the question calls for, whatever the answer.
_CALLS_FOR = {
    **dict.fromkeys(["next", "after", "afterwards", "then", "end"], "then"),
    **dict.fromkeys(["first", "start", "begin", "beginning"], "at first"),
    **dict.fromkeys(FIRST_PERSON | {"you", "your"}, "resident 's"),
    **dict.fromkeys(["we", "us"], "resident 's others"),
    **dict.fromkeys(["my", "our"], "resident 's their"),
    "before": "earlier",
    "they": "they",
}
_VAGUE = word_set("else anything something")
_FRAGMENT_NEEDS = {"where": "in to from", "room": "in", "people": "person", "or": "had"}


@dataclass(frozen=True)
class _Slot:
    forms: dict[str, str]
    """The words that fill it, with their spelling."""
    optional: bool = False
    active: bool = False
    """A verb that an added "was" would turn round: "Zoë fed" is not "Zoë was fed"."""


def _as_spelled(words: Iterable[str]) -> dict[str, str]:
    return {word: word for word in words}


class Retelling:
    def __init__(self, passage: Passage, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._glue = _as_spelled(_GLUE)
        self._slots = [_Slot({text: text}) for text in passage.seen_words()]
        # "Are you hurt?" must not become "the resident hurt".
        self._needs_be = any(s.affirms and s.question[0].text in BE for s in passage.statements)
        earlier: list[Word] = []
        for statement in passage.statements:
            self._add_question(statement)
            if (statement.affirms or statement.completes) and "you" in texts(statement.question):
                earlier += map(plain, ["i", "did", "."])  # the subject so far is the resident
            for index, word in enumerate(statement.answer):
                self._slots.append(self._answer_slot(word, index, earlier))
                earlier.append(word)
            earlier.append(Word(".", "."))
            for text in {*texts(statement.question), *FIRST_PERSON & set(texts(earlier))}:
                self._glue |= _as_spelled(_CALLS_FOR.get(text, "").split())
        required = [index for index, slot in enumerate(self._slots) if not slot.optional]
        self._end = max(required, default=-1) + 1

    def words(self) -> Iterable[str]:
        return set(self._glue).union(*(slot.forms for slot in self._slots))

    def extend(self, draft: Draft, word: str) -> Draft | None:
        # Once all is told, another sentence could only be grammar with nothing in it.
        if is_malformed(draft, word) or self.is_complete(draft):
            return None
        for index in range(draft.slot, len(self._slots)):
            slot = self._slots[index]
            if word in slot.forms and not (slot.optional and word in _GLUE):
                if slot.active and draft.glue and draft.last in BE:
                    return None
                reward = draft.reward + (0 if slot.optional else _REWARD)
                return Draft((*draft.words, Word(word, slot.forms[word])), reward, index + 1)
            if not slot.optional:
                break
        if word in self._glue and draft.glue < _LONGEST_GLUE:
            words = (*draft.words, Word(word, self._glue[word]))
            return Draft(words, draft.reward, draft.slot, draft.glue + 1)
        return None

    def is_complete(self, draft: Draft) -> bool:
        if self._needs_be and BE.isdisjoint(texts(draft.words)):
            return False
        return draft.slot >= self._end and draft.last == "." and len(draft.words) > 1

    def _add_question(self, statement: Statement) -> None:
        """A yes makes the question's facts compulsory; a fragment may borrow its words."""
        if not (statement.affirms or statement.completes):
            return
        asked = texts(statement.question)
        compulsory = statement.affirms and not ({"or", "anyone"} & set(asked) and statement.clauses)
        awaits_a_past_tense = compulsory and asked[0] == "did"
        for before, word in zip(["", *asked], statement.question, strict=False):
            self._glue |= _as_spelled(_FRAGMENT_NEEDS.get(word.text, "").split())
            if word.text in QUESTION_WORDS or word.text.startswith("happen"):
                continue
            forms = {word.text: word.typed}
            if before not in DETERMINERS:  # a verb may change its tense, but no noun its number
                forms = _as_spelled(self._lexicon.verb(word.text) or ()) | forms
            if word.text in _THIRD_PERSON:
                forms = _as_spelled(_THIRD_PERSON[word.text].split())
            is_fact = word.text not in FUNCTION_WORDS - word_set("on off out down up or")
            is_verb = before in SUBJECTS or self._lexicon.is_form(word.text, "base")
            if awaits_a_past_tense and is_verb and before not in DETERMINERS | {"did"}:
                # With no known past tense nothing fills the slot, and the turn is quoted.
                pasts = self._lexicon.pasts(word.text)
                if is_fact:
                    forms = _as_spelled(pasts)
                awaits_a_past_tense = not (is_fact or pasts)
            if compulsory and (is_fact or (word.text in _VAGUE and not statement.clauses)):
                self._slots.append(_Slot(forms))
            else:
                self._glue |= forms

    def _answer_slot(self, word: Word, index: int, earlier: list[Word]) -> _Slot:
        optional = word.text in ARTICLES | word_set(". , and")
        actions = parse(earlier, self._lexicon) if word.text in SUBJECTS | FIRST_PERSON else []
        subject = texts(actions[-1].who) if actions else None
        if word.text in SUBJECTS:
            # A subject may be left out only where it is the same as the one before.
            optional = subject == [word.text] or (word.text == "i" and subject == [])
        if word.text in FIRST_PERSON:
            forms = _THIRD_PERSON[word.text].split()
            # After another subject, "the puppy chewed their slipper" would be the puppy's.
            is_clear = subject == [] or not {"i", "we", "me"}.isdisjoint(subject or ())
            return _Slot(_as_spelled(forms if is_clear else forms[:1]), optional)
        if word.text in BE:
            return _Slot(_as_spelled(("was", "were") if word.text[0] == "w" else ("is", "are")))
        spellings = {word.text: word.typed}
        verb = self._lexicon.verb(word.text)
        if verb and verb.base == word.text and word.typed.islower():
            # "I think" becomes "the resident thinks", and "make tea" becomes "made tea".
            if index == 0:
                spellings |= _as_spelled([verb.past])
            if index == 0 or not {"i", "and"}.isdisjoint(texts(earlier[-2:])):
                spellings |= _as_spelled([verb.present])
        active = self._lexicon.is_past(word.text) and not self._lexicon.is_noun(word.text)
        return _Slot(spellings, optional, active)
