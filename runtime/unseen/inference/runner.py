"""The one contract between the models and whatever runs them."""

from collections.abc import Callable, Mapping
from typing import Any, Protocol

from numpy.typing import NDArray

from unseen.inference.bundle import Bundle, Graph

Tensors = Mapping[str, NDArray[Any]]
Step = Callable[[Tensors], Tensors]


class Runner(Protocol):
    """One loaded graph, which any thread may use."""

    def run(self, inputs: Tensors) -> Tensors:
        """Every output by name. They stay valid after later calls."""

    def loop(self, state: Tensors, carried: Mapping[str, str]) -> Step:
        """Repeated runs that share `state`, which stays wherever the graph runs.

        `carried` names, for some of `state`, the output that replaces it after each step. A step
        takes the other inputs and gives the other outputs.
        """


Backend = Callable[[Bundle, Graph], Runner]
