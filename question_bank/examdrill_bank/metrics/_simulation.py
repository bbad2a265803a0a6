"""A simulated test set with rare positives. Only exact summaries of it leave this module."""

from decimal import Decimal
from fractions import Fraction
from math import log
from random import Random
from typing import NamedTuple

from examdrill.author import rounded


class Summary(NamedTuple):
    positives: int
    flagged: int
    caught: int
    auc: Decimal


def simulate(
    rng: Random, cases: int, *, prevalence: float, separation: float, slope: float, cutoff: Decimal
) -> Summary:
    """Score a population with a logistic model of one feature, and flag at a probability cutoff.

    The feature is standard normal, and `separation` higher among the positives. The model is
    calibrated when its `slope` equals the separation, and overconfident when it is steeper.
    """
    import numpy as np

    # Unlike Generator, RandomState promises the same stream in every version of numpy.
    state = np.random.RandomState(rng.getrandbits(32))
    count = int(state.binomial(cases, prevalence))
    feature = state.standard_normal(cases)
    feature[:count] += separation
    margins = _logit(prevalence) + slope * (feature - separation / 2)
    flags = margins >= _logit(float(cutoff))
    # Continuous margins do not tie, so a positive wins against just the negatives below it.
    wins = int(np.searchsorted(np.sort(margins[count:]), margins[:count]).sum())
    auc = Fraction(wins, count * (cases - count))
    return Summary(count, int(flags.sum()), int(flags[:count].sum()), rounded(auc, 2))


def _logit(probability: float) -> float:
    return log(probability / (1 - probability))
