"""Shares a sheet's answers between the columns of the teacher's key."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from examdrill.model.problem import Problem
from examdrill.model.view import brief_keys
from examdrill.pages.fitting import text
from examdrill.pages.style import Style

_SIZE = 0.8
# A problem's number, and the answers that do not break at the end of a line.
_LOST = 55


class KeyColumns(NamedTuple):
    """Numbered problems. It `is_whole` if it fits one page."""

    columns: list[list[tuple[int, Problem]]]
    is_whole: bool


def key_columns(problems: Sequence[Problem], style: Style) -> KeyColumns:
    count = 1 if style.is_large else 2
    room = style.width / _SIZE / count - _LOST
    ends = list(accumulate([text.height("   ".join(brief_keys(p)), room) for p in problems]))
    numbered = list(enumerate(problems, 1))
    first = bisect_left(ends, ends[-1] / count) + 1
    columns = [numbered[:first], numbered[first:]][:count]
    return KeyColumns(columns, ends[first - 1] * _SIZE < 0.85 * style.height)
