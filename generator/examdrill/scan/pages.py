"""Reads each scanned page against a set, and says what is wrong with those that do not fit."""

from collections.abc import Iterable
from typing import NamedTuple

import cv2

from examdrill.errors import Unreadable
from examdrill.model.sheets import PracticeSet, Sheet
from examdrill.pages.answer_sheet.code import Code
from examdrill.pages.answer_sheet.geometry import VERSION, Page, pages_of
from examdrill.scan.fields import Reading, read_fields
from examdrill.scan.locating import locate
from examdrill.scan.pictures import Source, picture


class Scanned(NamedTuple):
    """Page `number` of a sheet. Its `readings`, and a JPEG of each field, are by label."""

    source: Source
    sheet: Sheet
    number: int
    readings: dict[str, Reading]
    crops: dict[str, bytes]


class Pile(NamedTuple):
    """The pages that were read, those that are blank, and a note on each of the rest."""

    pages: list[Scanned]
    blanks: list[Source]
    notes: list[str]


class _Foreign(Exception):
    """An answer sheet, but not one that this set prints."""


def read_pages(sources: Iterable[Source], practice: PracticeSet) -> Pile:
    # The pictures are too small for OpenCV's threads to earn what they cost.
    cv2.setNumThreads(1)
    sheets = {sheet.id: sheet for sheet in practice.sheets}
    pile = Pile([], [], [])
    for source in sources:
        try:
            if page := _scanned(source, sheets):
                pile.pages.append(page)
            else:
                pile.blanks.append(source)
        except Unreadable as reason:
            pile.notes.append(f"{source} cannot be read: {reason}")
        except _Foreign as reason:
            pile.notes.append(f"{source} was left out: {reason}")
    return pile


def _scanned(source: Source, sheets: dict[str, Sheet]) -> Scanned | None:
    located = locate(picture(source))
    if located is None:
        return None
    code, flat = located
    page = _page(code, sheets)
    try:
        fields = read_fields(flat, page)
    except Unreadable as reason:
        raise Unreadable(f"it is of sheet {code.sheet}, but {reason}") from None
    readings = {patch.field.label: reading for patch, reading in fields}
    crops = {patch.field.label: patch.crop(flat) for patch, _ in fields}
    return Scanned(source, sheets[code.sheet], code.page, readings, crops)


def _page(code: Code, sheets: dict[str, Sheet]) -> Page:
    if code.version > VERSION:
        raise _Foreign("a newer examdrill printed it. Upgrade to read it.")
    if code.sheet not in sheets:
        raise _Foreign(f"it is of sheet {code.sheet}, which is not in this set.")
    for number, page in enumerate(pages_of(sheets[code.sheet]), 1):
        if code == Code.of(code.sheet, number, page):
            return page
    raise _Foreign(f"it is of sheet {code.sheet}, but with other parts than this set gives it.")
