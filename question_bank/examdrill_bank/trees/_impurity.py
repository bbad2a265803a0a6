"""The working of a split's impurity, and the short cuts that choose a wrong split."""

from collections.abc import Callable, Sequence
from fractions import Fraction

from examdrill.author import Worked, added, equals, frac, ln, mean, num, rounded, total, worked
from examdrill_bank.common.statistics import nodes, splitting
from examdrill_bank.common.statistics.nodes import Impurity, Node

Children = tuple[Node, Node]


def gini_terms(node: Node) -> str:
    positives, size = node
    return rf"2 \times {frac(positives, size)} \times {frac(size - positives, size)}"


def entropy_line(node: Node, places: int) -> str:
    positives, size = node
    if not nodes.errors(node):
        return "0, as it holds one class only"
    terms = " ".join(
        rf"- {frac(k, size)} \ln {frac(k, size)}" for k in (positives, size - positives)
    )
    return f"${terms} {equals(nodes.entropy(node), places)}$"


def positive_term(node: Node) -> Fraction:
    return -Fraction(*node) * ln(Fraction(*node)) if node[0] else Fraction()


def weighted_terms(split: Children, places: int) -> str:
    size = nodes.pooled(split)[1]
    return " + ".join(rf"{frac(n[1], size)} \times {num(nodes.entropy(n), places)}" for n in split)


def from_rounded(split: Children, places: int) -> Fraction:
    return nodes.weighted(lambda node: Fraction(rounded(nodes.entropy(node), places)), split)


def working_places(split: Children) -> int:
    """The fewest places, from 4, at which rounded entropies still give the keys."""
    before, after = nodes.entropy(nodes.pooled(split)), nodes.weighted(nodes.entropy, split)
    keys = rounded(after, 3), rounded(before - after, 3)
    for places in range(4, 12):
        shown = from_rounded(split, places)
        if (rounded(shown, 3), rounded(total([rounded(before, places), -shown]), 3)) == keys:
            break
    return places


def gini_routes(node: Node) -> list[Worked]:
    p, q = _shares(node)
    return [2 * p * (1 - p), 1 - p**2 - q**2]


def entropy_routes(node: Node) -> list[Worked]:
    return [-added(share * share.ln() for share in _shares(node) if share.value)]


def weighted_routes(routes: Callable[[Node], list[Worked]], split: Children) -> list[Worked]:
    left, right = _shares((split[0][1], nodes.pooled(split)[1]))
    return [left * a + right * b for a, b in zip(*map(routes, split), strict=True)]


def _shares(node: Node) -> tuple[Worked, Worked]:
    return worked(Fraction(*node)), worked(1 - Fraction(*node))


def lowest_split(values: Sequence[Fraction | int]) -> str | None:
    return splitting.lowest({f"split-{number}": value for number, value in enumerate(values, 1)})


def by_plain_mean(impurity: Impurity, splits: Sequence[Children]) -> str | None:
    return lowest_split([mean(map(impurity, split)) for split in splits])


def by_errors(splits: Sequence[Children]) -> str | None:
    return lowest_split([sum(map(nodes.errors, split)) for split in splits])
