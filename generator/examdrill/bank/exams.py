"""An exam's syllabus, as a TOML file in a bank's `exams` folder gives it."""

import re
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from examdrill.errors import UserError
from examdrill.model.sheets import Rules
from examdrill.system.toml import read_table

_Title = Annotated[str, Meta(min_length=1, max_length=200)]
_Percent = Annotated[float, Meta(ge=0, le=100)]


class Area(Struct, frozen=True, forbid_unknown_fields=True):
    """`weight` is the least and the most percent of a paper, and `outcomes` has titles by id.

    `in_mock` is the area's number of questions, if a paper has a set number.
    """

    id: str
    title: _Title
    weight: tuple[_Percent, _Percent]
    outcomes: Annotated[dict[str, _Title], Meta(min_length=1)]
    in_mock: Annotated[int, Meta(ge=1, le=1000)] | None = None

    def __post_init__(self) -> None:
        if self.weight[0] > self.weight[1] or not self.weight[1]:
            raise ValueError("A weight is the least and then the most percent, such as [10, 20]")
        for outcome in self.outcomes:
            _require_under(outcome, self.id)


class MockPlan(Struct, frozen=True, forbid_unknown_fields=True):
    """A mock is the `case_study` that a function draws, or else each area's five-choice questions.

    `conceptual` is the percent of those that need no calculation, and `tables` names files of
    blocks in the folder `tables`, which are printed after them.
    """

    rules: Rules = ()
    case_study: Annotated[str, Meta(pattern=r"^\w+(\.\w+)+\Z")] | None = None
    conceptual: _Percent = 50
    tables: tuple[Annotated[str, Meta(pattern=r"^[a-z][a-z0-9-]*\Z")], ...] = ()


class Exam(Struct, frozen=True, forbid_unknown_fields=True):
    """`least_written` is a percent of the marks. Titles are literal.

    The questions of `minor_topics` are together a minority of any outcome that has others.
    """

    id: Annotated[str, Meta(pattern=r"^[a-z][a-z0-9-]{0,29}\Z")]
    title: _Title
    minutes: Annotated[int, Meta(ge=1, le=24 * 60)]
    written: bool
    areas: Annotated[tuple[Area, ...], Meta(min_length=1)]
    least_written: _Percent = 0
    minor_topics: tuple[str, ...] = ()
    mock: MockPlan | None = None

    def __post_init__(self) -> None:
        for area in self.areas:
            _require_under(area.id, self.id)
        if len({area.id for area in self.areas}) < len(self.areas):
            raise ValueError("Two areas have the same id")
        if self.least_written and not self.written:
            raise ValueError("`least_written` needs `written = true`")
        if self.mock and not self.mock.case_study and not any(a.in_mock for a in self.areas):
            raise ValueError("A [mock] needs a `case_study`, or an `in_mock` in some area")

    @property
    def weights(self) -> dict[str, float]:
        """Each area's share: the middle of its range, scaled so that they total 1."""
        total = sum(sum(area.weight) for area in self.areas)
        return {area.id: sum(area.weight) / total for area in self.areas}

    @property
    def area_of(self) -> dict[str, str]:
        """The id of each outcome's area."""
        return {outcome: area.id for area in self.areas for outcome in area.outcomes}


def read_exam(path: Path) -> Exam:
    try:
        return msgspec.convert(read_table(path, "An exam's file"), Exam)
    except msgspec.ValidationError as error:
        raise UserError(f"{error}.") from None
    except OSError as error:
        raise UserError(f"It cannot be read: {error.strerror}.") from None


def _require_under(name: str, parent: str) -> None:
    if not re.fullmatch(rf"{re.escape(parent)}\.[a-z0-9]{{1,20}}", name):
        raise ValueError(f"The id '{name[:50]}' must have the form '{parent[:50]}.1'")
