"""A table that is too wide wraps its text, or failing that is cut between columns."""

from functools import lru_cache
from math import ceil

from msgspec import Struct

from examdrill.model.blocks import Table
from examdrill.pages.fitting import text

# A table's text, as a share of the page's.
SIZE = 0.95
ROW = 13.2
PADDING = 4.5

_WRAPPED_LINE = 11
# A column of prose is not made narrower than this.
_LEAST_PROSE = 70


class FittedTable(Struct, frozen=True):
    """The `widths` include padding, and are before `scale`. Even rows are all one `ROW` high."""

    table: Table
    widths: list[float]
    wraps: list[bool]
    is_even: bool
    scale: float
    height: float

    @property
    def width(self) -> float:
        return sum(self.widths) * self.scale


@lru_cache(maxsize=256)
def fitted(table: Table, room: float) -> list[FittedTable]:
    columns = list(zip(table.header, *table.rows, strict=True))
    widest = [_padded(max([text.width(c[0], True), *map(text.width, c[1:])])) for c in columns]
    if sum(widest) <= room:
        return [_sized(table, widest, widest, room)]
    least = list(map(_least_width, columns))
    groups = _groups(least, room)
    pieces = []
    for group in groups:
        low, high = [least[at] for at in group], [widest[at] for at in group]
        piece = _columns(table, group, continued=group is not groups[0])
        pieces.append(_sized(piece, _shared_out(low, high, room), high, room))
    return pieces


def _padded(width: float) -> float:
    return ceil(width * SIZE + 2 * PADDING)


def _least_width(column: tuple[str, ...]) -> float:
    heading, *cells = column
    unwrapped = min(_LEAST_PROSE, max(map(text.width, cells), default=0))
    return _padded(max(unwrapped, text.widest_word(heading, True), *map(text.widest_word, cells)))


def _groups(widths: list[float], room: float) -> list[list[int]]:
    """As few runs of columns as will fit, of like length. Each repeats the first column."""
    others = range(1, len(widths))
    fewest = ceil(sum(widths[1:]) / max(room - widths[0], 1))
    for count in range(max(1, fewest), len(others)):
        size = ceil(len(others) / count)
        groups = [[0, *others[at : at + size]] for at in range(0, len(others), size)]
        if all(sum(widths[at] for at in group) <= room for group in groups):
            return groups
    return [[0, at] for at in others] or [[0]]


def _columns(table: Table, group: list[int], *, continued: bool) -> Table:
    header, *rows = (tuple([row[at] for at in group]) for row in (table.header, *table.rows))
    align = "".join([table.align[at] for at in group])
    return Table(header, tuple(rows), align, "Continued" if continued else table.caption)


def _shared_out(least: list[float], widest: list[float], room: float) -> list[float]:
    """The widest columns give way first."""
    low, high = 0.0, max(widest)

    def capped(cap: float) -> list[float]:
        return [max(small, min(cap, large)) for small, large in zip(least, widest, strict=True)]

    if sum(widest) <= room:
        return widest
    while high - low > 1:
        middle = (low + high) / 2
        low, high = (middle, high) if sum(capped(middle)) <= room else (low, middle)
    return capped(int(low))


def _sized(table: Table, widths: list[float], widest: list[float], room: float) -> FittedTable:
    rows = (table.header, *table.rows)
    wraps = [width < wanted for width, wanted in zip(widths, widest, strict=True)]
    scale = min(1.0, room / sum(widths))
    height = ROW * len(rows)
    if any(wraps):
        height += _WRAPPED_LINE * sum(_lines(row, widths, row is table.header) - 1 for row in rows)
    has_math = "$" in "".join(map("".join, rows)).replace("\\$", "")
    height = height * scale + (text.height(table.caption, room) if table.caption else 0)
    return FittedTable(table, widths, wraps, not (has_math or any(wraps)), scale, height)


def _lines(row: tuple[str, ...], widths: list[float], bold: bool) -> int:
    needs = [_padded(text.width(cell, bold)) / room for cell, room in zip(row, widths, strict=True)]
    return 1 if max(needs) <= 1 else ceil(max(needs) * 1.1)
