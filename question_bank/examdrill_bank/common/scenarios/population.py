"""A large test set that suits a story, scored by a model as good as such models are.

It works in floats, and is only for draws: a question keeps the whole counts that come of it.
"""

from fractions import Fraction
from math import log, sqrt
from random import Random
from statistics import NormalDist
from typing import NamedTuple

from examdrill.author import Exact
from examdrill_bank.common.businesses.targets import Between, Event

_NORMAL = NormalDist()


class Population(NamedTuple):
    """A `rate` of the cases are positive. Scores are normal, and higher by `separation` for those.

    A `bar` is a cutoff on that score, in standard deviations above the negatives' mean.
    """

    rate: float
    separation: float

    @property
    def auc(self) -> float:
        return _NORMAL.cdf(self.separation / sqrt(2))

    def rates(self, bar: float) -> tuple[float, float]:
        """The false and the true positive rate."""
        return _NORMAL.cdf(-bar), _NORMAL.cdf(self.separation - bar)

    def bar_at(self, probability: float) -> float:
        """Where a case has this chance of being positive."""
        return (_logit(probability) - _logit(self.rate)) / self.separation + self.separation / 2

    def gain(self, taken: float) -> float:
        """The share of the positives that lie in this top share of the cases."""
        low = -_NORMAL.inv_cdf(taken)
        high = low + self.separation
        for _ in range(10):
            bar = (low + high) / 2
            fpr, tpr = self.rates(bar)
            low, high = (bar, high) if fpr + self.rate * (tpr - fpr) > taken else (low, bar)
        return tpr


def draw_population(rng: Random, event: Event) -> Population:
    rate, auc = (rng.uniform(*map(float, limits)) for limits in (event.typical, event.auc))
    return Population(rate, sqrt(2) * _NORMAL.inv_cdf(auc))


def draw_count(rng: Random, cases: int, chance: float) -> int:
    """How many of the cases something befalls: the expected number, give or take luck."""
    count = round(rng.gauss(cases * chance, sqrt(cases * chance * (1 - chance))))
    return min(max(count, 0), cases)


def auc_through(fpr: Exact, tpr: Exact) -> float:
    """The AUC of a model that has these two rates at some cutoff."""
    return Population(0, _NORMAL.inv_cdf(float(tpr)) - _NORMAL.inv_cdf(float(fpr))).auc


def is_within(value: Exact | float, limits: Between, slack: float = 0) -> bool:
    """Whether a base rate or an AUC is in an event's believable range."""
    return float(limits[0]) - slack <= float(value) <= float(limits[1]) + slack


def suits_small_sample(event: Event, auc: Fraction) -> bool:
    """A dozen cases can show an AUC some way from the model's own."""
    return is_within(auc, event.auc, slack=0.05)


def _logit(probability: float) -> float:
    return log(probability / (1 - probability))
