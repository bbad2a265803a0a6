"""Finds the header of a table of scores, and names the columns that their writer left bare."""

import re
from collections.abc import Sequence

from examdrill.errors import UserError
from examdrill.solve.headings import OUTCOME
from examdrill.tables.reading import HEADER_ROWS, Row, folded

NUMBER = re.compile(r"[-+−]?(?:\d(?:[\d.,]|[\s'’](?=\d{3}))*|[.,]\d+)(?:[eE][-+]?\d+)? ?%?")


def header_and_rows(sample: list[Row], named: Sequence[str]) -> tuple[Row, list[Row]]:
    """`named` are the headings that flags gave."""
    header = _header(sample, named)
    rows = [row for row in sample if row.number > header.number]
    if not rows:
        raise UserError("The file has a header but no cases.")
    if all(len(row.cells) == len(header.cells) + 1 for row in rows) and _has_row_names(rows):
        header = Row(header.number, ["", *header.cells])
    return _with_wekas_classes(header, rows), rows


def _header(sample: list[Row], named: Sequence[str]) -> Row:
    top = [row for row in sample[:HEADER_ROWS] if len(row.filled) > 1]
    worded = [row for row in top if _is_worded(row)]
    width = max((len(row.filled) for row in sample[-3:]), default=0)
    for fits, rows in (
        (lambda row: named and set(map(folded, named)) <= set(row.headings), top),
        (
            lambda row: any(map(OUTCOME.fullmatch, row.headings)) and len(row.filled) >= width - 1,
            worded,
        ),
        (lambda row: len(row.filled) >= width - 1, worded),
    ):
        if header := next(filter(fits, rows), None):
            return header
    raise UserError(
        "The file needs a header that names an outcome column and a score column. If a heading "
        "is a number, give --outcome and --score."
    )


def _has_row_names(rows: list[Row]) -> bool:
    """R's write.table gives each row a name, but gives that column no heading."""
    return len({row.cell(0) for row in rows}) == len(rows) > 2


def _is_worded(row: Row) -> bool:
    """pandas heads the two columns of predict_proba with 0 and 1."""
    numbers = list(filter(NUMBER.fullmatch, row.filled))
    return not numbers or (numbers == ["0", "1"] and any(map(OUTCOME.fullmatch, row.headings)))


def _with_wekas_classes(header: Row, rows: list[Row]) -> Row:
    """Weka's "distribution" heads a column for each class, in the order of labels like 2:yes."""
    if header.headings[-2:] != ["distribution", ""]:
        return header
    cells = {cell for row in rows for cell in row.cells[:-2]}
    labels = dict(cell.split(":", 1) for cell in sorted(cells) if re.match(r"[12]:[^?]", cell))
    names = [f"P({labels.get(number, 'other')})" for number in "12"]
    return Row(header.number, [*header.cells[:-2], *names]) if labels else header
