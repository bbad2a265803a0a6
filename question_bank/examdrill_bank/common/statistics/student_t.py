"""The tails and the table of Student's t, whose square is F."""

from decimal import Decimal
from math import sqrt

from examdrill_bank.common.statistics.f_distribution import upper_point, upper_tail


def two_tails(t: float, degrees: int) -> float:
    """The chance of a value at least this far from 0."""
    return upper_tail(t * t, 1, degrees)


def critical_value(tail: Decimal, degrees: int | None) -> Decimal:
    """The value with an area of `tail` above it, to a table's three places.

    `degrees` of None are infinite, which gives the normal distribution's value.
    """
    return Decimal(f"{sqrt(upper_point(2 * float(tail), 1, degrees)):.3f}")
