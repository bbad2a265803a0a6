"""A column of a table, which can point to its rows in a message."""

from collections.abc import Callable
from typing import NamedTuple

from examdrill.errors import UserError

_MOST_ROWS = 5


class Cells(NamedTuple):
    """A column as it is written, with each cell's row in the file."""

    name: str
    texts: list[str]
    rows: list[int]

    def places(self, is_meant: Callable[[str], object], most: int = _MOST_ROWS) -> str:
        found = [case for case, text in enumerate(self.texts) if is_meant(text)]
        shown = ((self.rows[case], self.texts[case].strip()) for case in found[:most])
        places = [f"row {row} ({repr(text[:30]) if text else 'empty'})" for row, text in shown]
        return ", ".join(places) + (f" and {len(found) - most:,} more" if found[most:] else "")

    def unreadable(self, kind: str, is_bad: Callable[[str], object]) -> UserError:
        return UserError(
            f"The {kind} in '{self.name}' is missing or unreadable in {self.places(is_bad)}. "
            "Mend or remove each such row."
        )
