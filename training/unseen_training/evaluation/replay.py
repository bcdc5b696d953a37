"""The replayed resident. It is fixed, so that figures stay comparable."""

import re
from collections.abc import Collection, Iterable

import numpy as np
import torch
from numpy.typing import NDArray

from unseen_training.data.avsd import Recording

UNKNOWN = "i don't know"
MATCHER_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
_LEAST_COSINE = 0.4
_DROPPED = frozenset(
    "he she they you it him her them his their your man woman guy girl boy lady person the a an "
    "this in of video clip scene".split()
)
_MAPPED = {
    **dict.fromkeys(["does", "did"], "do"),
    **dict.fromkeys(["was", "were", "are"], "is"),
    **dict.fromkeys(["happened", "happening"], "happens"),
}


def normalise(question: str) -> str:
    words = re.findall(r"[a-z0-9]+|'s", question.lower())
    return " ".join(_MAPPED.get(word, word) for word in words if word not in _DROPPED)


class Matcher:
    """Finds the recorded question that is closest to a new one."""

    def __init__(self) -> None:
        from transformers import AutoModel, AutoTokenizer

        self._tokenizer = AutoTokenizer.from_pretrained(MATCHER_MODEL)
        self._model = AutoModel.from_pretrained(MATCHER_MODEL).eval()
        self._vectors: dict[str, NDArray[np.float32]] = {}

    def prepare(self, questions: Iterable[str]) -> None:
        """Embed in batches, which is much faster than one question at a time."""
        fresh = {q: normalise(q) for q in questions if q not in self._vectors}
        distinct = sorted(set(fresh.values()), key=lambda text: (len(text), text))
        vectors: dict[str, NDArray[np.float32]] = {}
        for start in range(0, len(distinct), 128):
            batch = distinct[start : start + 128]
            inputs = self._tokenizer(batch, padding=True, truncation=True, return_tensors="pt")
            with torch.no_grad():
                states = self._model(**inputs).last_hidden_state
            summed = (states * inputs["attention_mask"][..., None]).sum(1)
            vectors |= dict(zip(batch, torch.nn.functional.normalize(summed).numpy(), strict=True))
        self._vectors |= {question: vectors[text] for question, text in fresh.items()}

    def closest(
        self, questions: list[str], recording: Recording, used: Collection[int]
    ) -> list[int | None]:
        """For each question, the unused round that answers it."""
        recorded = [turn.question for turn in recording.dialog]
        self.prepare([*questions, *recorded])
        asked, known = (np.array([self._vectors[q] for q in qs]) for qs in (questions, recorded))
        cosines = np.einsum("qd,rd->qr", asked, known)
        cosines[:, list(used)] = -1
        return [int(row.argmax()) if row.max() >= _LEAST_COSINE else None for row in cosines]


class ReplayedResident:
    def __init__(self, recording: Recording, matcher: Matcher) -> None:
        self.recording, self._matcher = recording, matcher
        self._used: set[int] = set()

    def would_answer(self, questions: list[str]) -> list[str]:
        rounds = self._matcher.closest(questions, self.recording, self._used)
        return [UNKNOWN if at is None else self.recording.dialog[at].answer for at in rounds]

    def answer(self, question: str) -> str:
        (at,) = self._matcher.closest([question], self.recording, self._used)
        if at is None:
            return UNKNOWN
        self._used.add(at)
        return self.recording.dialog[at].answer
