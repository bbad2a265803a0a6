"""Finds a point that lies off its plot, where it would be drawn at the edge and so mislead."""

from collections.abc import Iterable
from itertools import chain

from examdrill.model.plots.model import Axis, Bars, Label, Mark, Plot, Point
from examdrill.model.problem import Problem

# Of an axis's length: less than can be seen.
_SLACK = 0.001


def stray_point(problem: Problem) -> str | None:
    steps = [step for part in problem.parts for step in part.steps]
    plots = [b for b in (*problem.stem, *steps, *problem.review) if isinstance(b, Plot)]
    for plot in plots:
        for x, y in [point for mark in plot.marks for point in _points(mark)]:
            if _is_off(plot.x, x) or _is_off(plot.y, y):
                return f"The point ({x:g}, {y:g}) is beyond the axes of the plot '{plot.caption}'."
    return None


def _is_off(axis: Axis, value: float) -> bool:
    return max(axis.low - value, value - axis.high) > _SLACK * (axis.high - axis.low)


def _points(mark: Mark) -> Iterable[Point]:
    if isinstance(mark, Label):
        return [mark.at]
    return chain(*mark.corners) if isinstance(mark, Bars) else mark.points
