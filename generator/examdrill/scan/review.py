"""The page on which a teacher types what was not read, and which saves the finished table."""

from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256
from typing import Any, NamedTuple

from examdrill.model.parts import AnyPart, Choice, Written
from examdrill.model.sheets import PracticeSet
from examdrill.pages.answer_sheet.geometry import NAME
from examdrill.pages.printer import Printer
from examdrill.scan.collating import Cell, Script
from examdrill.scan.fields import HANDWRITTEN

_HINTS = {"counts": "TP FP FN TN", "ranking": "X > Y = Z"}


class Entry(NamedTuple):
    """A field to type in. Its typing is kept under `key`, which other pictures do not share.

    `letters` are all that a choice takes, and `most` is the top mark of a written part.
    """

    key: str
    column: int
    label: str
    doubt: str
    pictures: list[str]
    hint: str
    letters: str = ""
    most: int = 0


class Section(NamedTuple):
    """`row` is the script's in the table. A script `may_repeat` another of the same sheet."""

    row: int
    script: Script
    key: str
    may_repeat: bool
    entries: list[Entry]


def review_page(
    practice: PracticeSet, scripts: Sequence[Script], table: Sequence[Sequence[str]], **said: Any
) -> bytes:
    """The `table` has a header, and then a row for each script."""
    copied = {script.sheet.id for script in scripts if script.copy}
    columns = {label: column for column, label in enumerate(table[0])}
    sections = []
    for row, script in enumerate(scripts, 1):
        parts = {label: part for label, _, part in script.sheet.labelled()}
        # A file that is given twice has the same pictures, but its rows are typed apart.
        owner = f"{script.sheet.id} {script.copy}"
        key = _key(owner, [crop for page in script.pages for crop in page.crops.values()])
        # With no picture of its own, a field is known by the rest of its script.
        entries = [
            _entry(owner if cell.pages else key, label, columns[label], cell, parts.get(label))
            for label, cell in script.cells.items()
            if cell.doubt
        ]
        may_repeat = script.sheet.id in copied
        if entries or may_repeat:
            sections.append(Section(row, script, key, may_repeat, entries))
    return Printer().page(
        "html", "review", title=practice.title, sections=sections, table=table, **said
    )


def _entry(owner: str, label: str, column: int, cell: Cell, part: AnyPart | None) -> Entry:
    crops = [page.crops[label] for page in cell.pages]
    entry = Entry(
        _key(f"{owner} {label}", crops),
        column,
        "Name" if label == NAME else label,
        "" if cell.doubt == HANDWRITTEN.doubt else cell.doubt,
        [b64encode(crop).decode() for crop in crops],
        _HINTS.get(part.kind, "") if part else "",
    )
    if isinstance(part, Choice):
        letters = "".join(part.lettered)
        return entry._replace(letters=letters, hint=f"A to {letters[-1]}")
    if isinstance(part, Written):
        return entry._replace(most=part.marks, hint=f"Your mark, 0 to {part.marks}")
    return entry


def _key(place: str, crops: Sequence[bytes]) -> str:
    return sha256(b"".join([place.encode(), *crops])).hexdigest()[:20]
