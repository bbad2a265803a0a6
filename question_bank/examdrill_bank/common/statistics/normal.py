"""The standard normal distribution, as exact as `exact.exp` is."""

from decimal import Context, Decimal, localcontext
from fractions import Fraction
from functools import lru_cache
from statistics import NormalDist

from examdrill.author import Exact
from examdrill.author import exact

_WORKING = Context(prec=80)
_PI = Decimal("3.14159265358979323846264338327950288419716939937510582097494459230781640628620899")
_ROOT_TWO_PI = _WORKING.sqrt(_WORKING.multiply(2, _PI))
# Further out than this, a tail is below 1e-64.
_FURTHEST = 17
_LEAST_TAIL = Fraction(1, 10**12)


@lru_cache(maxsize=4096, typed=True)
def cdf(z: Exact) -> Fraction:
    """The chance of a value of at most z."""
    if abs(exact.fraction(z)) > _FURTHEST:
        return Fraction(z > 0)
    with localcontext(_WORKING):
        return Fraction(_cdf(_decimal(z)))


@lru_cache(maxsize=4096, typed=True)
def quantile(probability: Exact) -> Fraction:
    """The z whose `cdf` is this probability, which must be at least 1e-12 from 0 and from 1."""
    if not _LEAST_TAIL <= exact.fraction(probability) <= 1 - _LEAST_TAIL:
        raise ValueError("a normal quantile needs a probability between 0 and 1")
    with localcontext(_WORKING):
        p, z = _decimal(probability), Decimal.from_float(NormalDist().inv_cdf(float(probability)))
        # Each of Newton's steps doubles the digits, of which a float gives five or more.
        for _ in range(4):
            z -= (_cdf(z) - p) / _density(z)
        return Fraction(z)


def _decimal(value: Exact) -> Decimal:
    return _WORKING.divide(*exact.fraction(value).as_integer_ratio())


def _density(z: Decimal) -> Decimal:
    return (-z * z / 2).exp() / _ROOT_TWO_PI


def _cdf(z: Decimal) -> Decimal:
    """A half, plus the density times z + z^3/3 + z^5/(3 * 5) + ..., whose terms never cancel."""
    total, term, square, odd = Decimal(0), z, z * z, 1
    while total + term != total:
        odd += 2
        total, term = total + term, term * square / odd
    return Decimal("0.5") + _density(z) * total
