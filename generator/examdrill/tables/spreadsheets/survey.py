"""What must be known of a spreadsheet before calamine loads it.

calamine fills the whole rectangle round a sheet's cells, copies a shared text for each use, and
does not report formats. So each kind of file is first walked, in little memory, to size it up and
to find its percentages.
"""

import re
from collections import defaultdict
from collections.abc import Callable
from xml.parsers import expat
from zipfile import ZipFile

# Excel's own formats 0% and 0.00%, which a file uses by number.
BUILT_IN_FORMATS = {9: "0%", 10: "0.00%"}

_BYTES_A_CELL = 10
_FREE_EMPTY_CELLS = 2_000_000
_EMPTY_CELLS_A_FILLED_ONE = 20
_LITERAL = re.compile(r'"[^"]*"|\\.')
_UNSHOWN = re.compile(r"\[[^\]]*\]|[_*].")


class TooLarge(Exception):
    """Its message continues a sentence that starts with the file's name."""


class Survey:
    """Rows and columns count from 0.

    `percentages` has, by sheet and cell, the power of ten from the value held to the one shown.
    """

    def __init__(self, max_bytes: int, *, find_percentages: bool) -> None:
        self.percentages: dict[str, dict[tuple[int, int], int]] = defaultdict(dict)
        self._find_percentages = find_percentages
        self._max_bytes = max_bytes
        self._max_cells = max_bytes // _BYTES_A_CELL
        self._sheet = ""
        self._height = self._width = self._earlier_area = self._filled = self._characters = 0

    def start_sheet(self, name: str) -> None:
        self._earlier_area += self._height * self._width
        self._sheet, self._height, self._width = name, 0, 0

    def cell(self, row: int, column: int, characters: int, power: int | None) -> None:
        """Note a cell that is filled."""
        if row < 0 or column < 0:
            raise ValueError("a cell has no place")
        self._filled += 1
        self._characters += characters
        if self._characters > self._max_bytes or self._filled > self._max_cells:
            raise self._over_the_limit()
        if power is not None and self._find_percentages:
            self.percentages[self._sheet][row, column] = power
        if row >= self._height or column >= self._width:
            self._height, self._width = max(self._height, row + 1), max(self._width, column + 1)
            area = self._earlier_area + self._height * self._width
            if area > _FREE_EMPTY_CELLS + _EMPTY_CELLS_A_FILLED_ONE * self._filled:
                raise TooLarge(
                    f"has cells far from its table: the sheet '{self._sheet[:40]}' reaches row "
                    f"{self._height:,} and column {_letters(self._width)}. Delete them, or copy "
                    "the table to a new file"
                )
            if area > self._max_cells:
                raise self._over_the_limit()

    def block(self, rows: range, columns: range, characters: int, power: int | None) -> None:
        """Note a cell that is repeated."""
        if self._filled + len(rows) * len(columns) > self._max_cells:
            raise self._over_the_limit()
        if len(rows) * len(columns) > _FREE_EMPTY_CELLS:
            raise TooLarge(
                f"repeats one cell {len(rows) * len(columns):,} times. Delete the copies"
            )
        for row in rows:
            for column in columns:
                self.cell(row, column, characters, power)

    def _over_the_limit(self) -> TooLarge:
        return TooLarge(
            f"is over the limit of {self._max_cells:,} cells or "
            f"{self._max_bytes // 1_000_000} MB of text. Keep only the table that you mean"
        )


def percent_power(number_format: str) -> int | None:
    """2 if the format shows 0.5 as 50%, 0 if it shows 50 so, and None if it has no % sign."""
    if "%" in _UNSHOWN.sub("", _LITERAL.sub("", number_format[:500])):
        return 2
    return 0 if any("%" in text for text in _LITERAL.findall(number_format[:500])) else None


class _LocalNames(dict[str, str]):
    def __missing__(self, name: str) -> str:
        return self.setdefault(name, name.rpartition(":")[2])


def walk_xml(
    archive: ZipFile,
    part: str,
    start: Callable[[str, dict[str, str]], None],
    text: Callable[[str], None] | None = None,
    end: Callable[[str], None] | None = None,
) -> None:
    """Call back for each element, by its name without a prefix, and for each run of text."""
    local = _LocalNames()
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartDoctypeDeclHandler = _refuse_doctype
    parser.StartElementHandler = lambda name, attributes: start(local[name], attributes)
    parser.CharacterDataHandler = text
    if end:
        parser.EndElementHandler = lambda name: end(local[name])
    with archive.open(part) as stream:
        while chunk := stream.read(1 << 20):
            parser.Parse(chunk)
        parser.Parse(b"", True)


def _refuse_doctype(*_: object) -> None:
    raise ValueError("it declares a document type, which no spreadsheet does")


def _letters(column: int) -> str:
    """The name of a column that is counted from 1."""
    before, last = divmod(column - 1, 26)
    return (_letters(before) if before else "") + chr(ord("A") + last)
