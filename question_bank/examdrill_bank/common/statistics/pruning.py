"""Choosing a subtree from a complexity table."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import accumulate, pairwise
from typing import NamedTuple

from examdrill.author import Exact, Worked
from examdrill.author import added, worked


class Subtree(NamedTuple):
    """A row of a complexity table."""

    cp: Decimal
    splits: int
    training_error: Decimal
    xerror: Decimal
    xstd: Decimal

    @property
    def leaves(self) -> int:
        return self.splits + 1


def least_xerror(subtrees: Sequence[Subtree]) -> Subtree:
    """Of tied subtrees, the smallest."""
    return min(subtrees, key=lambda subtree: subtree.xerror)


def within_one_error(subtrees: Sequence[Subtree]) -> list[Subtree]:
    """The subtrees that the one-standard-error rule allows, smallest first."""
    best = least_xerror(subtrees)
    return [subtree for subtree in subtrees if subtree.xerror <= best.xerror + best.xstd]


def pruned(subtrees: Sequence[Subtree], cp: Decimal) -> Subtree:
    return next((subtree for subtree in subtrees if subtree.cp <= cp), subtrees[-1])


def leaves_within(subtrees: Sequence[Subtree], limit: Worked) -> Worked:
    """The leaves of the smallest subtree within any limit, or of the best if none is within it."""
    rows = subtrees[: subtrees.index(least_xerror(subtrees)) + 1]
    least_so_far = accumulate((row.xerror for row in rows[:-1]), min)
    return _read_off([row.leaves for row in rows], [worked(x).above(limit) for x in least_so_far])


def xerror_at(subtrees: Sequence[Subtree], leaves: Worked) -> Worked:
    """The `xerror` of the first subtree that has at least this many leaves, or of the last."""
    passed = [leaves.above(row.leaves) for row in subtrees[:-1]]
    return _read_off([row.xerror for row in subtrees], passed)


def _read_off(column: Sequence[Exact], passed: Sequence[Worked]) -> Worked:
    """The entry at which a search down the table stops. `passed` is 1 for each row before it."""
    stops = [reached - left for reached, left in pairwise([worked(1), *passed, worked(0)])]
    return added(stop * entry for stop, entry in zip(stops, column, strict=True))
