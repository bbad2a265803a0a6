"""Estimates of size on paper, which decide what is kept on one page. They err on the large side."""

from collections.abc import Sequence
from functools import lru_cache
from math import ceil, inf

from examdrill.model.blocks import Block, Bullets, Code, Math, Table
from examdrill.model.parts import AnyPart, Choice, Count, Counts, Interval, Number, Written
from examdrill.model.plots.model import Plot
from examdrill.model.problem import Problem

_LINE = 14
_LINE_CHARACTERS = 82
_PAGE = 600
_WRAPPING_CELL = 14
_LINE_POINTS = 465
_EMS = (
    dict.fromkeys("0123456789acegos/?", 0.5)
    | dict.fromkeys("bdhknpquvxyzJS", 0.56)
    | dict.fromkeys("ABCDEFGHKLNOPQRTUVXYZw-+=<>", 0.79)
    | dict.fromkeys(" .,:;ijlf'", 0.34)
    | dict.fromkeys("rtI()", 0.4)
    | dict.fromkeys("mM%", 0.92)
    | {"W": 1.03}
)


def working_room(part: AnyPart) -> int:
    """Points of blank paper above the answer line. It depends on nothing but kind and marks."""
    if isinstance(part, Number | Count | Interval):
        return min(96, 24 * part.marks)
    return 8 if isinstance(part, Counts) else 0


def option_columns(part: Choice) -> int:
    longest = max(map(len, part.texts)) + 7
    fitting = (n for n in (len(part.texts), 3, 2) if n * longest <= _LINE_CHARACTERS)
    return next(fitting, 1)


def wrapping_columns(table: Table) -> list[bool]:
    """Which columns must wrap their text for the table to fit the line."""
    widths = [max(map(len, column)) for column in zip(table.header, *table.rows, strict=True)]
    too_wide = sum(widths) + 2 * len(widths) > _LINE_CHARACTERS
    wraps = [too_wide and width > _WRAPPING_CELL for width in widths]
    room = _LINE_CHARACTERS - sum(w + 2 for w, wrap in zip(widths, wraps, strict=True) if not wrap)
    longest = max(
        len(word) for row in (table.header, *table.rows) for c in row for word in c.split(" ")
    )
    # Where even single words would not fit, the whole table is shrunk instead.
    return wraps if (longest + 3) * sum(wraps) <= room else [False] * len(wraps)


def table_widths(table: Table) -> list[int] | None:
    """Column widths in points that surely hold every cell, or None if a typesetter must measure."""
    widths = []
    for heading, *cells in zip(table.header, *table.rows, strict=True):
        widest = max([1.15 * _width(heading), *map(_width, cells)])
        if widest > _LINE_POINTS:
            return None
        widths.append(ceil(widest) + 11)
    return widths if sum(widths) <= _LINE_POINTS else None


@lru_cache(maxsize=4096)
def _width(cell: str) -> float:
    """Of plain text in 10.5 pt Computer Modern; math and unusual characters have no estimate."""
    return 10.5 * sum([_EMS.get(character, inf) for character in cell])


def fits_a_page(block: Block) -> bool:
    return _height([block]) <= _PAGE


def stays_whole(problem: Problem, room: int) -> bool:
    """Whether the problem surely fits in so many points."""
    return _height(problem.stem) + sum(map(_part_height, problem.parts)) <= room


def opens_whole(problem: Problem, room: int) -> bool:
    """The same for its stem and first part, which is the least to keep together."""
    return _height(problem.stem) + _part_height(problem.parts[0]) <= room


def is_briefly_solved(part: AnyPart) -> bool:
    """Whether a part's solution is short enough to move whole to the next page."""
    notes = [diagnosis.why for diagnosis in part.diagnoses.values()]
    model = [part.answer, *part.checklist] if isinstance(part, Written) else []
    return _height([part.prompt, *part.steps, *notes, *model]) <= _PAGE * 2 // 3


def _lines(text: str) -> int:
    return ceil(len(text) / _LINE_CHARACTERS) or 1


def _height(blocks: Sequence[Block]) -> int:
    lines = 0
    for block in blocks:
        if isinstance(block, str):
            lines += _lines(block)
        elif isinstance(block, Table):
            lines += 2 + sum(_lines("".join(row)) for row in block.rows) * 6 // 5
        elif isinstance(block, Plot):
            lines += block.height // _LINE + 6
        elif isinstance(block, Code):
            lines += len(block.text.splitlines()) + 1
        elif isinstance(block, Bullets):
            lines += sum(map(_lines, block.items))
        else:
            lines += 3 if isinstance(block, Math) else 1
    return lines * _LINE + 8 * len(blocks)


def _part_height(part: AnyPart) -> int:
    if isinstance(part, Choice):
        answer = sum(map(_lines, part.texts)) * 16 // option_columns(part) + 8
    else:
        answer = 24 * (part.lines if isinstance(part, Written) else 1)
    return _height([part.prompt + part.instruction]) + working_room(part) + answer
