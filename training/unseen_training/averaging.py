"""A running mean of the weights, which generalises better than those of any one step."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch
from torch import nn


class RunningMean:
    def __init__(self, model: nn.Module, steps: int) -> None:
        self._parameters = [p for p in model.parameters() if p.requires_grad]
        self._steps = steps
        self.values = [parameter.detach().clone() for parameter in self._parameters]

    @torch.no_grad()
    def update(self, step: int) -> None:
        # A short memory at first, so that the untrained start is soon forgotten.
        share = 1 / min(self._steps, 1 + step / 4)
        for value, parameter in zip(self.values, self._parameters, strict=True):
            value.lerp_(parameter, share)

    @contextmanager
    def in_place(self) -> Iterator[None]:
        """The model holds the mean for the length of the block."""
        self._swap()
        try:
            yield
        finally:
            self._swap()

    @torch.no_grad()
    def _swap(self) -> None:
        for value, parameter in zip(self.values, self._parameters, strict=True):
            held = parameter.clone()
            parameter.copy_(value)
            value.copy_(held)
