"""Beam search over whole words that a summary may hold."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from unseen.qbot.caption.summary import Draft, Summary
from unseen.qbot.caption.vocabulary import END, START, Vocabulary
from unseen.qbot.words import Word

BEAMS = 4  # unfinished sentences kept at each step
MAX_TOKENS = 128  # in one summary
# The search ends once every beam scores this far below a finished one, in log probability.
_GIVE_UP_BEHIND = 2.0


class Decoding(Protocol):
    """A model that has read one prompt."""

    importance: NDArray[np.float32]
    """[token, 2], for the two facts of the word that starts there."""

    def step(self, tokens: Sequence[int], parents: Sequence[int]) -> NDArray[np.float64]:
        """Append `tokens[i]` to beam `parents[i]`; probabilities [beam, token] of the next one."""


@dataclass
class _Node:
    """A prefix of the tokens of one or more words."""

    children: dict[int, "_Node"] = field(default_factory=dict)
    words: list[str] = field(default_factory=list)
    whole_word: str | None = None


class _Beam(NamedTuple):
    score: float
    log_probability: float
    draft: Draft
    """The words before the one that `node` is part of."""
    node: _Node
    token: int
    parent: int


def search(decoding: Decoding, summary: Summary, vocabulary: Vocabulary) -> tuple[Word, ...]:
    """The best complete sentence; empty if no beam completes one."""
    root = _prefix_tree(summary, vocabulary)
    beams = [_Beam(0.0, 0.0, Draft(), root, START, 0)]
    finished: list[_Beam] = []
    for _ in range(MAX_TOKENS):
        probabilities = decoding.step([b.token for b in beams], [b.parent for b in beams])
        candidates = [
            successor
            for index, beam in enumerate(beams)
            for successor in islice(
                _successors(beam, index, probabilities[index], root, summary), BEAMS
            )
        ]
        candidates.sort(key=lambda beam: -beam.score)
        finished += [beam for beam in candidates[:BEAMS] if beam.token == END]
        beams = [beam for beam in candidates if beam.token != END][:BEAMS]
        best = max((beam.score for beam in finished), default=-np.inf)
        # Rewards can lift a beam later on, so give up on it only once it is well behind.
        if not beams or beams[0].score < best - _GIVE_UP_BEHIND:
            break
    return max(finished, key=lambda beam: beam.score).draft.words if finished else ()


def _prefix_tree(summary: Summary, vocabulary: Vocabulary) -> _Node:
    root = _Node()
    for word in sorted(summary.words()):
        node = root
        for token in vocabulary.tokens(word):
            node = node.children.setdefault(token, _Node())
            node.words.append(word)
        node.whole_word = word
    return root


def _successors(
    beam: _Beam, index: int, probabilities: NDArray[np.float64], root: _Node, summary: Summary
) -> Iterator[_Beam]:
    """The allowed next tokens, likeliest first."""
    options = [(token, node, beam.draft) for token, node in beam.node.children.items()]
    if beam.node.whole_word and (closed := summary.extend(beam.draft, beam.node.whole_word)):
        options += [(token, node, closed) for token, node in root.children.items()]
        if summary.is_complete(closed):
            options.append((END, root, closed))
    # Not renormalised, so a beam stays unlikely if the model wants a word that is not allowed.
    logs = np.log(probabilities[[token for token, _, _ in options]] + 1e-12)
    for choice in np.argsort(-logs).tolist():
        token, node, draft = options[choice]
        drafts = (summary.extend(draft, word) for word in node.words)
        if ahead := draft if token == END else next(filter(None, drafts), None):
            log_probability = beam.log_probability + float(logs[choice])
            yield _Beam(log_probability + ahead.reward, log_probability, draft, node, token, index)
