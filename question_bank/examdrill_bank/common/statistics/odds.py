"""Between probabilities, odds and log-odds."""

from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

from examdrill.author import Exact, Worked
from examdrill.author import exact, worked


def odds(probability: Exact) -> Fraction:
    return exact.fraction(probability) / (1 - exact.fraction(probability))


def from_odds(value: Exact) -> Fraction:
    return exact.fraction(value) / (1 + exact.fraction(value))


def logit(probability: Exact) -> Fraction:
    return exact.ln(odds(probability))


@lru_cache(maxsize=4096)
def logistic(log_odds: Exact) -> Fraction:
    return from_odds(exact.exp(log_odds))


def logistic_routes(log_odds: Worked) -> list[Worked]:
    """The two usual ways to a probability: through the odds, or through the odds against."""
    in_favour = log_odds.exp()
    return [in_favour / (1 + in_favour), 1 / (1 + (-log_odds).exp())]


def logit_routes(p: Decimal) -> list[Worked]:
    """The ways to work out log-odds. Four places of very small odds are too few to work with."""
    by_odds = [(worked(p) / (1 - p)).ln()] if 100 * p >= 1 else []
    return [worked(p).ln() - worked(1 - p).ln(), *by_odds]
