"""CSV files for spreadsheets and gradebooks."""

import csv
import io
from collections.abc import Iterable

from examdrill.markup.prose import printable
from examdrill.model.sheets import PracticeSet

FORMULA_STARTS = ("=", "+", "-", "@")


def to_csv(rows: Iterable[Iterable[str]], encoding: str) -> bytes:
    """A table in which no cell can become a formula."""
    text = io.StringIO()
    # Quoting keeps a semicolon from starting a new cell where that is the local separator.
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(map(_inert, row) for row in rows)
    return text.getvalue().encode(encoding)


def blank_responses(practice: PracticeSet) -> bytes:
    """A row for each sheet and a column for each part."""
    columns = practice.labels()
    names = practice.student_names()
    rows = [[s.id, names.get(s.id, ""), *[""] * len(columns)] for s in practice.sheets]
    # Without a byte-order mark, Excel garbles accents.
    return to_csv([["sheet", "student", *columns], *rows], "utf-8-sig")


def _inert(cell: str) -> str:
    text = printable(cell).strip()
    return "'" + text if text.startswith(FORMULA_STARTS) else text
