"""Gathers scanned pages into a row for each student, and names the missing and the doubled."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from examdrill.classroom.responses import TO_REVIEW
from examdrill.model.sheets import PracticeSet, Sheet
from examdrill.numbers.notation import counted, listing
from examdrill.pages.answer_sheet.geometry import NAME, pages_of
from examdrill.scan.fields import Reading
from examdrill.scan.pages import Scanned


class Cell(NamedTuple):
    """One with a `doubt` is for the teacher, who is shown its `pages`' pictures of it."""

    text: str = ""
    doubt: str = ""
    pages: Sequence[Scanned] = ()


class Script(NamedTuple):
    """What one student handed in, which may be nothing. Its `cells` are by column.

    `copy` counts the scripts of the same sheet that come before it.
    """

    sheet: Sheet
    copy: int
    pages: list[Scanned]
    cells: dict[str, Cell]


def collate(pages: Sequence[Scanned], practice: PracticeSet) -> tuple[list[Script], list[str]]:
    """In the set's order, with at least one script for each sheet, and notes for the user."""
    by_sheet = defaultdict(list)
    for page in pages:
        by_sheet[page.sheet.id].append(page)
    names = practice.student_names()
    scripts, notes = [], []
    for sheet in practice.sheets:
        own = by_sheet[sheet.id]
        who = f"Sheet {sheet.id}" + (f" ({names[sheet.id]})" if sheet.student else "")
        made = [_script(sheet, copy, paper) for copy, paper in enumerate(_papers(sheet, own))]
        notes += [f"{who} {fault}" for fault in _faults(sheet, own, made)]
        if sheet.student:
            made[0].cells[NAME] = Cell(names[sheet.id])
        scripts += made
    return scripts, notes


def _papers(sheet: Sheet, pages: list[Scanned]) -> list[list[Scanned]]:
    """Each student's pages. A sheet that is nobody's may have been copied for several."""
    numbers = [page.number for page in pages]
    if sheet.student or len(set(numbers)) == len(numbers):
        return [pages]
    size = len(pages_of(sheet))
    starts = range(0, len(pages), size)
    if all(sorted(numbers[at : at + size]) == [*range(1, size + 1)] for at in starts):
        return [pages[at : at + size] for at in starts]
    return [[page] for page in pages]


def _script(sheet: Sheet, copy: int, pages: list[Scanned]) -> Script:
    labels = dict.fromkeys(field.label for page in pages_of(sheet) for field in page)
    cells = {label: _cell(label, pages) for label in labels} if pages else {}
    return Script(sheet, copy, pages, cells)


def _cell(label: str, paper: list[Scanned]) -> Cell:
    pages = [page for page in paper if label in page.readings]
    readings = {page.readings[label] for page in pages}
    if label == NAME and len(readings) > 1:
        # A name on one page of several is enough.
        readings.discard(Reading())
    if not readings:
        return Cell(TO_REVIEW, "its page is missing")
    if len(readings) > 1:
        return Cell(TO_REVIEW, "the scans differ", pages)
    answer, doubt = readings.pop()
    return Cell(TO_REVIEW, doubt, pages) if doubt else Cell(answer)


def _faults(sheet: Sheet, pages: list[Scanned], scripts: list[Script]) -> list[str]:
    if not pages:
        return ["is missing."]
    size = len(pages_of(sheet))
    faults = []
    for number in range(1, size + 1):
        sources = [str(page.source) for page in pages if page.number == number]
        which = f"has page {number} " if size > 1 else "was scanned "
        if not sources:
            faults.append(f"lacks page {number} of {size}, whose parts are left for review.")
        elif sources[1:]:
            outcome = (
                "Whatever differs is left for review."
                if sheet.student
                else "They are taken for different students': leave out any row that is a repeat."
            )
            faults.append(f"{which}{len(sources)} times ({'; '.join(sources)}). {outcome}")
    if scripts[1:] and size > 1 and len(scripts[0].pages) == 1:
        faults.append(
            f"has {counted(len(pages), 'page')} that cannot be told apart by student, so each is "
            "a row. Scan each student's pages one after another."
        )
    unused = [
        str(script.pages[0].source)
        for script in scripts
        if not any(cell.text for cell in script.cells.values())
    ]
    if unused:
        faults.append(f"has nothing written on it ({listing(unused)}), so it gets no grade.")
    return faults
