"""Choosing a subtree from a complexity table."""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple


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
