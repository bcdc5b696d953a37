"""Turn statements into what the model reads. Training builds its prompts here too."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from unseen.qbot.actors import actors_by_verb, named_actors
from unseen.qbot.evidence import Statement, content
from unseen.qbot.lexicon import Lexicon
from unseen.qbot.vocabulary import Vocabulary
from unseen.qbot.words import FIRST_PERSON, Word, texts, word_set
from unseen.scene.facts import Scene
from unseen.scene.reading import FURNITURE

RETELL, SUMMARISE = "retell", "summary"
TOKEN_LIMITS = {RETELL: 72, SUMMARISE: 320}

PLACES = word_set(
    "kitchen bedroom bathroom hall hallway garage garden office study lounge living dining pantry "
    "basement attic porch stairs closet yard outside upstairs downstairs home work toilet loo shed"
)
_SEATS = frozenset(FURNITURE) | word_set("couch floor ground stool bench")
_ONLOOKER = word_set("video clip scene man woman guy lady person appears seems")
_FAMILY = word_set(
    "mum mom mummy mommy dad daddy grandma grandpa grandad granny gran nan nana hubby auntie uncle"
)
_OBSERVING = re.compile(r"\bi (can |do |would )?(see|hear|think|believe|guess|say|assume|tell)\b")
# So few content words need no summary: with an onlooker's word, without, and about several actors.
_FEW_ONLOOKER_FACTS, _FEW_FACTS, _FEW_SHARED_FACTS = 2, 5, 15


@dataclass(frozen=True)
class Passage:
    """As many statements as the model reads at once."""

    task: str
    statements: tuple[Statement, ...]
    room: str | None = None
    place: str = ""

    def seen_words(self) -> list[str]:
        return f"{f'in the {self.room}' if self.room else ''} {self.place}".split()

    def prompt(self) -> list[str]:
        words = [self.task, ":", *self.seen_words()]
        for statement in self.statements:
            words += _prompt_words(statement)
        return words


def choose_task(statements: Sequence[Statement], lexicon: Lexicon) -> str:
    """An account of what happened is retold whole; an onlooker's commentary is summarised."""
    answers = [word for statement in statements for word in statement.answer]
    if _is_brief(statements, answers, lexicon):
        return RETELL
    # Only someone who lives there knows what people are called.
    if any(w.text in _FAMILY or (w.typed.istitle() and not lexicon.knows(w.text)) for w in answers):
        return RETELL
    said = _OBSERVING.sub("", " ".join(texts(answers))).split()
    commentary = account = 0.0
    for previous, text in zip(["", *said], said, strict=False):
        is_present = previous in ("he", "she") and lexicon.is_form(text, "present")
        commentary += (text in _ONLOOKER) + is_present + 0.4 * (text in ("he", "she", "is"))
        is_past = lexicon.is_past(text) and not lexicon.is_form(text, "base")
        account += 2 * (text in FIRST_PERSON) + 0.5 * is_past
    return SUMMARISE if commentary > max(account, 1) else RETELL


def _is_brief(statements: Sequence[Statement], answers: Sequence[Word], lexicon: Lexicon) -> bool:
    facts = len(content(answers))
    if not _ONLOOKER.isdisjoint(texts(answers)):
        return facts <= _FEW_ONLOOKER_FACTS
    if facts <= _FEW_FACTS:
        return True
    return facts <= _FEW_SHARED_FACTS and len(named_actors(actors_by_verb(statements, lexicon))) > 1


def pack(
    task: str, statements: Sequence[Statement], scene: Scene | None, vocabulary: Vocabulary
) -> list[Passage]:
    """Every statement, in passages within the token limit. Only one clause alone can exceed it."""
    groups: list[list[Statement]] = []
    room_left = 0
    for statement in statements:
        for part in _parts(statement, TOKEN_LIMITS[task], vocabulary):
            size = _size(part, vocabulary)
            if size > room_left:
                groups.append([])
                room_left = TOKEN_LIMITS[task]
            groups[-1].append(part)
            room_left -= size
    passages = [Passage(task, tuple(group)) for group in groups]
    if scene and passages:
        # The answers say what happened; the maps add only where, if no answer did.
        told = {text for statement in statements for text in texts(statement.sources)}
        room = None if told & PLACES else scene.room
        place = "" if told & _SEATS or task == RETELL else scene.last_seen.place()
        passages[0] = replace(passages[0], room=room, place=place)
    return passages


def fits(passage: Passage, vocabulary: Vocabulary) -> bool:
    size = sum(_size(statement, vocabulary) for statement in passage.statements)
    return size <= TOKEN_LIMITS[passage.task]


def _parts(statement: Statement, limit: int, vocabulary: Vocabulary) -> Iterator[Statement]:
    """A long answer in pieces, cut between sentences where that is possible."""
    while _size(statement, vocabulary) > limit and len(statement.clauses) > 1:
        clauses = statement.clauses
        fitting = 1
        while _size(replace(statement, clauses=clauses[: fitting + 1]), vocabulary) <= limit:
            fitting += 1
        stops = [index for index in range(1, fitting + 1) if clauses[index][0].text == "."]
        cut = max(stops, default=fitting)
        yield replace(statement, clauses=clauses[:cut])
        statement = statement.continued(clauses[cut:])
    yield statement


def _size(statement: Statement, vocabulary: Vocabulary) -> int:
    return len(vocabulary.encode(_prompt_words(statement)))


def _prompt_words(statement: Statement) -> list[str]:
    question = [*texts(statement.question), "?"] if statement.question else []
    return ["|", *question, *(["yes"] if statement.affirms else []), *texts(statement.answer)]
