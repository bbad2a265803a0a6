"""Where a sitting's problems come from: the bank, or a printed sheet."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from examdrill.bank.discovery import Bank, Entry
from examdrill.bank.selection import Dealer, Slot
from examdrill.errors import QuestionError, UserError
from examdrill.markup.prose import to_text
from examdrill.model.blocks import Block
from examdrill.model.parts.base import Unreadable
from examdrill.model.problem import LEVELS, Level, Problem
from examdrill.model.proof import all_prose
from examdrill.model.sheets import Mock, Sheet
from examdrill.study.progress.schedule import Card

_SHEETS_LISTED = 5


class Wanted(Struct, frozen=True):
    """A problem that is not drawn yet. With no level, it takes its card's when it comes up.

    It then takes the nearest of the levels that it must be `among`.
    """

    question: str
    level: Level | None
    code: str | None = None
    area: str | None = None
    among: tuple[Level, ...] = LEVELS

    def level_by(self, cards: Mapping[str, Card]) -> Level:
        card = cards.get(self.question)
        return self.level or self.nearest(card.level if card else LEVELS[0])

    def nearest(self, level: Level) -> Level:
        return min(self.among, key=lambda other: abs(LEVELS.index(other) - LEVELS.index(level)))


class _Deal(Struct, frozen=True):
    """One request to the dealer. `place` tells it from the others."""

    wanted: list[Wanted]
    place: int | tuple[str, int]


class MockPaper(Struct, frozen=True):
    """All of a mock's sheet but its problems. `sheet` is its id."""

    mock: Mock
    sheet: str
    preamble: list[Block]
    appendix: list[Block]
    files: dict[str, str]


class Deck(Struct, kw_only=True, dict=True):
    """The planned problems that are still to come, as data. One sitting uses a deck up.

    Only a deck with a `seed` can give a question again, with new numbers. One that is `fitted` to
    a time has no room for more. `keyed_only`, `mistake` and `written` are as a Slot's, for all
    that it draws.
    """

    ready: list[Problem] = []
    undrawn: list[Wanted] = []
    paper: MockPaper | None = None
    choices: bool = False
    seed: str | None = None
    fitted: bool = False
    keyed_only: bool = False
    mistake: str | None = None
    written: bool = False
    drawn: int = 0
    extras: int = 0
    deals: list[_Deal] = []

    @property
    def size(self) -> int:
        return len(self.ready) + len(self.undrawn)

    def areas(self, bank: Bank) -> dict[str, str]:
        """The titles of its problems' areas, by id, in the syllabus's order."""
        if self.paper:
            return self.paper.mock.areas
        ids = {problem.area for problem in self.ready} | {wanted.area for wanted in self.undrawn}
        if not (used := sorted(filter(None, ids))):
            return {}
        titles = {area.id: area.title for exam in bank.exams.values() for area in exam.areas}
        return {area: titles.get(area, "") for area in [*titles, *used] if area in used}

    def settle_levels(self, cards: Mapping[str, Card]) -> None:
        self.undrawn = [replace(w, level=w.level_by(cards)) for w in self.undrawn]

    def draw(self, bank: Bank, cards: Callable[[], Mapping[str, Card]]) -> Problem:
        """The next planned problem. One whose question fails is used up all the same."""
        if self.ready:
            return self._dressed(self.ready.pop(0))
        wanted, place = self.undrawn.pop(0), self.drawn
        self.drawn += 1
        (problem,) = self.deal(bank, [replace(wanted, level=wanted.level_by(cards()))], place)
        return self._dressed(problem)

    def draw_extra(self, bank: Bank, wanted: Wanted) -> Problem:
        place = "extra", self.extras
        self.extras += 1
        (problem,) = self.deal(bank, [wanted], place)
        return self._dressed(problem)

    def deal(self, bank: Bank, wanted: list[Wanted], place: int | tuple[str, int]) -> list[Problem]:
        """Problems unlike those dealt before."""
        dealer, heard = self._dealer
        # After a restore, the dealer learns what it must not repeat by dealing it again.
        for earlier in self.deals[len(heard) :]:
            heard.append(earlier)
            with suppress(QuestionError):
                list(dealer.deal(self._slots(bank, earlier.wanted), earlier.place))
        self.deals.append(_Deal(wanted, place))
        heard.append(self.deals[-1])
        return list(dealer.deal(self._slots(bank, wanted), place))

    @cached_property
    def _dealer(self) -> tuple[Dealer, list[_Deal]]:
        """This process's dealer, which is not saved, and the deals that it has made."""
        assert self.seed is not None
        return Dealer(self.seed), []

    def _dressed(self, problem: Problem) -> Problem:
        if not self.choices:
            return problem
        from examdrill.bank.choices import with_choices

        return with_choices(problem)

    def _slots(self, bank: Bank, wanted: Sequence[Wanted]) -> list[Slot]:
        for each in wanted:
            if each.question not in bank.entries:
                raise QuestionError(f"The question '{each.question}' has left the bank.")
        slots = (
            Slot(bank.entries[w.question], w.level_by({}), w.code, area=w.area) for w in wanted
        )
        return [
            slot._replace(keyed_only=self.keyed_only, mistake=self.mistake, written=self.written)
            for slot in slots
        ]


def _wanted(slots: Sequence[Slot]) -> list[Wanted]:
    return [Wanted(slot.entry.id, slot.level, slot.code, slot.area) for slot in slots]


def seeded(bank: Bank, slots: Sequence[Slot], seed: str, *, choices: bool) -> Deck:
    """The problems that `make` prints for these slots and this seed."""
    deck = Deck(seed=seed, choices=choices, keyed_only=any(slot.keyed_only for slot in slots))
    # All are dealt now, so that an extra problem cannot take a planned one's numbers.
    deck.ready = deck.deal(bank, _wanted(slots), 0)
    return deck


def adaptive(
    entries: Sequence[Entry],
    level: Level | None,
    seed: str,
    *,
    choices: bool,
    first: Sequence[Slot] = (),
) -> Deck:
    """After any that come `first`, problems whose level can follow the answers."""
    undrawn = [*_wanted(first), *(Wanted(entry.id, level) for entry in entries)]
    return Deck(undrawn=undrawn, seed=seed, choices=choices)


def mock(bank: Bank, exam_id: str, seed: str) -> Deck:
    """The paper that `make --mock` prints for this seed."""
    from examdrill.sets.mocks import draw_mock, mock_of

    exam = bank.exam(exam_id)
    return _of_sheet(draw_mock(bank, exam, seed), mock_of(exam), choices=False)


def printed(path: Path, sheet_id: str | None, *, choices: bool) -> Deck:
    """A saved sheet, from its file alone."""
    from examdrill.sets import file

    practice = file.load(path)
    sheet = _sheet(practice.sheets, sheet_id, path)
    # Math that cannot be shown must stop the quiz now, and not in the middle of an answer.
    for problem in sheet.problems:
        for prose in all_prose(problem):
            to_text(prose)
        for part in problem.parts:
            try:
                list(map(part.read, part.traps.values()))
            except Unreadable as reason:
                raise UserError(f"{path} is damaged: a trap cannot be read. {reason}") from None
    return _of_sheet(sheet, practice.mock, choices=choices)


def _of_sheet(sheet: Sheet, imitated: Mock | None, *, choices: bool) -> Deck:
    beside = sheet.id, sheet.preamble, sheet.appendix, sheet.files
    paper = MockPaper(imitated, *beside) if imitated else None
    return Deck(ready=list(sheet.problems), paper=paper, choices=choices)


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
