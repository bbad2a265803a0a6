"""Decision trees and dendrograms, built from the plot primitives."""

from collections.abc import Iterable
from typing import NamedTuple

from examdrill.exact import Exact
from examdrill.plots.model import COLUMN, MAX_WIDTH, ROW, Axis, Label, Line, Mark, Plot, Point


class Split(NamedTuple):
    """A node of a decision tree. A leaf is its text, which may have two lines."""

    test: str
    yes: "Split | str"
    no: "Split | str"


class Merge(NamedTuple):
    """A join in a dendrogram. A leaf is its name."""

    height: Exact
    left: "Merge | str"
    right: "Merge | str"


_LEVEL_ROWS = 4


def tree_diagram(caption: str, root: Split) -> Plot:
    """A tree with `yes` to the left. Six leaves of up to nine characters fit a terminal."""
    lines: list[Mark] = []
    boxes: list[Label] = []
    leaves: list[str] = []

    def place(node: Split | str, depth: int) -> float:
        y = float(-depth * _LEVEL_ROWS)
        if isinstance(node, str):
            leaves.append(node)
            x = len(leaves) - 0.5
        else:
            left, right = place(node.yes, depth + 1), place(node.no, depth + 1)
            x, fork, foot = (left + right) / 2, y - 2, y - _LEVEL_ROWS
            lines.extend(
                [
                    Line(((x, y), (x, fork))),
                    Line(((left, foot), (left, fork), (right, fork), (right, foot))),
                    Label((left, fork), "yes", "left"),
                    Label((right, fork), "no", "right"),
                ]
            )
        boxes.append(Label((x, y), node if isinstance(node, str) else node.test, boxed=True))
        return x

    place(root, 0)
    bottom = min(box.at[1] for box in boxes) - 1
    width = min(MAX_WIDTH, 18 * COLUMN * len(leaves))
    x, y = Axis(0.0, float(len(leaves))), Axis(bottom, 1.0)
    return Plot(caption, x, y, (*lines, *boxes), width, int(1 - bottom) * ROW)


def dendrogram(caption: str, root: Merge, heights: Axis, cuts: Iterable[Exact] = ()) -> Plot:
    """Merges at their heights, which should lie on the axis's ticks, and dashed `cuts`."""
    marks: list[Mark] = []
    leaves: list[tuple[float, str]] = []

    def place(node: Merge | str) -> Point:
        if isinstance(node, str):
            leaves.append((len(leaves) + 1.0, node))
            return float(len(leaves)), heights.low
        left, right, top = place(node.left), place(node.right), float(node.height)
        marks.append(Line((left, (left[0], top), (right[0], top), right)))
        return (left[0] + right[0]) / 2, top

    place(root)
    end = len(leaves) + 1.0
    marks += [Line(((0.0, float(cut)), (end, float(cut))), "dashed") for cut in cuts]
    x = Axis(0.0, end, tuple(leaves))
    return Plot(caption, x, heights, tuple(marks), 54 * COLUMN, 12 * ROW, grid=True)
