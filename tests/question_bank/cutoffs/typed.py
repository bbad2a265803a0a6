"""Marking what a learner types, and working as one does with a calculator."""

from decimal import ROUND_HALF_UP, Decimal

from examdrill.model.marker import mark
from tests.support import parts


def verdict(problem, name, typed):
    return mark(problem, parts(problem)[name], typed, {}).verdict


def kept(value, places=4):
    return Decimal(value).quantize(Decimal(10) ** -places, ROUND_HALF_UP)


def over(top, bottom):
    return kept(Decimal(top) / bottom)


def log_odds(p):
    """By the logarithm of the odds, and by a difference of logarithms."""
    return over(p, 1 - p).ln(), kept(p.ln()) - kept((1 - p).ln())


def moved_by_rounding(problem, name, *results):
    """Assert that each result is right, and return how many of them are not the key."""
    part = parts(problem)[name]
    answers = [kept(result, part.places) for result in results]
    for answer in answers:
        assert verdict(problem, name, f"{answer:f}") == "right", (problem.given, name, answer)
    return sum(answer != Decimal(part.key) for answer in answers)
