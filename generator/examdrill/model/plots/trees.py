"""Decision trees and dendrograms, built from the plot primitives."""

from collections.abc import Iterable
from itertools import pairwise
from math import ceil
from string import ascii_lowercase
from typing import NamedTuple

from examdrill.model.plots.model import (
    COLUMN,
    MAX_WIDTH,
    ROW,
    Axis,
    Label,
    Line,
    Mark,
    Plot,
    Point,
)
from examdrill.numbers.exact import Exact
from examdrill.numbers.notation import listing, num

_LEVEL_ROWS = 3
# Clear of the box above it on paper, and still on the next row in characters.
_FORK_ROWS = 1.4
# In columns: half the room of a branch's "yes" or "no", and the least gap between two boxes.
_BRANCH_REACH = 5
_GAP = 3
_LEAF_COLUMNS = 8
_FEWEST_ROWS, _MOST_ROWS = 10, 30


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


def tree_diagram(caption: str, root: Split) -> Plot:
    """A tree with `yes` to the left, as wide as its text needs. Past 72 columns it is squeezed."""
    lines: list[Mark] = []
    boxes: list[Mark] = []

    def place(node: Split | str, x: float, y: float) -> None:
        boxes.append(Label((x, y), _text(node), boxed=True))
        if isinstance(node, str):
            return
        arm = _arm(_outline(node.yes), _outline(node.no))
        left, right, fork, foot = x - arm, x + arm, y - _FORK_ROWS, y - _LEVEL_ROWS
        lines.extend(
            [
                Line(((x, y), (x, fork))),
                Line(((left, foot), (left, fork), (right, fork), (right, foot))),
                Label((left, fork), "yes", "left"),
                Label((right, fork), "no", "right"),
            ]
        )
        place(node.yes, left, foot)
        place(node.no, right, foot)

    place(root, 0.0, 0.0)
    outline = _outline(root)
    first, last = min(low for low, _ in outline), max(high for _, high in outline)
    rows = _LEVEL_ROWS * (len(outline) - 1) + 2
    x, y = Axis(float(first), float(last)), Axis(1.0 - rows, 1.0)
    width = min(MAX_WIDTH, (last - first) * COLUMN)
    alt = f"A decision tree. {' '.join(_branches(root, 1))}"
    return Plot(caption, x, y, (*lines, *boxes), width, rows * ROW, alt=alt)


def _branches(split: Split, number: int) -> list[str]:
    """A sentence for each test. They are lettered, so as not to clash with a node's own number."""
    sentences, ends, following = [], [], number + 1
    for child in (split.yes, split.no):
        if isinstance(child, str):
            ends.append(f"a leaf, {'; '.join(child.splitlines())}")
        else:
            ends.append(f"test {_letters(following)}")
            sentences += (below := _branches(child, following))
            following += len(below)
    test = " ".join(split.test.split())
    return [f"Test {_letters(number)} is {test}. Yes: {ends[0]}. No: {ends[1]}.", *sentences]


def _letters(number: int) -> str:
    times, letter = divmod(number - 1, len(ascii_lowercase))
    return f"({ascii_lowercase[letter] * (times + 1)})"


def _text(node: Split | str) -> str:
    return node if isinstance(node, str) else node.test


def _outline(node: Split | str) -> list[tuple[int, int]]:
    """The columns that a subtree takes up at each depth, counted from its root."""
    reach = max(_BRANCH_REACH, *(len(line) // 2 + 1 for line in _text(node).split("\n")))
    if isinstance(node, str):
        return [(-reach, reach)]
    yes, no = _outline(node.yes), _outline(node.no)
    arm = _arm(yes, no)
    yes = [(low - arm, high - arm) for low, high in yes]
    no = [(low + arm, high + arm) for low, high in no]
    shared = [(left[0], right[1]) for left, right in zip(yes, no, strict=False)]
    return [(-reach, reach), *shared, *yes[len(shared) :], *no[len(shared) :]]


def _arm(yes: list[tuple[int, int]], no: list[tuple[int, int]]) -> int:
    """How far to each side two subtrees must go to clear each other."""
    return ceil((max(left[1] - right[0] for left, right in zip(yes, no, strict=False)) + _GAP) / 2)


def dendrogram(caption: str, root: Merge, heights: Axis, cuts: Iterable[Exact] = ()) -> Plot:
    """Merges, each labelled with its height, and a dashed line at each of the `cuts`."""
    marks: list[Mark] = []
    leaves: list[tuple[float, str]] = []
    dashed = [float(cut) for cut in cuts]
    levels = {heights.low, *dashed}

    def place(node: Merge | str) -> Point:
        if isinstance(node, str):
            leaves.append((len(leaves) + 1.0, node))
            return float(len(leaves)), heights.low
        left, right, top = place(node.left), place(node.right), float(node.height)
        marks.append(Line((left, (left[0], top), (right[0], top), right)))
        marks.append(Label((right[0], top), num(node.height), "right"))
        levels.add(top)
        return (left[0] + right[0]) / 2, top

    place(root)
    end = len(leaves) + 1
    marks += [Line(((0.0, cut), (float(end), cut)), "dashed") for cut in dashed]
    width = min(64, _LEAF_COLUMNS * end) * COLUMN
    x = Axis(0.0, float(end), tuple(leaves))
    alt = [f"A dendrogram of {listing(name for _, name in leaves)}, from left to right."]
    alt += [
        f"At height {num(merge.height)}, {_group(merge.left)} joins {_group(merge.right)}."
        for merge in sorted(_merges(root), key=lambda merge: merge.height)
    ]
    alt += [f"A dashed line is at height {cut:g}." for cut in dashed]
    height = _rows(heights, levels) * ROW
    return Plot(caption, x, heights, tuple(marks), width, height, alt=" ".join(alt))


def _merges(node: Merge | str) -> list[Merge]:
    return [] if isinstance(node, str) else [*_merges(node.left), *_merges(node.right), node]


def _leaves(node: Merge | str) -> list[str]:
    return [node] if isinstance(node, str) else _leaves(node.left) + _leaves(node.right)


def _group(node: Merge | str) -> str:
    return node if isinstance(node, str) else f"({', '.join(_leaves(node))})"


def _rows(heights: Axis, levels: Iterable[float]) -> int:
    """Enough rows for each level to have its own in characters, if that fits a screen."""
    steps = max(1, len(heights.ticks) - 1)
    gaps = [high - low for low, high in pairwise(sorted(levels))]
    span = heights.high - heights.low
    wanted = max(_FEWEST_ROWS, span / min(gaps, default=span))
    return min(_MOST_ROWS, steps * ceil(round(wanted / steps, 6)))
