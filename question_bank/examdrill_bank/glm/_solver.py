"""Links, parameter counts and the criteria that compare models."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import lru_cache
from math import prod
from typing import Literal

from examdrill.author import Exact, decimals, exp, fraction, ln

Criterion = Literal["AIC", "BIC"]
Levels = dict[str, int]

# Upper percentage points of chi-square, for 1, 2, 3, ... degrees of freedom.
CRITICAL_VALUES = {
    5: decimals(
        "3.84 5.99 7.81 9.49 11.07 12.59 14.07 15.51 "
        "16.92 18.31 19.68 21.03 22.36 23.68 25.00 26.30"
    ),
    1: decimals(
        "6.63 9.21 11.34 13.28 15.09 16.81 18.48 20.09 "
        "21.67 23.21 24.72 26.22 27.69 29.14 30.58 32.00"
    ),
}


def percent_change(log_change: Exact) -> Fraction:
    """How far a quantity moves, in percent, when this is added to its logarithm."""
    return 100 * (exp(log_change) - 1)


def coefficients(term: str, levels: Mapping[str, int]) -> int:
    """How many a term such as `age:region` needs. A predictor not in `levels` is numeric."""
    return prod(levels[name] - 1 if name in levels else 1 for name in term.split(":"))


def parameters(terms: Iterable[str], levels: Mapping[str, int]) -> int:
    """The coefficients of a model, its intercept included."""
    return 1 + sum(coefficients(term, levels) for term in terms)


@lru_cache(maxsize=16)
def penalty(criterion: Criterion, rows: int) -> Fraction:
    """What one parameter costs."""
    return Fraction(2) if criterion == "AIC" else ln(rows)


def score(criterion: Criterion, log_likelihood: Exact, parameters: int, rows: int) -> Fraction:
    return -2 * fraction(log_likelihood) + parameters * penalty(criterion, rows)


def critical_value(significance: int, degrees: int) -> Exact:
    """`significance` is in percent."""
    return CRITICAL_VALUES[significance][degrees - 1]
