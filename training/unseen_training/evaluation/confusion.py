"""Segmentation scores from a confusion matrix."""

import numpy as np

from unseen_training.data.pictures import Pixels


class Confusion:
    def __init__(self, classes: int) -> None:
        self.counts = np.zeros((classes, classes), np.int64)  # [truth, predicted]

    def add(self, truth: Pixels, predicted: Pixels) -> None:
        classes = len(self.counts)
        known = truth < classes
        pairs = truth[known].astype(np.int64) * classes + predicted[known]
        self.counts += np.bincount(pairs, minlength=classes**2).reshape(classes, classes)

    def iou(self) -> dict[int, float]:
        """In percent, for each class that the truth contains."""
        hits, truth = np.diag(self.counts), self.counts.sum(1)
        union = truth + self.counts.sum(0) - hits
        return {int(c): float(100 * hits[c] / union[c]) for c in np.flatnonzero(truth)}

    def mean_iou(self) -> float:
        return float(np.mean(list(self.iou().values())))

    def pixel_accuracy(self) -> float:
        return float(100 * np.trace(self.counts) / self.counts.sum())
