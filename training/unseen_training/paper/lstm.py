"""An LSTM that spends nothing on padding, which is two thirds of a batch of rounds."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
import torch
from torch import Tensor, nn

from unseen.qbot.paper.words import Sentence
from unseen_training.paper.linear import Linear

State = tuple[Tensor, Tensor]


class Packed:
    """Sentences word by word: every first word, then every second one, longest sentence first."""

    def __init__(self, sentences: Sequence[Sentence], device: torch.device) -> None:
        lengths = np.array([len(sentence) for sentence in sentences])
        order = np.argsort(-lengths, kind="stable")
        present = np.arange(lengths.max()) < lengths[:, None]  # [sentence, word]
        steps, ranks = present[order].T.nonzero()
        places = np.zeros(present.shape, np.int64)
        places[order[ranks], steps] = np.arange(len(steps))
        self.places = [row[:length] for row, length in zip(places, lengths, strict=True)]
        """Where each sentence's words went."""
        self.counts: list[int] = present.sum(0).tolist()
        self.order = torch.from_numpy(order).to(device)
        self.lengths = torch.from_numpy(lengths).to(device)
        self.owners = torch.from_numpy(order[ranks]).to(device)
        self.last = torch.from_numpy(places[np.arange(len(lengths)), lengths - 1]).to(device)
        self._from_flat = np.argsort(places[present])
        self.words = self.arrange(sentences)

    def arrange(self, sentences: Sequence[Sentence]) -> Tensor:
        """Other sentences of the same lengths, in the same order."""
        flat = np.fromiter(chain.from_iterable(sentences), np.int64)
        return torch.from_numpy(flat[self._from_flat]).to(self.order.device)


class Lstm(nn.Module):
    """Callers apply `gates` to the inputs themselves, for all steps in one product.

    `nn.LSTM` cannot add a decoder's context to the gates, and TensorRT-RTX fails to build Q-BOT's
    graph in FP16 with the operator that it exports.
    """

    def __init__(self, inputs: int, size: int) -> None:
        super().__init__()
        self.size = size
        self.gates = Linear(inputs, 4 * size)  # input, forget, output, candidate
        self.recurrent = Linear(size, 4 * size, bias=False)
        nn.init.xavier_uniform_(self.gates.weight)  # Appendix B
        nn.init.xavier_uniform_(self.recurrent.weight)
        nn.init.zeros_(self.gates.bias)
        nn.init.ones_(self.gates.bias[size : 2 * size])

    def at_rest(self, gates: Tensor) -> State:
        zeros = torch.zeros_like(gates[..., : self.size])
        return zeros, zeros

    def step(self, gates: Tensor, state: State) -> State:
        opening, candidate = (gates + self.recurrent(state[0])).split(3 * self.size, -1)
        admit, keep, show = opening.sigmoid().split(self.size, -1)
        cell = keep * state[1] + admit * candidate.tanh()
        return show * cell.tanh(), cell

    def last_state(self, inputs: Sequence[Tensor]) -> State:
        gates = [self.gates(vector) for vector in inputs]
        state = self.at_rest(gates[0])
        for step in gates:
            state = self.step(step, state)
        return state

    def run(self, gates: Tensor, packed: Packed, start: State | None = None) -> Tensor:
        """The hidden state at each packed word. `start` has a row a sentence."""
        steps = gates.split(packed.counts)
        state = (
            (start[0][packed.order], start[1][packed.order]) if start else self.at_rest(steps[0])
        )
        hidden = []
        for step in steps:
            state = self.step(step, (state[0][: len(step)], state[1][: len(step)]))
            hidden.append(state[0])
        return torch.cat(hidden)
