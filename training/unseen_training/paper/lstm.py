"""The LSTMs: PyTorch's over the senses, and one for words that PyTorch's cannot stand in for."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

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

    So a decoder adds its context to the gates once a sentence, where `nn.LSTM` would take it as an
    input at every word. Nothing is spent on padding, which is two thirds of a batch of rounds.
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


class SenseLstm(nn.LSTM):
    """The visual and the audio-visual LSTM, which take one step for each map, frame or sound."""

    def __init__(self, size: int) -> None:
        super().__init__(size, size)
        from_input, recurrent, bias, second_bias = self.parameters()
        nn.init.xavier_uniform_(from_input)  # Appendix B
        nn.init.xavier_uniform_(recurrent)
        nn.init.zeros_(bias)
        nn.init.ones_(bias[size : 2 * size])
        nn.init.zeros_(second_bias).requires_grad_(False)
        self.register_load_state_dict_pre_hook(_from_lstm_weights)  # type: ignore[no-untyped-call]

    def last_state(self, inputs: Sequence[Tensor]) -> State:
        steps = torch.stack(list(inputs)).float()  # [step, dialog, view, channel]
        with torch.autocast("cpu", enabled=False):  # see linear.py
            hidden, cell = self(steps.flatten(1, -2))[1]
        return hidden.reshape_as(inputs[0]), cell.reshape_as(inputs[0])


def _from_lstm_weights(_: nn.Module, weights: dict[str, Tensor], prefix: str, *__: Any) -> None:
    """A run that release 0.1 trained holds these as an `Lstm`, whose last two gates are swapped."""
    names = {"gates.weight": "weight_ih", "recurrent.weight": "weight_hh", "gates.bias": "bias_ih"}
    if f"{prefix}gates.weight" in weights:
        for old, new in names.items():
            admit, keep, show, candidate = weights.pop(prefix + old).chunk(4)
            weights[f"{prefix}{new}_l0"] = torch.cat([admit, keep, candidate, show])
        weights[f"{prefix}bias_hh_l0"] = torch.zeros_like(weights[f"{prefix}bias_ih_l0"])
