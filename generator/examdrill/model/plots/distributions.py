"""Charts of how values are spread: histograms, bars, boxplots, Q-Q plots and correlograms."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from examdrill.model.plots.charts import Position, bars, chart, dots, label, line, named_axis
from examdrill.model.plots.description import axes, reading
from examdrill.model.plots.model import COLUMN, MAX_HEIGHT, ROW, Axis, Fill, Mark, Plot
from examdrill.numbers.exact import Exact
from examdrill.numbers.notation import grouped, listing

_FILLS: tuple[Fill, ...] = ("grey", "white", "black")
_BAR = 0.7
_LANE_COLUMNS = 50
# The quantiles at which a Q-Q plot is put into words, from each end.
_SAID_QUANTILES = (0, 0.02, 0.07, 0.16, 0.31, 0.5, 0.69, 0.84, 0.93, 0.98, 1)


class Box(NamedTuple):
    """`low` and `high` are the whiskers' ends."""

    low: Exact
    lower: Exact
    median: Exact
    upper: Exact
    high: Exact
    outliers: Sequence[Exact] = ()


def histogram(
    caption: str,
    x: Axis,
    y: Axis,
    edges: Sequence[Exact],
    counts: Sequence[Exact],
    *,
    labelled: bool = False,
    small: bool = False,
) -> Plot:
    """A bar between each two edges. Counts that must be read are on ticks, or `labelled`."""
    bins = list(zip(pairwise(edges), counts, strict=True))
    marks: list[Mark] = [bars(((low, y.low), (high, n)) for (low, high), n in bins if n)]
    if labelled:
        marks += [
            label(((float(low) + float(high)) / 2, n), grouped(n), "above")
            for (low, high), n in bins
            if n
        ]
    said = [f"{grouped(low)} to {grouped(high)}, {grouped(n)}" for (low, high), n in bins]
    alt = f"A histogram. {axes(x, y)} Each bar's range and height: {'; '.join(said)}."
    return chart(caption, x, y, marks, small=small, alt=alt)


def bar_chart(
    caption: str,
    title: str,
    y: Axis,
    series: Mapping[str, Mapping[str, Exact]],
    *,
    labelled: bool = False,
    small: bool = False,
) -> Plot:
    """Upright bars from the foot of `y`, for up to three series over the same named groups."""
    x = named_axis(title, next(iter(series.values())))
    marks: list[Mark] = []
    said, width = [], _BAR / len(series)
    for turn, ((legend, values), fill) in enumerate(zip(series.items(), _FILLS, strict=False)):
        lefts = [(at - _BAR / 2 + turn * width, values[name]) for at, name in x.ticks]
        marks.append(bars((((at, y.low), (at + width, n)) for at, n in lefts), fill, legend))
        if labelled:
            marks += [label((at + width / 2, n), grouped(n), "above") for at, n in lefts]
        heights = "; ".join(f"{name}, {_height(y, n, labelled)}" for name, n in values.items())
        said.append(f"{legend or 'The bars reach'}: {heights}.")
    alt = f"A bar chart. {axes(x, y)} {' '.join(said)}"
    return chart(caption, x, y, marks, small=small, alt=alt)


def bar_list(caption: str, x: Axis, values: Mapping[str, Exact], *, labelled: bool = False) -> Plot:
    """Level bars from the top down, which suit long names."""
    y = _lanes(values, 1)
    ends = [(values[name], at) for at, name in y.ticks]
    marks: list[Mark] = [bars(((x.low, at - _BAR / 2), (n, at + _BAR / 2)) for n, at in ends)]
    if labelled:
        marks += [label(end, grouped(end[0])) for end in ends]
    said = "; ".join(f"{name}, {_height(x, n, labelled)}" for name, n in values.items())
    alt = f"A chart of level bars. {axes(x, Axis(0, 1))} From the top, they reach: {said}."
    return _in_lanes(caption, x, y, marks, alt)


def boxplots(caption: str, x: Axis, boxes: Mapping[str, Box]) -> Plot:
    """Level boxplots from the top down. Values that must be read should lie on the ticks."""
    y = _lanes(boxes, 2)
    marks: list[Mark] = []
    said = []
    for at, name in y.ticks:
        low, lower, median, upper, high, outliers = boxes[name]
        marks += [
            line([(low, at), (lower, at)], "thin"),
            line([(upper, at), (high, at)], "thin"),
            bars([((lower, at - 0.6), (upper, at + 0.6))]),
            *(line([(end, at - 0.3), (end, at + 0.3)], "thin") for end in (low, high)),
            line([(median, at - 0.6), (median, at + 0.6)]),
            dots([(outlier, at) for outlier in outliers], "ring"),
        ]
        rings = "rings" if outliers[1:] else "a ring"
        said.append(
            f"{name}: a box from {grouped(lower)} to {grouped(upper)} with a line at "
            f"{grouped(median)}, whiskers to {grouped(low)} and {grouped(high)}, and "
            + (f"{rings} at {listing(map(grouped, outliers))}." if outliers else "no rings.")
        )
    return _in_lanes(caption, x, y, marks, f"Boxplots. {axes(x, Axis(0, 1))} {' '.join(said)}")


def estimates(caption: str, x: Axis, ranges: Mapping[str, tuple[Exact, Exact, Exact]]) -> Plot:
    """From the top down, a dot on a level line: each range is a low end, an estimate and a high."""
    y = _lanes(ranges, 1)
    rows = [(at, *ranges[name]) for at, name in y.ticks]
    marks: list[Mark] = [line([(low, at), (high, at)], "thin") for at, low, _, high in rows]
    marks.append(dots((middle, at) for at, _, middle, _ in rows))
    said = "; ".join(
        f"{name}, {grouped(middle)}, from {grouped(low)} to {grouped(high)}"
        for name, (low, middle, high) in ranges.items()
    )
    return _in_lanes(caption, x, y, marks, f"Dots on lines. {axes(x, Axis(0, 1))} {said}.")


def qq_plot(
    caption: str, x: Axis, y: Axis, points: Iterable[Position], *, small: bool = False
) -> Plot:
    """Theoretical against observed quantiles, with a dashed line where they are equal."""
    cloud = dots(sorted(points), "speck")
    low, high = max(x.low, y.low), min(x.high, y.high)
    chosen = [cloud.points[round(share * (len(cloud.points) - 1))] for share in _SAID_QUANTILES]
    said = "; ".join(f"({reading(x, at)}, {reading(y, up)})" for at, up in dict.fromkeys(chosen))
    alt = (
        f"A Q-Q plot. {axes(x, y)} On a dashed line the two are equal. From the first to the "
        f"last, {len(cloud.points):,} points pass through {said}."
    )
    marks: list[Mark] = [line([(low, low), (high, high)], "dashed"), cloud]
    return chart(caption, x, y, marks, small=small, alt=alt)


def correlogram(
    caption: str, y: Axis, values: Sequence[Exact], bound: Exact, *, small: bool = False
) -> Plot:
    """Autocorrelations from lag 1, with dashed lines at plus and minus `bound`."""
    end, every = len(values) + 1, 1 if len(values) <= 12 else 2
    lags = tuple((float(lag), str(lag)) for lag in range(every, end, every))
    x = Axis(0.0, float(end), lags, "Lag", named=True)
    marks: list[Mark] = [
        line([(0, 0), (end, 0)], "thin"),
        *(line([(0, level), (end, level)], "dashed") for level in (bound, -bound)),
        *(line([(lag, 0), (lag, value)]) for lag, value in enumerate(values, 1)),
        dots(enumerate(values, 1), "speck"),
    ]
    said = "; ".join(f"lag {lag}, {reading(y, float(v))}" for lag, v in enumerate(values, 1))
    alt = f"A correlogram, with dashed lines at ±{reading(y, float(bound))}. The stems: {said}."
    return chart(caption, x, y, marks, small=small, alt=alt)


def _height(axis: Axis, value: Exact, labelled: bool) -> str:
    return grouped(value) if labelled else reading(axis, float(value))


def _lanes(names: Iterable[str], rows: int) -> Axis:
    """An axis that has a unit for each row of characters, and the first name at the top."""
    listed = list(names)
    top = rows * len(listed) + 1 - rows // 2
    if top * ROW > MAX_HEIGHT:
        raise ValueError(f"{len(listed)} names are too many for one plot")
    ticks = [(float(rows * (len(listed) - n) - rows // 2), name) for n, name in enumerate(listed)]
    return Axis(0.0, float(top), tuple(ticks), named=True)


def _in_lanes(caption: str, x: Axis, y: Axis, marks: Sequence[Mark], alt: str) -> Plot:
    size = _LANE_COLUMNS * COLUMN, int(y.high) * ROW
    return Plot(caption, x, y, tuple(marks), *size, grid=True, y_spine=False, alt=alt)
