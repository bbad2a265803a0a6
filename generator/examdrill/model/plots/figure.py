"""A plot laid out in points from the top left, ready for SVG, TikZ or Typst."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import pairwise
from math import hypot
from typing import Literal

from msgspec import Struct

from examdrill.model.plots.model import (
    Axis,
    Bars,
    Dots,
    Fill,
    Label,
    Line,
    Plot,
    Point,
    Shape,
    Stroke,
)

# An estimate for the 9 pt text of every format; it sizes margins and boxes.
CHARACTER = 4.9
_LEADING = 11
_HYPHEN_FOR_MINUS = re.compile(r"(?<!\S)-(?=\d)")
_OFFSETS = {
    "centre": (0, 0),
    "above": (0, -9),
    "below": (0, 9),
    "left": (-6, 0),
    "right": (6, 0),
    "above-left": (-2, -9),
    "above-right": (2, -9),
}

# A path whose pen is a fill is closed. So is a clear one, which is white and has no outline.
Pen = Stroke | Fill | Literal["axis", "grid", "clear"]
Alignment = Literal["start", "middle", "end"]
Lines = tuple[str, ...]
# How much of a text lies before its point.
SHARE_BEFORE = {"start": 0, "middle": 0.5, "end": 1}


class Figure(Struct):
    """Drawn in field order. A text's y is its vertical centre."""

    width: float
    height: float
    paths: list[tuple[Pen, tuple[Point, ...]]]
    specks: list[Point]
    boxes: list[tuple[float, float, float, float]]
    markers: list[tuple[float, float, Shape]]
    texts: list[tuple[float, float, Alignment, str]]


def lay_out(plot: Plot) -> Figure:
    return _Layout(plot).figure


@lru_cache(maxsize=256)
def _scale(axis: Axis, start: int, length: int) -> Callable[[float], float]:
    """Where a value lies, to a tenth of a point. A class's plots ask for the same ones often."""
    return lru_cache(maxsize=256)(lambda value: round(start + axis.share(value) * length, 1))


@lru_cache(maxsize=256)
def _ticks(axis: Axis, start: int, length: int) -> tuple[tuple[float, str], ...]:
    place = _scale(axis, start, length)
    return tuple([(place(value), _minus(text)) for value, text in axis.ticks])


@lru_cache(maxsize=256)
def _is_crowded(axis: Axis, length: int) -> bool:
    """Whether its ticks' texts need two rows."""
    return any(
        abs(axis.share(second) - axis.share(first)) * length < CHARACTER * len(one + other) / 2
        for (first, one), (second, other) in pairwise(axis.ticks)
    )


class _Layout:
    def __init__(self, plot: Plot) -> None:
        self.plot = plot
        self.left = 16 + round(CHARACTER * max((len(t) for _, t in plot.y.ticks), default=0))
        self.top = 22 if plot.y.title else 8
        self.right, self.bottom = self.left + plot.width, self.top + plot.height
        self.figure = Figure(self.right + 18, self.bottom + 4, [], [], [], [], [])
        self._x = _scale(plot.x, self.left, plot.width)
        self._y = _scale(plot.y, self.bottom, -plot.height)
        self._grid_lines = 0
        self._axes()
        for mark in plot.marks:
            if isinstance(mark, Label):
                self._label(mark)
            elif isinstance(mark, Line):
                self._line(mark)
            elif isinstance(mark, Bars):
                for low, high in mark.corners:
                    self._bar(mark.fill, self._place(low), self._place(high))
            else:
                self._dots(mark.shape, map(self._place, mark.points))
        self._legend([m for m in plot.marks if not isinstance(m, Label) and m.legend])

    def _place(self, point: Point) -> Point:
        return self._x(point[0]), self._y(point[1])

    def _line(self, line: Line) -> None:
        points = tuple(map(self._place, line.points))
        self.figure.paths.append((line.stroke, points))
        if line.arrow and len(points) > 1 and points[-2] != points[-1]:
            (from_x, from_y), (x, y) = points[-2:]
            length = hypot(x - from_x, y - from_y)
            dx, dy = (x - from_x) / length, (y - from_y) / length
            barbs = [
                (round(x - 6 * dx + side * dy, 1), round(y - 6 * dy - side * dx, 1))
                for side in (2, -2)
            ]
            self.figure.paths.append(("black", ((x, y), *barbs, (x, y))))

    def _bar(self, fill: Fill, low: Point, high: Point) -> None:
        self.figure.paths.append((fill, (low, (low[0], high[1]), high, (high[0], low[1]), low)))

    def _dots(self, shape: Shape, points: Iterable[Point]) -> None:
        if shape == "speck":
            self.figure.specks += points
        else:
            self.figure.markers += [(x, y, shape) for x, y in points]

    def _axes(self) -> None:
        plot, figure = self.plot, self.figure
        left, right, top, bottom = self.left, self.right, self.top, self.bottom
        across, up = _ticks(plot.x, left, plot.width), _ticks(plot.y, bottom, -plot.height)
        if plot.grid:
            if not plot.x.named:
                figure.paths += [("grid", ((x, top), (x, bottom))) for x, _ in across]
            if not plot.y.named:
                figure.paths += [("grid", ((left, y), (right, y))) for y, _ in up]
            self._grid_lines = len(figure.paths)
        # An axis and its ticks are one path, since each path has a cost in a PDF.
        if across:
            ticks = [(x, y) for x, _ in across for y in (bottom, bottom + 3, bottom)]
            figure.paths.append(("axis", ((left, bottom), *ticks, (right, bottom))))
            drop = _LEADING if _is_crowded(plot.x, plot.width) else 0
            figure.texts += [
                (x, bottom + 10 + n % 2 * drop, "middle", text)
                for n, (x, text) in enumerate(across)
            ]
            figure.height += 13 + drop
            self._reach(across[-1][0] + CHARACTER * len(across[-1][1]) / 2)
        if up and plot.y_spine:
            spine = [(x, y) for y, _ in up for x in (left, left - 3, left)]
            figure.paths.append(("axis", ((left, bottom), *spine, (left, top))))
        figure.texts += [(left - 7, y, "end", text) for y, text in up]
        if plot.x.title:
            half = round(CHARACTER * len(plot.x.title) / 2)
            centre = max(half, min((left + right) / 2, figure.width - half))
            figure.texts.append((centre, figure.height + 6, "middle", plot.x.title))
            figure.height += 13
            self._reach(centre + half)
        if plot.y.title:
            figure.texts.append((8, 7, "start", plot.y.title))
            self._reach(8 + CHARACTER * len(plot.y.title))

    def _reach(self, x: float) -> None:
        if x > self.figure.width:
            self.figure.width = round(x)

    def _label(self, label: Label) -> None:
        x, y = self._x(label.at[0]), self._y(label.at[1])
        dx, dy = _OFFSETS[label.anchor]
        alignment: Alignment = "start" if dx > 0 else "end" if dx < 0 else "middle"
        lines = _lines(label.text)
        middle = y + dy - _LEADING * (len(lines) - 1) / 2
        for text in lines:
            self.figure.texts.append((x + dx, middle, alignment, text))
            middle += _LEADING
        if dx > 0:
            self._reach(x + dx + CHARACTER * max(map(len, lines)) + 4)
        if self._grid_lines:
            self._clear_the_grid(x + dx, y + dy, alignment, lines)
        if label.boxed:
            width, height = CHARACTER * max(map(len, lines)) + 10, _LEADING * len(lines) + 6
            corner = round(x + dx - width / 2, 1), round(y + dy - height / 2, 1)
            self.figure.boxes.append((*corner, round(width, 1), height))

    def _clear_the_grid(self, x: float, y: float, alignment: Alignment, lines: Lines) -> None:
        """Behind a label, and under every mark."""
        width, half = CHARACTER * max(map(len, lines)), _LEADING * len(lines) / 2 - 1
        left = round(x - SHARE_BEFORE[alignment] * width, 1)
        right, top, bottom = round(left + width, 1), round(y - half, 1), round(y + half, 1)
        outline = (left, top), (right, top), (right, bottom), (left, bottom)
        self.figure.paths.insert(self._grid_lines, ("clear", outline))

    def _legend(self, marks: list[Line | Dots | Bars]) -> None:
        figure = self.figure
        x = figure.width
        for mark in marks:
            sample = 22 if isinstance(mark, Line) else 10
            length = sample + round(CHARACTER * len(mark.legend))
            if x + length > figure.width:
                x = max(4, min(self.left, figure.width - length))
                figure.height += 13
                self._reach(x + length)
            y = figure.height - 7
            if isinstance(mark, Line):
                figure.paths.append((mark.stroke, ((x, y), (x + 18, y))))
            elif isinstance(mark, Bars):
                self._bar(mark.fill, (x, y + 3.5), (x + 7, y - 3.5))
            else:
                self._dots(mark.shape, [(x + 3, y)])
            figure.texts.append((x + sample, y, "start", mark.legend))
            x += length + 14


@lru_cache(maxsize=1024)
def _lines(text: str) -> Lines:
    return tuple(map(_minus, text.split("\n")))


def _minus(text: str) -> str:
    return _HYPHEN_FOR_MINUS.sub("−", text) if "-" in text else text
