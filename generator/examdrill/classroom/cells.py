"""Marks a cell, allowing for what a spreadsheet does to typed answers."""

import re
from collections.abc import Mapping
from fractions import Fraction

from examdrill.marker import Marked, Verdict, mark
from examdrill.markup.prose import plain
from examdrill.parts import AnyPart, Count, Number, Written
from examdrill.problem import Problem

_MONTH = (
    "(?:jan|ene|gen|f[eé][bv]|m[aä]r|mrz|a[pbv]r|ma[yig]|mei|jui?[nl]|giu|lug|a[ug][go]|aoû|se[pt]"
    r"|o[ck]t|ott|nov|d[eéi][cz])"
)
_DATE = re.compile(
    r"(?:\d{4}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2(?:\d{4}|\d\d))(?:[ T]\d\d?:\d\d.*)?"
    rf"|\d\d?(?:-|\. ){_MONTH}\w*\.?(?:[- ]\d{{2,4}})?|{_MONTH}\w*[- ]\d{{1,4}}"
    rf"|\d\d? {_MONTH}s?|[1-9]\d?\.[1-9]\d?\.",
    re.IGNORECASE,
)
_NAMED_MONTH = re.compile(_MONTH, re.IGNORECASE)
# What is left of a date from 2020 to 2036 when its cell is made a number again.
_DAY_NUMBER = re.compile(r"4[4-9]\d{3}")
_LONG_DECIMAL = re.compile(r"-?\d{1,15}[.,]\d{12,30}")
_FLOAT_DIGITS = 15
_TEACHERS_MARKS = re.compile(r"\d{1,3}(?:[.,]\d{1,2})?")


def restored(part: AnyPart, cell: str) -> str:
    """The answer without a spreadsheet's leading apostrophe or a float's binary noise."""
    cell = cell.removeprefix("'")
    if not (isinstance(part, Number | Count) and _LONG_DECIMAL.fullmatch(cell)):
        return cell
    if len(re.sub(r"\D", "", cell).lstrip("0")) < _FLOAT_DIGITS:
        return cell
    value = Fraction(cell.replace(",", "."))
    simple = value.limit_denominator(10**6)
    return str(simple) if abs(simple - value) * 10 ** (_FLOAT_DIGITS - 1) <= abs(value) else cell


def mark_cell(
    problem: Problem, part: AnyPart, answers: Mapping[str, str], *, from_spreadsheet: bool
) -> Marked:
    """Mark one of a problem's restored answers, which are by part name."""
    typed = answers.get(part.name, "")
    if isinstance(part, Written) and _TEACHERS_MARKS.fullmatch(typed):
        return _awarded(part, Fraction(typed.replace(",", ".")))
    marked = mark(problem, part, typed, answers)
    if not isinstance(part, Number | Count) or (
        marked.credit == 1 and not _NAMED_MONTH.search(typed)
    ):
        return marked
    if _DATE.fullmatch(typed) or (
        _DAY_NUMBER.fullmatch(typed) and -100 < (part.expected or 0) < 100
    ):
        return Marked(
            "unreadable",
            note=f"A spreadsheet seems to have made a date of a fraction: {plain(typed)}. "
            "Type it again after an apostrophe.",
        )
    if from_spreadsheet and isinstance(part, Number) and part.percent:
        # A cell that shows 12.7% holds 0.127.
        as_shown = mark(problem, part, f"100*{typed}", answers)
        if as_shown.credit == 1 or (as_shown.misconception and not marked.misconception):
            return as_shown
    return marked


def _awarded(part: Written, marks: Fraction) -> Marked:
    """A number under a written part is the marks that the teacher gave it."""
    if marks > part.marks:
        return Marked("unreadable", note=f"This written part has only {part.marks} marks to give.")
    verdict: Verdict = "right" if marks == part.marks else "partial" if marks else "wrong"
    return Marked(verdict, marks / part.marks)
