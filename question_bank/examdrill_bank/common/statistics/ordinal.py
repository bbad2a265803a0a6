"""The arithmetic of ordered targets. Levels are numbered from 1."""

from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from itertools import combinations
from math import isqrt
from operator import sub
from typing import NamedTuple, TypeVar

from examdrill.author import Exact
from examdrill.author import exact
from examdrill_bank.common.statistics.odds import logistic

Chance = TypeVar("Chance", Decimal, Fraction)
Matrix = tuple[tuple[int, ...], ...]
# How many cases are off by each number of levels.
Misses = Counter[int]
# A slope and its standard error.
Estimate = tuple[Decimal, Decimal]

PLACES = 3
WORKING_PLACES = 4
# Working to four places can turn a lead of this much between two levels the wrong way round.
ROUNDING_LEAD = Fraction(2, 10**WORKING_PLACES)


def predictor(slopes: Iterable[Decimal], values: Iterable[Decimal]) -> Decimal:
    return sum((b * x for b, x in zip(slopes, values, strict=True)), Decimal(0))


def cumulative(thresholds: Iterable[Decimal], eta: Decimal) -> list[Fraction]:
    """P(Y <= k) for every level k but the highest."""
    return [logistic(threshold - eta) for threshold in thresholds]


def from_cumulative(at_most: Sequence[Chance]) -> list[Chance]:
    """Each level's probability, from P(Y <= k)."""
    return [at_most[0], *map(sub, at_most[1:], at_most[:-1]), 1 - at_most[-1]]


def from_above(above: Sequence[Chance]) -> list[Chance]:
    """Each level's probability, from P(Y > k)."""
    return from_cumulative(above[::-1])[::-1]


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


def miss_costs(size: int) -> tuple[int, int, int]:
    """What a miss of this many levels adds to each of the `faults`."""
    return min(size, 1), size, int(size >= 2)


def unpaired_squares(first: Misses, second: Misses, measure: int) -> int:
    """The most that the squares of two models' case-by-case gaps in cost can add up to."""
    return sum(miss_costs(size)[measure] ** 2 * n for size, n in (first + second).items())


def chance_gap(squares: int) -> int:
    """How far chance can part two models' total costs, from the squares of the cases' gaps.

    It is two standard errors, and one more because totals are whole numbers.
    """
    return isqrt(4 * squares) + 1


class Apart(NamedTuple):
    """Two splits, and the square of the gap between their slopes in standard errors."""

    z_squared: Fraction
    splits: tuple[int, int]


@lru_cache(maxsize=16)
def furthest_apart(estimates: tuple[Estimate, ...]) -> Apart:
    return max(
        Apart(exact.fraction((a - b) ** 2) / exact.fraction(s**2 + t**2), (j, k))
        for (j, (a, s)), (k, (b, t)) in combinations(enumerate(estimates, 1), 2)
    )


def shared_slope_parameters(levels: int, columns: int) -> int:
    """An ordered logit's: a threshold for each split, and one set of slopes."""
    return levels - 1 + columns


def own_slope_parameters(levels: int, columns: int) -> int:
    """A multinomial logit's, or those of all the above-k models together."""
    return (levels - 1) * (columns + 1)
