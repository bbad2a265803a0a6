"""An ROC curve in counts: its points, its plots, and how one is drawn."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cache, cached_property
from itertools import combinations, groupby, pairwise, product
from random import Random
from typing import Self

from examdrill.author import Block, Exact, Mark, Plot
from examdrill.author import exact, fmt, pick, plot, require, table
from examdrill_bank.common.businesses.targets import Between, Event
from examdrill_bank.common.scenarios.population import is_within
from examdrill_bank.common.statistics.rankings import Curve, Stop, trapezoids

Point = tuple[Fraction, Fraction]
Tenths = list[tuple[int, int]]

AUC_CALLED = ("AUC", "ROC AUC", "AUROC", "area", "area under the curve")
AXES = ("False positive rate", "True positive rate")
FLAG_NONE, FLAG_ALL = Decimal("Infinity"), Decimal("-Infinity")


@dataclass(frozen=True)
class Roc:
    """`stops` run from the highest cutoff down."""

    stops: Sequence[Stop]
    positives: int
    negatives: int

    @classmethod
    def from_rates(cls, rows: Curve, positives: int, negatives: int) -> Self:
        stops = [Stop(c, int(tpr * positives), int(fpr * negatives)) for c, fpr, tpr in rows]
        return cls(sorted(stops, reverse=True), positives, negatives)

    @property
    def size(self) -> int:
        return self.positives + self.negatives

    @property
    def class_sizes(self) -> str:
        positives = fmt.counted(self.positives, "positive")
        return f"{positives} and {fmt.counted(self.negatives, 'negative')}"

    @cached_property
    def path(self) -> list[Stop]:
        """The stops, from flagging none to flagging all."""
        path = [Stop(FLAG_NONE, 0, 0), *self.stops]
        if path[-1].tp + path[-1].fp < self.size:
            path.append(Stop(FLAG_ALL, self.positives, self.negatives))
        return path

    @cached_property
    def points(self) -> list[Point]:
        return list(map(self.point, self.path))

    @property
    def strips(self) -> list[tuple[Point, Point]]:
        """The top corners of upright strips under the curve. A level stretch is a single strip."""
        segments = [(start, end) for start, end in pairwise(self.points) if start[0] < end[0]]
        runs = [list(run) for _, run in groupby(segments, key=lambda s: (s[0][1], s[1][1]))]
        return [(run[0][0], run[-1][1]) for run in runs]

    @property
    def most_accurate(self) -> Stop:
        return max(self.path, key=self.right)

    @property
    def most_balanced(self) -> Stop:
        """The stop farthest above the diagonal; of several, the most accurate."""
        return max(
            self.path, key=lambda s: (s.tp * self.negatives - s.fp * self.positives, self.right(s))
        )

    def at(self, cutoff: Decimal) -> Stop:
        return [stop for stop in self.path if stop.cutoff >= cutoff][-1]

    def strictly_above(self, cutoff: Decimal) -> Stop:
        return [stop for stop in self.path if stop.cutoff > cutoff][-1]

    def point(self, stop: Stop) -> Point:
        """The false and the true positive rate."""
        return Fraction(stop.fp, self.negatives), Fraction(stop.tp, self.positives)

    def right(self, stop: Stop) -> int:
        return stop.tp + self.negatives - stop.fp

    def chart(self) -> Plot:
        caption = "The ROC curve. The cutoff falls from left to right."
        return corner_chart(caption, AXES, self.points, diagonal="chance", steps=self._steps())

    def to_read(self) -> list[Block]:
        """The curve with its cutoffs as labels or, if the grid could not show it, in a table."""
        cutoffs = {self.point(stop): fmt.num(stop.cutoff) for stop in self.stops}
        on_grid = all(x > 0 and y < 1 and not (10 * x % 1 or 10 * y % 1) for x, y in cutoffs)
        if not on_grid or len(cutoffs) < len(self.stops):
            rows = [(stop.cutoff, *self.point(stop)) for stop in self.stops]
            return [table(["Cutoff", *AXES], rows), self.chart()]
        caption = (
            "Each label is the cutoff of the nearest square below it. Squares lie on grid points."
        )
        return [corner_chart(caption, AXES, self.points, labels=cutoffs.items())]

    def empty_grid(self) -> Plot:
        caption = "Optional working space for a sketch of the curve."
        return corner_chart(caption, AXES, [], steps=self._steps())

    def _steps(self) -> tuple[Fraction, Fraction]:
        """A grid line for each case, where that makes round ticks."""
        across, up = (n if n in (2, 4, 5) else 10 for n in (self.negatives, self.positives))
        return Fraction(1, across), Fraction(1, up)


def corner_chart(
    caption: str,
    titles: tuple[str, str],
    points: Sequence[Point],
    *,
    diagonal: str = "",
    steps: tuple[Exact, Exact] = (Fraction(1, 10), Fraction(1, 10)),
    high: int = 1,
    labels: Iterable[tuple[Point, str]] = (),
) -> Plot:
    """A rising curve, or with no points an empty grid. A `diagonal` is drawn if it is named."""
    x, y = (plot.axis(t, 0, high, fmt.num(step)) for t, step in zip(titles, steps, strict=True))
    marks: list[Mark] = []
    if diagonal:
        marks.append(plot.line([(0, 0), (high, high)], "dotted", diagonal))
    if points:
        # In a terminal a round dot is lost in a sloping line, and a square is not.
        marks += [plot.line(points), plot.dots(points, "square")]
    # A rising curve never passes above and to the left of its own point.
    marks += [plot.label(at, text, "above-left") for at, text in labels]
    return plot.chart(caption, x, y, marks, square=True)


def require_curve(curve: Curve, positives: int, negatives: int) -> None:
    cutoffs, across, up = zip(*sorted(curve, reverse=True), strict=True)
    require(len(set(cutoffs)) == len(cutoffs), "curve", "has one cutoff twice")
    for field, size, rates in (("negatives", negatives, across), ("positives", positives, up)):
        rising = all(low <= high for low, high in pairwise([0, *rates, 1]))
        require(rising, "curve", "needs rates from 0 to 1 that rise as the cutoff falls")
        whole = size > 0 and not any(size * rate % 1 for rate in rates)
        require(whole, field, "must be above 0, and give a whole count at each rate")


def draw_curve(rng: Random, event: Event, points: int) -> tuple[Curve, int, int]:
    """A curve in tenths, and its positives and negatives, for a calibrated model of this event."""
    curves = _curves_with_area(points, event.auc)

    def make() -> tuple[Curve, int, int]:
        curve, positives = rng.choice(curves), rng.randrange(100, 401, 50)
        rate = rng.uniform(*map(float, event.typical))
        negatives = 100 * round(positives * (1 - rate) / rate / 100)
        # A cutoff lies between the shares of positives in the stretches on either side of it.
        shares = [
            Fraction(up * positives, up * positives + across * negatives)
            for across, up in _moves(curve)
        ]
        rows = [
            (exact.rounded((above + below) / 2, 2), Decimal(x) / 10, Decimal(y) / 10)
            for (x, y), (above, below) in zip(curve, pairwise(shares), strict=True)
        ]
        return tuple(rows), positives, negatives

    def fits(drawn: tuple[Curve, int, int]) -> bool:
        rows, positives, negatives = drawn
        differ = len({cutoff for cutoff, _, _ in rows if cutoff}) == points
        return differ and is_within(Fraction(positives, positives + negatives), event.typical)

    return pick.draw_until(make, fits)


@cache
def _curves_with_area(points: int, area: Between) -> list[Tenths]:
    def area_of(curve: Tenths) -> Fraction:
        return trapezoids([(Fraction(x), Fraction(y)) for x, y in [(0, 0), *curve, (10, 10)]]) / 100

    return [curve for curve in _bowed_curves(points) if is_within(area_of(curve), area)]


def _moves(curve: Tenths) -> Tenths:
    """How far each stretch of a curve goes across and up."""
    return [(x1 - x0, y1 - y0) for (x0, y0), (x1, y1) in pairwise([(0, 0), *curve, (10, 10)])]


@cache
def _bowed_curves(points: int) -> list[Tenths]:
    """Every curve that bends one way and rises well above the diagonal."""

    def is_bowed(curve: Tenths) -> bool:
        moves = _moves(curve)
        bends = all(up * wider >= higher * wide for (wide, up), (wider, higher) in pairwise(moves))
        # In a terminal, one point's label would touch a neighbour that close.
        return bends and max([y - x for x, y in curve]) >= 3 and (1, 1) not in moves[1:-1]

    choices = product(combinations(range(1, 8), points), combinations(range(3, 10), points))
    return list(filter(is_bowed, (list(zip(*choice, strict=True)) for choice in choices)))
