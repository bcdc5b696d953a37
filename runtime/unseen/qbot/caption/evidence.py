"""What a dialog establishes. Whatever was denied or unknown is gone before the model reads it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

from unseen.dialog.messages import Turn
from unseen.qbot.caption.answers import Reading, read_answer
from unseen.qbot.caption.clauses import Clause
from unseen.qbot.caption.parsing import Action, find_verb, parse
from unseen.qbot.lexicon import Lexicon
from unseen.qbot.words import (
    AUXILIARIES,
    CONJUNCTIONS,
    DETERMINERS,
    FUNCTION_WORDS,
    PUNCTUATION,
    QUESTION_WORDS,
    Word,
    plain,
    split_words,
    texts,
    word_set,
)

EMPTY_WORDS = FUNCTION_WORDS | word_set("happen happens happened happening ever worth noting")
_WHEREABOUTS = word_set("in out up down away back inside outside")
_OPEN_ENDED = word_set("anything anyone anybody something someone")


@dataclass(frozen=True)
class Statement:
    """The positive part of one turn."""

    turn: Turn
    question: Clause
    """Empty if the answer did not accept it."""
    clauses: tuple[Clause, ...]
    affirms: bool = False
    """The question is itself a fact, as the answer was yes."""
    completes: bool = False
    """The answer is a fragment that needs the question: "What did you eat?" "Toast"."""

    @property
    def answer(self) -> list[Word]:
        return [word for clause in self.clauses for word in clause]

    @property
    def sources(self) -> list[Word]:
        """The words that a sentence may take from this turn."""
        return [*(self.question if self.affirms or self.completes else ()), *self.answer]

    def continued(self, clauses: Sequence[Clause]) -> "Statement":
        """A later part of the same answer."""
        return Statement(self.turn, (), _trimmed(clauses))


@dataclass(frozen=True)
class Heard:
    """All that one turn gave."""

    reading: Reading
    statement: Statement | None = None
    denied: frozenset[str] = frozenset()
    actions: tuple[Action, ...] = ()


def content(words: Sequence[Word]) -> list[str]:
    return [word.text for word in words if word.text not in EMPTY_WORDS]


class Listener:
    """Reads turns. A dialog's earlier turns come back with every question, so they are cached."""

    def __init__(self, lexicon: Lexicon, remembered_turns: int = 32) -> None:
        self.lexicon = lexicon
        self.hear = lru_cache(remembered_turns)(self._hear)

    def statements(self, turns: Sequence[Turn]) -> list[Statement]:
        """In order, without clauses that only repeat an earlier one."""
        statements = []
        said: set[tuple[str, ...]] = set()
        for turn in turns:
            if (statement := self.hear(turn).statement) is None:
                continue
            fresh = []
            for clause in statement.clauses:
                key = tuple(t for t in texts(clause) if t not in PUNCTUATION | CONJUNCTIONS)
                if key not in said or statement.completes or len(key) < 2:
                    fresh.append(clause)
                said.add(key)
            if fresh or statement.affirms:
                clauses = _trimmed(fresh, statement.affirms)
                statements.append(replace(statement, clauses=clauses))
        return statements

    def _hear(self, turn: Turn) -> Heard:
        reading = read_answer(turn.answer or "", self.lexicon)
        question = _last_sentence(turn.question.text)
        asked = texts(question)
        is_open = bool(QUESTION_WORDS & set(asked[:3])) and asked[0] not in AUXILIARIES
        denied = reading.denied
        if reading.stance == "no" and not is_open:
            denied |= set(content(question))

        clauses = reading.asserted
        answer = [word for clause in clauses for word in clause]
        has_verb = any(find_verb(texts(clause), self.lexicon) is not None for clause in clauses)
        affirms = (
            reading.stance == "yes"
            and not is_open
            and "not" not in asked
            and self._adds_to(question, answer, has_verb)
            and not denied & set(asked)
        )
        if not affirms and not content(answer) and not _tells_anyway(answer, asked):
            return Heard(reading, None, denied)
        offers_a_choice = "or" in asked and set() < set(content(answer)) <= set(asked)
        completes = (
            not affirms
            and reading.stance != "no"
            and (is_open or offers_a_choice or bool(_OPEN_ENDED & set(asked)))
            and not has_verb
            and not denied & set(asked)
        )
        kept = question if is_open or affirms or completes or offers_a_choice else ()
        if offers_a_choice:
            # Only the chosen half is true, so none of the question's own words may be used.
            kept, completes = tuple(w for w in kept if w.text in FUNCTION_WORDS - {"or"}), False
        statement = Statement(turn, kept, _trimmed(clauses, affirms), affirms, completes)
        return Heard(reading, statement, denied, tuple(parse(answer, self.lexicon)))

    def _adds_to(self, question: Clause, answer: list[Word], has_verb: bool) -> bool:
        """Whether a yes tells something that the rest of the answer does not."""
        asked = set(texts(question))
        if has_verb and (_OPEN_ENDED - {"someone"} & asked or "or" in asked):
            return False
        if not content(question):
            return "there" in asked and bool({"anyone", "anybody"} & asked)
        return not (has_verb and self._repeats_the_verb(answer, question))

    def _repeats_the_verb(self, answer: Sequence[Word], question: Clause) -> bool:
        claims = content(
            [word for before, word in pairwise(question) if before.text not in DETERMINERS]
        )
        verbs = (text for text in claims if self.lexicon.is_form(text, "base", "gerund"))
        verb = next(verbs, claims[0] if claims else "")
        return self.lexicon.lemma(verb) in map(self.lexicon.lemma, content(answer))


def _last_sentence(question: str) -> Clause:
    """The question proper, without a lead-in about what was seen."""
    words = split_words(question)
    while words and words[-1].text in PUNCTUATION:
        del words[-1]
    starts = [index + 1 for index, word in enumerate(words) if word.text in (".", "?")]
    words = words[max(starts, default=0) :]
    return tuple(plain(w.text) if i == 0 or w.typed.islower() else w for i, w in enumerate(words))


def _trimmed(clauses: Sequence[Clause], follows_a_yes: bool = False) -> tuple[Clause, ...]:
    """Without the punctuation or conjunction that tied the first clause to a dropped one."""
    if not clauses:
        return ()
    first = clauses[0]
    links = word_set("and instead" if follows_a_yes else "and instead but so because")
    while first[0].text in PUNCTUATION | links and first[1:]:
        first = first[1:]
    return (first, *clauses[1:])


def _tells_anyway(answer: list[Word], asked: list[str]) -> bool:
    """Answers such as "me" or "I was out" tell something with no content word."""
    said = texts(answer)
    is_whereabouts = not _WHEREABOUTS.isdisjoint(said[-1:]) and (len(said) > 2 or "where" in asked)
    return "me" in said or "us" in said or is_whereabouts
