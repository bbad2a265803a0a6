"""A random forest and boosted trees under squared error, on predictors that are cut into bins.

They use only sums, products and quotients, which every machine rounds alike.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from examdrill_bank.cases.fitting import Array, Frame, is_factor, levels_of
from examdrill_bank.cases.fitting.chance import Chance

TREES, MTRY, FOREST_DEPTH = 100, 4, 7
BOOSTED_DEPTH = 3
_BINS = 16
# The least weight in a leaf, where an average row weighs 1.
_BUCKET = 10
_TINY = 1e-300


class Learner:
    """Learns from the numbered `rows` of a frame, and predicts for all of its rows."""

    def __init__(self, frame: Frame, names: Sequence[str], y: Array, w: Array, rows: Array) -> None:
        self._rows, self._y, self._w = rows, y[rows], w[rows] / w[rows].mean()
        self._bins = np.array([self._binned(frame[name]) for name in names])

    def forest(self, chance: Chance) -> tuple[Array, Array]:
        """The predictions, and each predictor's total fall in the residual sum of squares."""
        size, (width, length) = len(self._rows), self._bins.shape
        total, falls = np.zeros(length), np.zeros(width)
        for _ in range(TREES):
            copies = np.bincount((chance.uniform(size) * size).astype(int), minlength=size)
            bag = np.flatnonzero(copies)
            lots = chance.uniform(2**FOREST_DEPTH * width).reshape(-1, width)
            offered = lots <= np.sort(lots)[:, MTRY - 1 : MTRY]
            tree = self._tree(self._rows[bag], self._y[bag], (self._w * copies)[bag], offered)
            total, falls = total + tree[0], falls + tree[1]
        return total / TREES, falls

    def boosted(self, rate: float, rounds: int) -> Iterator[Array]:
        """The predictions after each round."""
        width, length = self._bins.shape
        predicted = np.full(length, (self._w * self._y).sum() / self._w.sum())
        offered = np.ones((2**BOOSTED_DEPTH, width), bool)
        for _ in range(rounds):
            residuals = self._y - predicted[self._rows]
            predicted = predicted + rate * self._tree(self._rows, residuals, self._w, offered)[0]
            yield predicted

    def _binned(self, column: Array) -> Array:
        """A factor's levels are put in the order of their means."""
        known = column[self._rows]
        if is_factor(column):
            ranked = sorted(levels_of(column), key=lambda level: self._y[known == level].mean())
            return np.select([column == level for level in ranked], range(len(ranked)))
        places = np.arange(1, _BINS) * len(known) // _BINS
        return np.searchsorted(np.sort(known)[places], column)

    def _tree(self, rows: Array, y: Array, w: Array, offered: Array) -> tuple[Array, Array]:
        """Grown a level at a time. `offered[k]` marks the predictors on which node k may split."""
        width, length = self._bins.shape
        own = self._bins[:, rows] + _BINS * np.arange(width)[:, None]
        tiled, flat, everyone = (
            (np.tile(w, width), np.tile(w * y, width)),
            self._bins.ravel(),
            np.arange(length),
        )
        at, falls, nodes = np.zeros(length, int), np.zeros(width), 1
        while nodes < len(offered):
            cells, shape = (own + at[rows] * (width * _BINS)).ravel(), (nodes, width, _BINS)
            mass, sums = (
                np.bincount(cells, values, nodes * width * _BINS).reshape(shape).cumsum(2)
                for values in tiled
            )
            whole, total = mass[:, :, -1:], sums[:, :, -1:]
            rest = whole - mass
            allowed = (np.minimum(mass, rest) >= _BUCKET) & offered[nodes : 2 * nodes, :, None]
            gains = allowed * (sums * whole - total * mass) ** 2 / (mass * rest * whole + _TINY)
            gains = gains.reshape(nodes, -1)
            variable, cut = np.divmod(gains.argmax(1), _BINS)
            best = gains.max(1)
            cut[best <= 0] = _BINS
            falls += np.bincount(variable, best, width)
            at = 2 * at + (flat[(variable * length)[at] + everyone] > cut[at])
            nodes *= 2
        leaves = np.bincount(at[rows], w * y, nodes) / (np.bincount(at[rows], w, nodes) + _TINY)
        return leaves[at], falls
