"""Draws the sheets of a set."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count
from random import Random
from typing import NamedTuple

from examdrill.bank.drawing import digest
from examdrill.bank.selection import Dealer, Slot
from examdrill.errors import UserError
from examdrill.model.problem import Problem
from examdrill.model.sheets import MAX_PROBLEMS, Sheet, Student
from examdrill.numbers.notation import listing

# Letters and digits alternate, so that no spreadsheet takes an id for a number or a date.
_LETTERS, _DIGITS = "ABCDFGHJKMNPQRTVWXY", "2346789"
_ID_SHAPE = (_LETTERS, _DIGITS, _LETTERS, _DIGITS, _LETTERS, _LETTERS)


class Member(NamedTuple):
    """A student on a roster. `identity` tells them from all others, whatever their row."""

    student: Student
    identity: str
    cells: dict[str, str]


class Builder:
    def __init__(self, seed: str, *, choices: bool, warn: Callable[[str], None]) -> None:
        self._seed = seed
        self._choices = choices
        self._warn = warn
        self._ids: set[str] = set()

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

    def sheet(
        self, problems: Iterable[Problem], key: object, member: Member | None = None
    ) -> Sheet:
        if self._choices:
            from examdrill.bank.choices import with_choices

            problems = map(with_choices, problems)
        listed = list(problems)
        # The content is in the id, so that answers cannot be marked against the wrong set.
        content = [(p.code or p.given, [part.key for part in p.parts]) for p in listed]
        candidates = (_sheet_id(digest(key, content, attempt, length=24)) for attempt in count())
        name = next(name for name in candidates if name not in self._ids)
        self._ids.add(name)
        return Sheet(
            name, member.student if member else None, listed, member.cells if member else {}
        )


def require_size(sheets: int, problems: int) -> None:
    if sheets * problems > MAX_PROBLEMS:
        raise UserError(
            f"A set holds at most {MAX_PROBLEMS:,} problems, and {sheets:,} sheets of "
            f"{problems:,} would be {sheets * problems:,}."
        )


def _sheet_id(seed: str) -> str:
    rng = Random(seed)
    return "".join(rng.choice(characters) for characters in _ID_SHAPE)
