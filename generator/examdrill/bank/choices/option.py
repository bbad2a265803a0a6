"""One alternative of a multiple choice."""

from typing import NamedTuple


class Option(NamedTuple):
    """Its name, its prose, and the trap that it is."""

    name: str
    text: str
    trap: str | None = None
