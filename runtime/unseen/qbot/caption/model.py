"""The describer's two graphs, as the search sees them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from unseen.inference.bundle import DescriberPart
from unseen.inference.runner import Runner


def cache_names(layers: int, prefix: str) -> list[str]:
    return [f"{prefix}_{kind}_{layer}" for layer in range(layers) for kind in ("key", "value")]


class CachedDecoding:
    """One prompt, encoded once. Each step reads only the newest token of each beam."""

    def __init__(
        self, encoder: Runner, decoder: Runner, part: DescriberPart, prompt: Sequence[int]
    ) -> None:
        self._tokens = part.tokens
        ids = np.array(prompt, np.int64)
        memory = dict(encoder.run({"prompt": ids[None]}))
        self.importance: NDArray[np.float32] = memory.pop("worth")[0]  # its name in bundles
        past, new = (cache_names(part.layers, prefix) for prefix in ("past", "new"))
        empty = np.zeros((1, part.heads, 0, part.head_channels), np.float32)
        state = memory | dict.fromkeys(past, empty)
        self._step = decoder.loop(state, dict(zip(past, new, strict=True)))
        # The decoder's columns: the tokens that it can write, then the prompt's, which it copies.
        self._columns = np.concatenate([np.arange(part.written_tokens), ids])

    def step(self, tokens: Sequence[int], parents: Sequence[int]) -> NDArray[np.float64]:
        outputs = self._step(
            {"tokens": np.array(tokens, np.int64)[:, None], "parents": np.array(parents, np.int64)}
        )
        rows = outputs["probabilities"][:, 0]
        return np.array([np.bincount(self._columns, row, self._tokens) for row in rows])
