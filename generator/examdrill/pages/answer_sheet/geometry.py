"""Where everything is on an answer sheet, which depends on the kinds of its parts and on no key.

Lengths are in points, from the centre of the top left corner mark. The frame is the same on every
paper and at every font size. Sheets that are in print must stay readable, so any change to a
position is a new `VERSION`, beside which this one is kept.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from string import ascii_uppercase
from typing import NamedTuple

from examdrill.model.parts import AnyPart, Choice, Number, Written
from examdrill.model.parts.counts import CELLS
from examdrill.model.sheets import Sheet

VERSION = 1

WIDTH, HEIGHT = 516, 708
CORNERS = ((0, 0), (WIDTH, 0), (WIDTH, HEIGHT), (0, HEIGHT))
# A corner mark is a black square, a white one and a black one, each inside the last.
CORNER_SIDES = (21, 14, 8)
RADIUS = 6
LINE = 0.8
# The label of the field for a name, as of its column in the responses.
NAME = "student"

_TOP, _ROOM = 104, 588
_LABEL, _GUTTER = 25, 7
_BUBBLES_A_ROW, _BUBBLE_PITCH, _BUBBLE_ROW = 5, 28, 20
_BOX_ROW, _LIST_ROW, _AROUND_BOX = 26, 34, 2
_BETWEEN_PROBLEMS = 4


class Area(NamedTuple):
    left: float
    top: float
    width: float
    height: float


class Caption(NamedTuple):
    """Small print, centred in its area."""

    area: Area
    text: str


class Field(NamedTuple):
    """One part's place: the centres of its bubbles, or else its boxes. Its label is to the left."""

    label: str
    kind: str
    area: Area
    bubbles: tuple[tuple[float, float], ...] = ()
    boxes: tuple[Area, ...] = ()
    captions: tuple[Caption, ...] = ()


Page = tuple[Field, ...]

NAME_FIELD = Field(NAME, "name", Area(32, 42, 304, 30), boxes=(Area(34, 44, 300, 26),))


class _Need(NamedTuple):
    """All that a part's field depends on. The `suffix` follows its box."""

    label: str
    kind: str
    options: int
    suffix: str

    @property
    def problem(self) -> str:
        return self.label[:-1]

    @property
    def height(self) -> int:
        if self.options:
            return _BUBBLE_ROW * -(-self.options // _BUBBLES_A_ROW)
        if self.kind == "counts":
            return 2 * _BOX_ROW
        return _LIST_ROW if self.kind in ("ranking", "cases") else _BOX_ROW


# Each part of a column, with the top of its field.
_Column = list[tuple[_Need, int]]


def pages_of(sheet: Sheet) -> tuple[Page, ...]:
    """Where a sheet is nobody's, each page starts with a box for a name."""
    needs = tuple([_need(label, part) for label, _, part in sheet.labelled()])
    return _pages(needs, () if sheet.student else (NAME_FIELD,))


def _need(label: str, part: AnyPart) -> _Need:
    suffix = "%" if isinstance(part, Number) and part.percent else ""
    if isinstance(part, Written):
        suffix = f"/ {part.marks}"
    return _Need(label, part.kind, len(part.options) if isinstance(part, Choice) else 0, suffix)


@lru_cache(maxsize=64)
def _pages(needs: tuple[_Need, ...], first: Page) -> tuple[Page, ...]:
    across, columns = _arranged(needs)
    pitch = WIDTH // across
    return tuple(
        first
        + tuple(
            _field(need, Area(at * pitch + _LABEL, top, pitch - _LABEL - _GUTTER, need.height))
            for at, column in enumerate(columns[start : start + across])
            for need, top in column
        )
        for start in range(0, len(columns), across)
    )


def _arranged(needs: Sequence[_Need]) -> tuple[int, list[_Column]]:
    """The columns to a page, and the columns: wide, even and of whole problems, if one page can."""
    problems = [list(parts) for _, parts in groupby(needs, lambda need: need.problem)]
    parts = [[need] for need in needs]
    for across, runs in ((2, problems), (3, problems), (3, parts)):
        least = sum(need.height for need in needs) // across
        for room in reversed(range(_ROOM, least - 1, -12)):
            columns = list(_columns(runs, room))
            ends = [top + need.height for column in columns for need, top in column[-1:]]
            if len(columns) <= across and max(ends) <= _TOP + _ROOM:
                return across, columns
    return 3, list(_columns(parts, _ROOM))


def _columns(runs: Sequence[Sequence[_Need]], room: int) -> Iterator[_Column]:
    column: _Column = []
    used = 0
    for run in runs:
        if column and column[-1][0].problem != run[0].problem:
            used += _BETWEEN_PROBLEMS
        if column and used + sum(need.height for need in run) > room:
            yield column
            column, used = [], 0
        for need in run:
            column.append((need, _TOP + used))
            used += need.height
    yield column


def _field(need: _Need, area: Area) -> Field:
    if need.options:
        return _choice(need, area)
    left, top, width, height = area
    top, height = top + _AROUND_BOX, height - 2 * _AROUND_BOX
    boxes, captions = [], []
    if need.kind == "counts":
        half, height = width // 2, _BOX_ROW - 2 * _AROUND_BOX
        for at, cell in enumerate(CELLS):
            x, y = left + at % 2 * half, top + at // 2 * _BOX_ROW
            captions.append(Caption(Area(x + 1, y + 6, 16, 10), cell.upper()))
            boxes.append(Area(x + 18, y, half - 20, height))
    elif need.kind == "written":
        captions.append(Caption(Area(left + 1, top + 6, 62, 10), "Teacher’s mark"))
        boxes.append(Area(left + 66, top, 42, height))
    else:
        boxes.append(Area(left + 2, top, width - 4 - 12 * len(need.suffix), height))
    if need.suffix:
        after = boxes[0].left + boxes[0].width + 2
        room = Area(after, top + 6, 6 + 4 * len(need.suffix), 10)
        captions.append(Caption(room, need.suffix))
    return Field(need.label, need.kind, area, (), tuple(boxes), tuple(captions))


def _choice(need: _Need, area: Area) -> Field:
    """A letter stands beside its bubble, so that any ink inside one is the student's."""
    centres = tuple(
        (area.left + 17 + place * _BUBBLE_PITCH, area.top + _BUBBLE_ROW * (row + 0.5))
        for row, place in (divmod(option, _BUBBLES_A_ROW) for option in range(need.options))
    )
    letters = tuple(
        Caption(Area(x - RADIUS - 9, y - 4, 8, 8), letter)
        for (x, y), letter in zip(centres, ascii_uppercase, strict=False)
    )
    return Field(need.label, need.kind, area, centres, (), letters)
