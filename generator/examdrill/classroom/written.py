"""The marks that a teacher gives to written parts, which count for a whole class or for nobody."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from examdrill.classroom.responses import faults_error
from examdrill.model.marker import Assessment, Verdict
from examdrill.model.parts import Written
from examdrill.numbers.notation import counted

_NUMBER = re.compile(r"'?((?:[0-9]{1,3}(?:[.,][0-9]{1,20})?|[.,][0-9]{1,20})(?:[eE][-+]0?[0-9])?)")


class WrittenCell(NamedTuple):
    """A cell that is filled, under a written part."""

    row: int
    label: str
    part: Written
    text: str

    @property
    def is_a_mark(self) -> bool:
        number = marks_in(self.text)
        return number is not None and number <= self.part.marks


def awarded_parts(cells: Iterable[WrittenCell]) -> set[str]:
    """The labels of the columns that hold marks, and which may then hold nothing else."""
    columns: dict[str, list[WrittenCell]] = defaultdict(list)
    for cell in cells:
        columns[cell.label].append(cell)
    awarded = {
        label
        for label, column in columns.items()
        if any(cell.is_a_mark for cell in column)
        or all(marks_in(cell.text) is not None for cell in column)
    }
    strays = [cell for label in awarded for cell in columns[label] if not cell.is_a_mark]
    if strays:
        raise faults_error(
            "A written part's column that holds marks must hold a mark, or nothing, in every row:",
            [
                f"Row {cell.row}, {cell.label}: '{cell.text[:40]}' is not a number from 0 to "
                f"{counted(cell.part.marks, 'mark')}."
                for cell in sorted(strays, key=lambda cell: (cell.row, cell.label))
            ],
        )
    return awarded


def award(part: Written, text: str) -> Assessment:
    """For a cell in one of those columns."""
    marks = marks_in(text)
    if marks is None:
        return Assessment("blank")
    verdict: Verdict = "right" if marks == part.marks else "partial" if marks else "wrong"
    return Assessment(verdict, marks / part.marks)


def marks_in(text: str) -> Fraction | None:
    """A number of marks, however a spreadsheet spells it."""
    number = _NUMBER.fullmatch(unicodedata.normalize("NFKC", text))
    return Fraction(number[1].replace(",", ".")) if number else None
