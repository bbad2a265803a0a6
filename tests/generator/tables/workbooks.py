"""Writes small spreadsheets of each kind. `cells` maps (row, column), from 0, to a value."""

from pathlib import Path
from struct import pack
from typing import NamedTuple
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile

from openpyxl import Workbook

END = 0xFFFFFFFE


class Percent(NamedTuple):
    share: float
    format: str = "0.0%"


def placed(rows, top=0, left=0):
    return {(top + r, left + c): cell for r, row in enumerate(rows) for c, cell in enumerate(row)}


def xlsx(cells):
    book = Workbook()
    for (row, column), value in cells.items():
        cell = book.active.cell(row + 1, column + 1)
        cell.value, cell.number_format = value if isinstance(value, Percent) else (value, "General")
    book.save("a.xlsx")
    return Path("a.xlsx")


def ods(cells):
    rows, next_row = [], 0
    for row in sorted({row for row, _ in cells}):
        if row > next_row:
            rows.append(ods_row("<table:table-cell/>", row - next_row))
        line, next_column = "", 0
        for column in sorted(column for at, column in cells if at == row):
            if gap := column - next_column:
                line += f'<table:table-cell table:number-columns-repeated="{gap}"/>'
            line, next_column = line + _ods_cell(cells[row, column]), column + 1
        rows.append(ods_row(line))
        next_row = row + 1
    return ods_of("".join(rows))


def ods_row(cells, times=1):
    return f'<table:table-row table:number-rows-repeated="{times}">{cells}</table:table-row>'


def ods_of(rows):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    with ZipFile("a.ods", "w", ZIP_DEFLATED) as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet><table:table "
            f'table:name="S">{rows}</table:table></office:spreadsheet></office:body>'
            "</office:document-content>",
        )
    return Path("a.ods")


def _ods_cell(value):
    if isinstance(value, str):
        text = f"<text:p>{escape(value)}</text:p>"
        return f'<table:table-cell office:value-type="string">{text}</table:table-cell>'
    kind, number = ("percentage", value.share) if isinstance(value, Percent) else ("float", value)
    return f'<table:table-cell office:value-type="{kind}" office:value="{number}"/>'


def xls(cells):
    texts = list(dict.fromkeys(value for value in cells.values() if isinstance(value, str)))
    shared = b"".join(pack("<HB", len(text), 1) + text.encode("utf-16-le") for text in texts)
    sheet = [_record(0x809, pack("<HH12x", 0x600, 0x10))]
    for (row, column), value in sorted(cells.items()):
        if isinstance(value, str):
            sheet.append(_record(0xFD, pack("<HHHI", row, column, 0, texts.index(value))))
        else:
            style, number = (1, value.share) if isinstance(value, Percent) else (0, value)
            sheet.append(_record(0x203, pack("<HHHd", row, column, style, number)))

    def head(sheet_at):
        return b"".join(
            [
                _record(0x809, pack("<HH12x", 0x600, 5)),
                _record(0x41E, pack("<HHB", 164, 4, 0) + b"0.0%"),
                *(_record(0xE0, pack("<HH16x", 0, code)) for code in (0, 164)),
                _record(0x85, pack("<IHBB", sheet_at, 0, 1, 0) + b"S"),
                _record(0xFC, pack("<II", len(texts), len(texts)) + shared),
                _record(0x0A, b""),
            ]
        )

    Path("a.xls").write_bytes(_compound(head(len(head(0))) + b"".join(sheet) + _record(0x0A, b"")))
    return Path("a.xls")


def _record(kind, body):
    return pack("<HH", kind, len(body)) + body


def _compound(stream):
    """Sector 0 is the allocation table, 1 the directory, and the rest the stream, up to 500 kB."""
    count = max(-(-len(stream) // 4096), 2)
    header = bytes.fromhex("d0cf11e0a1b11ae1") + pack("<16x5H6x", 0x3E, 4, 0xFFFE, 12, 6)
    header += pack("<10I", 1, 1, 1, 0, 4096, END, 0, END, 0, 0).ljust(472, b"\xff")
    table = pack(f"<{count + 2}I", END - 1, END, *range(3, count + 2), END)
    directory = b"".join(
        pack("<64sHBB3i36xIQ", name.encode("utf-16-le"), 2 * len(name) + 2, kind, 1, -1, -1, *rest)
        for name, kind, *rest in [
            ("Root Entry", 5, 1, END, 0),
            ("Workbook", 2, -1, 2, count * 4096),
        ]
    )
    return b"".join(
        [
            header.ljust(4096, b"\0"),
            table.ljust(4096, b"\xff"),
            directory.ljust(4096, b"\0"),
            stream.ljust(count * 4096, b"\0"),
        ]
    )
