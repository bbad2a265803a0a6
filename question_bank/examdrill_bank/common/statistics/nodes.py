"""The impurity and the errors of the nodes of a classification tree."""

from collections.abc import Callable, Collection
from fractions import Fraction
from functools import lru_cache

from examdrill.author import ln, total

# A node's positive cases, and all its cases.
Node = tuple[int, int]
Impurity = Callable[[Node], Fraction]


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
