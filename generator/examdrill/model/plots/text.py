"""A plot drawn in characters, for the terminal and for Markdown."""

from collections import defaultdict
from itertools import pairwise

from examdrill.model.plots.model import COLUMN, ROW, Axis, Bars, Dots, Label, Line, Plot, Point

_SHAPES = {"dot": "●", "ring": "○", "square": "■", "cross": "x", "triangle": "▲", "speck": "*"}
_FILLS = {"grey": "▒", "white": "░", "black": "█"}
_SLOPED = {"solid": "•", "dashed": "-", "dotted": ".", "thin": "•"}
_UNBROKEN = ("solid", "thin")
_UP, _DOWN, _LEFT, _RIGHT = 1, 2, 4, 8
# Indexed by the sum of the directions in which a line leaves the cell.
_JOINTS = " │││─┘┐┤─└┌├─┴┬┼"

Cell = tuple[int, int]


def draw_text(plot: Plot) -> list[str]:
    """The plot's lines, without its caption."""
    return _Canvas(plot).lines()


def _steps(axis: Axis, wanted: int) -> int:
    """About `wanted` steps, chosen so that evenly spaced ticks land on whole cells."""
    if len(axis.ticks) < 2 or not axis.low <= axis.ticks[0][0] < axis.ticks[1][0] <= axis.high:
        return wanted
    gaps = (axis.high - axis.low) / (axis.ticks[1][0] - axis.ticks[0][0])
    return wanted if gaps > 2 * wanted else round(gaps * max(1, int(wanted / gaps + 0.2)))


def _sample(mark: Line | Dots | Bars) -> str:
    if isinstance(mark, Bars):
        return _FILLS[mark.fill]
    if isinstance(mark, Dots):
        return _SHAPES[mark.shape]
    is_stepped = all(x0 == x1 or y0 == y1 for (x0, y0), (x1, y1) in pairwise(mark.points))
    return "───" if is_stepped and mark.stroke in _UNBROKEN else _SLOPED[mark.stroke] * 3


class _Canvas:
    def __init__(self, plot: Plot) -> None:
        self.plot = plot
        self.columns = _steps(plot.x, plot.width // COLUMN)
        self.rows = plot.height // ROW if not plot.y_spine else _steps(plot.y, plot.height // ROW)
        self.cells: dict[Cell, str] = {}
        self.joints: defaultdict[Cell, int] = defaultdict(int)
        self._axes()
        for bars in (mark for mark in plot.marks if isinstance(mark, Bars)):
            for low, high in bars.corners:
                self._bar(self._cell(low), self._cell(high), _FILLS[bars.fill])
        lines = [mark for mark in plot.marks if isinstance(mark, Line)]
        for line in sorted(lines, key=lambda line: line.stroke in _UNBROKEN):
            for start, end in pairwise(self._cells(line)):
                self._segment(start, end, line.stroke)
        self.dotted = {
            self._cell(point): _SHAPES[mark.shape]
            for mark in plot.marks
            if isinstance(mark, Dots)
            for point in mark.points
        }
        self.cells |= self.dotted
        for mark in plot.marks:
            if isinstance(mark, Label):
                self._label(mark)

    def lines(self) -> list[str]:
        rows: defaultdict[int, dict[int, str]] = defaultdict(dict)
        for (column, row), character in self.cells.items():
            rows[row][column] = character
        left = min((column for column, _ in self.cells), default=0)
        drawn = [
            "".join(rows[row].get(at, " ") for at in range(left, max(rows[row], default=0) + 1))
            for row in range(min(rows, default=0), max(rows, default=0) + 1)
        ]
        legend = "   ".join(
            f"{_sample(m)} {m.legend}"
            for m in self.plot.marks
            if not isinstance(m, Label) and m.legend
        )
        return [line.rstrip() for line in (self.plot.y.title, *drawn, legend) if line]

    def _cell(self, point: Point) -> Cell:
        column = self.plot.x.share(point[0]) * self.columns
        row = (1 - self.plot.y.share(point[1])) * self.rows
        return round(round(column, 6)), round(round(row, 6))

    def _cells(self, line: Line) -> list[Cell]:
        """In a lane, an upright stroke such as a median is one character high."""
        cells = list(map(self._cell, line.points))
        if self.plot.y.named and len(cells) == 2 and cells[0][0] == cells[1][0]:
            cell = cells[0][0], (cells[0][1] + cells[1][1]) // 2
            self._join(cell, _UP | _DOWN)
            if line.stroke == "solid":
                self.cells[cell] = _FILLS["black"]
            return []
        return cells

    def _axes(self) -> None:
        x, y = self.plot.x, self.plot.y
        across = [(self._cell((value, y.low))[0], text) for value, text in x.ticks]
        up = [(self._cell((x.low, value))[1], text) for value, text in y.ticks]
        if self.plot.grid:
            columns = range(2, self.columns + 1, 4) if x.named else [at for at, _ in across]
            self.cells |= {(column, row): "·" for column in columns for row, _ in up}
        if across:
            self._segment((0, self.rows), (self.columns, self.rows), "solid")
        if up and self.plot.y_spine:
            self._segment((0, 0), (0, self.rows), "solid")
        free_from = -self.columns
        for column, text in across:
            self._join((column, self.rows), _DOWN)
            # A crowded axis keeps its ticks and drops the labels that would touch.
            if (start := column - (len(text) - 1) // 2) >= free_from:
                self._write((start, self.rows + 1), text)
                free_from = start + len(text) + 1
        for row, text in up:
            self._write((-1 - len(text), row), text)
            if self.plot.y_spine:
                self._join((0, row), _LEFT)
        self._write(((self.columns - len(x.title)) // 2, self.rows + 2), x.title)

    def _bar(self, low: Cell, high: Cell, fill: str) -> None:
        """Its far end is on its value's own row or column, and it leaves the axes clear."""
        (left, bottom), (right, top) = low, high
        if self.plot.y.named:
            columns, rows = range(max(left, 1), right + 1), [(top + bottom) // 2]
        else:
            columns = range(left + 1, right if right - left > 2 else right + 1)
            rows = list(range(top, min(bottom + 1, self.rows)))
        self.cells |= {(column, row): fill for column in columns for row in rows}

    def _segment(self, start: Cell, end: Cell, stroke: str) -> None:
        (x0, y0), (x1, y1) = sorted((start, end))
        length = max(x1 - x0, abs(y1 - y0))
        if not length:
            return
        cells = [
            (x0 + round(step * (x1 - x0) / length), y0 + round(step * (y1 - y0) / length))
            for step in range(length + 1)
        ]
        if stroke in _UNBROKEN and (x0 == x1 or y0 == y1):
            for first, second in pairwise(cells):
                self._join(first, _DOWN if x0 == x1 else _RIGHT)
                self._join(second, _UP if x0 == x1 else _LEFT)
        else:
            character = ":" if x0 == x1 else _SLOPED[stroke]
            self.cells |= {cell: character for cell in cells if cell not in self.joints}

    def _join(self, cell: Cell, direction: int) -> None:
        if self.plot.y.named and self.cells.get(cell) in _FILLS.values():
            return
        self.joints[cell] |= direction
        self.cells[cell] = _JOINTS[self.joints[cell]]

    def _label(self, label: Label) -> None:
        column, row = self._cell(label.at)
        for index, line in enumerate(label.text.split("\n")):
            text = f"[{line}]" if label.boxed else line
            centred = column - (len(text) - 1) // 2
            # A name hugs its dot, so that it cannot be taken for a neighbour's.
            gap = 1 if (column, row) in self.dotted else 2
            starts = {
                "centre": (centred, row + index),
                "right": (column + gap, row + index),
                "left": (column - len(text) - gap + 1, row + index),
                "above": (centred, row + index - 1),
                "below": (centred, row + index + 1),
            }
            # Cells are too coarse for a label to lean.
            choices = [starts[label.anchor.partition("-")[0]], *list(starts.values())[1:]]
            clear = (
                (x, y)
                for x, y in choices
                if (x > 0 or not self.plot.y.ticks)
                and not any((x + offset, y) in self.dotted for offset in range(len(text)))
            )
            self._write(next(clear, choices[0]), text)

    def _write(self, start: Cell, text: str) -> None:
        self.cells |= {(start[0] + at, start[1]): character for at, character in enumerate(text)}
