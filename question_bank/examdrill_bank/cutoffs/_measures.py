"""The figures by which a rule or a ranking is judged, each as a count over a count."""

from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Literal, NamedTuple

from examdrill.author import Exact, equals, frac, num, ratio
from examdrill_bank.common.statistics import labels
from examdrill_bank.common.statistics.rankings import by_class, pairs
from examdrill_bank.common.wording import capitalised

MeasureName = Literal[
    "flagged", "fp", "fn", "sensitivity", "specificity", "precision", "accuracy", "auc"
]


class Measure(NamedTuple):
    """`trend` is the one way in which a higher cutoff can move it, or None if there are two."""

    title: str
    meaning: str
    trend: int | None

    @property
    def definition(self) -> str:
        return f"{capitalised(self.title)} is {self.meaning}."


MEASURES: dict[MeasureName, Measure] = {
    "flagged": Measure("the number flagged", "TP + FP", -1),
    "fp": Measure("the number of false positives", "how many negatives are flagged", -1),
    "fn": Measure("the number of false negatives", "how many positives are not flagged", 1),
    "sensitivity": Measure("sensitivity", "the share of positives that are flagged", -1),
    "specificity": Measure("specificity", "the share of negatives that are not flagged", 1),
    "precision": Measure("precision", "the share of flags that go to positives", None),
    "accuracy": Measure("accuracy", "the share of all labels that are right", None),
    "auc": Measure(
        "AUC",
        "the chance that a random positive outscores a random negative, a tie counting half",
        0,
    ),
}


class Tally(NamedTuple):
    """A share, or with no `out_of` a plain count."""

    found: Exact
    out_of: int | None = None

    @property
    def value(self) -> Fraction | None:
        return ratio(self.found, 1 if self.out_of is None else self.out_of)

    @property
    def tex(self) -> str:
        if self.out_of is None or self.value is None:
            return num(self.value)
        return f"{frac(self.found, self.out_of)} {equals(self.value, 3)}"


def tally(
    measure: MeasureName, outcomes: Mapping[str, int], scores: Mapping[str, Decimal], cutoff: Exact
) -> Tally:
    """The measure when a score equal to the cutoff is flagged."""
    if measure == "auc":
        found = pairs(*by_class(scores, outcomes))
        return Tally(found.auc * sum(found), sum(found))
    true = labels.confusion(outcomes, labels.flagged(scores, cutoff))
    if measure in ("flagged", "fp", "fn"):
        return Tally({"flagged": true.tp + true.fp, "fp": true.fp, "fn": true.fn}[measure])
    return Tally(*labels.terms(measure, true))


def compared(first: Tally, second: Tally) -> int:
    """1 if the second is the larger, -1 if the first is, and 0 if they are equal."""
    before, after = first.value, second.value
    if before is None or after is None:
        raise ValueError("an undefined measure cannot be compared")
    return (after > before) - (after < before)
