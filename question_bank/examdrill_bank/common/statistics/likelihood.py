"""Parameter counts, and the criteria that compare models."""

from collections.abc import Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from math import prod
from typing import Literal

from examdrill.author import Worked
from examdrill.author import exact, worked

Criterion = Literal["AIC", "BIC"]
Levels = dict[str, int]

CRITERIA: tuple[Criterion, ...] = ("AIC", "BIC")


def coefficients(term: str, levels: Mapping[str, int]) -> int:
    """How many a term such as `age:region` needs. A predictor not in `levels` is numeric."""
    return prod(levels[name] - 1 if name in levels else 1 for name in term.split(":"))


def parameters(terms: Iterable[str], levels: Mapping[str, int]) -> int:
    """The coefficients of a model, its intercept included."""
    return 1 + sum(coefficients(term, levels) for term in terms)


def penalty(criterion: Criterion, rows: int) -> Worked:
    """What one parameter costs."""
    return worked(2) if criterion == "AIC" else worked(rows).ln().shown(rf"\ln {rows:,}")


class Comparison:
    """Named models, each a log-likelihood and a number of parameters, as a criterion ranks them."""

    def __init__(self, criterion: Criterion, models: Mapping[str, tuple[Decimal, int]], rows: int):
        cost = exact.fraction(penalty(criterion, rows).value)
        self.scores = {name: p * cost - Fraction(2 * fit) for name, (fit, p) in models.items()}
        self.ranked = sorted(self.scores, key=self.scores.__getitem__)

    @property
    def best(self) -> str:
        return self.ranked[0]

    @property
    def lead(self) -> Fraction:
        """How far the best is ahead of the runner-up."""
        return self.scores[self.ranked[1]] - self.scores[self.best]
