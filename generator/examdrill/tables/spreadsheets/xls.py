"""Surveys an Excel 97 workbook: records ([MS-XLS]) inside a compound file ([MS-CFB])."""

from collections.abc import Iterator, Sequence
from struct import iter_unpack, unpack_from

from examdrill.tables.spreadsheets.survey import BUILT_IN_FORMATS, Survey, percent_power

_EOF, _FILE_PASS, _SHEET, _FORMAT, _STYLE = 0x0A, 0x2F, 0x85, 0x41E, 0xE0
_TEXTS, _CONTINUE, _SHARED_TEXT, _NUMBERS, _SIZE = 0xFC, 0x3C, 0xFD, 0xBD, 0x200
# A formula, a number in either form, a text in either form, and a truth value or an error.
_CELLS = (0x06, 0x203, 0x27E, 0x204, 0xD6, 0x205)
_BIFF8 = 0x600
_MOST_ROWS, _MOST_COLUMNS = 65_536, 256
_LAST_SECTOR = 0xFFFFFFFA


def survey_xls(data: bytes, survey: Survey) -> None:
    stream = _workbook_stream(data)
    has_unicode = unpack_from("<H", stream, 4)[0] == _BIFF8
    formats = dict(BUILT_IN_FORMATS)
    styles: list[int] = []
    sheets: dict[int, str] = {}
    texts: list[bytes] = []
    last = 0
    for kind, body in _records(stream, 0):
        last = last if kind == _CONTINUE else kind
        if kind == _FILE_PASS:
            raise ValueError("it has a password")
        if kind == _FORMAT:
            formats[unpack_from("<H", body)[0]] = _string(body[3 + has_unicode :], has_unicode)
        elif kind == _STYLE:
            styles.append(unpack_from("<H", body, 2)[0])
        elif kind == _SHEET:
            if (offset := unpack_from("<I", body)[0]) in sheets:
                raise ValueError("two sheets are one")
            sheets[offset] = _string(body[7:], has_unicode)
        elif last == _TEXTS:
            texts.append(body)
    powers = {style: percent_power(formats.get(code, "")) for style, code in enumerate(styles)}
    lengths = list(_text_lengths(texts))
    for offset, name in sheets.items():
        survey.start_sheet(name)
        for kind, body in _records(stream, offset):
            if kind == _NUMBERS:
                row, first = unpack_from("<HH", body)
                for column, (style,) in enumerate(iter_unpack("<H4x", body[4:-2]), first):
                    survey.cell(row, column, 0, powers.get(style))
            elif kind == _SHARED_TEXT:
                row, column, text = unpack_from("<HH2xI", body)
                survey.cell(row, column, lengths[text], None)
            elif kind in _CELLS:
                row, column, style = unpack_from("<HHH", body)
                survey.cell(row, column, 0, powers.get(style))
            elif kind == _SIZE and has_unicode:
                # calamine sets memory aside by this record.
                _, rows, _, columns = unpack_from("<IIHH", body)
                if rows > _MOST_ROWS + 1 or columns > _MOST_COLUMNS + 1:
                    raise ValueError("a sheet is larger than the format allows")


def _records(stream: bytes, at: int) -> Iterator[tuple[int, bytes]]:
    """Those of the workbook's head or of one sheet, up to its end."""
    while at + 4 <= len(stream):
        kind, size = unpack_from("<HH", stream, at)
        if kind == _EOF:
            return
        yield kind, stream[at + 4 : at + 4 + size]
        at += 4 + size


def _string(body: bytes, has_flags: bool) -> str:
    return body[has_flags:].decode("utf-16-le" if has_flags and body[0] & 1 else "latin-1")


def _text_lengths(records: Sequence[bytes]) -> Iterator[int]:
    """A text may run on into the next record, which then says again how wide its letters are."""
    remaining = iter(records)
    body, at = next(remaining, b""), 8
    while True:
        while at >= len(body):
            at -= len(body)
            if not (body := next(remaining, b"")):
                return
        length, flags = unpack_from("<HB", body, at)
        at += 3
        trailer = 0
        for flag, layout, size, unit in ((8, "<H", 2, 4), (4, "<I", 4, 1)):
            if flags & flag:
                trailer += unit * unpack_from(layout, body, at)[0]
                at += size
        yield length
        while (here := (len(body) - at) >> (flags & 1)) < length:
            length -= here
            body, at = next(remaining, b""), 1
            flags = body[0]
        at += (length << (flags & 1)) + trailer


def _workbook_stream(data: bytes) -> bytes:
    size = 1 << min(max(unpack_from("<H", data, 30)[0], 9), 12)
    sectors = data[size:]
    directory, _, least_large, small_table, _, more, _ = unpack_from("<7I", data, 48)
    listed = _numbers(data[76:512])
    while more < _LAST_SECTOR and len(listed) < len(data) // size:
        *numbers, more = _numbers(sectors[more * size : (more + 1) * size])
        listed += numbers
    table = _numbers(b"".join(sectors[n * size : (n + 1) * size] for n in listed))
    entries = list(iter_unpack("<64sH50xII4x", _chain(sectors, size, table, directory)))
    streams = {name[:used].decode("utf-16-le").lower(): at for name, used, *at in entries}
    found = streams.get("workbook\0") or streams.get("book\0")
    if not found:
        raise ValueError("it has a password, or is another kind of document")
    first, length = found
    if length >= least_large:
        return _chain(sectors, size, table, first)[:length]
    small = _chain(sectors, size, table, entries[0][2])
    return _chain(small, 64, _numbers(_chain(sectors, size, table, small_table)), first)[:length]


def _numbers(data: bytes) -> list[int]:
    return [number for (number,) in iter_unpack("<I", data)]


def _chain(sectors: bytes, size: int, table: Sequence[int], at: int) -> bytes:
    pieces: dict[int, bytes] = {}
    while at < _LAST_SECTOR:
        if at in pieces:
            raise ValueError("its sectors run in a circle")
        pieces[at] = sectors[at * size : (at + 1) * size]
        at = table[at]
    return b"".join(pieces.values())
