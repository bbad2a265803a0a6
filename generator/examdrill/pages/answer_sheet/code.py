"""The code at the head and the foot of each page: two rows of cells, along a thin spine.

Every version of the layout keeps the corner marks, this code's place and its first byte and
checksum, so that a page can always say which version it is.
"""

import struct
import zlib
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from string import ascii_uppercase, digits
from typing import NamedTuple, Self

from examdrill.pages.answer_sheet.geometry import HEIGHT, VERSION, WIDTH, Page

COLUMNS, CELL = 68, 6
LEFT = (WIDTH - COLUMNS * CELL) // 2
SPINES = (0, HEIGHT)

_HALF_SPINE = 0.3
_FIELDS = struct.Struct(">BQHH")
_CHARACTERS = " " + digits + ascii_uppercase
# It breaks up runs of zeros, so that every code has both black and white all along.
_SCRAMBLE = 0x9E3779B97F4A7C15F39CC0605CEDC83410


class Code(NamedTuple):
    """`page` counts from 1. `digest` is of the page's fields, so that no other is read for it."""

    version: int
    sheet: str
    page: int
    digest: int

    @classmethod
    def of(cls, sheet: str, number: int, page: Page) -> Self:
        return cls(VERSION, sheet, number, _digest(page))

    @classmethod
    def from_cells(cls, cells: Sequence[bool]) -> Self | None:
        """None unless the checksum holds."""
        number = int("".join("01"[cell] for cell in cells), 2) ^ _SCRAMBLE
        content = (number >> 32).to_bytes(_FIELDS.size)
        if zlib.crc32(content) != number & 0xFFFFFFFF:
            return None
        version, packed, page, digest = _FIELDS.unpack(content)
        sheet = ""
        while packed:
            packed, character = divmod(packed, len(_CHARACTERS))
            sheet += _CHARACTERS[character]
        return cls(version, sheet, page, digest)

    @property
    def cells(self) -> list[bool]:
        """Which are black: the upper row, and then the lower."""
        packed = sum(_CHARACTERS.index(c) * len(_CHARACTERS) ** n for n, c in enumerate(self.sheet))
        content = _FIELDS.pack(self.version, packed, self.page, self.digest)
        number = (int.from_bytes(content) << 32 | zlib.crc32(content)) ^ _SCRAMBLE
        return [bit == "1" for bit in f"{number:0{2 * COLUMNS}b}"]

    @property
    def outline(self) -> list[tuple[float, float]]:
        """All the black as one polygon about the spine, which is far cheaper to set than cells."""
        cells = self.cells
        return _edge(cells[:COLUMNS], -1) + _edge(cells[COLUMNS:], 1)[::-1]


def _edge(row: Sequence[bool], side: int) -> list[tuple[float, float]]:
    points: list[tuple[float, float]] = []
    x = LEFT
    for is_black, run in groupby(row):
        y, end = side * (CELL if is_black else _HALF_SPINE), x + CELL * len(list(run))
        points += [(x, y), (end, y)]
        x = end
    return points


@lru_cache(maxsize=64)
def _digest(page: Page) -> int:
    places = " ".join(
        f"{field.label}:{number:g}"
        for field in page
        for shape in (*field.bubbles, *field.boxes)
        for number in shape
    )
    return zlib.crc32(places.encode()) & 0xFFFF
