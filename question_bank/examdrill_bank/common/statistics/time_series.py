"""Differences, autocorrelations and exponential smoothing, in the conventions of Frees."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise
from typing import TypeVar

from examdrill.author import Operand, Worked
from examdrill.author import added, exact, fmt, worked

Number = TypeVar("Number", int, Decimal)


def changes(values: Sequence[Number]) -> list[Number]:
    return [later - earlier for earlier, later in pairwise(values)]


def autocorrelations(values: Sequence[Number], lags: Iterable[int]) -> list[Fraction]:
    """About the whole series' mean, and over its whole sum of squares. The values must vary."""
    summed = sum(values)
    gaps = [len(values) * value - summed for value in values]

    def products(lag: int) -> Fraction:
        return exact.fraction(sum(a * b for a, b in zip(gaps, gaps[lag:], strict=False)))

    squares = products(0)
    return [products(lag) / squares for lag in lags]


def deviations(values: Sequence[Decimal]) -> list[Worked]:
    """From the mean. Each prints in full if four places hold it."""
    mean = added(values) / len(values)
    return [briefly(value - mean) for value in values]


def smoothed(values: Iterable[Operand], weight: Decimal, start: Operand) -> list[Worked]:
    """The exponentially smoothed value after each. `weight` is on the previous smoothed value."""
    steps, last = [], worked(start)
    for value in values:
        steps.append((1 - weight) * worked(value) + weight * last)
        last = briefly(steps[-1])
    return steps


def briefly(step: Worked) -> Worked:
    """The same number, which later working prints with no needless zeros, to at most 4 places."""
    return step.result(_places(step))


def worked_out(step: Worked) -> str:
    """In math, the working and its result, which is printed as `briefly` would print it."""
    return f"{step:={_places(step)}}"


def _places(step: Worked) -> int:
    return fmt.places_shown(fmt.trimmed(exact.rounded(step.value, 4)))
