"""Metrics and costs of labels, and the link between margins and probabilities."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Literal, NamedTuple

from examdrill.author import Confusion, Exact, exp, fraction, ln, mean, ratio, total

Metric = Literal["accuracy", "sensitivity", "specificity", "precision", "f1"]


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


def odds(probability: Exact) -> Fraction:
    return fraction(probability) / (1 - fraction(probability))


def from_odds(value: Exact) -> Fraction:
    return fraction(value) / (1 + fraction(value))


# Draws return to the same few values, and 80-digit logarithms are slow.
@lru_cache(maxsize=1024)
def logit(probability: Exact) -> Fraction:
    return ln(odds(probability))


@lru_cache(maxsize=1024)
def logistic(margin: Exact) -> Fraction:
    return from_odds(exp(margin))


def squared_error(actual: Sequence[Exact], predicted: Sequence[Exact]) -> Fraction:
    return total((fraction(y) - fraction(p)) ** 2 for y, p in zip(actual, predicted, strict=True))


def total_squares(actual: Sequence[Exact]) -> Fraction:
    """The squared error of predicting the mean every time."""
    return squared_error(actual, [mean(actual)] * len(actual))
