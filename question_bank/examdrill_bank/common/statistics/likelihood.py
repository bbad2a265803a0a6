"""Parameter counts, and the criteria that compare models."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import lru_cache
from math import prod
from typing import Literal

from examdrill.author import Exact, fraction, ln

Criterion = Literal["AIC", "BIC"]
Levels = dict[str, int]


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
