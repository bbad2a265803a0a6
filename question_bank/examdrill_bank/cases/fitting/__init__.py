"""Models fitted in floats, with numpy alone. Nothing here knows of a story or a paper."""

from collections.abc import Mapping
from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
# A data set's columns. A factor's holds its levels as text.
Frame = Mapping[str, Array]


class Unclear(Exception):
    """This data set cannot carry its paper, so another is drawn."""


def insist(condition: object, what: str) -> None:
    if not condition:
        raise Unclear(what)


def rows_of(frame: Frame, chosen: Array) -> dict[str, Array]:
    return {name: column[chosen] for name, column in frame.items()}


def is_factor(column: Array) -> bool:
    return column.dtype.kind == "U"


def levels_of(column: Array) -> list[str]:
    """In R's order, provided that letter case does not decide it."""
    return sorted(set(column.tolist()))
