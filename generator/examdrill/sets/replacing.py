"""Whether the set in a folder may be replaced. One that has been sat must still be markable."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from examdrill.errors import UserError
from examdrill.model.sheets import PracticeSet
from examdrill.sets import attachments, file, naming
from examdrill.system.scratch import recover

_TABLES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods", ".numbers")
_TELLING_NAME = re.compile(r"response|answer|grade|(?<![a-z])marks", re.IGNORECASE)


def set_to_replace(folder: Path, *, force: bool) -> PracticeSet | None:
    recover(folder)
    if not force and os.path.lexists(folder / file.NAME):
        raise UserError(
            f"{folder} already holds a set. Choose another folder with -o, or replace it with "
            "--force."
        )
    return saved_set(folder)


def saved_set(folder: Path) -> PracticeSet | None:
    """One that cannot be read is never replaced: its pages may be the only keys that are left."""
    recover(folder)
    if not os.path.lexists(folder / file.NAME):
        return None
    try:
        return file.load(folder / file.NAME)
    except UserError as error:
        raise UserError(
            f"{error}\nThere is no telling whether it has been sat, so nothing was changed. Choose "
            f"another folder with -o, or move {file.NAME} out of this one."
        ) from None


def loses_sheets(
    old: PracticeSet | None, new: PracticeSet, folder: Path, roster: Path | None = None
) -> bool:
    """Whether `new` changes or drops a sheet of `old`. Raises if so and `old` seems to be sat."""
    if old is None:
        return False
    by_id = {sheet.id: sheet for sheet in new.sheets}
    lost = [s for s in old.sheets if s.id not in by_id or not file.same_sheet(s, by_id[s.id])]
    if lost and (sign := next(_signs_of_sitting(old, folder, roster), None)):
        first = lost[0].student.with_id if lost[0].student else lost[0].id
        raise UserError(
            f"The set in {folder} seems to have been sat, since {sign} may hold its answers or "
            f"grades. The new set would change or drop {len(lost):,} of its sheets (first: "
            f"{first}), so nothing was changed.\n"
            "To add a student, keep the others on the roster, and give the same questions and "
            "options as before, with no --seed.\n"
            f"For different sheets, choose another folder with -o, or move {sign.name} out of "
            "this one."
        )
    return bool(lost)


def blank_tables(practice: PracticeSet, folder: Path) -> set[Path]:
    """The set's tables for responses that nobody has touched."""
    from examdrill.tables.writing import blank_responses

    blank = blank_responses(practice)
    return {
        Path(path.name)
        for path in folder.glob(f"{naming.RESPONSES.stem}*{naming.RESPONSES.suffix}")
        if path.is_file() and path.stat().st_size == len(blank) and path.read_bytes() == blank
    }


def _signs_of_sitting(practice: PracticeSet, folder: Path, roster: Path | None) -> Iterator[Path]:
    own = blank_tables(practice, folder) | attachments.untouched(folder, practice)
    for path in sorted(folder.iterdir()):
        # Office and macOS keep notes of their own under such names.
        is_table = path.suffix.lower() in _TABLES and not path.name.startswith((".", "~$"))
        if is_table and path.is_file() and Path(path.name) not in own:
            is_roster = roster is not None and path.samefile(roster)
            if _is_about(practice, path, is_roster=is_roster):
                yield path


def _is_about(practice: PracticeSet, table: Path, *, is_roster: bool) -> bool:
    """Responses name sheets, and grades are headed by the title. So may a gradebook's roster be."""
    from examdrill.tables.reading import MAX_CLASS_BYTES, folded, read_rows

    if not is_roster and _TELLING_NAME.search(table.stem):
        return True
    telling = {folded(sheet.id) for sheet in practice.sheets}
    if not is_roster and folded(practice.title):
        telling.add(folded(practice.title))
    try:
        return any(telling.intersection(row.headings) for row in read_rows(table, MAX_CLASS_BYTES))
    except (UserError, OSError):
        # A table that cannot be read may hold anything, but a text file is seldom a table.
        return not is_roster and table.suffix.lower() != ".txt"
