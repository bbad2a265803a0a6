"""Collected answers: a row for each learner, and a column for each part."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from examdrill.errors import UserError, suggestion
from examdrill.sets.model import PracticeSet, Sheet
from examdrill.tables.reading import HEADER_ROWS, Row, folded, quoted, read_rows

MAX_BYTES = 50_000_000

_SHEET = ("sheet", "sheetid")
_STUDENT = ("student", "name", "studentname", "learner")
_LABEL = re.compile(r"(?:q|question|part)?0*([0-9]+[a-z])")
_MOST_FAULTS = 10


class Response(NamedTuple):
    """`answers` are by part label. `owner` is the sheet made for the student who gave them."""

    row: int
    sheet: Sheet
    owner: Sheet
    student: str | None
    answers: dict[str, str]


def read_responses(
    path: Path, practice: PracticeSet, warn: Callable[[str], None], encoding: str | None = None
) -> list[Response]:
    """Every row, or an error that names each row and column that does not fit the set."""
    rows = list(read_rows(path, MAX_BYTES, encoding=encoding, warn=warn))
    header = next((row for row in rows[:HEADER_ROWS] if _is_header(row)), None)
    if header is None:
        seen = f"Its first row has {quoted(rows[0].filled)}." if rows else "It is empty."
        raise UserError(
            f"{path} needs a header with 'sheet' and a column a part, such as 1a. {seen}"
        )
    sheets = {sheet.id: sheet for sheet in practice.sheets}
    labels = {sheet.id: {label for label, *_ in sheet.labelled()} for sheet in practice.sheets}
    known = practice.labels()
    columns, faults = _part_columns(header, set(known), warn)
    sheet_column, student_column = (_column(header, names) for names in (_SHEET, _STUDENT))

    names = practice.student_names()
    by_name: dict[str, list[str]] = {}
    for sheet_id, name in names.items():
        by_name.setdefault(folded(name), []).append(sheet_id)

    responses = []
    for row in rows[rows.index(header) + 1 :]:
        typed_id = row.cell(sheet_column)
        sheet = sheets.get(folded(typed_id).upper())
        answers = {label: text for label, column in columns.items() if (text := row.cell(column))}
        if row.overruns(header):
            faults.append(
                f"Row {row.number} has more cells than the header. Put quotation marks round an "
                "answer that has a comma."
            )
        elif sheet is None:
            near = "" if faults else suggestion(typed_id, sheets)
            fault = (
                f"the sheet id '{typed_id[:40]}' is not in this set" if typed_id else "no sheet id"
            )
            faults.append(f"Row {row.number}: {fault}.{near}")
        elif strays := sorted(answers.keys() - labels[sheet.id]):
            faults.append(f"Row {row.number}: sheet {sheet.id} has no part {strays[0]}.")
        else:
            student = row.cell(student_column).removeprefix("'") or names.get(sheet.id)
            owners = by_name.get(folded(student or ""), [sheet.id])
            owner = sheets[owners[0]] if sheet.id not in owners and len(owners) == 1 else sheet
            if owner is not sheet:
                warn(f"Row {row.number}: {student} used another's sheet, and gets its marks.")
            responses.append(Response(row.number, sheet, owner, student, answers))
    if faults:
        more = [f"... and {len(faults) - _MOST_FAULTS} more."] if faults[_MOST_FAULTS:] else []
        raise UserError(
            "\n  ".join([f"{path} does not fit the set:", *faults[:_MOST_FAULTS], *more])
        )
    if not responses:
        raise UserError(f"{path} has a header but no answers.")
    if absent := [label for label in known if label not in columns]:
        warn(f"There is no column for {quoted(absent, 8)}; such parts count as blank.")
    return responses


def _is_header(row: Row) -> bool:
    return _column(row, _SHEET) is not None and any(map(_LABEL.fullmatch, row.headings))


def _column(header: Row, names: tuple[str, ...]) -> int | None:
    return next((column for column, seen in enumerate(header.headings) if seen in names), None)


def _part_columns(
    header: Row, known: set[str], warn: Callable[[str], None]
) -> tuple[dict[str, int], list[str]]:
    columns: dict[str, int] = {}
    faults = []
    for column, heading in enumerate(header.headings):
        label = _LABEL.fullmatch(heading)
        place = f"Row {header.number}: the column '{header.cell(column)[:40]}'"
        if label and label[1] not in known:
            faults.append(f"{place} is not a part of this set.")
        elif label and label[1] in columns:
            faults.append(f"{place} comes twice.")
        elif label:
            columns[label[1]] = column
        elif heading and heading not in (*_SHEET, *_STUDENT):
            warn(f"{place} is not a part's label, and is ignored.")
    return columns, faults
