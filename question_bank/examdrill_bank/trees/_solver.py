"""Impurity, squared error, pruning and boosting."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple, TypeVar

from examdrill.author import Exact, Worked, added, fraction, ln, mean, settled, total, worked

T = TypeVar("T")
# A node's positive cases, and all its cases.
Node = tuple[int, int]
Impurity = Callable[[Node], Fraction]


def lowest(values: Mapping[T, Exact]) -> T | None:
    """The key of the lowest value, or None if it is tied."""
    least = settled(min(values.values()))
    first, *tied = [key for key, value in values.items() if settled(value) == least]
    return None if tied else first


def gini(node: Node) -> Fraction:
    positives, size = node
    return Fraction(2 * positives * (size - positives), size * size)


@lru_cache(maxsize=4096)
def entropy(node: Node) -> Fraction:
    """With natural logarithms."""
    positives, size = node
    return (_times_log(size) - _times_log(positives) - _times_log(size - positives)) / size


@lru_cache(maxsize=1024)
def _times_log(count: int) -> Fraction:
    return count * ln(count) if count else Fraction()


def errors(node: Node) -> int:
    """How many cases a node gets wrong by predicting its larger class."""
    positives, size = node
    return min(positives, size - positives)


def pooled(nodes: Collection[Node]) -> Node:
    return sum(positives for positives, _ in nodes), sum(size for _, size in nodes)


def weighted(impurity: Impurity, nodes: Collection[Node]) -> Fraction:
    return total(node[1] * impurity(node) for node in nodes) / pooled(nodes)[1]


def squared_error(values: Sequence[Decimal]) -> Fraction:
    """The sum of squares about the mean."""
    summed, size = sum(values), len(values)
    return fraction(size * sum(value * value for value in values) - summed * summed) / size


def midpoints(values: Iterable[Decimal]) -> list[Decimal]:
    """The thresholds that a tree tries."""
    return [(low + high) / 2 for low, high in pairwise(sorted(set(values)))]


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


class Round(NamedTuple):
    """One tree of a boosted model: what it is fitted to, what it outputs, and the result."""

    before: dict[str, Fraction]
    residuals: dict[str, Fraction]
    outputs: dict[str, Fraction]
    after: dict[str, Fraction]


def boost(
    actual: Mapping[str, Exact], before: dict[str, Fraction], left: Collection[str], rate: Exact
) -> Round:
    """Add a tree with two leaves, one of which holds the cases in `left`."""
    residuals = {name: fraction(actual[name]) - before[name] for name in actual}
    leaves = {
        side: mean(residuals[name] for name in actual if (name in left) == side)
        for side in (True, False)
    }
    outputs = {name: leaves[name in left] for name in actual}
    after = {name: before[name] + fraction(rate) * outputs[name] for name in actual}
    return Round(before, residuals, outputs, after)


def boost_routes(
    actual: Mapping[str, Exact], before: Mapping[str, Worked], left: Collection[str], rate: Exact
) -> tuple[dict[str, Worked], dict[str, Worked]]:
    """The working of a round's `outputs`, and of its `after`."""
    outputs: dict[str, Worked] = {}
    for side in (True, False):
        mates = [name for name in actual if (name in left) == side]
        outputs |= dict.fromkeys(mates, added(actual[n] - before[n] for n in mates) / len(mates))
    return outputs, {name: before[name] + worked(rate) * outputs[name] for name in actual}
