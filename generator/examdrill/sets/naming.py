"""The names of a set's files. A set file chooses no folder, and only an attachment's name."""

import os
import re
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path

from examdrill.model.logo import read_logo
from examdrill.model.sheets import PracticeSet, Sheet
from examdrill.pages.formats import EXTENSIONS
from examdrill.system.files import pieces_of

ANSWER_SHEETS = Path("answer-sheets.pdf")
COPIER = Path("copier.pdf")
KEY = Path("key.pdf")
RESPONSES = Path("responses.csv")
REPLACED = Path("set-replaced.json")

_FOLDERS = {"worksheet": "worksheets", "solutions": "solutions"}
# With four bytes to a character, this is well inside any file system's 255.
_NAME_LENGTH = 40


def pages(practice: PracticeSet, formats: Iterable[str]) -> Iterator[tuple[Path, str, str, Sheet]]:
    """Each sheet's pages: the path, the format, the layout and the sheet."""
    for number, sheet in enumerate(practice.sheets, 1):
        for form in formats:
            for layout, folder in _FOLDERS.items():
                stem = f"{folder}/{_stem(number, sheet)}" if practice.is_for_a_class else layout
                yield Path(f"{stem}.{EXTENSIONS[form]}"), form, layout, sheet


def attachments(practice: PracticeSet) -> Iterator[tuple[Path, str]]:
    """The path and the text of each sheet's own files. In a class, a sheet has a folder of them."""
    for number, sheet in enumerate(practice.sheets, 1):
        own = (_FOLDERS["worksheet"], _stem(number, sheet)) if practice.is_for_a_class else ()
        for name, text in sheet.files.items():
            yield Path(*own, name), text


def logo(practice: PracticeSet) -> Path | None:
    """Where the logo goes for the formats that cannot hold a picture."""
    if not practice.logo:
        return None
    name = read_logo(practice.logo).file_name
    return Path(_FOLDERS["worksheet"], name) if practice.is_for_a_class else Path(name)


def printed_files(folder: Path, practice: PracticeSet) -> set[Path]:
    """The pages in the folder that are this set's: they have its names and bear its sheets' ids."""
    ids = {path: sheet.id for path, *_, sheet in pages(practice, EXTENSIONS)}
    ids |= dict.fromkeys((ANSWER_SHEETS, COPIER, KEY), practice.sheets[0].id)
    present = (path for path in ids if (folder / path).is_file())
    printed = {path for path in present if _bears(folder / path, ids[path].encode())}
    return printed | {path for path in [logo(practice)] if path and (folder / path).is_file()}


def formats_in(folder: Path, practice: PracticeSet) -> list[str]:
    return [
        f for f in EXTENSIONS if any((folder / path).exists() for path, *_ in pages(practice, [f]))
    ]


def _bears(page: Path, sheet_id: bytes) -> bool:
    return any(sheet_id in piece for piece in pieces_of(page))


def _stem(number: int, sheet: Sheet) -> str:
    return stem_for(sheet.student.name if sheet.student else f"{number:03}", sheet.id)


def stem_for(name: str, sheet_id: str) -> str:
    """The sheet's id ends the name, so that it is unique in any letter case and never reserved."""
    name = unicodedata.normalize("NFC", name)
    letters = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in name)
    words = re.sub(" +", "-", letters.strip())[:_NAME_LENGTH].rstrip("-")
    # The same bytes under every locale, even one that has no such letters.
    return os.fsdecode(f"{words or 'student'}-{sheet_id}".encode())
