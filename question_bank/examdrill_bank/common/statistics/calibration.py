"""Predicted probabilities set against outcomes."""

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from examdrill.author import Exact
from examdrill.author import exact

# Rows of predicted probability, cases and positives.
Groups = tuple[tuple[Decimal, int, int], ...]


class Group(NamedTuple):
    """Cases that share a predicted probability. A single case is a group of one."""

    predicted: Exact
    size: int
    positives: int

    @property
    def observed(self) -> Fraction:
        return Fraction(self.positives, self.size)

    @property
    def bias(self) -> int:
        """1 if the probability is above the observed rate, -1 if it is below, and otherwise 0."""
        return (self.predicted > self.observed) - (self.predicted < self.observed)

    @property
    def absolute_error(self) -> Fraction:
        p = exact.fraction(self.predicted)
        return self.positives * (1 - p) + (self.size - self.positives) * p

    @property
    def squared_error(self) -> Fraction:
        p = exact.fraction(self.predicted)
        return self.positives * (1 - p) ** 2 + (self.size - self.positives) * p**2


def brier(groups: Sequence[Group]) -> Fraction:
    return exact.total([g.squared_error for g in groups]) / sum([g.size for g in groups])


def recalibrated(groups: Sequence[Group]) -> list[Group]:
    return [group._replace(predicted=group.observed) for group in groups]


def grouped_auc(groups: Sequence[Group]) -> Fraction:
    """The AUC of groups with different probabilities. The cases within a group are tied."""
    halves = negatives = 0
    for _, size, positives in sorted(groups):
        halves += positives * (2 * negatives + size - positives)
        negatives += size - positives
    return Fraction(halves, 2 * negatives * sum([group.positives for group in groups]))
