"""Labels from scores, the four counts, and the metrics and costs that follow from them."""

from collections.abc import Collection, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Literal, NamedTuple

from examdrill.author import Confusion, Exact
from examdrill.author import exact

Scores = dict[str, Decimal]
Outcomes = dict[str, Literal[0, 1]]
Rule = Literal[">=", ">"]

Metric = Literal["accuracy", "sensitivity", "specificity", "precision", "f1"]


def flagged(scores: Mapping[str, Exact], cutoff: Exact, rule: Rule = ">=") -> list[str]:
    if rule == ">=":
        return [name for name, score in scores.items() if score >= cutoff]
    return [name for name, score in scores.items() if score > cutoff]


def other_rule(rule: Rule) -> Rule:
    return ">" if rule == ">=" else ">="


def cell(outcome: int, is_flagged: bool) -> str:
    """TP, FP, FN or TN."""
    return (("TN", "FP"), ("FN", "TP"))[outcome][is_flagged]


def confusion(outcomes: Mapping[str, int], flags: Collection[str]) -> Confusion:
    tp = sum([outcomes[name] for name in flags])
    fn = sum(outcomes.values()) - tp
    return Confusion(tp, len(flags) - tp, fn, len(outcomes) - len(flags) - fn)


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
    return exact.ratio(*terms(name, c))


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
