"""The impurity and the errors of the nodes of a classification tree."""

from collections.abc import Callable, Collection, Mapping
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

from examdrill.author import exact

# A node's positive cases, and all its cases.
Node = tuple[int, int]
# The nodes that a split makes.
Children = tuple[Node, ...]
Impurity = Callable[[Node], Fraction]


def gini(node: Node) -> Fraction:
    positives, size = node
    return Fraction(2 * positives * (size - positives), size * size)


@lru_cache(maxsize=4096)
def entropy(node: Node) -> Fraction:
    """With natural logarithms."""
    positives, size = node
    return (_times_log(size) - _times_log(positives) - _times_log(size - positives)) / size


@lru_cache(maxsize=256)
def entropy_in_bits(node: Node) -> Fraction:
    return entropy(node) / exact.ln(2)


@lru_cache(maxsize=1024)
def _times_log(count: int) -> Fraction:
    return count * exact.ln(count) if count else Fraction()


def errors(node: Node) -> int:
    """How many cases a node gets wrong by predicting its larger class."""
    positives, size = node
    return min(positives, size - positives)


def pooled(nodes: Collection[Node]) -> Node:
    return sum(positives for positives, _ in nodes), sum(size for _, size in nodes)


def differ(first: Node, second: Node) -> bool:
    """Whether their shares of positives are over two standard errors apart."""
    gap, overall = Fraction(*first) - Fraction(*second), Fraction(*pooled([first, second]))
    return gap**2 > 4 * overall * (1 - overall) * (Fraction(1, first[1]) + Fraction(1, second[1]))


def weighted(impurity: Impurity, nodes: Collection[Node]) -> Fraction:
    return exact.total(node[1] * impurity(node) for node in nodes) / pooled(nodes)[1]


def working_places(impurity: Impurity, split: Children) -> int:
    """The fewest places, from 4, at which rounded impurities still give the split's and its gain.

    Those two are wanted to 3 places.
    """
    parent = pooled(split)

    def results(value: Mapping[Node, Fraction]) -> tuple[Decimal, Decimal]:
        after = weighted(value.__getitem__, split)
        return exact.rounded(after, 3), exact.rounded(value[parent] - after, 3)

    true = {node: impurity(node) for node in (parent, *split)}
    for places in range(4, 12):
        shown = {node: Fraction(exact.rounded(value, places)) for node, value in true.items()}
        if results(shown) == results(true):
            break
    return places
