"""Exact arithmetic: no value on its way to a key is ever a float."""

from collections.abc import Iterable
from decimal import Context, Decimal
from fractions import Fraction
from functools import lru_cache
from math import lcm

Exact = int | Decimal | Fraction
_EXACT_TYPES = (int, Decimal, Fraction)

# Irrational results are carried to 80 digits, far past any rounding that a question asks for.
_WORKING = Context(prec=80)
_IRRATIONAL_DENOMINATOR = 10**60
_SETTLED_PLACES = 30


def fraction(value: Exact) -> Fraction:
    """The value as a Fraction. A float is refused, since it has already lost exactness."""
    return value if type(value) is Fraction else Fraction(*_terms(value))


def ratio(top: Exact, bottom: Exact) -> Fraction | None:
    """top / bottom, or None (undefined) when the bottom is zero."""
    (a, b), (c, d) = _terms(top), _terms(bottom)
    return Fraction(a * d, b * c) if c else None


def total(values: Iterable[Exact]) -> Fraction:
    """The sum of any mix of exact values."""
    top, bottom = 0, 1
    for value in values:
        numerator, denominator = _terms(value)
        common = lcm(bottom, denominator)
        top, bottom = top * (common // bottom) + numerator * (common // denominator), common
    return Fraction(top, bottom)


def mean(values: Iterable[Exact]) -> Fraction:
    listed = list(values)
    return total(listed) / len(listed)


def is_irrational(value: Exact) -> bool:
    """Whether the value came through `exp`, `ln` or `sqrt` and so has no exact spelling."""
    return _terms(value)[1] > _IRRATIONAL_DENOMINATOR


def settled(value: Exact) -> Fraction:
    """The value without its working digits, so that exp(ln(1/8)) is 1/8 again."""
    exact = fraction(value)
    return Fraction(*_settled_terms(exact)) if is_irrational(exact) else exact


def units(value: Exact, places: int) -> int:
    """The value in units of its last decimal place, with halves rounded away from zero."""
    return _nearest(*_settled_terms(value), places)


def rounded(value: Exact, places: int) -> Decimal:
    """Round to decimal places, halves away from zero, keeping trailing zeros."""
    return Decimal(f"{units(value, places)}e{-places}")


def places_needed(value: Exact) -> int | None:
    """How many decimal places write the value in full, or None if no number of them does."""
    denominator = _terms(value)[1]
    twos = (denominator & -denominator).bit_length() - 1
    rest, fives = denominator >> twos, 0
    while rest % 5 == 0:
        rest, fives = rest // 5, fives + 1
    return max(twos, fives) if rest == 1 else None


def exp(value: Exact) -> Fraction:
    return _irrational("exp", *_terms(value))


def ln(value: Exact) -> Fraction:
    if value <= 0:
        raise ValueError("only a positive number has a logarithm")
    return _irrational("ln", *_terms(value))


def sqrt(value: Exact) -> Fraction:
    if value < 0:
        raise ValueError("a negative number has no square root")
    return _irrational("sqrt", *_terms(value))


@lru_cache(maxsize=4096)
def _irrational(function: str, top: int, bottom: int) -> Fraction:
    return fraction(getattr(_WORKING, function)(_WORKING.divide(top, bottom)))


def _terms(value: Exact) -> tuple[int, int]:
    """The numerator and the denominator. Whole numbers are many times as fast as a Fraction."""
    if not isinstance(value, _EXACT_TYPES):
        raise TypeError(f"{value!r} is a {type(value).__name__}; use an int, Decimal or Fraction")
    return value.as_integer_ratio()


def _settled_terms(value: Exact) -> tuple[int, int]:
    top, bottom = _terms(value)
    if bottom > _IRRATIONAL_DENOMINATOR:
        return _nearest(top, bottom, _SETTLED_PLACES), 10**_SETTLED_PLACES
    return top, bottom


def _nearest(top: int, bottom: int, places: int) -> int:
    size: int = (2 * abs(top) * 10**places + bottom) // (2 * bottom)
    return size if top >= 0 else -size
