"""Exact arithmetic: no value on its way to a key is ever a float."""

from collections.abc import Iterable
from decimal import Context, Decimal
from fractions import Fraction

Exact = int | Decimal | Fraction

# Irrational results are carried to 80 digits, far past any rounding that a question asks for.
_WORKING = Context(prec=80)
_IRRATIONAL_DENOMINATOR = 10**60
_SETTLED_PLACES = 30


def fraction(value: Exact) -> Fraction:
    """The value as a Fraction. A float is refused, since it has already lost exactness."""
    if type(value) is Fraction:
        return value
    if isinstance(value, int | Decimal):
        return Fraction(*value.as_integer_ratio())
    raise TypeError(f"{value!r} is a {type(value).__name__}; use an int, Decimal or Fraction")


def ratio(top: Exact, bottom: Exact) -> Fraction | None:
    """top / bottom, or None (undefined) when the bottom is zero."""
    return fraction(top) / fraction(bottom) if bottom else None


def total(values: Iterable[Exact]) -> Fraction:
    """The sum of any mix of exact values."""
    return sum(map(fraction, values), Fraction())


def mean(values: Iterable[Exact]) -> Fraction:
    listed = list(values)
    return total(listed) / len(listed)


def is_irrational(value: Fraction) -> bool:
    """Whether the value came through `exp`, `ln` or `sqrt` and so has no exact spelling."""
    return value.denominator > _IRRATIONAL_DENOMINATOR


def settled(value: Exact) -> Fraction:
    """The value without its working digits, so that exp(ln(1/8)) is 1/8 again."""
    exact = fraction(value)
    if is_irrational(exact):
        return Fraction(_scaled(exact, _SETTLED_PLACES), 10**_SETTLED_PLACES)
    return exact


def rounded(value: Exact, places: int) -> Decimal:
    """Round to decimal places, halves away from zero, keeping trailing zeros."""
    return Decimal(f"{_scaled(settled(value), places)}e{-places}")


def places_needed(value: Exact) -> int | None:
    """How many decimal places write the value in full, or None if no number of them does."""
    denominator = fraction(value).denominator
    twos = (denominator & -denominator).bit_length() - 1
    rest, fives = denominator >> twos, 0
    while rest % 5 == 0:
        rest, fives = rest // 5, fives + 1
    return max(twos, fives) if rest == 1 else None


def exp(value: Exact) -> Fraction:
    return Fraction(_WORKING.exp(_working(value)))


def ln(value: Exact) -> Fraction:
    if value <= 0:
        raise ValueError("only a positive number has a logarithm")
    return Fraction(_WORKING.ln(_working(value)))


def sqrt(value: Exact) -> Fraction:
    if value < 0:
        raise ValueError("a negative number has no square root")
    return Fraction(_WORKING.sqrt(_working(value)))


def _working(value: Exact) -> Decimal:
    exact = fraction(value)
    return _WORKING.divide(exact.numerator, exact.denominator)


def _scaled(value: Fraction, places: int) -> int:
    top, bottom = value.as_integer_ratio()
    units: int = (2 * abs(top) * 10**places + bottom) // (2 * bottom)
    return units if top >= 0 else -units
