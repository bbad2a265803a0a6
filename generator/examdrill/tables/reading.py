"""The rows of a CSV file or a spreadsheet, as text."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from examdrill.errors import UserError

# How far down a file its header may be, under titles and notes.
HEADER_ROWS = 30
# For a table of a class's answers or grades.
MAX_CLASS_BYTES = 50_000_000
MAX_ROWS = 100_000
MAX_COLUMNS = 16_384
MAX_CELLS = 5_000_000

SPREADSHEET_ENDINGS = (".xlsx", ".xlsm", ".xls", ".ods")

# A file is known by how it starts, since some systems end a text file's name with .xls.
_SPREADSHEET_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_MARKUP = re.compile(r"\s*<(?:\?xml|!doctype|html|table|head|meta|style|div)", re.IGNORECASE)
# In order of preference: a comma is the likeliest to be inside a cell as well.
_SEPARATORS = "\t;,|"
_SAMPLE_BYTES = 200_000
_ENCODING_ADVICE = (
    "Save it as CSV (UTF-8), or name its code page with --encoding, such as cp1250 or mac-roman."
)


class Row(NamedTuple):
    """`number` is the row's, as a spreadsheet shows it."""

    number: int
    cells: list[str]

    def cell(self, column: int | None) -> str:
        """A cell with its white space tidied; empty if there is no such column."""
        if column is None or column >= len(self.cells):
            return ""
        return " ".join(unicodedata.normalize("NFC", self.cells[column].replace("\0", "")).split())

    @property
    def filled(self) -> list[str]:
        return [text for column in range(len(self.cells)) if (text := self.cell(column))]

    def overruns(self, header: "Row") -> bool:
        """Whether a cell is filled beyond the header's last column."""
        return any(map(self.cell, range(len(header.cells), len(self.cells))))

    @property
    def headings(self) -> list[str]:
        return [folded(cell) for cell in self.cells]


def folded(heading: str) -> str:
    """A heading without its case, accents, spaces or punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", heading.casefold()))


def is_spreadsheet(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(4) in _SPREADSHEET_STARTS


def read_rows(
    path: Path,
    max_bytes: int,
    *,
    percent_signs: bool = False,
    encoding: str | None = None,
    warn: Callable[[str], None] | None = None,
) -> Iterator[Row]:
    """The rows of a class's table, within the limits above. See `read_cells`."""
    pairs = read_cells(path, max_bytes, percent_signs=percent_signs, encoding=encoding, warn=warn)
    width = 0
    for count, (number, cells) in enumerate(pairs, 1):
        # Short rows under a long header are read as if they were filled out.
        width = max(width, len(cells))
        if count > MAX_ROWS or width > MAX_COLUMNS or count * width > MAX_CELLS:
            raise UserError(
                f"{path} is over the limit of {MAX_ROWS:,} rows, {MAX_COLUMNS:,} columns or "
                f"{MAX_CELLS:,} cells."
            )
        yield Row(number, cells)


def read_cells(
    path: Path,
    max_bytes: int,
    *,
    spaced: bool = False,
    percent_signs: bool = False,
    encoding: str | None = None,
    warn: Callable[[str], None] | None = None,
) -> Iterator[tuple[int, list[str]]]:
    """Numbered rows that are not empty, nor the code fence of a table copied from a page.

    With `spaced`, spaces part the cells if nothing else does, as from R's write.table. With
    `percent_signs`, a spreadsheet's percentages are as it shows them. `encoding` is for text that
    is not Unicode; without it, `warn` is told what was assumed.
    """
    data = _contents(path, max_bytes)
    number = 0
    try:
        if data.startswith(_SPREADSHEET_STARTS):
            from examdrill.tables.spreadsheets import sheet_rows

            rows = sheet_rows(path, data, max_bytes, percent_signs=percent_signs)
        else:
            rows = _text(path, data, spaced, encoding, warn)
        for number, cells in enumerate(rows, 1):
            start = cells[0].strip() or "".join(cells).strip() if cells else ""
            if start and not start.startswith("```"):
                yield number, cells
    except csv.Error as error:
        raise UserError(
            f"{path}, row {number + 1}, cannot be read ({error}). Look for a quotation mark "
            "that is not closed."
        ) from None
    except UnicodeError:
        raise UserError(f"{path} is not {encoding or 'Unicode'} text. {_ENCODING_ADVICE}") from None


def find_column(header: Row, name: str, flag: str) -> int:
    """The column that the user named with a flag."""
    columns = range(len(header.cells))
    found = [c for c in columns if header.cell(c) == name.strip()] or [
        c for c in columns if folded(name) and header.headings[c] == folded(name)
    ]
    if len(found) != 1:
        fault = "more than one column" if found else "no column"
        raise UserError(
            f"{flag}: there is {fault} '{name}'. The columns are {quoted(header.filled)}."
        )
    return found[0]


def quoted(texts: Iterable[str], most: int = 20) -> str:
    listed = [f"'{text[:60]}'" for text in islice(texts, most + 1)]
    return ", ".join([*listed[:most], *(["..."] if listed[most:] else [])])


def _contents(path: Path, max_bytes: int) -> bytes:
    if path.stat().st_size <= max_bytes:
        with path.open("rb") as file:
            # A pipe does not tell its size.
            if len(data := file.read(max_bytes + 1)) <= max_bytes:
                return data
    raise UserError(f"{path} is over the limit of {max_bytes // 1_000_000} MB.")


def _text(
    path: Path, data: bytes, spaced: bool, named: str | None, warn: Callable[[str], None] | None
) -> Iterator[list[str]]:
    encoding = _encoding(path, data, named)
    if warn and not named and encoding == "cp1252":
        warn(
            f"{path} is not Unicode, so it was read as Western European (cp1252), which gives "
            f"'{_accented_cell(data).decode(encoding)}'. Is that garbled? {_ENCODING_ADVICE}"
        )
    sample = data[:_SAMPLE_BYTES].decode(encoding, "ignore").splitlines()[: 2 * HEADER_ROWS]
    if _MARKUP.match("".join(sample[:3])):
        raise UserError(f"{path} is HTML or XML. Open it in a spreadsheet, and save it as CSV.")
    separator = max(_SEPARATORS, key=lambda separator: _regularity(sample, separator))
    if spaced and not _regularity(sample, separator):
        separator = " "
    lines = io.TextIOWrapper(io.BytesIO(data), encoding, newline="")
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=_is_strict(sample))


def _encoding(path: Path, data: bytes, named: str | None) -> str:
    from charset_normalizer import from_bytes

    matches = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1)
    # Bytes that are valid UTF-8 are that, however unusual the names that they spell.
    match = min(matches, key=lambda match: match.encoding != "utf_8", default=None)
    if named and not (match and match.bom):
        return named
    if match is None:
        raise UserError(f"{path} is neither Unicode nor Western European text. {_ENCODING_ADVICE}")
    return "utf-8-sig" if match.encoding == "utf_8" else match.encoding


def _accented_cell(data: bytes) -> bytes:
    """The cell that best shows whether a code page is the right one."""
    start = len(data) - len(data.lstrip(bytes(range(128))))
    cells = re.split(rb'[\t;,|"\r\n]', data[max(start - 60, 0) : start + 2000])
    return max(cells, key=lambda cell: sum(byte > 127 for byte in cell[:80]))[:80].strip()


def _is_strict(sample: list[str]) -> bool:
    """An unclosed quote would swallow rows silently, but strictness refuses `"a" ,` too."""
    return not any(re.search(r'" +(?:[,;\t]|$)|^"[^"]*" \w', line) for line in sample)


def _regularity(lines: list[str], separator: str) -> int:
    """How many lines this separator splits into one same number of cells."""
    rows = (
        next(csv.reader([line[:20_000]], delimiter=separator, skipinitialspace=True), [])
        for line in lines
    )
    widths = Counter(len(cells) for cells in rows if len(cells) > 1)
    return max(widths.values(), default=0) + widths.total()
