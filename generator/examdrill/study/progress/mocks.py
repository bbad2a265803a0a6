"""The scores of past mock exams."""

from datetime import date

from msgspec import Struct


class Points(Struct, frozen=True):
    earned: float
    marks: int


class AreaScore(Struct, frozen=True):
    """The title is literal."""

    id: str
    title: str
    machine_marked: Points
    self_marked: Points

    @property
    def whole(self) -> Points:
        machine, own = self.machine_marked, self.self_marked
        return Points(machine.earned + own.earned, machine.marks + own.marks)


class MockScore(Struct, frozen=True, kw_only=True):
    """`marks` is the whole paper's, of which `unmarked` are for writing that nobody has marked.

    A paper that was done `by_hand` has no `minutes` taken. The title is literal.
    """

    sitting: str
    date: date
    exam: str
    title: str
    sheet: str
    by_hand: bool
    minutes: float | None
    minutes_allowed: float | None
    earned: float
    marks: int
    unmarked: int
    machine_marked: Points
    self_marked: Points
    areas: tuple[AreaScore, ...]
