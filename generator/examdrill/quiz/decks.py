"""Where a sitting's problems come from: the bank, or a printed sheet."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count
from pathlib import Path

from examdrill.bank import Bank, Entry
from examdrill.choices import with_choices
from examdrill.errors import UserError
from examdrill.markup.proof import all_prose
from examdrill.markup.prose import to_text
from examdrill.parts.base import Unreadable
from examdrill.problem import Exercise, Level
from examdrill.selection import Dealer, Slot
from examdrill.sets import file
from examdrill.sets.model import Sheet

_SHEETS_LISTED = 5


class Deck:
    """`size` planned problems, each drawn only when it is needed."""

    def __init__(self, problems: Iterator[Exercise], size: int, *, choices: bool) -> None:
        self.size = size
        self._problems = problems
        self._choices = choices

    def draw(self) -> Exercise:
        return self._dressed(next(self._problems))

    def _dressed(self, exercise: Exercise) -> Exercise:
        return with_choices(exercise) if self._choices else exercise


class BankDeck(Deck):
    """A deck that can also give a question again, with new numbers."""

    def __init__(
        self, bank: Bank, dealer: Dealer, problems: Iterator[Exercise], size: int, *, choices: bool
    ) -> None:
        super().__init__(problems, size, choices=choices)
        self._bank = bank
        self._dealer = dealer
        self._extras = count()

    def like(self, exercise: Exercise) -> Exercise:
        slot = Slot(self._bank.entry(exercise.question), exercise.level or "easy")
        return self._dressed(next(self._dealer.deal([slot], ("extra", next(self._extras)))))


def seeded(bank: Bank, slots: Sequence[Slot], seed: str, *, choices: bool) -> BankDeck:
    """The problems that `make` prints for these slots and this seed."""
    dealer = Dealer(seed)
    # All are dealt now, so that an extra problem cannot take a planned one's numbers.
    problems = list(dealer.deal(slots, 0))
    return BankDeck(bank, dealer, iter(problems), len(problems), choices=choices)


def adaptive(
    bank: Bank,
    entries: Sequence[Entry],
    level_of: Callable[[Entry], Level],
    seed: str,
    *,
    choices: bool,
) -> BankDeck:
    """Problems whose level is settled as each comes up, so that it follows the answers."""
    dealer = Dealer(seed)

    def deal(entry: Entry, number: int) -> Exercise:
        return next(dealer.deal([Slot(entry, level_of(entry))], number))

    return BankDeck(bank, dealer, map(deal, entries, count()), len(entries), choices=choices)


def printed(path: Path, sheet_id: str | None, *, choices: bool) -> Deck:
    """A saved sheet, from its file alone."""
    problems = _sheet(file.load(path).sheets, sheet_id, path).problems
    # Math that cannot be shown must stop the quiz now, and not in the middle of an answer.
    for problem in problems:
        for prose in all_prose(problem):
            to_text(prose)
        for part in problem.parts:
            try:
                list(map(part.read, part.traps.values()))
            except Unreadable as reason:
                raise UserError(f"{path} is damaged: a trap cannot be read. {reason}") from None
    return Deck(iter(problems), len(problems), choices=choices)


def _sheet(sheets: Sequence[Sheet], sheet_id: str | None, path: Path) -> Sheet:
    by_id = {sheet.id: sheet for sheet in sheets}
    known = ", ".join(list(by_id)[:_SHEETS_LISTED]) + (", ..." * (len(by_id) > _SHEETS_LISTED))
    if sheet_id is None:
        if len(sheets) == 1:
            return sheets[0]
        raise UserError(
            f"{path} has {len(sheets):,} sheets. Name yours with --sheet and the id that is "
            f"printed on it: {known}"
        )
    if found := by_id.get(sheet_id.strip().upper()):
        return found
    raise UserError(f"{path} has no sheet '{sheet_id}'. It has: {known}")
