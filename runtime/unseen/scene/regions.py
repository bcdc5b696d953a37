"""Connected regions of a grid, in NumPy alone: the hub checks maps but loads no image library."""

import numpy as np
from numpy.typing import NDArray

NEIGHBOURS = (
    (np.s_[1:], np.s_[:-1]),
    (np.s_[:-1], np.s_[1:]),
    (np.s_[:, 1:], np.s_[:, :-1]),
    (np.s_[:, :-1], np.s_[:, 1:]),
)


def find_regions(grid: NDArray[np.generic]) -> NDArray[np.intp]:
    """Number the 4-connected regions of equal value, from 0."""
    run_starts = np.ones(grid.shape, bool)
    run_starts[:, 1:] = grid[:, 1:] != grid[:, :-1]
    runs = np.cumsum(run_starts).reshape(grid.shape) - 1
    # Two runs that touch do so first in a column where one of them starts.
    touching = (grid[1:] == grid[:-1]) & (run_starts[1:] | run_starts[:-1])
    parents = list(range(runs[-1, -1] + 1))

    def root(run: int) -> int:
        while parents[run] != run:
            parents[run] = parents[parents[run]]
            run = parents[run]
        return run

    for above, below in zip(runs[:-1][touching].tolist(), runs[1:][touching].tolist(), strict=True):
        parents[root(below)] = root(above)
    _, numbers = np.unique([root(run) for run in range(len(parents))], return_inverse=True)
    return numbers[runs]


def grow(mask: NDArray[np.bool_], steps: int) -> NDArray[np.bool_]:
    """The mask and all pixels within `steps` moves of it."""
    for _ in range(steps):
        before, mask = mask, mask.copy()
        for here, there in NEIGHBOURS:
            mask[here] |= before[there]
    return mask
