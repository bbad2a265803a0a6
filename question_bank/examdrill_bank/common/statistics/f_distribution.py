"""The tail and the table of F.

A tail is only printed, and a key takes a critical value as the page prints it, so floats do.
"""

from decimal import Decimal
from functools import lru_cache
from math import exp, lgamma, log

_DEPTH = 60
# Past this no printed critical value changes, and floats lose their digits.
_ENDLESS = 10**7
_NEWTON_STEPS = 50


def upper_tail(f: float, top: int, bottom: int) -> float:
    """The chance of a value of at least f, on `top` and `bottom` degrees of freedom."""
    if not f:
        return 1.0
    x, y, a, b = bottom / (bottom + top * f), top * f / (bottom + top * f), bottom / 2, top / 2
    # The continued fraction converges quickly only below the mean of its beta distribution.
    return _beta(x, y, a, b) if x < (a + 1) / (a + b + 2) else 1 - _beta(y, x, b, a)


def critical_value(tail: Decimal, top: int, bottom: int) -> Decimal:
    """The value with an area of `tail` above it, to a table's two places."""
    return Decimal(f"{upper_point(float(tail), top, bottom):.2f}")


@lru_cache(maxsize=4096)
def upper_point(tail: float, top: int, bottom: int | None) -> float:
    """The inverse of `upper_tail`. A `bottom` of None is infinite."""
    bottom, f = min(bottom or _ENDLESS, _ENDLESS), 3.0
    # The log of the tail is concave in the log of f, so Newton's method converges from anywhere.
    for _ in range(_NEWTON_STEPS):
        area, whole = upper_tail(f, top, bottom), bottom + top * f
        density = _kernel(bottom / whole, top * f / whole, bottom / 2, top / 2)
        step = min(log(area / tail) * area / density, 1)
        f *= exp(step)
        if abs(step) < 1e-6:
            break
    return f


def _kernel(x: float, y: float, a: float, b: float) -> float:
    return exp(a * log(x) + b * log(y) + lgamma(a + b) - lgamma(a) - lgamma(b))


def _beta(x: float, y: float, a: float, b: float) -> float:
    """The regularized incomplete beta function at x, where y is 1 - x."""
    below = 1.0
    for m in range(_DEPTH, 0, -1):
        even = m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m))
        odd = -(a + m - 1) * (a + b + m - 1) * x / ((a + 2 * m - 2) * (a + 2 * m - 1))
        below = 1 + odd / (1 + even / below)
    return _kernel(x, y, a, b) / (a * below)
