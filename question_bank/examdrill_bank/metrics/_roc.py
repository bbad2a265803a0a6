"""An ROC curve in counts, its plot, and the parts that are about the whole curve."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from itertools import groupby, pairwise
from typing import Self

from examdrill.author import (
    AnyPart,
    Block,
    Misconception,
    Plot,
    Worked,
    added,
    ask,
    counted,
    equals,
    frac,
    grouped,
    num,
    table,
    total,
    trimmed,
    worked,
)
from examdrill_bank.common.statistics.rankings import Curve, Stop, trapezoids
from examdrill_bank.metrics._display import CALLED, Point, corner_chart
from examdrill_bank.metrics._misconceptions import UNWEIGHTED

TALL_STRIPS = Misconception("strips-too-tall", "Squaring off a slope at its top")
SHORT_STRIPS = Misconception("strips-too-short", "Squaring off a slope at its foot")
AREA_ABOVE = Misconception("area-above-curve", "Measuring the area above the curve")
FROM_DIAGONAL = Misconception("area-from-diagonal", "Measuring only down to the diagonal")
BEST_LOOKING = Misconception("best-looking-point", "Choosing a cutoff from the rates alone")

_AXES = ("False positive rate", "True positive rate")
_ABOVE_ALL, _BELOW_ALL = Decimal("Infinity"), Decimal("-Infinity")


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

    @cached_property
    def path(self) -> list[Stop]:
        """The stops, from flagging none to flagging all."""
        short = self.stops[-1].tp + self.stops[-1].fp < self.size
        end = [Stop(_BELOW_ALL, self.positives, self.negatives)] if short else []
        return [Stop(_ABOVE_ALL, 0, 0), *self.stops, *end]

    @property
    def most_accurate(self) -> Stop:
        return max(self.path, key=self.right)

    @property
    def most_balanced(self) -> Stop:
        """The stop farthest above the diagonal; of several, the most accurate."""
        return max(
            self.path, key=lambda s: (s.tp * self.negatives - s.fp * self.positives, self.right(s))
        )

    def at(self, cutoff: Decimal, *, strictly: bool = False) -> Stop:
        return [s for s in self.path if s.cutoff > cutoff or (s.cutoff == cutoff and not strictly)][
            -1
        ]

    def point(self, stop: Stop) -> Point:
        return Fraction(stop.fp, self.negatives), Fraction(stop.tp, self.positives)

    def right(self, stop: Stop) -> int:
        return stop.tp + self.negatives - stop.fp

    def plot(self) -> Plot:
        return corner_chart(
            "The ROC curve. The cutoff falls from left to right.",
            _AXES,
            list(map(self.point, self.path)),
            diagonal="chance",
            steps=self._steps(),
        )

    def to_read(self) -> list[Block]:
        """The curve with its cutoffs as labels or, if the grid could not show it, in a table."""
        points = [self.point(stop) for stop in self.stops]
        on_grid = all(x > 0 and y < 1 and not (10 * x % 1 or 10 * y % 1) for x, y in points)
        if not on_grid or len(set(points)) < len(points):
            rows = [(stop.cutoff, *self.point(stop)) for stop in self.stops]
            return [table(["Cutoff", *_AXES], rows), self.plot()]
        return [
            corner_chart(
                "Each label is the cutoff of the nearest square below it. Squares lie on "
                "grid points.",
                _AXES,
                list(map(self.point, self.path)),
                labels=[(self.point(stop), num(stop.cutoff)) for stop in self.stops],
            )
        ]

    def empty_grid(self) -> Plot:
        return corner_chart(
            "Optional working space for a sketch of the curve.", _AXES, [], steps=self._steps()
        )

    def _steps(self) -> tuple[Fraction, Fraction]:
        """A grid line for each case, where that makes round ticks."""
        across, up = (n if n in (2, 4, 5) else 10 for n in (self.negatives, self.positives))
        return Fraction(1, across), Fraction(1, up)


def area_part(roc: Roc, *, drawn: bool) -> AnyPart:
    """`drawn` says that the stem shows the curve; otherwise the learner builds it."""
    points = list(map(roc.point, roc.path))
    area = trapezoids(points)
    segments = [(start, end) for start, end in pairwise(points) if start[0] < end[0]]
    # Neighbouring segments at one height make a single rectangle.
    runs = [list(run) for _, run in groupby(segments, key=lambda s: (s[0][1], s[1][1]))]
    strips = [(run[0][0], run[-1][1]) for run in runs]
    areas = [trimmed(trapezoids(strip), 3) for strip in strips]
    rows = [
        (f"{trimmed(a[0], 2)} to {trimmed(b[0], 2)}", trimmed(a[1], 2), trimmed(b[1], 2), text)
        for (a, b), text in zip(strips, areas, strict=True)
    ]
    sloped = "Under a sloping segment the strip is a trapezoid: use the mean of its two heights."
    building: list[Block] = [
        "Start at (0, 0) and lower the cutoff through the scores. A positive moves the curve up "
        "and a negative moves it across; a tie between the two does both at once, on a slope.",
        table(
            ["Cutoff", "TP", "FP", *_AXES],
            [[*stop, *(trimmed(rate, 2) for rate in roc.point(stop))] for stop in roc.stops],
        ),
    ]
    return ask.number(
        "area",
        "What is the area under the curve?"
        if drawn
        else "What is the area under the ROC curve of these scores?",
        answer=area,
        places=3,
        unit="",
        called=CALLED["auc"],
        routes=_area_routes(strips),
        within=(0, 1),
        traps=[
            TALL_STRIPS.gives(total([(b[0] - a[0]) * b[1] for a, b in strips]), sloped),
            SHORT_STRIPS.gives(total([(b[0] - a[0]) * a[1] for a, b in strips]), sloped),
            AREA_ABOVE.gives(
                1 - area,
                "That is the rest of the square. The true positive rate goes up the plot, and the "
                "area lies below the curve.",
            ),
            FROM_DIAGONAL.gives(
                area - Fraction(1, 2) if 2 * area > 1 else None,
                "The area goes down to the axis, so it includes the triangle under the diagonal.",
            ),
        ],
        hints=[
            *([] if drawn else ["Take each score in turn as the cutoff, from the highest down."]),
            "Cut the area into upright strips. Each is its width times its mean height.",
        ],
        steps=[
            *([] if drawn else building),
            "Cut the area into upright strips. Each is its width times the mean of its two "
            "heights.",
            table(["Strip", "Left height", "Right height", "Area"], rows),
            f"Add the strips to get the AUC: ${' + '.join(areas)} {equals(area, 3)}$.",
        ],
        marks=2,
    )


def _area_routes(strips: Sequence[tuple[Point, Point]]) -> list[Worked]:
    """A strip's width comes from the counts or from the rates at its two sides."""
    # Rates in tenths leave nothing to round.
    if not any(10 % rate.denominator for strip in strips for point in strip for rate in point):
        return []
    heights = [(worked(a[1]) + b[1]) / 2 for a, b in strips]
    widths = [worked(b[0] - a[0]) for a, b in strips], [worked(b[0]) - a[0] for a, b in strips]
    return [added([w * h for w, h in zip(row, heights, strict=True)]) for row in widths]


def accuracy_part(roc: Roc) -> AnyPart:
    best, balanced = roc.most_accurate, roc.most_balanced
    accuracy = Fraction(roc.right(best), roc.size)
    fpr, tpr = roc.point(balanced)
    sizes = f"{counted(roc.positives, 'positive')} and {counted(roc.negatives, 'negative')}"
    names = {_ABOVE_ALL: "flag none", _BELOW_ALL: "flag all"}
    rows = [
        [names.get(s.cutoff, s.cutoff), *map(grouped, (s.tp, roc.negatives - s.fp, roc.right(s)))]
        for s in roc.path
    ]
    return ask.number(
        "accuracy",
        "What is the highest accuracy at any point of the curve, including its two ends?",
        answer=accuracy,
        places=3,
        unit="",
        called=(*CALLED["accuracy"], "highest accuracy", "best accuracy", "max accuracy"),
        within=(0, 1),
        traps=[
            BEST_LOOKING.gives(
                Fraction(roc.right(balanced), roc.size),
                f"That is at the point farthest above the diagonal. With {sizes}, the two rates "
                "do not weigh the same.",
            ),
            UNWEIGHTED.gives(
                (tpr + 1 - fpr) / 2,
                f"That weighs the two classes alike. Accuracy counts cases, and there are {sizes}.",
            ),
        ],
        hints=["At each point, turn the two rates into counts of TP and TN, and add them."],
        steps=[
            "At each point, TP is the sensitivity times the positives, and TN is the specificity "
            "times the negatives. Their sum is the number of right labels.",
            table(["Cutoff", "TP", "TN", "TP + TN"], rows, align="rrrr"),
            f"The largest sum is {grouped(roc.right(best))}, so the highest accuracy is "
            f"${frac(grouped(roc.right(best)), grouped(roc.size))} {equals(accuracy, 3)}$.",
        ],
        marks=2,
    )
