"""Turn statements into what the model reads. Training builds its prompts here too."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from unseen.qbot.caption.evidence import Statement
from unseen.qbot.caption.vocabulary import Vocabulary
from unseen.qbot.words import texts, word_set
from unseen.scene.facts import Scene
from unseen.scene.reading import FURNITURE

SUMMARISE = "summary"
TOKEN_LIMIT = 320  # tokens of statements in one passage; more start another passage

PLACES = word_set(
    "kitchen bedroom bathroom hall hallway garage garden office study lounge living dining pantry "
    "basement attic porch stairs closet yard outside upstairs downstairs home work toilet loo shed"
)
_SEATS = frozenset(FURNITURE) | word_set("couch floor ground stool bench")


@dataclass(frozen=True)
class Passage:
    """As many statements as the model reads at once."""

    statements: tuple[Statement, ...]
    room: str | None = None
    place: str = ""

    def seen_words(self) -> list[str]:
        return f"{f'in the {self.room}' if self.room else ''} {self.place}".split()

    def prompt(self, task: str = SUMMARISE) -> list[str]:
        words = [task, ":", *self.seen_words()]
        for statement in self.statements:
            words += _prompt_words(statement)
        return words


def pack(
    statements: Sequence[Statement], scene: Scene | None, vocabulary: Vocabulary
) -> list[Passage]:
    """Group the statements into passages. Only a single long clause can exceed the limit."""
    groups: list[list[Statement]] = []
    room_left = 0
    for statement in statements:
        for part in _parts(statement, TOKEN_LIMIT, vocabulary):
            size = _size(part, vocabulary)
            if size > room_left:
                groups.append([])
                room_left = TOKEN_LIMIT
            groups[-1].append(part)
            room_left -= size
    passages = [Passage(tuple(group)) for group in groups]
    if scene and passages:
        # The answers say what happened; the maps add only where, if no answer did.
        told = {text for statement in statements for text in texts(statement.sources)}
        room = None if told & PLACES else scene.room
        place = "" if told & _SEATS else scene.last_seen.place()
        passages[0] = replace(passages[0], room=room, place=place)
    return passages


def fits(passage: Passage, vocabulary: Vocabulary) -> bool:
    size = sum(_size(statement, vocabulary) for statement in passage.statements)
    return size <= TOKEN_LIMIT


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
