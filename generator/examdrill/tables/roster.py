"""A class list: a Canvas or Moodle download, any table with names, or one name a line."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from examdrill.errors import UserError
from examdrill.markup.prose import printable
from examdrill.sets.building import Member
from examdrill.sets.model import Student
from examdrill.tables.reading import HEADER_ROWS, Row, find_column, folded, quoted, read_rows

MAX_BYTES = 20_000_000
MAX_NAME_LENGTH = 200


def _headings(text: str) -> list[str]:
    return [folded(heading) for heading in text.split(",")]


_FULL = _headings(
    "name, names, student, students, student name, full name, learner, pupil, participant, "
    "display name, nom complet, nombre completo, nome completo, naam"
)
_FIRST = _headings(
    "first name, first, given name, forename, Vorname, prénom, nombre, nome, voornaam, förnamn"
)
_LAST = _headings(
    "last name, last, surname, family name, Nachname, nom, nom de famille, apellido, apellidos, "
    "cognome, sobrenome, achternaam, efternamn"
)
_IDS = _headings(
    "SIS user ID, ID number, student ID, student number, student no, Matrikelnummer, ID-Nummer, "
    "numéro d'identification, número de ID, número de identificação, candidate number, user ID, ID"
)
_LOGINS = _headings(
    "email address, email, E-Mail-Adresse, adresse de courriel, dirección de correo, username, "
    "SIS login ID"
)
# Canvas imports grades only under these, in this order.
_CANVAS = _headings(
    "Student, LastName, FirstName, ID, SIS User ID, SIS Login ID, Integration ID, Root Account, "
    "Section"
)
_NOT_STUDENTS = _headings("Points Possible, Student Test, Test Student, total, average, mean")
_STAFF = re.compile(r"teacher|instructor|manager|observer|designer|\bta\b", re.IGNORECASE)


class _Columns(NamedTuple):
    """`ids` are in order of preference for showing; `identities`, for telling students apart."""

    names: list[int]
    ids: list[int]
    identities: list[int]
    kept: dict[int, str]
    role: int | None = None


def read_roster(
    path: Path,
    name_columns: Sequence[str],
    id_column: str | None,
    warn: Callable[[str], None],
    encoding: str | None = None,
) -> list[Member]:
    rows = list(read_rows(path, MAX_BYTES, encoding=encoding, warn=warn))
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
    elif name_columns or id_column or not _is_plain_list(path, rows):
        raise _unclear(max(rows[:HEADER_ROWS], key=lambda row: len(row.filled), default=Row(1, [])))
    else:
        columns = _Columns([0], [], [], {0: "Name"})
        rows = _one_name_a_row(rows)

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
        if reason := _not_a_student(row, name, columns, header):
            warn(f"Skipped row {row.number} ({(name or row.filled[0])[:40]}): {reason}.")
            continue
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
        cells = {heading: printable(row.cell(column)) for column, heading in columns.kept.items()}
        student = Student(name, printable(_first(row, columns.ids)) or None)
        members.append(Member(student, identity, cells))
    if not members:
        raise UserError(f"{path} has no students.")
    return members


def is_canvas(headings: Sequence[str]) -> bool:
    start = [folded(heading) for heading in headings[:3]]
    return start[:2] == ["student", "id"] or start == ["lastname", "firstname", "id"]


def _header(rows: list[Row], name_columns: Sequence[str]) -> Row | None:
    wanted = set(map(folded, name_columns)) or {*_FULL, *_FIRST, *_LAST}
    widest = max((len(row.filled) for row in rows), default=0)
    # "Students" alone above a table is a title, and "Student, Test" below a list is a name.
    candidates = [row for row in rows if wanted & set(row.headings) and not _is_test_student(row)]
    return next(
        (row for row in candidates if len(row.filled) > 1 or widest == 1),
        next(iter(candidates), None),
    )


def _is_test_student(row: Row) -> bool:
    return folded("".join(row.cells)) in _NOT_STUDENTS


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

    names = [find_column(header, name, "--name-column") for name in name_columns]
    # A column headed "Student" may hold numbers.
    numbers = [c for c in under(_FULL) if all(re.search(r"\d|^$", row.cell(c)) for row in rows)]
    if not names:
        full = [column for column in under(_FULL) if column not in numbers] or under(_FULL)
        first, last = under(_FIRST)[:1], under(_LAST)[:1]
        # Beside one half of a name, "Name" is the other half.
        half = under(["name"])[:1]
        pair = first + last if first and last else first + half if first else half + last
        names = pair if len(pair) == 2 else full or first + last
        if len(pair) < 2 and len(names) != 1:
            raise _unclear(header)
    ids = under(_IDS) + [column for column in numbers if column not in names] + under(_LOGINS)
    ids += [c for c in range(len(headings)) if c not in ids and _holds_emails(rows, c)]
    if id_column:
        ids = [find_column(header, id_column, "--id-column")]
    canvas = {"id", "section"} <= set(headings) and not id_column
    kept = under(_CANVAS) if canvas and set(names) <= set(under(_CANVAS)) else [*names, *ids]
    return _Columns(
        names,
        ids,
        # Canvas's other columns come and go between downloads, but its own ID stays.
        under(["id"]) + ids if canvas else ids,
        {column: printable(header.cell(column)) for column in kept},
        next(iter(under(["role", "roles"])), None),
    )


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
    return re.sub(r"^(\d+)\.0$", r"\1", next(filter(None, map(row.cell, columns)), ""))


def _not_a_student(row: Row, name: str, columns: _Columns, header: Row | None) -> str | None:
    if not name:
        return "it has no name"
    if header and row.headings == header.headings:
        return "it repeats the header"
    if folded(name) in _NOT_STUDENTS or _STAFF.search(row.cell(columns.role)):
        return "it is not a student"
    return None
