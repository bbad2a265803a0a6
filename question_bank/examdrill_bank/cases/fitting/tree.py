"""A regression tree grown as rpart grows one with `cp = 0`, which prunes nothing."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from examdrill_bank.cases.fitting import Array, Frame, insist, is_factor, levels_of


class Condition(NamedTuple):
    """A factor is at one of the `levels`, or a number is below the `cut` or is not."""

    variable: str
    levels: tuple[str, ...] = ()
    cut: float = 0
    is_below: bool = False

    def __str__(self) -> str:
        if self.levels:
            return f"{self.variable}={','.join(self.levels)}"
        return f"{self.variable}{'< ' if self.is_below else '>='}{self.cut:.4g}"

    def holds(self, frame: Frame) -> Array:
        column = frame[self.variable]
        return np.isin(column, self.levels) if self.levels else (column < self.cut) == self.is_below


class Node(NamedTuple):
    """`entry` leads to it from its parent."""

    entry: Condition | None
    size: int
    deviance: float
    mean: float


class _Split(NamedTuple):
    gain: float
    left: Condition
    right: Condition


def grow(
    frame: Frame, names: Sequence[str], y: Array, weights: Array, depth: int, bucket: int
) -> dict[int, Node]:
    """Node k has the children 2k and 2k + 1. The limits are `maxdepth` and `minbucket`."""
    nodes = {}

    def visit(number: int, entry: Condition | None, rows: Array) -> None:
        w = weights[rows]
        mean = float((w * y[rows]).sum() / w.sum())
        centred = y[rows] - mean
        nodes[number] = Node(entry, len(w), float((w * centred**2).sum()), mean)
        # rpart's `minsplit` is three buckets unless it is given.
        if number >= 2**depth or len(w) < 3 * bucket:
            return
        splits = [s for n in names for s in _best_splits(n, frame[n][rows], centred, w, bucket)]
        splits.sort(key=lambda split: -split.gain)
        insist(splits[1:] and splits[0].gain > splits[1].gain * (1 + 1e-7), "two splits tie")
        for child, condition in enumerate((splits[0].left, splits[0].right), 2 * number):
            visit(child, condition, rows & condition.holds(frame))

    visit(1, None, np.ones(len(y), bool))
    return nodes


def predict(nodes: dict[int, Node], frame: Frame) -> Array:
    at = np.ones(len(next(iter(frame.values()))), int)
    for number, node in sorted(nodes.items()):
        if node.entry:
            at[(at == number // 2) & node.entry.holds(frame)] = number
    insist(not any(2 * number in nodes for number in set(at.tolist())), "a level has no branch")
    return np.array([nodes[number].mean for number in at.tolist()])


def _best_splits(name: str, x: Array, centred: Array, w: Array, bucket: int) -> Iterator[_Split]:
    """The best two on one variable, each with the lower mean on its left."""
    if is_factor(x):
        means = {
            level: (w * centred)[x == level].sum() / w[x == level].sum() for level in levels_of(x)
        }
        ranked = sorted(means, key=means.__getitem__)
        x = np.select([x == level for level in ranked], range(len(ranked)))
    else:
        ranked = []
    order = np.argsort(x, kind="stable")
    x, sums, mass = x[order], np.cumsum((w * centred)[order]), np.cumsum(w[order])
    ends = np.flatnonzero(x[1:] != x[:-1])
    ends = ends[(ends + 1 >= bucket) & (len(x) - ends > bucket)]
    gains = sums[ends] ** 2 * (1 / mass[ends] + 1 / (mass[-1] - mass[ends]))
    for place in np.argsort(-gains)[:2]:
        end = ends[place]
        if ranked:
            sides = ranked[: x[end] + 1], ranked[x[end] + 1 :]
            left, right = (Condition(name, tuple(sorted(side))) for side in sides)
        else:
            left = Condition(name, (), float(x[end] + x[end + 1]) / 2, bool(sums[end] < 0))
            right = left._replace(is_below=not left.is_below)
        yield _Split(float(gains[place]), left, right)
