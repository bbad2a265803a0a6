"""A learner's work on one problem, part by part."""

from fractions import Fraction
from typing import Literal, NamedTuple

from msgspec import Struct

from examdrill.model.marker import Assessment
from examdrill.model.parts import AnyPart
from examdrill.model.problem import Problem
from examdrill.study.progress.log import Record
from examdrill.study.quiz.rules import Rules

SECOND_TRY_SHARE = Fraction(1, 2)


class Try(NamedTuple):
    typed: str
    assessment: Assessment


class PartWork(Struct):
    """`label` is as on a worksheet: 1a. A part is `closed` once it takes no more tries.

    `hints_asked` counts requests, which can outnumber the hints. `draft` is unfinished writing.
    """

    label: str
    part: AnyPart
    tries: list[Try] = []
    hints_asked: int = 0
    closed: bool = False
    draft: str = ""

    @property
    def hints(self) -> int:
        return min(self.hints_asked, len(self.part.hints))

    @property
    def awaits_self_marking(self) -> bool:
        return bool(self.tries) and self.tries[-1].assessment.verdict == "unmarked"

    @property
    def earned(self) -> Fraction:
        """The first try's marks, and half of what a second try adds to them."""
        credits = [attempt.assessment.credit for attempt in self.tries] or [Fraction(0)]
        return self.part.marks * (credits[0] + (max(credits) - credits[0]) * SECOND_TRY_SHARE)

    @property
    def missed(self) -> bool:
        """Whether the first try fell short. Input that cannot be judged is no miss."""
        first = self.tries[0].assessment if self.tries else None
        return bool(first and first.credit < 1 and first.verdict not in ("unreadable", "unmarked"))


class ProblemWork(Struct):
    """An `extra` problem was not planned: the learner asked for it, or missed one like it.

    The parts that are still open in a `forfeited` problem score nothing. Those in one that was
    `swapped` for another are left out of the score. `name` and `records` are as in the log.
    """

    number: int
    name: str
    problem: Problem
    parts: list[PartWork]
    extra: bool
    records: list[Record] = []
    left: Literal["forfeited", "swapped"] | None = None
    was_seen: bool = True

    def reached(self, rules: Rules) -> PartWork | None:
        """The first part that is not done with. In an exam, self-marking waits for the end."""
        return next(
            (w for w in self.parts if not w.closed or (w.awaits_self_marking and rules.coaching)),
            None,
        )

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
