"""A regression tree as rpart prints it, and which of its splits tighter controls would leave."""

from collections.abc import Callable, Collection, Mapping
from decimal import Decimal
from typing import NamedTuple


class Row(NamedTuple):
    split: str
    size: int
    deviance: Decimal
    mean: Decimal


class GrownTree:
    """Node k has the children 2k and 2k + 1. A set of splits is the nodes that are split."""

    def __init__(self, rows: Mapping[int, Row]) -> None:
        self.rows = rows
        self.splits = sorted(node for node in rows if 2 * node in rows)
        self.leaves = sorted(node for node in rows if 2 * node not in rows)

    def gain(self, node: int) -> Decimal:
        """The fall in deviance from this split alone."""
        rows = self.rows
        return rows[node].deviance - rows[2 * node].deviance - rows[2 * node + 1].deviance

    def smaller_child(self, node: int) -> int:
        return min(self.rows[2 * node].size, self.rows[2 * node + 1].size)

    def branch(self, node: int) -> list[int]:
        """The splits at this node and under it."""
        return [split for split in self.splits if node in path_to(split)]

    def grown(self, allowed: Callable[[int], bool]) -> list[int]:
        """The splits that are made if growth stops at each one that is not allowed."""
        made: list[int] = []
        for node in self.splits:
            if (node == 1 or node // 2 in made) and allowed(node):
                made.append(node)
        return made

    def pruned(self, price: Decimal) -> list[int]:
        """The smallest subtree with the least deviance plus `price` for each split."""
        profit: dict[int, Decimal] = {}
        for node in reversed(self.splits):
            below = sum(max(profit.get(2 * node + side, 0), 0) for side in (0, 1))
            profit[node] = self.gain(node) - price + below
        return self.grown(lambda node: profit[node] > 0)

    def weak_links(self, price: Decimal) -> list[int]:
        """The splits that gain no more than the price, above one that gains more."""
        strong = {up for node in self.splits if self.gain(node) > price for up in path_to(node)}
        return [node for node in sorted(strong) if self.gain(node) <= price]


def depth_of(node: int) -> int:
    """The root has depth 0."""
    return node.bit_length() - 1


def path_to(node: int) -> list[int]:
    """From the root, and including the node."""
    return [node >> up for up in reversed(range(node.bit_length()))]


def stops_at(leaf: int, splits: Collection[int]) -> int:
    """Where a leaf's cases end up when only these splits are left."""
    return next(node for node in path_to(leaf) if node not in splits)
