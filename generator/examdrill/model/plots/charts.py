"""Charts over axes, built from the plot primitives and from exact numbers."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from functools import lru_cache
from math import ceil, floor, log10

from examdrill.model.plots.model import (
    COLUMN,
    ROW,
    Anchor,
    Axis,
    Bars,
    Dots,
    Fill,
    Label,
    Line,
    Mark,
    Plot,
    Shape,
    Stroke,
)
from examdrill.numbers.exact import Exact

Position = tuple[Exact | float, Exact | float]

# Columns and rows, by whether a chart is square and whether it is small.
_SIZES = {
    (False, False): (54, 12),
    (True, False): (40, 16),
    (False, True): (34, 10),
    (True, True): (30, 12),
}
# An axis within these has no commas.
_YEARS = frozenset(range(1900, 2101))
_LINE_WIDTH = 60 * COLUMN
# More ties than this are drawn on top of each other, to keep the picture on one page.
_TALLEST_STACK = 5


def axis(title: str, low: Exact | str, high: Exact | str, step: Exact | str) -> Axis:
    """An axis with a tick at every `step`, labelled to the step's decimal places."""
    start, end, gap = (Decimal(str(value)) for value in (low, high, step))
    values = [start + index * gap for index in range(int((end - start) / gap) + 1)]
    spec = "f" if start in _YEARS and end in _YEARS else ",f"
    return Axis(float(start), float(end), tuple((float(v), f"{v:{spec}}") for v in values), title)


def axis_over(title: str, values: Iterable[Exact | float], ticks: int = 6) -> Axis:
    """An axis with about `ticks` round ticks that covers the values."""
    positions = list(map(float, values))
    return _axis_between(title, min(positions), max(positions), ticks)


@lru_cache(maxsize=1024)
def _axis_between(title: str, low: float, high: float, ticks: int) -> Axis:
    least_step = max(high - low, abs(high) / 1e6) / ticks if high > low else abs(high) / ticks or 1
    power = floor(log10(least_step))
    least = Decimal(str(least_step))
    step = next(step for step in _round_steps(power) if step >= least)
    first, last = floor(Decimal(str(low)) / step), ceil(Decimal(str(high)) / step)
    return _stepped_axis(title, first, max(last, first + 1), step)


@lru_cache(maxsize=64)
def _round_steps(power: int) -> tuple[Decimal, ...]:
    return tuple(Decimal(multiple).scaleb(power).normalize() for multiple in (1, 2, 5, 10))


@lru_cache(maxsize=256)
def _stepped_axis(title: str, first: int, last: int, step: Decimal) -> Axis:
    return axis(title, first * step, last * step, step)


def line(points: Iterable[Position], stroke: Stroke = "solid", legend: str = "") -> Line:
    return Line(tuple(map(_point, points)), stroke, legend)


def dots(points: Iterable[Position], shape: Shape = "dot", legend: str = "") -> Dots:
    return Dots(tuple(map(_point, points)), shape, legend)


def label(at: Position, text: str, anchor: Anchor = "right") -> Label:
    return Label(_point(at), text, anchor)


def arrow(start: Position, end: Position) -> Line:
    return Line((_point(start), _point(end)), arrow=True)


def bars(
    corners: Iterable[tuple[Position, Position]], fill: Fill = "grey", legend: str = ""
) -> Bars:
    return Bars(tuple((_point(low), _point(high)) for low, high in corners), fill, legend)


def named_axis(title: str, names: Iterable[str]) -> Axis:
    """An axis of groups, which stand at 1, 2, 3 and so on."""
    ticks = tuple((float(place), name) for place, name in enumerate(names, 1))
    return Axis(0.4, len(ticks) + 0.6, ticks, title, named=True)


def chart(
    caption: str,
    x: Axis,
    y: Axis,
    marks: Iterable[Mark],
    *,
    square: bool = False,
    small: bool = False,
    alt: str = "",
) -> Plot:
    """Marks over a grid. Values that must be read should lie on its ticks.

    Two `small` ones stand side by side on paper.
    """
    columns, rows = _SIZES[square, small]
    return Plot(caption, x, y, tuple(marks), columns * COLUMN, rows * ROW, grid=True, alt=alt)


def number_line(
    caption: str,
    lanes: Mapping[str, Mapping[str, Exact]],
    cutoffs: Mapping[str, Exact],
    *,
    hollow: Collection[str] = (),
    legends: tuple[str, str] = ("", ""),
    title: str = "",
) -> Plot:
    """Named values along one scale, a lane for each series, with a dashed line at each cutoff.

    The names in `hollow` get rings in place of dots; `legends` explains dots, then rings.
    """
    x = axis_over(title, [*cutoffs.values(), *(v for ls in lanes.values() for v in ls.values())], 8)
    marks: list[Mark] = []
    filled, rings, lane_ticks = [], [], []
    row, lines = 1.0, [x.share(float(cutoff)) for cutoff in cutoffs.values()]
    for lane, values in reversed(list(lanes.items())):
        lane_ticks.append((row, lane))
        if len(lanes) > 1:
            marks.append(Line(((x.low, row), (x.high, row)), "dotted"))
        stacked = _stacked(values, x)
        for name, position, share, level in stacked:
            at = (position, row + 2 * level)
            rings.append(at) if name in hollow else filled.append(at)
            marks.append(Label(at, name, _clear_of(share, name, lines)))
        row += 2 * max([placed[-1] for placed in stacked]) + 2 + (len(lanes) > 1)
    row -= len(lanes) > 1
    for _, cutoff, text, anchor in sorted(_flags(x, cutoffs)):
        at = (cutoff, row)
        marks += [Line(((cutoff, 0.0), at), "dashed"), Label(at, text, anchor)]
        row += 1
    marks += [
        dots
        for dots in (Dots(tuple(filled), "dot", legends[0]), Dots(tuple(rings), "ring", legends[1]))
        if dots.points
    ]
    y = Axis(0.0, row - 1, tuple(lane_ticks) if len(lanes) > 1 else ())
    return Plot(caption, x, y, tuple(marks), _LINE_WIDTH, int(row - 1) * ROW, y_spine=False)


def _flags(x: Axis, cutoffs: Mapping[str, Exact]) -> Iterator[tuple[bool, float, str, Anchor]]:
    """Each cutoff's label, pointing away from the others unless that leaves the plot.

    One that points towards another sorts last, so that it goes above that one's line.
    """
    for text, cutoff in cutoffs.items():
        is_highest = cutoff == max(cutoffs.values())
        to_left = x.share(float(cutoff)) > (0.7 if is_highest else 0.3)
        yield to_left == is_highest, float(cutoff), text, "left" if to_left else "right"


def _clear_of(share: float, name: str, lines: Sequence[float]) -> Anchor:
    """A name goes above its dot, and leans aside if a cutoff's line would run through it."""
    half = (len(name) + 1) * COLUMN / 2
    near = [gap for line in lines if abs(gap := (line - share) * _LINE_WIDTH) < half]
    if not near:
        return "above"
    return "above-left" if sum(near) > 0 else "above-right"


def _stacked(values: Mapping[str, Exact], x: Axis) -> Sequence[tuple[str, float, float, int]]:
    """Each value with the lowest level at which its name clears its left neighbour's."""
    taken_until = [-float(_LINE_WIDTH)] * _TALLEST_STACK
    placed = []
    for position, name in sorted(zip(map(float, values.values()), values, strict=True)):
        share = x.share(position)
        centre, half = share * _LINE_WIDTH, (len(name) + 1) * COLUMN / 2
        level = 0
        if taken_until[0] > centre - half:
            level = next((i for i, end in enumerate(taken_until) if end <= centre - half), 0)
        taken_until[level] = centre + half
        placed.append((name, position, share, level))
    return placed


def _point(position: Position) -> tuple[float, float]:
    return round(float(position[0]), 9), round(float(position[1]), 9)
