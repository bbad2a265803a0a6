"""Draws the sheets of a set."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count
from random import Random
from typing import NamedTuple

from examdrill.bank.drawing import digest
from examdrill.bank.request import Request
from examdrill.bank.selection import Dealer, Slot
from examdrill.errors import UserError
from examdrill.model.cutting import with_parts
from examdrill.model.problem import Problem
from examdrill.model.sheets import MAX_PROBLEMS, Sheet, Student
from examdrill.model.timing import minutes
from examdrill.numbers.notation import listing
from examdrill.sets.recipes.model import Line

# Letters and digits alternate, so that no spreadsheet takes an id for a number or a date.
_LETTERS, _DIGITS = "ABCDFGHJKMNPQRTVWXY", "2346789"
_ID_SHAPE = (_LETTERS, _DIGITS, _LETTERS, _DIGITS, _LETTERS, _LETTERS)


class Member(NamedTuple):
    """A student on a roster. `identity` tells them from all others, whatever their row."""

    student: Student
    identity: str
    cells: dict[str, str]


class Builder:
    """`lines` say, by position, which parts of each problem to keep and what they are worth."""

    def __init__(
        self, seed: str, *, choices: bool, warn: Callable[[str], None], lines: Sequence[Line] = ()
    ) -> None:
        self._lines = lines
        self._seed = seed
        self._choices = choices
        self._warn = warn
        self._ids: set[str] = set()

    def plan(self, request: Request, count: int | None, minutes: float | None) -> list[Slot]:
        """So many problems, or as many as fill the minutes."""
        if minutes is None:
            return request.sheet(count, self._seed)
        from examdrill.bank.filling import fill

        return fill(request, minutes, self._seed, self.minutes)

    def versions(self, slots: Sequence[Slot], how_many: int) -> Iterator[Sheet]:
        dealer = Dealer(self._seed)
        first = list(dealer.deal(slots, 0))
        yield self.sheet(first, 0)
        for version in range(1, how_many):
            yield self.sheet(dealer.deal(slots, version, like=first), version)
        if dealer.exhausted:
            few = listing(sorted({f"{slot.entry.id} ({slot.level})" for slot in dealer.exhausted}))
            self._warn(
                f"Some versions share a problem, because of too few variants of {few}. "
                "No sheet repeats one."
            )

    def for_class(self, slots: Sequence[Slot], members: Sequence[Member]) -> Iterator[Sheet]:
        pattern = list(Dealer(self._seed).deal(slots, 0))
        for member in members:
            # A dealer each, so that no student's numbers depend on who else is in the class.
            problems = Dealer(self._seed).deal(slots, member.identity, like=pattern)
            yield self.sheet(problems, member.identity, member)

    def minutes(self, slots: Sequence[Slot]) -> float:
        """How long the first version would take."""
        problems = enumerate(Dealer(self._seed).deal(slots, 0), 1)
        return sum(minutes(self._finished(problem, number)) for number, problem in problems)

    def sheet(
        self, problems: Iterable[Problem], key: object, member: Member | None = None
    ) -> Sheet:
        listed = [self._finished(problem, number) for number, problem in enumerate(problems, 1)]
        # The content is in the id, so that answers cannot be marked against the wrong set.
        content = [(p.code or p.given, [part.key for part in p.parts]) for p in listed]
        candidates = (sheet_id(key, content, attempt) for attempt in count())
        name = next(name for name in candidates if name not in self._ids)
        self._ids.add(name)
        return Sheet(
            name, member.student if member else None, listed, member.cells if member else {}
        )

    def _finished(self, drawn: Problem, number: int) -> Problem:
        problem = drawn
        if self._choices:
            from examdrill.bank.choices import with_choices

            # Before any part is dropped, so that the others keep their options.
            problem = with_choices(drawn)
        line = self._lines[number - 1] if self._lines else None
        if not line or not (line.parts or line.marks):
            return problem
        from examdrill.sets.recipes import tailoring

        try:
            if line.parts:
                # A choice has no carry, so it is the drawn problem that shows what a part needs.
                tailoring.require_standing(drawn, line.parts)
                problem = with_parts(problem, line.parts)
            return tailoring.with_marks(problem, line.marks) if line.marks else problem
        except UserError as error:
            raise UserError(f"The recipe's problem {number} ({drawn.question}): {error}") from None


def require_size(sheets: int, problems: int) -> None:
    if sheets * problems > MAX_PROBLEMS:
        raise UserError(
            f"A set holds at most {MAX_PROBLEMS:,} problems, and {sheets:,} sheets of "
            f"{problems:,} would be {sheets * problems:,}."
        )


def sheet_id(*content: object) -> str:
    rng = Random(digest(*content, length=24))
    return "".join(rng.choice(characters) for characters in _ID_SHAPE)
