"""Marks a cell, allowing for what a spreadsheet does to typed answers."""

import re
from collections.abc import Mapping
from fractions import Fraction

from examdrill.markup.prose import plain
from examdrill.model.marker import Assessment, mark
from examdrill.model.parts import AnyPart, Count, Number
from examdrill.model.problem import Problem
from examdrill.numbers.exact import places_needed
from examdrill.numbers.notation import num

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
_LONG_DECIMAL = re.compile(r"-?\d{1,15}[.,]\d{12,30}%?")
_FLOAT_DIGITS = 15


def restored(part: AnyPart, cell: str) -> str:
    """The answer without a spreadsheet's leading apostrophe or a float's binary noise."""
    cell = cell.removeprefix("'")
    if not (isinstance(part, Number | Count) and _LONG_DECIMAL.fullmatch(cell)):
        return cell
    if len(re.sub(r"\D", "", cell).lstrip("0")) < _FLOAT_DIGITS:
        return cell
    value = Fraction(cell.replace(",", ".").removesuffix("%"))
    simple = value.limit_denominator(10**6)
    if abs(simple - value) * 10 ** (_FLOAT_DIGITS - 1) > abs(value):
        return cell
    if places_needed(simple) is not None:
        return num(simple) + "%" * cell.endswith("%")
    if isinstance(part, Number) and part.percent:
        # The marker would also take a fraction for a share, which the cell did not say.
        return str(simple) if simple == part.expected else cell
    return str(simple / 100 if cell.endswith("%") else simple)


def mark_cell(problem: Problem, part: AnyPart, answers: Mapping[str, str]) -> Assessment:
    """Mark one of a problem's restored answers, which are by part name."""
    typed = answers.get(part.name, "")
    assessment = mark(problem, part, typed, answers)
    if not isinstance(part, Number | Count) or (
        assessment.credit == 1 and not _NAMED_MONTH.search(typed)
    ):
        return assessment
    if _DATE.fullmatch(typed) or (
        _DAY_NUMBER.fullmatch(typed) and -100 < (part.expected or 0) < 100
    ):
        return Assessment(
            "unreadable",
            note=f"A spreadsheet seems to have made a date of a fraction: {plain(typed)}. "
            "Type it again after an apostrophe.",
        )
    return assessment
