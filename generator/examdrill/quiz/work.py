"""A learner's work on one problem, part by part."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from examdrill.marker import Marked
from examdrill.parts import AnyPart
from examdrill.problem import Exercise

SECOND_TRY_SHARE = Fraction(1, 2)


class Try(NamedTuple):
    typed: str
    marked: Marked


@dataclass
class PartWork:
    """`label` is as on a worksheet: 1a. A part is `closed` once it takes no more tries."""

    label: str
    part: AnyPart
    tries: list[Try] = field(default_factory=list)
    hints: int = 0
    closed: bool = False

    @property
    def letter(self) -> str:
        return self.label[-1]

    @property
    def awaits_self_marking(self) -> bool:
        return bool(self.tries) and self.tries[-1].marked.verdict == "unmarked"

    @property
    def solved(self) -> bool:
        return bool(self.tries) and self.tries[-1].marked.credit == 1

    @property
    def earned(self) -> Fraction:
        """The first try's marks, and half of what a second try adds to them."""
        credits = [attempt.marked.credit for attempt in self.tries] or [Fraction(0)]
        return self.part.marks * (credits[0] + (max(credits) - credits[0]) * SECOND_TRY_SHARE)

    @property
    def missed(self) -> bool:
        """Whether the first try fell short. Input that cannot be judged is no miss."""
        first = self.tries[0].marked if self.tries else None
        return bool(first and first.credit < 1 and first.verdict not in ("unreadable", "unmarked"))


@dataclass
class ProblemWork:
    """An `extra` problem was not planned: the learner asked for it, or missed one like it."""

    number: int
    exercise: Exercise
    parts: list[PartWork]
    extra: bool
    was_seen: bool = True

    @property
    def missed(self) -> bool:
        return any(part.missed for part in self.parts)

    @property
    def typed(self) -> dict[str, str]:
        """The latest answer to each part, by the part's name."""
        return {
            work.part.name: attempt.typed
            for work in self.parts
            for attempt in work.tries
            if attempt.typed.strip()
        }
