"""The one contract between the models and whatever runs them."""

from collections.abc import Callable, Mapping
from typing import Any, Protocol

from numpy.typing import NDArray

from unseen.inference.bundle import Bundle, Graph

Tensors = Mapping[str, NDArray[Any]]


class Runner(Protocol):
    """One loaded graph."""

    def run(self, inputs: Tensors) -> Tensors:
        """Every output by name. They stay valid after later calls."""


Backend = Callable[[Bundle, Graph], Runner]
