"""When an answer cannot be retold safely, the diary gets it as typed."""

import re

from unseen.qbot.evidence import Statement
from unseen.qbot.lexicon import Lexicon
from unseen.qbot.messages import Turn, printable
from unseen.qbot.parsing import find_verb
from unseen.qbot.words import (
    AUXILIARIES,
    DETERMINERS,
    FIRST_PERSON,
    FUNCTION_WORDS,
    PUNCTUATION,
    texts,
)

# Signs that say something and that a retelling would lose, and people correcting themselves.
_INTRICATE = re.compile(
    r"(?<![:;-])\(|[=*+|\\{}\[\]>]|<(?!3)|\b(i meant?|no,? wait|scratch that|or rather)\b",
    re.IGNORECASE,
)
_ASKS_FOR_THE_EVENT = re.compile(r"^$|^What (happened|was going on)\?$")


def must_quote(statement: Statement, lexicon: Lexicon) -> bool:
    said = [text for text in texts(statement.answer) if text not in PUNCTUATION]
    if _INTRICATE.search(statement.turn.answer or "") or {"you", "your"} & set(said):
        return True
    if statement.affirms or not said:
        return False
    # "Just me" names who, and nothing that they did.
    if set(said) <= FUNCTION_WORDS - AUXILIARIES and FIRST_PERSON & set(said):
        return True
    # "Done the dishes" lacks a word that the model would have to guess, and "but Tom did" leans
    # on a clause that was denied.
    is_participle = lexicon.is_form(said[0], "participle")
    if is_participle and not lexicon.is_form(said[0], "past", "base"):
        return True
    # "Wet floor" and "cut finger" may or may not start with a verb.
    is_either = (is_participle or lexicon.is_past(said[0])) and lexicon.is_form(said[0], "base")
    if is_either and said[1:] and said[1] not in FUNCTION_WORDS:
        return True
    if any(find_verb(texts(c), lexicon) is not None for c in statement.clauses):
        return said[-1] in AUXILIARIES
    asked = texts(statement.question)
    if not statement.completes or "why" in asked:
        return True
    # "It was the dog" is a sentence; "it was false alarm" is not.
    names_something = said[0] in DETERMINERS | FIRST_PERSON or statement.answer[0].typed.istitle()
    asks_for_the_event = "where" not in asked and {"happen", "happened", "going"} & set(asked[:3])
    return bool(asks_for_the_event) and not names_something


def quote(turn: Turn) -> str:
    question, answer = (
        printable(text) for text in (turn.question.text.rpartition(". ")[2], turn.answer or "")
    )
    stop = "" if answer.endswith((".", "!", "?", "。")) else "."
    if _ASKS_FOR_THE_EVENT.search(question):
        return f'The resident said: "{answer}"{stop}'
    return f'Asked "{question}", the resident said: "{answer}"{stop}'
