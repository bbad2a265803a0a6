"""Candidate splits of a node in a classification tree."""

from functools import lru_cache
from random import Random

from examdrill.author import draw_until, fraction, rounded
from examdrill_bank.common.statistics import nodes
from examdrill_bank.common.statistics.nodes import Impurity, Node
from examdrill_bank.trees._impurity import Children, working_places

# Draws are judged on whole numbers: impurities as the solution's table prints them, times this.
_SCALE = 10**5
_LEAST_LEAD = 800


def one_split(rng: Random, parent: Node) -> Children:
    """Nodes of unequal size, of which the first is mostly positive and the second mostly not."""
    positives, size = parent

    def counts(left: int) -> range:
        fewest = max(left // 2, positives - (size - left + 1) // 2) + 1
        return range(fewest, min(left, positives - 1) + 1)

    sizes = range(10, size - 5, 10 if size >= 100 else 5)
    left = draw_until(lambda: rng.choice(sizes), lambda n: 2 * n != size and counts(n))
    found = rng.choice(counts(left))
    return (found, left), (positives - found, size - left)


def rivals(rng: Random, parent: Node, impurity: Impurity, *, deceptive: bool) -> list[Children]:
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
        # The solution's table must give each weighted value from its nodes as printed.
        return working_places(splits[0]) == 4 and all(
            rounded(fraction(total) / (size * _SCALE), 3) == rounded(nodes.weighted(impurity, s), 3)
            for total, s in zip(totals, splits, strict=True)
        )

    return draw_until(lambda: [one_split(rng, parent) for _ in range(3)], teaches)


@lru_cache(maxsize=4096)
def _printed(impurity: Impurity, node: Node) -> int:
    return int(rounded(impurity(node), 5) * _SCALE)
