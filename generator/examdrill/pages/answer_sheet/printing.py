"""What the layout of a class's answer sheets is given."""

from typing import NamedTuple

from examdrill.model.sheets import PracticeSet, Sheet
from examdrill.pages.answer_sheet import geometry
from examdrill.pages.answer_sheet.code import SPINES, Code


class Leaf(NamedTuple):
    """A page of a sheet. `form` is the number of its fields' arrangement, which pages share."""

    sheet: Sheet
    code: Code
    pages: int
    form: int


def context(practice: PracticeSet) -> dict[str, object]:
    forms: dict[geometry.Page, int] = {}
    leaves = [
        Leaf(sheet, Code.of(sheet.id, number, page), len(pages), forms.setdefault(page, len(forms)))
        for sheet in practice.sheets
        for pages in [geometry.pages_of(sheet)]
        for number, page in enumerate(pages, 1)
    ]
    return {
        "title": practice.title,
        "leaves": leaves,
        "forms": list(forms),
        "frame": geometry,
        "spines": SPINES,
        "lettered": not (practice.mock and practice.mock.form == "choices"),
    }
