"""All that the tagger learns from: people's statements and answers, and made-up answers."""

import random
import re
import zlib
from dataclasses import dataclass, replace
from pathlib import Path

from unseen.qbot.diary import questions
from unseen.qbot.diary.labels import FACTS
from unseen.qbot.diary.questions import as_heard
from unseen.qbot.diary.typed import split_typed, visible
from unseen_training.data.accounts import Statement, load_indirect_answers, load_statements
from unseen_training.data.avsd import load_dialogs
from unseen_training.tagger.example import Example, Marked
from unseen_training.tagger.made_up import made_up_answers
from unseen_training.tagger.parses import parse_all
from unseen_training.tagger.teacher import teach
from unseen_training.tagger.typing_noise import asides, joined, plain, retyped

_HELD_OUT = 14  # one made-up answer in so many is kept for validation
_WORRIES = ("plea", "injury", "fall", "unwell")
_CALM = dict.fromkeys((*_WORRIES, "stop", "back", "mistake", "other"), False)
# Public text has no labels for worries. With none of these words in it, it is taken as calm.
_MAY_WORRY = re.compile(
    r"f[ae]ll|trip|slip|hurt|pain|ill\b|sick|di?e(d|ad|ath)|accident|hospital|blood|bleed|attack"
    r"|injur|fire|help|hit|beat|kill|tired|allerg|ache|cough|vomit|threat|drown|stuck|crash",
    re.IGNORECASE,
)
_YES = ("yes", "yes", "yeah", "yep", "yes yes", "aye", "yup", "yea")
_NO = ("no", "no", "nope", "nah", "no no")
_OTHER_QUESTIONS = (
    *(entry.text for entry in questions.BANK.values()),
    *("What did you do next?", "What were you doing before that?", "How are you?", "Why?"),
)


@dataclass(frozen=True)
class Corpus:
    statements: list[Example]
    symptoms: list[Example]
    made_up: list[Example]
    indirect: list[Example]
    commentary: list[Example]

    def draw(self, rng: random.Random) -> Example:
        kinds = [self.statements, self.symptoms, self.made_up, self.indirect, self.commentary]
        weights = [
            weight * bool(kind) for kind, weight in zip(kinds, (30, 2, 61, 4, 3), strict=True)
        ]
        example = rng.choice(rng.choices(kinds, weights)[0])
        is_free = not example.question and example.labels.get("form") != "nothing"
        if is_free and rng.random() < 0.25:
            other = rng.choice(rng.choice([self.statements, self.made_up, self.made_up]))
            # "That's all" after a statement is only a manner of speaking.
            tells = other.labels.get("form") != "nothing" or (
                other.facts["stop"] and not other.words[0].word.key.startswith(("that", "no"))
            )
            if not other.question and tells:
                example = joined(example, other)
        if example.labels.get("form") == "nothing" and self.commentary and rng.random() < 0.4:
            example = replace(example, question=rng.choice(self.commentary).question)
        elif not example.question and rng.random() < 0.2:
            example = replace(example, question=as_heard(rng.choice(_OTHER_QUESTIONS)))
            example = replace(example, labels=_without_stance(example.labels))
            example = _reassuring(example, rng) if rng.random() < 0.5 else example
        elif example.labels.get("stance") in ("yes", "no") and rng.random() < 0.3:
            example = _with_particle(example, example.labels["stance"], rng)
        return retyped(example, rng)

    def examples(self) -> list[Example]:
        return [*self.statements, *self.symptoms, *self.made_up, *self.indirect, *self.commentary]


def load_corpus(
    data: Path, split: str, teacher: str, cache: Path, indirect: int, made_up: int | None
) -> Corpus:
    statements = load_statements(data, split)
    answers = load_indirect_answers(data, split)[: indirect if split == "train" else 300]
    written = [
        # Its vocabulary cannot spell other scripts, so it must not guess what they mean.
        (question, answer, labels if re.search("[a-zA-Z]", answer) else {"quote"})
        for question, answer, labels in made_up_answers()
        if (zlib.crc32(answer.lower().encode()) % _HELD_OUT == 0) == (split != "train")
    ]
    written = written if made_up is None else written[:: 1 + len(written) // made_up]
    texts = [*(s.text for s in statements), *(a.answer for a in answers), *(w[1] for w in written)]
    parses = parse_all(filter(None, map(visible, texts)), teacher, cache)

    def taught(question: str, text: str, facts: dict[str, bool], **labels: str) -> Example:
        words, form = teach(visible(text), parses[visible(text)])
        form = "quote" if "?" in text else form
        labels = ({"form": form} if form else {}) | labels
        if labels.get("form") == "quote":  # the parser knows no other language, and few orders
            words = [Marked(m.word, _without_edits(m.labels)) for m in words]
        return Example(as_heard(question), tuple(words), labels, facts)

    told = [(s, taught("", s.text, _facts_of(s))) for s in statements if visible(s.text)]
    return Corpus(
        [example for s, example in told if s.source != "symptoms"],
        [example for s, example in told if s.source == "symptoms"],
        [
            taught(question, answer, {fact: fact in labels for fact in FACTS}, **_labels(labels))
            for question, answer, labels in written
        ],
        [
            taught(q, a, _calm(f"{q} {a}"), stance=means if means in ("yes", "no") else "open")
            for q, a, means in answers
            if visible(a) and "know" not in a  # "I don't know" tells nothing here
        ],
        [
            Example(
                as_heard(turn.question),
                tuple(Marked(w, {}) for w in words),
                _form_of(turn.answer),
                facts,
            )
            for recording in load_dialogs(data, split)[: None if split == "train" else 30]
            for turn in recording.dialog
            if (words := split_typed(visible(turn.answer)))
            and (facts := _calm(f"{turn.question} {turn.answer}"))
        ],
    )


def _labels(given: set[str]) -> dict[str, str]:
    labels = {"stance": "yes" if "yes" in given else "no" if "no" in given else "open"}
    if given & {"nothing", "stop"} and not given & {*_WORRIES, "fine", "event", "up", "unhurt"}:
        return labels | {"form": "nothing"}
    return labels | ({"form": "quote"} if given & {"quote", "back", "stop"} else {})


def _without_edits(labels: dict[str, str]) -> dict[str, str]:
    return {name: value for name, value in labels.items() if name == "role"}


def _without_stance(labels: dict[str, str]) -> dict[str, str]:
    return {name: value for name, value in labels.items() if name != "stance"}


def _facts_of(statement: Statement) -> dict[str, bool]:
    if statement.source == "symptoms":
        is_wound = re.search(r"cut|wound|injur|bleed", statement.text, re.IGNORECASE)
        return {"stop": False, "purpose": False} | ({} if is_wound else {"unwell": True})
    if statement.source == "happydb":
        return _CALM | {"event": True}
    return {fact: holds for fact, holds in _calm(statement.text).items() if fact != "unwell"}


def _form_of(commentary: str) -> dict[str, str]:
    """Commentary is not parsed, so only its plain sentences have a known form."""
    is_plain = re.search(r"\b(he|she|man|woman) \w+ \w+", commentary) and "?" not in commentary
    return {"form": "statement"} if is_plain else {}


def _calm(text: str) -> dict[str, bool]:
    return {} if _MAY_WORRY.search(text) else _CALM


def _with_particle(example: Example, stance: str, rng: random.Random) -> Example:
    if example.words[0].labels.get("aside") != "no":
        return example
    particle = asides(rng.choice(_YES if stance == "yes" else _NO))
    words = (*particle, *plain(","), *example.words)
    return replace(example, words=words, labels=example.labels | {"stance": stance})


def _reassuring(example: Example, rng: random.Random) -> Example:
    """A calm answer, after the yes or no that is good news for its question."""
    entry = questions.entry_of(example.question)
    is_calm = all(example.facts.get(worry) is False for worry in _WORRIES)
    if not entry or not is_calm or example.labels.get("form") != "statement":
        return example
    for stance, meaning in entry.meanings.items():
        if meaning.facts and meaning.facts.isdisjoint(_WORRIES):
            calm = replace(example, facts=example.facts | dict.fromkeys(meaning.facts, True))
            return example if (said := _with_particle(calm, stance, rng)) is calm else said
    return example
