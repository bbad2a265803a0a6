"""Ways to split a node of a classification tree."""

from fractions import Fraction
from functools import lru_cache
from random import Random

from examdrill.author import exact, pick
from examdrill_bank.common.statistics import nodes
from examdrill_bank.common.statistics.nodes import Children, Impurity, Node

# Draws are judged on whole numbers: impurities to the five places of a solution, times this.
_SCALE = 10**5
_LEAST_LEAD = 800


def draw_split(rng: Random, parent: Node) -> Children:
    """Two nodes of unequal size, of which the first is mostly positive and the second not."""
    positives, size = parent

    def counts(left: int) -> range:
        fewest = max(left // 2, positives - (size - left + 1) // 2) + 1
        return range(fewest, min(left, positives - 1) + 1)

    sizes = range(10, size - 5, 10 if size >= 100 else 5)
    left = pick.draw_until(lambda: rng.choice(sizes), lambda n: 2 * n != size and counts(n))
    found = rng.choice(counts(left))
    return (found, left), (positives - found, size - left)


def draw_rivals(
    rng: Random, parent: Node, impurity: Impurity, *, deceptive: bool
) -> list[Children]:
    """Three splits with a clear winner. If `deceptive`, a short cut picks another."""
    size = parent[1]

    def teaches(splits: list[Children]) -> bool:
        totals = [sum(node[1] * _printed(impurity, node) for node in split) for split in splits]
        first, second, third = sorted(totals)
        if min(second - first, third - second) < _LEAST_LEAD * size:
            return False
        unweighted = [sum(_printed(impurity, node) for node in split) for split in splits]
        errors = [sum(map(nodes.errors, split)) for split in splits]
        best = totals.index(first)
        if deceptive and all(row[best] == min(row) for row in (unweighted, errors)):
            return False
        # A solution must be able to give each weighted value from its nodes as printed.
        return nodes.working_places(nodes.entropy, splits[0]) == 4 and all(
            exact.rounded(Fraction(total, size * _SCALE), 3)
            == exact.rounded(nodes.weighted(impurity, split), 3)
            for total, split in zip(totals, splits, strict=True)
        )

    return pick.draw_until(lambda: [draw_split(rng, parent) for _ in range(3)], teaches)


@lru_cache(maxsize=4096)
def _printed(impurity: Impurity, node: Node) -> int:
    return int(exact.rounded(impurity(node), 5) * _SCALE)
