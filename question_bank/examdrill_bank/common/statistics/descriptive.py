"""Descriptive statistics: quantiles, fences, moments and correlation."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import pairwise, starmap
from operator import mul
from typing import NamedTuple

from examdrill.author import Exact
from examdrill.author import exact, plot

# A boxplot's fences stand this many interquartile ranges beyond its box.
REACH = Fraction(3, 2)


class Summary(NamedTuple):
    """The figures of R's `summary()`, in its order."""

    low: Exact
    lower: Exact
    median: Exact
    mean: Exact
    upper: Exact
    high: Exact

    @property
    def is_possible(self) -> bool:
        in_order = self.low <= self.lower <= self.median <= self.upper <= self.high
        return in_order and self.low <= self.mean <= self.high


def quantile(ordered: Sequence[Exact], share: Exact) -> Fraction:
    """Of sorted values, by R's default rule, which interpolates between two neighbours."""
    place, beyond = divmod((len(ordered) - 1) * exact.fraction(share), 1)
    below = exact.fraction(ordered[place])
    return below + beyond * (exact.fraction(ordered[place + 1]) - below) if beyond else below


def quartiles(ordered: Sequence[Exact]) -> list[Fraction]:
    return [quantile(ordered, Fraction(quarter, 4)) for quarter in (1, 2, 3)]


def summarise(values: Iterable[Exact]) -> Summary:
    ordered = sorted(values)
    lower, median, upper = quartiles(ordered)
    return Summary(ordered[0], lower, median, exact.mean(ordered), upper, ordered[-1])


def fences(lower: Exact, upper: Exact) -> tuple[Fraction, Fraction]:
    """From the quartiles. A value beyond a fence, and not on it, is drawn as an outlier."""
    low, high = exact.fraction(lower), exact.fraction(upper)
    return low - REACH * (high - low), high + REACH * (high - low)


def box_of(values: Iterable[Exact]) -> plot.Box:
    """As ggplot2 draws it: each whisker ends at the furthest value within its fence."""
    ordered = sorted(values)
    lower, median, upper = quartiles(ordered)
    low, high = fences(lower, upper)
    first, end = bisect_left(ordered, low), bisect_right(ordered, high)
    whiskers = min(ordered[first], lower), max(ordered[end - 1], upper)
    return plot.Box(whiskers[0], lower, median, upper, whiskers[1], ordered[:first] + ordered[end:])


def bin_counts(values: Iterable[Exact], edges: Sequence[Exact]) -> list[int]:
    """As R's `hist` counts: a bin holds its right edge, and the first holds its left one too."""
    ordered = sorted(values)
    ends = [bisect_left(ordered, edges[0]), *(bisect_right(ordered, edge) for edge in edges[1:])]
    return [end - start for start, end in pairwise(ends)]


def binned_skewness(counts: Sequence[int]) -> Fraction:
    """Of values in bins of one width, each taken to lie at its bin's middle. 0 if there is one."""
    size, moment = sum(counts), sum(place * count for place, count in enumerate(counts))
    second, third = (
        sum(count * (size * place - moment) ** power for place, count in enumerate(counts))
        for power in (2, 3)
    )
    return third * exact.sqrt(Fraction(size, second)) / second if second else Fraction(0)


def co_spread(xs: Sequence[Exact], ys: Sequence[Exact]) -> Fraction:
    """The sum of the products of the deviations from the two means."""
    products = exact.total(starmap(mul, zip(xs, ys, strict=True)))
    return products - exact.total(xs) * exact.total(ys) / len(xs)


def correlation(xs: Sequence[Exact], ys: Sequence[Exact]) -> Fraction | None:
    """Pearson's, or None if either variable is constant."""
    return exact.ratio(co_spread(xs, ys), exact.sqrt(co_spread(xs, xs) * co_spread(ys, ys)))


def is_positive_definite(matrix: Sequence[Sequence[Exact]]) -> bool:
    """Whether some data, with no variable a linear function of the rest, have these covariances."""
    rows = [list(map(exact.fraction, row)) for row in matrix]
    while rows:
        (pivot, *top), *rest = rows
        if pivot <= 0:
            return False
        scaled = [value / pivot for value in top]
        rows = [[v - lead * s for v, s in zip(row, scaled, strict=True)] for lead, *row in rest]
    return True
