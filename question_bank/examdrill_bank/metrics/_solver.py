"""The measures of labels, rankings and probabilities, and the link from margin to probability."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise
from typing import Literal, NamedTuple

from examdrill.author import Confusion, Exact, fraction, mean, ratio, total
from examdrill_bank.cutoffs._solver import ranking

Metric = Literal["accuracy", "sensitivity", "specificity", "precision", "f1"]
# Rows of cutoff, false positive rate and true positive rate.
Curve = tuple[tuple[Decimal, Decimal, Decimal], ...]
# Rows of predicted probability, cases and positives.
Groups = tuple[tuple[Decimal, int, int], ...]


def from_totals(cases: int, positives: int, flagged: int, caught: int) -> Confusion:
    """The four counts, where `caught` of the flagged cases are positive."""
    false_alarms = flagged - caught
    return Confusion(caught, false_alarms, positives - caught, cases - positives - false_alarms)


def size(c: Confusion) -> int:
    return c.tp + c.fp + c.fn + c.tn


def terms(name: Metric, c: Confusion) -> tuple[int, int]:
    """A metric's numerator and denominator."""
    return {
        "accuracy": (c.tp + c.tn, size(c)),
        "sensitivity": (c.tp, c.tp + c.fn),
        "specificity": (c.tn, c.tn + c.fp),
        "precision": (c.tp, c.tp + c.fp),
        "f1": (2 * c.tp, 2 * c.tp + c.fp + c.fn),
    }[name]


def metric(name: Metric, c: Confusion) -> Fraction | None:
    return ratio(*terms(name, c))


class Costs(NamedTuple):
    """What one case in each cell costs."""

    tp: int
    fp: int
    fn: int
    tn: int

    def of(self, c: Confusion) -> int:
        return self.tp * c.tp + self.fp * c.fp + self.fn * c.fn + self.tn * c.tn

    @property
    def waste(self) -> int:
        """What flagging a negative adds to its cost."""
        return self.fp - self.tn

    @property
    def gain(self) -> int:
        """What flagging a positive takes off its cost."""
        return self.fn - self.tp

    @property
    def break_even(self) -> Fraction:
        return Fraction(self.waste, self.waste + self.gain)


class Pairs(NamedTuple):
    """Pairs of a positive and a negative, by how the positive's score compares."""

    won: int
    tied: int
    lost: int

    @property
    def auc(self) -> Fraction:
        return Fraction(2 * self.won + self.tied, 2 * sum(self))


class Stop(NamedTuple):
    """The positives and negatives that score at least `cutoff`."""

    cutoff: Decimal
    tp: int
    fp: int


class Group(NamedTuple):
    """Cases that share a predicted probability. A single case is a group of one."""

    predicted: Exact
    size: int
    positives: int

    @property
    def observed(self) -> Fraction:
        return Fraction(self.positives, self.size)

    @property
    def squared_error(self) -> Fraction:
        p = fraction(self.predicted)
        return self.positives * (1 - p) ** 2 + (self.size - self.positives) * p**2


def by_class(
    scores: Mapping[str, Decimal], outcomes: Mapping[str, int]
) -> tuple[list[Decimal], list[Decimal]]:
    """The positives' scores and the negatives', highest first."""
    names = sorted(scores, key=scores.__getitem__, reverse=True)
    return [scores[n] for n in names if outcomes[n]], [scores[n] for n in names if not outcomes[n]]


def pairs(positives: Sequence[Decimal], negatives: Sequence[Decimal]) -> Pairs:
    won = sum([high > low for high in positives for low in negatives])
    tied = sum(map(negatives.count, positives))
    return Pairs(won, tied, len(positives) * len(negatives) - won - tied)


def sweep(scores: Mapping[str, Decimal], outcomes: Mapping[str, int]) -> list[Stop]:
    """A stop at each distinct score from the top down, so that tied cases enter together."""
    stops, tp, fp = [], 0, 0
    for names in ranking(scores):
        entering = [outcomes[name] for name in names]
        tp, fp = tp + entering.count(1), fp + entering.count(0)
        stops.append(Stop(scores[names[0]], tp, fp))
    return stops


def trapezoids(points: Sequence[tuple[Fraction, Fraction]]) -> Fraction:
    """The area under straight lines through the points, taken from left to right."""
    return total([(x1 - x0) * (y0 + y1) for (x0, y0), (x1, y1) in pairwise(points)]) / 2


def finds(stops: Sequence[Stop]) -> list[Stop]:
    """For each positive, the stop at which it is first flagged."""
    before = [0, *(stop.tp for stop in stops)]
    return [stop for stop, had in zip(stops, before, strict=False) for _ in range(stop.tp - had)]


def precision(stop: Stop) -> Fraction:
    return Fraction(stop.tp, stop.tp + stop.fp)


def average_precision(stops: Sequence[Stop]) -> Fraction:
    return total(map(precision, finds(stops))) / stops[-1].tp


def brier(groups: Sequence[Group]) -> Fraction:
    return total([group.squared_error for group in groups]) / sum([group.size for group in groups])


def recalibrated(groups: Sequence[Group]) -> list[Group]:
    return [group._replace(predicted=group.observed) for group in groups]


def squared_error(actual: Sequence[Exact], predicted: Sequence[Exact]) -> Fraction:
    return total((fraction(y) - fraction(p)) ** 2 for y, p in zip(actual, predicted, strict=True))


def total_squares(actual: Sequence[Exact]) -> Fraction:
    """The squared error of predicting the mean every time."""
    return squared_error(actual, [mean(actual)] * len(actual))
