"""Rounds of boosting with squared-error loss."""

from collections.abc import Collection, Mapping
from fractions import Fraction
from typing import NamedTuple

from examdrill.author import Exact, Worked, added, fraction, mean, worked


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
