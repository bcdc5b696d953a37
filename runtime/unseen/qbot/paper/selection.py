"""Two-phase selection: first a cluster, then a sentence in it (section III-A3)."""

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]


class Candidates:
    """The sentences that can be chosen, as vectors grouped into clusters."""

    def __init__(self, vectors: Vectors, clusters: NDArray[np.int64]) -> None:
        """`vectors` [candidate, channel] are the candidates encoder's; each has a cluster."""
        self._members = [np.flatnonzero(clusters == cluster) for cluster in np.unique(clusters)]
        self._vectors = [vectors[members] for members in self._members]
        self._centres = np.stack([vectors.mean(0) for vectors in self._vectors])

    def choose(self, queries: Vectors, allowed: NDArray[np.bool_]) -> NDArray[np.int64]:
        """For each query, the best candidate that `allowed` [query, candidate] leaves it."""
        left = np.stack([allowed[:, members].any(1) for members in self._members], 1)
        clusters = np.where(left, queries @ self._centres.T, -np.inf).argmax(1)
        chosen = np.empty(len(queries), np.int64)
        for cluster in np.unique(clusters):
            rows, members = np.flatnonzero(clusters == cluster), self._members[cluster]
            scores = queries[rows] @ self._vectors[cluster].T
            chosen[rows] = members[np.where(allowed[rows][:, members], scores, -np.inf).argmax(1)]
        return chosen
