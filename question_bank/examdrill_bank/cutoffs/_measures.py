"""The figures by which a rule or a ranking is judged, each with its working."""

from decimal import Decimal
from typing import Literal

from examdrill.author import Worked, worked
from examdrill_bank.common.statistics import labels, rankings
from examdrill_bank.common.statistics.labels import Outcomes, Scores

MeasureName = Literal[
    "flagged", "fp", "fn", "sensitivity", "specificity", "precision", "accuracy", "auc"
]


def measured(name: MeasureName, outcomes: Outcomes, scores: Scores, cutoff: Decimal) -> Worked:
    """A count, or a count over a count. A score equal to the cutoff is flagged."""
    if name == "auc":
        pairs = rankings.pairs(*rankings.by_class(scores, outcomes))
        return worked(pairs.auc * sum(pairs)) / sum(pairs)
    true = labels.confusion(outcomes, labels.flagged(scores, cutoff))
    if name in ("flagged", "fp", "fn"):
        return worked({"flagged": true.tp + true.fp, "fp": true.fp, "fn": true.fn}[name])
    found, out_of = labels.terms(name, true)
    return worked(found) / out_of


def in_math(measure: Worked) -> str:
    return f"${measure:=3}$" if measure.operands else f"${measure}$"


def compared(first: Worked, second: Worked) -> int:
    """1 if the second is the larger, -1 if the first is, and 0 if they are equal."""
    return (second.value > first.value) - (second.value < first.value)
