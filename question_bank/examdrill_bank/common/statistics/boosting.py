"""Boosting with squared-error loss. Each tree has two leaves, and is its left leaf's cases."""

from collections.abc import Collection, Iterable, Mapping
from fractions import Fraction
from typing import NamedTuple

from examdrill.author import Exact, Worked
from examdrill.author import added, exact, worked

Values = Mapping[str, Exact]
Trees = Iterable[Collection[str]]


class Round(NamedTuple):
    """One tree of a boosted model: what it is fitted to, what it outputs, and the result."""

    before: dict[str, Fraction]
    residuals: dict[str, Fraction]
    outputs: dict[str, Fraction]
    after: dict[str, Fraction]


class Route(NamedTuple):
    """The working of one case's figures in a `Round`."""

    output: Worked
    after: Worked


def boost(actual: Values, start: Values, trees: Trees, rate: Exact) -> list[Round]:
    """Add the trees in turn to the predictions in `start`."""
    before, rounds = {name: exact.fraction(start[name]) for name in actual}, []
    for left in trees:
        residuals = {name: exact.fraction(actual[name]) - before[name] for name in actual}
        outputs: dict[str, Fraction] = {}
        for leaf in _leaves(actual, left):
            outputs |= dict.fromkeys(leaf, exact.mean(residuals[name] for name in leaf))
        after = {name: before[name] + exact.fraction(rate) * outputs[name] for name in actual}
        rounds.append(Round(before, residuals, outputs, after))
        before = after
    return rounds


def routes(actual: Values, start: Values, trees: Trees, rate: Exact, case: str) -> list[Route]:
    now, found = {name: worked(start[name]) for name in actual}, []
    for left in trees:
        outputs: dict[str, Worked] = {}
        for leaf in _leaves(actual, left):
            outputs |= dict.fromkeys(leaf, added(actual[n] - now[n] for n in leaf) / len(leaf))
        now = {name: now[name] + rate * outputs[name] for name in actual}
        found.append(Route(outputs[case], now[case]))
    return found


def _leaves(names: Collection[str], left: Collection[str]) -> list[list[str]]:
    return [[name for name in names if (name in left) == side] for side in (True, False)]
