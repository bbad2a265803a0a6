"""The arithmetic of ordered targets. Levels are numbered from 1."""

from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from examdrill.author import Exact, exact
from examdrill_bank.common.statistics.odds import logistic

Matrix = tuple[tuple[int, ...], ...]
# How many cases are off by each number of levels.
Misses = Counter[int]

PLACES = 3
WORKING_PLACES = 4


def predictor(slopes: Iterable[Decimal], values: Iterable[Decimal]) -> Decimal:
    return sum((b * x for b, x in zip(slopes, values, strict=True)), Decimal(0))


def cumulative(thresholds: Iterable[Decimal], eta: Decimal) -> list[Fraction]:
    """P(Y <= k) for every level k but the highest."""
    return [logistic(threshold - eta) for threshold in thresholds]


def from_cumulative(at_most: Iterable[Exact]) -> list[Fraction]:
    """Each level's probability, from P(Y <= k)."""
    return [high - low for low, high in pairwise(map(exact.fraction, [0, *at_most, 1]))]


def from_above(above: Iterable[Exact]) -> list[Fraction]:
    """Each level's probability, from P(Y > k)."""
    return from_cumulative(1 - exact.fraction(chance) for chance in above)


def likeliest(chances: Sequence[Exact], lead: Exact = 0) -> int | None:
    """The level whose chance is more than `lead` above every other's, if there is one."""
    *_, second, first = sorted(chances)
    return (
        chances.index(first) + 1 if exact.fraction(first) - exact.fraction(second) > lead else None
    )


def working_places(high: Fraction, low: Fraction) -> int:
    """How many places two probabilities need for their printed difference to round to the key."""
    key = exact.rounded(high - low, PLACES)
    for places in range(WORKING_PLACES, 12):
        if exact.rounded(exact.rounded(high, places) - exact.rounded(low, places), PLACES) == key:
            break
    return places


def rounds_safely(chance: Fraction) -> bool:
    """Whether a slip of one in the fourth place leaves the third as it is."""
    slip = Fraction(12, 10 ** (WORKING_PLACES + 1))
    return exact.rounded(chance - slip, PLACES) == exact.rounded(chance + slip, PLACES)


def matrix(actual: tuple[int, ...], predicted: tuple[int, ...], levels: int) -> Matrix:
    pairs, scale = Counter(zip(actual, predicted, strict=True)), range(1, levels + 1)
    return tuple(tuple(pairs[a, p] for p in scale) for a in scale)


def miss_sizes(counts: Matrix) -> Misses:
    misses: Misses = Counter()
    for actual, row in enumerate(counts):
        for predicted, count in enumerate(row):
            misses[abs(actual - predicted)] += count
    return +misses


class Measures(NamedTuple):
    accuracy: Fraction
    mean_error: Fraction
    far_share: Fraction


def faults(misses: Misses) -> tuple[int, int, int]:
    """How many cases are wrong, how many levels they are off in all, and how many are far off."""
    wrong = misses.total() - misses[0]
    return wrong, sum(size * count for size, count in misses.items()), wrong - misses[1]


def measures(misses: Misses) -> Measures:
    wrong, levels_off, far = (Fraction(count, misses.total()) for count in faults(misses))
    return Measures(1 - wrong, levels_off, far)


def wins(model: Measures, rival: Measures) -> tuple[bool, bool, bool]:
    """Whether the model is strictly better than its rival on each measure."""
    return (
        model.accuracy > rival.accuracy,
        model.mean_error < rival.mean_error,
        model.far_share < rival.far_share,
    )


def overlap(estimates: Iterable[tuple[Decimal, Decimal]]) -> tuple[Decimal, Decimal]:
    """The highest lower end and the lowest upper end of the intervals estimate +- 2 errors."""
    lows, highs = zip(*((b - 2 * error, b + 2 * error) for b, error in estimates), strict=True)
    return max(lows), min(highs)


def shared_slope_parameters(levels: int, columns: int) -> int:
    """An ordered logit's: a threshold for each split, and one set of slopes."""
    return levels - 1 + columns


def own_slope_parameters(levels: int, columns: int) -> int:
    """A multinomial logit's, or those of all the above-k models together."""
    return (levels - 1) * (columns + 1)
