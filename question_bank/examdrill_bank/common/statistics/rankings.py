"""Rankings from scores, and their measures: AUC, the ROC curve and average precision."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import groupby, pairwise
from typing import NamedTuple

from examdrill.author import exact

Ranking = list[list[str]]
# Rows of cutoff, false positive rate and true positive rate.
Curve = tuple[tuple[Decimal, Decimal, Decimal], ...]


def ranking(scores: Mapping[str, Decimal]) -> Ranking:
    """Groups of tied names, highest score first."""
    ordered = sorted(scores, key=scores.__getitem__, reverse=True)
    return [sorted(group) for _, group in groupby(ordered, key=scores.__getitem__)]


def top(scores: Mapping[str, Decimal], k: int) -> list[str] | None:
    """The k highest cases, or None if that would split a tie."""
    ordered = sorted(scores, key=scores.__getitem__, reverse=True)
    if 0 < k < len(ordered) and scores[ordered[k - 1]] == scores[ordered[k]]:
        return None
    return ordered[:k]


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
    return exact.total([(x1 - x0) * (y0 + y1) for (x0, y0), (x1, y1) in pairwise(points)]) / 2


def finds(stops: Sequence[Stop]) -> list[Stop]:
    """For each positive, the stop at which it is first flagged."""
    before = [0, *(stop.tp for stop in stops)]
    return [stop for stop, had in zip(stops, before, strict=False) for _ in range(stop.tp - had)]


def precision(stop: Stop) -> Fraction:
    return Fraction(stop.tp, stop.tp + stop.fp)


def average_precision(stops: Sequence[Stop]) -> Fraction:
    return exact.total(map(precision, finds(stops))) / stops[-1].tp
