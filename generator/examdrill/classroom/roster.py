"""A class list: a download from a teaching system, any table with names, or one name a line."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from examdrill.classroom.enrolment import (
    Enrolment,
    is_moodle_participants,
    is_not_a_name,
    with_webwork_header,
)
from examdrill.classroom.headings import (
    CANVAS,
    FIRST_NAME,
    FULL_NAME,
    IDS,
    LAST_NAME,
    LOGINS,
    OPTIONAL_IDS,
    is_spoilt,
)
from examdrill.errors import UserError
from examdrill.markup.prose import printable
from examdrill.model.sheets import Student
from examdrill.sets.building import Member
from examdrill.tables.reading import HEADER_ROWS, Row, find_column, folded, quoted, read_rows

MAX_BYTES = 20_000_000
MAX_NAME_LENGTH = 200


class _Columns(NamedTuple):
    """`ids` are in order of preference for showing; `identities`, for telling students apart."""

    names: list[int]
    ids: list[int]
    identities: list[int]
    kept: dict[int, str]


def read_roster(
    path: Path,
    name_columns: Sequence[str],
    id_column: str | None,
    warn: Callable[[str], None],
    encoding: str | None = None,
) -> list[Member]:
    rows = list(read_rows(path, MAX_BYTES, encoding=encoding, warn=warn))
    rows = with_webwork_header(path, rows)
    header = _header(rows[:HEADER_ROWS], name_columns)
    if header:
        rows = rows[rows.index(header) + 1 :]
        columns = _columns(header, rows, name_columns, id_column)
        if long_row := next((row for row in rows if row.overruns(header)), None):
            if len(header.cells) > 1:
                raise UserError(
                    f"Row {long_row.number} of the roster has more cells than its header. Put "
                    "quotation marks round a name that has a comma."
                )
            rows = _one_name_a_row(rows)
        if is_moodle_participants(path, header):
            warn(
                "Moodle's participants list does not give roles, so any teacher on it gets a "
                "sheet. Filter it by the role Student before you download it, or use the grade "
                "export, which has only students."
            )
    elif name_columns or id_column or not _is_plain_list(path, rows):
        raise _unclear(max(rows[:HEADER_ROWS], key=lambda row: len(row.filled), default=Row(1, [])))
    else:
        columns = _Columns([0], [], [], {0: "Name"})
        rows = _one_name_a_row(rows)
        if rows:
            warn(
                f"Row {rows[0].number}, '{rows[0].cell(0)[:40]}', was taken as a name. If it is a "
                "heading, give it with --name-column."
            )
    return _members(path, rows, columns, Enrolment(header, rows), warn)


def _members(
    path: Path,
    rows: list[Row],
    columns: _Columns,
    enrolment: Enrolment,
    warn: Callable[[str], None],
) -> list[Member]:
    members: list[Member] = []
    first_seen: dict[str, tuple[int, str]] = {}
    namesakes: Counter[str] = Counter()
    for row in rows:
        name = printable(" ".join(filter(None, map(row.cell, columns.names))))
        identity = _first(row, columns.identities).casefold()
        if len(name) > MAX_NAME_LENGTH:
            raise UserError(
                f"{path}, row {row.number}: a name is over {MAX_NAME_LENGTH} characters."
            )
        if reason := enrolment.objection(row, name):
            warn(f"Skipped row {row.number} ({(name or row.filled[0])[:40]}): {reason}.")
            continue
        if spoilt := next(filter(is_spoilt, map(row.cell, columns.ids)), None):
            raise UserError(
                f"{path}, row {row.number}: a spreadsheet has spoilt the ids, rounding this one to "
                f"{spoilt}. Download the roster again and use it without saving it from a "
                "spreadsheet, or name another column with --id-column."
            )
        if identity in first_seen:
            number, earlier = first_seen[identity]
            if folded(earlier) != folded(name):
                raise UserError(
                    f"{path}: rows {number} and {row.number} give the id '{identity}' to different "
                    "names. Mend it, or name the right column with --id-column."
                )
            warn(f"Skipped row {row.number} ({name}): it repeats row {number}.")
            continue
        if identity:
            first_seen[identity] = row.number, name
        else:
            namesakes[name.casefold()] += 1
            identity = f"{name.casefold()} #{namesakes[name.casefold()]}"
        cells = {heading: printable(_first(row, [at])) for at, heading in columns.kept.items()}
        # Brightspace puts # before an id, to keep a spreadsheet from making a number of it.
        student = Student(name, printable(_first(row, columns.ids)).removeprefix("#") or None)
        members.append(Member(student, identity, cells))
    if not members:
        raise UserError(f"{path} has no students.")
    return members


def _header(rows: list[Row], name_columns: Sequence[str]) -> Row | None:
    wanted = set(map(folded, name_columns)) or {*FULL_NAME, *FIRST_NAME, *LAST_NAME}
    widest = max((len(row.filled) for row in rows), default=0)
    # "Students" alone above a table is a title, and "Student, Test" below a list is a name.
    candidates = [row for row in rows if wanted & set(row.headings) and not _is_test_student(row)]
    return next(
        (row for row in candidates if len(row.filled) > 1 or widest == 1),
        next(iter(candidates), None),
    )


def _is_test_student(row: Row) -> bool:
    return is_not_a_name("".join(row.cells))


def _one_name_a_row(rows: list[Row]) -> list[Row]:
    """Put "Lee, Ann" together again, where its comma was taken for a separator."""
    return [Row(row.number, [", ".join(row.filled)]) for row in rows]


def _is_plain_list(path: Path, rows: list[Row]) -> bool:
    if all(len(row.filled) == 1 for row in rows):
        return True
    # In a text file, or among lines without one, a comma is that of "Lee, Ann".
    has_lines = path.suffix.lower() in ("", ".txt") or sum(len(r.filled) == 1 for r in rows) > 1
    return has_lines and not any(
        re.search(r"^\w?\d+$|@", cell) for row in rows for cell in row.filled
    )


def _columns(
    header: Row, rows: list[Row], name_columns: Sequence[str], id_column: str | None
) -> _Columns:
    headings = header.headings

    def under(wanted: Sequence[str]) -> list[int]:
        return [column for name in wanted for column, seen in enumerate(headings) if seen == name]

    def filled(wanted: Sequence[str]) -> list[int]:
        """An empty column must not hide one with names."""
        return [column for column in under(wanted) if any(row.cell(column) for row in rows)]

    names = [find_column(header, name, "--name-column") for name in name_columns]
    # A column headed "Student" may hold numbers.
    numbers = [
        c for c in filled(FULL_NAME) if all(re.search(r"\d|^$", row.cell(c)) for row in rows)
    ]
    if not names:
        full = [c for c in filled(FULL_NAME) if c not in numbers] or numbers
        first, last = filled(FIRST_NAME)[:1], filled(LAST_NAME)[:1]
        # Beside one half of a name, "Name" is the other half.
        half = filled(["name"])[:1]
        pair = first + last if first and last else first + half if first else half + last
        names = pair if len(pair) == 2 else full or first + last
        if len(pair) < 2 and len(names) > 1:
            raise _unclear(header)
    ids = under(IDS) + [column for column in numbers if column not in names]
    logins = under(LOGINS)
    known = {*ids, *logins}
    logins += [c for c in range(len(headings)) if c not in known and _holds_emails(rows, c)]
    canvas = under([folded(heading) for heading in CANVAS])
    is_canvas = {"id", "section"} <= set(headings)
    if id_column:
        shown = identities = [find_column(header, id_column, "--id-column")]
        # A gradebook needs some column that everyone has.
        kept = shown if all(row.cell(shown[0]) for row in rows) else shown + logins
    else:
        shown = kept = ids + under(OPTIONAL_IDS) + logins
        # Canvas's other columns come and go between downloads, but its own ID stays.
        identities = (under(["id"]) if is_canvas else []) + ids + logins + under(OPTIONAL_IDS)
    kept = [*(canvas if is_canvas and set(names) <= set(canvas) else names), *kept]
    return _Columns(names, shown, identities, {at: printable(header.cell(at)) for at in kept})


def _holds_emails(rows: list[Row], column: int) -> bool:
    """Different addresses in every row, under a heading in whatever language."""
    return len({text for row in rows if "@" in (text := row.cell(column))}) == len(rows) > 1


def _unclear(header: Row) -> UserError:
    return UserError(
        f"It is not clear which column of the roster has the names. Its headers are "
        f"{quoted(header.filled)}. Say which with --name-column (twice, for first and last names), "
        "or give a .txt file with one name a line."
    )


def _first(row: Row, columns: Sequence[int]) -> str:
    """The first of these cells that is filled, without the .0 that pandas gives a whole number."""
    text = next((text for text in map(row.cell, columns) if text not in ("", "#")), "")
    return re.sub(r"^(\d+)\.0$", r"\1", text)
