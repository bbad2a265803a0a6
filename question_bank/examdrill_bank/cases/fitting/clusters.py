"""K-means by Lloyd's algorithm, from random starts."""

from typing import NamedTuple

import numpy as np

from examdrill_bank.cases.fitting import Array
from examdrill_bank.cases.fitting.chance import Chance

STARTS = 5
_MOST_STEPS = 20


class Clustering(NamedTuple):
    """`within` is the total within-cluster sum of squares, and `labels` count from 0."""

    within: float
    labels: Array


def kmeans(chance: Chance, z: Array, k: int) -> Clustering:
    """The best of the starts. `z` has a row for each variable."""
    runs = (_settled(z, z[:, chance.order(z.shape[1])[:k]]) for _ in range(STARTS))
    return min(runs, key=lambda run: run.within)


def _settled(z: Array, centres: Array) -> Clustering:
    labels, k = np.full(z.shape[1], -1), centres.shape[1]
    for _ in range(_MOST_STEPS):
        before, labels = labels, ((z[:, None] - centres[:, :, None]) ** 2).sum(0).argmin(0)
        if (labels == before).all():
            break
        sizes = np.maximum(np.bincount(labels, minlength=k), 1)
        centres = np.array([np.bincount(labels, row, k) / sizes for row in z])
    return Clustering(float(((z - centres[:, labels]) ** 2).sum()), labels)
