"""The tails of Student's t. They are for printouts, and no key depends on them, so floats do."""

from math import exp, lgamma, log

_DEPTH = 60


def two_tails(t: float, degrees: int) -> float:
    """The chance of a value at least this far from 0."""
    if not t:
        return 1.0
    x, y, a = degrees / (degrees + t * t), t * t / (degrees + t * t), degrees / 2
    # The continued fraction converges quickly only below the mean of its beta distribution.
    return _beta(x, y, a, 0.5) if x < (a + 1) / (a + 2.5) else 1 - _beta(y, x, 0.5, a)


def _beta(x: float, y: float, a: float, b: float) -> float:
    """The regularised incomplete beta function at x, where y is 1 - x."""
    below = 1.0
    for m in range(_DEPTH, 0, -1):
        even = m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m))
        odd = -(a + m - 1) * (a + b + m - 1) * x / ((a + 2 * m - 2) * (a + 2 * m - 1))
        below = 1 + odd / (1 + even / below)
    return exp(a * log(x) + b * log(y) + lgamma(a + b) - lgamma(a) - lgamma(b)) / (a * below)
