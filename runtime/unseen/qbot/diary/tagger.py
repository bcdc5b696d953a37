"""Run the tagger over one answer: a pass for each hundred tokens."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from unseen.inference.runner import Runner, Tensors
from unseen.qbot.diary.labels import ANSWER_LABELS, FACTS, WORD_LABELS, Fact, columns
from unseen.qbot.diary.tokens import MOST_ANSWER_TOKENS, Prompt, Tokens
from unseen.qbot.diary.typed import Typed

# A word's label counts only from this probability, since leaving a word alone does least harm.
_LEAST = {"subject": 0.7, "pause": 0.7, "aside": 0.6, "name": 0.95}
# Between this and its label's threshold, an edit may be missing, and the answer is quoted.
_DOUBTFUL = {"subject": 0.35, "agrees": 0.25}
_LEAST_ANSWER_SHARE = 0.8  # for a yes, a no, or "tells nothing"
_MOST_QUOTE_SHARE = 0.3
_LEAST_FACT_SHARE = 0.5

_WORD_COLUMNS, _ANSWER_COLUMNS = columns(WORD_LABELS), columns(ANSWER_LABELS)


class Tagged(NamedTuple):
    """A word with its `WORD_LABELS`."""

    typed: Typed
    key: str
    speaker: str
    agrees: str
    subject: str
    pause: str
    aside: str
    rival: str
    name: str
    role: str


@dataclass(frozen=True)
class Tagging:
    words: tuple[Tagged, ...]
    form: str
    stance: str
    facts: frozenset[Fact]
    is_sure: bool
    """Of every edit."""


class Tagger:
    def __init__(self, runner: Runner, tokens: Tokens) -> None:
        self._runner, self._tokens = runner, tokens

    def tag(self, question: Sequence[Typed], answer: Sequence[Typed]) -> Tagging:
        pieces = list(self._pieces(answer))
        prompts = [self._tokens.prompt(question, piece) for piece in pieces]
        outputs = [self._runner.run(inputs_of(prompt)) for prompt in prompts]
        shares = np.concatenate(
            [out["words"][0, prompt.starts] for out, prompt in zip(outputs, prompts, strict=True)]
        )
        is_sure = all(piece[-1].text in ".!?" for piece in pieces[:-1])
        labels = []
        for name, span in _WORD_COLUMNS.items():
            edits = shares[:, span.start + 1 : span.stop]
            total = edits.sum(1)
            is_made = total >= _LEAST.get(name, 0.5)
            labels.append(
                [WORD_LABELS[name][i] for i in ((edits.argmax(1) + 1) * is_made).tolist()]
            )
            if name in _DOUBTFUL and (total[~is_made] > _DOUBTFUL[name]).any():
                is_sure = False
        words = tuple(map(Tagged, answer, (word.key for word in answer), *labels))

        whole = np.concatenate([out["answer"][0] for out in outputs])
        form, stance = (
            dict(zip(ANSWER_LABELS[name], whole[0, span].tolist(), strict=True))
            for name, span in _ANSWER_COLUMNS.items()
        )
        quote = whole[:, _ANSWER_COLUMNS["form"]][:, ANSWER_LABELS["form"].index("quote")].max()
        told = np.concatenate([out["facts"][0] for out in outputs]).max(0) >= _LEAST_FACT_SHARE
        return Tagging(
            words,
            _form(form | {"quote": float(quote)}),
            next((name for name, share in stance.items() if share >= _LEAST_ANSWER_SHARE), "open"),
            frozenset(fact for fact, holds in zip(FACTS, told, strict=True) if holds),
            is_sure,
        )

    def _pieces(self, answer: Sequence[Typed]) -> Iterator[Sequence[Typed]]:
        """Cut after a sentence wherever there is one to cut after."""
        sizes = [len(self._tokens.of(word.text)) for word in answer]
        start = cut = 0
        for index, word in enumerate(answer):
            while sum(sizes[start : index + 1]) > MOST_ANSWER_TOKENS:
                end = cut if cut > start else index
                yield answer[start:end]
                start = end
            if word.text in ".!?":
                cut = index + 1
        yield answer[start:]


def inputs_of(prompt: Prompt) -> Tensors:
    return {
        "tokens": np.array([prompt.tokens], np.int64),
        "parts": np.array([prompt.parts], np.int64),
    }


def _form(shares: dict[str, float]) -> str:
    if shares["nothing"] >= _LEAST_ANSWER_SHARE:
        return "nothing"
    if shares["quote"] + shares["nothing"] > _MOST_QUOTE_SHARE:
        return "quote"
    return "statement" if shares["statement"] > shares["fragment"] else "fragment"
