"""A learner's work on one problem, part by part."""

from fractions import Fraction
from typing import Literal, NamedTuple

from msgspec import Struct

from examdrill.model.marker import Assessment
from examdrill.model.parts import AnyPart, Choice, Written
from examdrill.model.problem import Problem
from examdrill.study.quiz.decks import Wanted
from examdrill.study.quiz.rules import Rules

SECOND_TRY_SHARE = Fraction(1, 2)


class Try(NamedTuple):
    typed: str
    assessment: Assessment


class PartWork(Struct):
    """`label` is as on a worksheet: 1a. A part is `closed` once it takes no more tries.

    `hints_asked` counts requests, which can outnumber the hints. `draft` is not sent yet.
    Until a revisable exam is handed in, its answer is `held`, and is no try.
    """

    label: str
    part: AnyPart
    tries: list[Try] = []
    hints_asked: int = 0
    closed: bool = False
    draft: str = ""
    held: str = ""
    revisions: int = 0
    skipped: bool = False

    def revise(self, typed: str) -> None:
        self.held, self.draft = typed, ""
        self.revisions += 1

    @property
    def next_attempt(self) -> int:
        return len(self.tries) + self.revisions + 1

    @property
    def final(self) -> str:
        """What would be handed in now, if the part is still open."""
        return (self.draft.rstrip() if isinstance(self.part, Written) else "") or self.held

    @property
    def is_answered(self) -> bool:
        return bool(self.tries[0].typed.strip() if self.tries else self.final)

    @property
    def deserves_second_try(self) -> bool:
        part = self.part
        # With two options, a second try could not be wrong. Nor could one after a model answer.
        forced = isinstance(part, Written) or (isinstance(part, Choice) and len(part.options) == 2)
        return self.missed and len(self.tries) == 1 and self.is_answered and not forced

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
    `swapped` for another are left out of the score.
    """

    number: int
    problem: Problem
    parts: list[PartWork]
    extra: bool
    left: Literal["forfeited", "swapped"] | None = None
    was_seen: bool = True
    flagged: bool = False

    @property
    def another(self) -> Wanted:
        return Wanted(self.problem.question, self.problem.level)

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
