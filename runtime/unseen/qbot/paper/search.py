"""Beam search for many sentences at once (section IV-E4)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from unseen.qbot.paper.words import END, START, Sentence

Ids = NDArray[np.int64]
Step = Callable[[Ids, Ids, int], tuple[NDArray[np.float32], Ids]]
"""Appends `words[i]` to row `parents[i]` of the last step, which at first has a row a sentence.

It gives the log-probabilities and the ids [row, count] of the `count` likeliest next words.
"""

_BARRED = 1e4  # taken off a word's log probability to rule it out
_SPARE_WORDS = 3  # in case the likeliest are barred


@dataclass(frozen=True)
class Search:
    """One generator's beam search: its longest sentence, its width, and its cost for repeats."""

    most_words: int
    width: int = 1
    novelty: float = 0.0
    """What a word costs for each earlier sentence that it goes on repeating."""

    def run(self, step: Step, earlier: Sequence[Sequence[Sentence]]) -> list[Sentence]:
        """One sentence for each speaker's `earlier` ones: the likeliest for an average word."""
        count, width = len(earlier), self.width
        best: list[Sentence] = [()] * count
        best_score, ended = np.full(count, -np.inf), np.zeros(count, np.int64)
        going = np.arange(count)
        said = _padded(earlier, self.most_words + 1)  # [sentence, earlier, word]
        drafts = np.full((count, 1, 1), START)  # [going, beam, word]
        scores, parents = np.zeros((count, 1)), going
        for length in range(self.most_words + 1):
            logs, words = step(drafts[:, :, -1].ravel(), parents, width + _SPARE_WORDS)
            words = words.reshape(*scores.shape, -1)
            totals = scores[:, :, None] + logs.reshape(words.shape)
            totals -= self._costs(drafts[:, :, 1:], words, said[going])
            if length == self.most_words:
                words = np.full_like(words, END)
            rows = np.arange(len(going))[:, None]
            order = np.argsort(-totals.reshape(len(going), -1), kind="stable")
            beams, ranks = np.divmod(order, words.shape[2])
            totals, words = totals[rows, beams, ranks], words[rows, beams, ranks]
            for row, rank in np.argwhere(words[:, :width] == END):
                index, score = going[row], totals[row, rank] / (length + 1)
                ended[index] += 1
                if score > best_score[index]:
                    best_score[index] = score
                    best[index] = tuple(drafts[row, beams[row, rank], 1:].tolist())
            rows = rows[ended[going] < width]
            if not len(rows):
                break
            kept = np.argsort(words[rows[:, 0]] == END, kind="stable")[:, :width]
            parents = (rows * drafts.shape[1] + beams[rows, kept]).ravel()
            drafts = np.dstack([drafts[rows, beams[rows, kept]], words[rows, kept]])
            going, scores = going[rows[:, 0]], totals[rows, kept]
        return best

    def _costs(self, drafts: Ids, words: Ids, said: Ids) -> NDArray[np.float64]:
        """[going, beam, word]. A small LSTM loops, so no three words may come twice."""
        length = drafts.shape[2]
        costs = _BARRED * ((words == END) & (length == 0))
        if length >= 3:
            echo = (drafts[..., :-2] == drafts[..., -2:-1]) & (
                drafts[..., 1:-1] == drafts[..., -1:]
            )
            costs += _BARRED * (
                echo[:, :, None] & (drafts[:, :, None, 2:] == words[..., None])
            ).any(3)
        if self.novelty:
            alike = (drafts[:, :, None] == said[:, None, :, :length]).all(3)
            goes_on = words[..., None] == said[:, None, None, :, length]
            costs += self.novelty * (alike[:, :, None] & goes_on).sum(3)
        return costs


def _padded(earlier: Sequence[Sequence[Sentence]], length: int) -> Ids:
    said = np.full((len(earlier), max(map(len, earlier)), length), -1)
    for row, sentences in zip(said, earlier, strict=True):
        for place, sentence in zip(row, sentences, strict=False):
            place[: len(sentence)] = sentence[:length]
    return said
