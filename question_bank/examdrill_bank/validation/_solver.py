"""The arithmetic of prediction errors, cross-validation and penalties."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple, Self

from examdrill.author import Worked, added, fraction, sqrt, worked

Pair = tuple[Decimal, Decimal]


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
    def mae(self) -> Fraction:
        return fraction(self.absolute) / self.n

    @property
    def mse(self) -> Fraction:
        return fraction(self.sse) / self.n

    @property
    def rmse(self) -> Fraction:
        return sqrt(self.mse)

    @property
    def tss(self) -> Fraction:
        return fraction(self.actual_squared) - fraction(self.actual) ** 2 / self.n

    @property
    def r_squared(self) -> Fraction:
        return 1 - fraction(self.sse) / self.tss


def worsened(before: Sums, after: Sums) -> tuple[bool, bool, bool]:
    """Whether MAE, RMSE and R squared each become strictly worse."""
    return after.mae > before.mae, after.mse > before.mse, after.r_squared < before.r_squared


def pooled_error(errors: Iterable[Decimal], sizes: Sequence[int]) -> Fraction:
    """The mean error over all rows, from each fold's mean error and size."""
    return fraction(sum(e * size for e, size in zip(errors, sizes, strict=True))) / sum(sizes)


def penalty(slopes: Iterable[Decimal], lasso_share: Decimal | int) -> Decimal:
    """The elastic net's penalty: the lasso's at a share of 1, and ridge's at 0."""
    return sum((lasso_share * abs(b) + (1 - lasso_share) * b * b for b in slopes), Decimal(0))


def penalty_route(slopes: Sequence[Decimal], lasso_share: Decimal) -> Worked:
    squares = added(worked(b) ** 2 for b in slopes)
    return lasso_share * worked(penalty(slopes, 1)) + (1 - lasso_share) * squares
