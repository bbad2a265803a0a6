"""The table in an .xlsx, .xls or .ods file, as text."""

import io
import struct
import zlib
from collections.abc import Iterator, Sequence
from decimal import Decimal
from pathlib import Path
from xml.parsers.expat import ExpatError
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from examdrill.errors import UserError
from examdrill.tables.reading import quoted
from examdrill.tables.spreadsheets.ods import survey_ods
from examdrill.tables.spreadsheets.survey import Survey, TooLarge
from examdrill.tables.spreadsheets.xls import survey_xls
from examdrill.tables.spreadsheets.xlsx import survey_xlsx

# A table takes several times more room as XML than as CSV, and real XML packs to no less than this.
_XML_BYTES_A_CSV_BYTE = 4
_MOST_PACKING = 200
_FREE_BYTES = 5_000_000
# What the readers of zip files, XML and records raise for a damaged file.
_DAMAGE = (
    BadZipFile, CalamineError, EOFError, ExpatError, LookupError, OSError, OverflowError,
    RuntimeError, ValueError, struct.error, zlib.error,
)  # fmt: skip


def sheet_rows(
    path: Path, data: bytes, max_bytes: int, *, percent_signs: bool
) -> Iterator[list[str]]:
    """With `percent_signs`, a cell that holds 0.64 and shows a percentage is `64%`."""
    survey = Survey(max_bytes, find_percentages=percent_signs)
    try:
        _survey(data, survey, max_bytes)
        sheets = _visible_sheets(data)
    except TooLarge as error:
        raise UserError(f"{path} {error}.") from None
    except _DAMAGE as error:
        reason = error if type(error) is ValueError else f"it is damaged ({error})"
        raise UserError(f"{path} cannot be read as a spreadsheet: {reason}.") from None
    # A cover or a sheet of notes has one column, where a table has several.
    tables = [sheet for sheet in sheets if sheet.width > 1 and sheet.height > 1]
    tables = tables or [sheet for sheet in sheets if sheet.height]
    if len(tables) > 1:
        raise UserError(
            f"{path} has tables on several sheets ({quoted(sheet.name for sheet in tables)}). "
            "Save the one that you mean as a file of its own."
        )
    for sheet in tables:
        powers = survey.percentages[sheet.name]
        # Empty rows above the table are given, but not empty columns to its left.
        left = sheet.start[1] if sheet.start else 0
        rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
        for row, cells in enumerate(rows):
            texts = list(map(_cell_text, cells))
            for column, cell in enumerate(cells if powers else ()):
                power = powers.get((row, left + column))
                if power is not None and type(cell) in (int, float):
                    texts[column] = f"{Decimal(texts[column]).scaleb(power):f}%"
            yield texts


def _survey(data: bytes, survey: Survey, max_bytes: int) -> None:
    if not data.startswith(b"PK"):
        survey_xls(data, survey)
        return
    with ZipFile(io.BytesIO(data)) as archive:
        unpacked = sum(part.file_size for part in archive.infolist())
        most = min(_XML_BYTES_A_CSV_BYTE * max_bytes, _FREE_BYTES + _MOST_PACKING * len(data))
        if unpacked > most:
            raise TooLarge(
                f"unpacks to {unpacked // 1_000_000:,} MB, over the limit of {most // 1_000_000} "
                "MB for a file of its size. Save its table as CSV"
            )
        (survey_ods if "content.xml" in archive.namelist() else survey_xlsx)(archive, survey)


def _visible_sheets(data: bytes) -> list[CalamineSheet]:
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
            return [book.get_sheet_by_name(name, load_merged_cells=False) for name in shown]
    except BaseException as error:
        # A panic in Rust is not an Exception, and its class cannot be imported.
        if type(error).__name__ == "PanicException":
            raise CalamineError(error) from None
        raise


def _cell_text(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    return str(getattr(cell, "value", cell))
