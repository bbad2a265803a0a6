"""Decides whose answers a row of responses holds."""

import re
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from examdrill.classroom import headings
from examdrill.classroom.directory import Directory
from examdrill.tables.reading import Row, quoted


class Unclear(Exception):
    """The row fits no student, or several. `unknown` is the text that fits nobody."""

    def __init__(self, message: str, unknown: str = "") -> None:
        super().__init__(message)
        self.unknown = unknown


class _Clue(NamedTuple):
    """A name that was typed must fit somebody. An account or an id may be one the roster lacks."""

    text: str
    is_typed_name: bool


class Respondents:
    """`columns` are those that say who answered."""

    def __init__(self, header: Row, rows: Sequence[Row], directory: Directory) -> None:
        self._directory = directory
        # A heading that is repeated gets a number from Forms, pandas or R.
        seen = [re.sub(r"(?<=\D)\d$", "", heading) for heading in header.headings]

        def under(*wanted: str) -> list[int]:
            return [column for column, heading in enumerate(seen) if heading in wanted]

        # Microsoft Forms puts its own ID, Email and Name before the questions.
        is_form = seen[:1] == ["id"] and ("starttime" in seen or "completiontime" in seen)
        self._accounts = under("name")[:1] if is_form else []
        full = [column for column in under(*headings.FULL_NAME) if column not in self._accounts]
        first, last = under(*headings.FIRST_NAME)[:1], under(*headings.LAST_NAME)[:1]
        # Beside one half of a name, "Name" is the other half.
        if bool(first) != bool(last) and (half := [c for c in full if seen[c] == "name"][:1]):
            full.remove(half[0])
            first, last = first or half, last or half
        self._names = [[column] for column in full] + ([first + last] if first or last else [])

        # "ID" alone may number the rows, so it can object to a student but not choose one.
        self._checks = under("id")[is_form:] if directory.has_ids else []
        ids = under(*headings.IDS, *headings.OPTIONAL_IDS, *headings.LOGINS)
        self._ids = [c for c in ids if seen[c] != "id" and self._can_be_matched(rows, c)]
        self.columns = {*self._accounts, *self._ids, *self._checks, *full, *first, *last}

    def written(self, row: Row) -> list[str]:
        """What the row says of its student, with the name first."""
        return [clue.text for clue in self._clues(row)]

    def student(self, row: Row, sheet_id: str) -> str:
        """The id of the student's own sheet. A row that names nobody is its sheet's owner's."""
        clues = self._clues(row)
        fits = [(clue, self._directory.fitting(clue.text, sheet_id)) for clue in clues]
        found = sorted((students for _, students in fits if students), key=len)
        for clue, students in fits:
            if not students and (clue.is_typed_name or not found):
                raise Unclear(f"'{clue.text[:60]}' fits nobody on the roster.", clue.text)
        agreed = set.intersection(*found) if found[1:] else found[0] if found else {sheet_id}
        if not agreed:
            raise Unclear(f"{quoted(c.text for c, fit in fits if fit)} are different students.")
        checks = [(c, fit) for c in self._checks if (fit := self._directory.with_id(row.cell(c)))]
        for column, students in checks:
            if not (agreed := agreed & students):
                raise Unclear(
                    f"the ID '{row.cell(column)[:60]}' is another student's. Head that column "
                    "'student id' if it has students' ids, or remove it."
                )
        if len(agreed) > 1:
            names = (f"{self._directory.names[own]}, sheet {own}" for own in agreed)
            raise Unclear(
                f"'{clues[0].text[:60]}' fits {quoted(sorted(islice(names, 5)), 4)}. Write the "
                "student's id, or the id of their own sheet, in place of the name."
            )
        return next(iter(agreed))

    def _clues(self, row: Row) -> list[_Clue]:
        names = (" ".join(map(row.cell, columns)).strip() for columns in self._names)
        clues = [
            *(_Clue(name.removeprefix("'"), True) for name in names),
            *(_Clue(row.cell(c).removeprefix("'"), False) for c in (*self._accounts, *self._ids)),
        ]
        return [
            clue
            for clue in clues
            if clue.text and (clue.is_typed_name or clue.text.casefold() != "anonymous")
        ]

    def _can_be_matched(self, rows: Sequence[Row], column: int) -> bool:
        """Email addresses say nothing where the roster has none, and so too ids."""
        directory = self._directory
        is_email = any("@" in row.cell(column) for row in rows)
        return not directory.names or (directory.has_emails if is_email else directory.has_ids)
