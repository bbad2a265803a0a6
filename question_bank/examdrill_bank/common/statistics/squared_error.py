"""Sums of squares, the error measures made of them, and the ways to work them out by hand."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple, Self

from examdrill.author import Exact, Worked
from examdrill.author import added, exact, worked

Pair = tuple[Decimal, Decimal]


def squared_error(actual: Sequence[Exact], predicted: Sequence[Exact]) -> Fraction:
    # Whole numbers are many times as fast as Fractions, and a draw may need many of these.
    top, bottom = 0, 1
    for a, b in zip(actual, predicted, strict=True):
        (p, q), (r, s) = a.as_integer_ratio(), b.as_integer_ratio()
        top, bottom = top * (q * s) ** 2 + bottom * (p * s - r * q) ** 2, bottom * (q * s) ** 2
    return Fraction(top, bottom)


def total_squares(values: Sequence[Decimal]) -> Fraction:
    """The sum of squares about the mean: the squared error of predicting the mean every time."""
    return _about_mean(sum(values), sum(value * value for value in values), len(values))


def _about_mean(summed: Decimal | int, squares: Decimal | int, size: int) -> Fraction:
    return exact.fraction(size * squares - summed * summed) / size


class Sums(NamedTuple):
    """All that the error measures need to know of some (actual, predicted) pairs."""

    n: int
    actual: Decimal
    actual_squared: Decimal
    absolute: Decimal
    sse: Decimal

    @classmethod
    def of(cls, pairs: Sequence[Pair]) -> Self:
        terms = [(y, y * y, abs(y - guess), (y - guess) ** 2) for y, guess in pairs]
        return cls(len(pairs), *(sum(column, Decimal(0)) for column in zip(*terms, strict=True)))

    @property
    def mean(self) -> Fraction:
        return exact.fraction(self.actual) / self.n

    @property
    def mae(self) -> Fraction:
        return exact.fraction(self.absolute) / self.n

    @property
    def mse(self) -> Fraction:
        return exact.fraction(self.sse) / self.n

    @property
    def rmse(self) -> Fraction:
        return exact.sqrt(self.mse)

    @property
    def tss(self) -> Fraction:
        return _about_mean(self.actual, self.actual_squared, self.n)

    @property
    def r_squared(self) -> Fraction:
        return 1 - exact.fraction(self.sse) / self.tss


def worsened(before: Sums, after: Sums) -> tuple[bool, bool, bool]:
    """Whether MAE, RMSE and R squared each become strictly worse."""
    return after.mae > before.mae, after.mse > before.mse, after.r_squared < before.r_squared


def pooled_error(errors: Iterable[Decimal], sizes: Sequence[int]) -> Fraction:
    """The mean error over all rows, from each fold's mean error and size."""
    return exact.fraction(sum(e * size for e, size in zip(errors, sizes, strict=True))) / sum(sizes)


def squares_routes(groups: Iterable[Sequence[Decimal]]) -> list[Worked]:
    """The total over the groups, each about its own mean: from deviations, and from sums."""
    return list(map(added, zip(*map(_of_group, groups), strict=True)))


def from_sums(summed: Decimal, squares: Decimal, size: int) -> list[Worked]:
    """The sum of the squares, less the squared sum over n, or less n times the squared mean."""
    return [squares - worked(summed) ** 2 / size, squares - size * (worked(summed) / size) ** 2]


def _of_group(values: Sequence[Decimal]) -> list[Worked]:
    summed, squares = sum(values, Decimal()), sum((y * y for y in values), Decimal())
    centre = exact.mean(values)
    if all(100 % x.denominator == 0 for x in (centre, *map(exact.fraction, values))):
        # Nothing passes four places, so every route is the same and none need be traced.
        return [worked(squares - summed * exact.rounded(centre, 2))] * 3
    return [
        added((y - worked(centre)) ** 2 for y in values),
        *from_sums(summed, squares, len(values)),
    ]
