"""Between probabilities, odds and log-odds."""

from fractions import Fraction
from functools import lru_cache

from examdrill.author import Exact, exp, fraction, ln


def odds(probability: Exact) -> Fraction:
    return fraction(probability) / (1 - fraction(probability))


def from_odds(value: Exact) -> Fraction:
    return fraction(value) / (1 + fraction(value))


def logit(probability: Exact) -> Fraction:
    return ln(odds(probability))


@lru_cache(maxsize=4096)
def logistic(log_odds: Exact) -> Fraction:
    return from_odds(exp(log_odds))
