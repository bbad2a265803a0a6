"""What a page is made of. A plain string is a paragraph of prose."""

import re
from collections.abc import Iterable

from msgspec import Struct

from examdrill.model.plots.model import Plot
from examdrill.numbers.exact import Exact
from examdrill.numbers.notation import num

_NUMERIC = re.compile(r"[-+−<\\$*\d.,/%e ]*")


class Math(Struct, frozen=True, tag="math"):
    """A formula on a line of its own."""

    tex: str


class Code(Struct, frozen=True, tag="code"):
    """A script or a program's output, shown exactly as written."""

    text: str


class Heading(Struct, frozen=True, tag="heading"):
    text: str


class Bullets(Struct, frozen=True, tag="bullets"):
    items: tuple[str, ...]


class Table(Struct, frozen=True, tag="table", omit_defaults=True, cache_hash=True):
    """Cells are prose. `align` has one of l, c and r for each column."""

    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    align: str
    caption: str = ""

    def __post_init__(self) -> None:
        if {len(self.header), *map(len, self.rows)} != {len(self.align)} or not self.header:
            raise ValueError("a table needs a heading, a cell and an alignment for every column")
        if self.align.strip("lcr"):
            raise ValueError("a column's alignment is l, c or r")


Block = str | Math | Code | Heading | Bullets | Table | Plot
Cell = str | Exact | None


def table(
    header: Iterable[Cell], rows: Iterable[Iterable[Cell]], *, caption: str = "", align: str = ""
) -> Table:
    """A table of prose and exact numbers. Columns of numbers are set flush right by default."""
    heads = _cells(header)
    body = tuple(map(_cells, rows))
    if not align:
        columns = list(zip(*body, strict=False)) or [()] * len(heads)
        align = "".join("r" if _NUMERIC.fullmatch("".join(cells)) else "l" for cells in columns)
    return Table(heads, body, align, caption)


def sections(blocks: Iterable[Block]) -> list[list[Block]]:
    """Each heading starts one."""
    found: list[list[Block]] = []
    for block in blocks:
        if isinstance(block, Heading) or not found:
            found.append([])
        found[-1].append(block)
    return found


def _cells(row: Iterable[Cell]) -> tuple[str, ...]:
    return tuple([cell if isinstance(cell, str) else num(cell) for cell in row])
