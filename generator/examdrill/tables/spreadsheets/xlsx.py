"""Surveys an Excel workbook (ECMA-376)."""

from functools import lru_cache
from posixpath import dirname, join, normpath
from zipfile import ZipFile

from examdrill.tables.spreadsheets.survey import BUILT_IN_FORMATS, Survey, percent_power, walk_xml


def survey_xlsx(archive: ZipFile, survey: Survey) -> None:
    parts = {name.replace("\\", "/").lower(): name for name in archive.namelist()}

    def elements(part: str, wanted: str) -> list[dict[str, str]]:
        found: list[dict[str, str]] = []
        walk_xml(archive, parts[part], lambda tag, at: found.append(at) if tag == wanted else None)
        return found

    book = min((part for part in parts if part.endswith("workbook.xml")), key=len, default=None)
    if book is None:
        raise ValueError("it is not an .xlsx, .xls or .ods file")
    folder = dirname(book)
    targets = {
        link["Id"]: normpath(join(folder, link["Target"])).lstrip("/").lower()
        for link in elements(join(folder, "_rels/workbook.xml.rels"), "Relationship")
    }
    styles, texts = (parts.get(join(folder, name)) for name in ("styles.xml", "sharedstrings.xml"))
    powers = _powers(archive, styles) if styles else {}
    lengths = _text_lengths(archive, texts) if texts else []
    surveyed = set()
    for sheet in elements(book, "sheet"):
        # A hidden sheet is never loaded.
        if sheet.get("state", "visible") == "visible":
            [part] = (targets[value] for key, value in sheet.items() if key.endswith(":id"))
            if part in surveyed:
                raise ValueError("two sheets are one")
            surveyed.add(part)
            survey.start_sheet(sheet["name"])
            _walk_sheet(archive, parts[part], survey, powers, lengths)


def _powers(archive: ZipFile, part: str) -> dict[str, int | None]:
    """By the number of a cell's style."""
    formats = dict(BUILT_IN_FORMATS)
    used: list[int] = []
    section = ""

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal section
        if tag in ("numFmts", "cellStyleXfs", "cellXfs", "dxfs"):
            section = tag
        elif (section, tag) == ("numFmts", "numFmt"):
            formats[int(attributes["numFmtId"])] = attributes.get("formatCode", "")
        elif (section, tag) == ("cellXfs", "xf"):
            used.append(int(attributes.get("numFmtId", 0)))

    walk_xml(archive, part, start)
    return {str(style): percent_power(formats.get(code, "")) for style, code in enumerate(used)}


def _text_lengths(archive: ZipFile, part: str) -> list[int]:
    lengths = [0]

    def start(tag: str, _: dict[str, str]) -> None:
        if tag == "si":
            lengths.append(0)

    def text(run: str) -> None:
        lengths[-1] += len(run)

    walk_xml(archive, part, start, text)
    return lengths[1:]


def _walk_sheet(
    archive: ZipFile, part: str, survey: Survey, powers: dict[str, int | None], lengths: list[int]
) -> None:
    row = column = -1
    cell: dict[str, str] = {}
    in_value = False

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal row, column, cell, in_value
        in_value = tag == "v"
        if tag == "c":
            cell = attributes
            if place := attributes.get("r"):
                letters = place.rstrip("0123456789")
                row, column = int(place[len(letters) :]) - 1, _column(letters)
            else:
                column += 1
        elif tag == "row":
            row, column = int(attributes.get("r", row + 2)) - 1, -1
        elif tag == "is" or (in_value and cell.get("t") == "str"):
            # A text that is not shared takes a place even if it is empty.
            in_value = False
            survey.cell(row, column, 0, None)

    def text(run: str) -> None:
        nonlocal in_value
        if in_value:
            in_value = False
            size = lengths[int(run)] if cell.get("t") == "s" and run.strip() else len(run)
            survey.cell(row, column, size, powers.get(cell.get("s", "0")))

    walk_xml(archive, part, start, text)


@lru_cache(maxsize=1 << 14)
def _column(letters: str) -> int:
    if not (len(letters) <= 3 and letters.isascii() and letters.isalpha()):
        raise ValueError("a cell has no place")
    return sum(26**at * (ord(c) - 64) for at, c in enumerate(reversed(letters.upper()))) - 1
