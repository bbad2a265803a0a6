"""Chooses a sitting for an exam, so that over the evenings the time follows its blueprint."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date
from typing import Generic, TypeVar

from examdrill.bank.blueprint import MINOR_SHARE, Blueprint, Cell
from examdrill.bank.discovery import Entry
from examdrill.bank.selection import MAX_PER_SHEET
from examdrill.model.problem import LEVELS, Level
from examdrill.study.progress.schedule import Card
from examdrill.study.quiz.chooser import is_pressing, urgency

K = TypeVar("K")

# Only so much is ever owed or overdrawn, so that a week on one topic does not banish its area.
_MOST_MINUTES = 25
_MOST_PROBLEMS = 2
_MOST_MARKS = 5
_FULL_ENOUGH = 0.9


class _Ledger(Generic[K]):
    """What each of several is owed, if all that is spent should go by their weights."""

    def __init__(self, weights: Mapping[K, float], most: float) -> None:
        total = sum(weights.values())
        self._shares = {key: weight / total for key, weight in weights.items()}
        self._most = most
        self.owed = dict.fromkeys(weights, 0.0)

    def spend(self, amount: float, on: Sequence[tuple[K, float]]) -> None:
        """The amount is divided in proportion to the weights in `on`."""
        total = sum(weight for _, weight in on)
        for key, share in self._shares.items():
            got = sum(weight for other, weight in on if other == key) / total
            owed = self.owed[key] + amount * (share - got)
            self.owed[key] = min(max(owed, -self._most), self._most)


class Balance:
    """Areas share the minutes by their weights, and an area's outcomes share its problems evenly.

    `recent` is the latest problems' questions and levels, in order. From `last_week`, if it is
    given, a review that has not come since goes before all else.
    """

    def __init__(
        self,
        blueprint: Blueprint,
        level: Level | None,
        cards: Mapping[str, Card],
        recent: Iterable[tuple[str, Level | None]],
        today: date,
        last_week: date | None = None,
    ) -> None:
        self._blueprint, self._level, self._cards = blueprint, level, cards
        self._today, self._last_week = today, last_week
        self._cells: dict[Entry, list[Cell]] = {}
        self._under: dict[str, list[Cell]] = {}
        weights: dict[str, float] = {}
        for cell in blueprint.cells:
            self._cells.setdefault(cell.entry, []).append(cell)
            self._under.setdefault(cell.outcome, []).append(cell)
            weights[cell.area] = weights.get(cell.area, 0) + cell.share
        self._weights = weights
        self._areas = _Ledger(weights, _MOST_MINUTES)
        self._outcomes = {
            area: _Ledger({c.outcome: 1 for c in blueprint.cells if c.area == area}, _MOST_PROBLEMS)
            for area in weights
        }
        self._minors = {
            outcome: _Ledger({True: MINOR_SHARE, False: 1 - MINOR_SHARE}, _MOST_PROBLEMS)
            for outcome, cells in self._under.items()
            if len({cell.minor for cell in cells}) > 1
        }
        self._spare_writing = 0.0
        self._met: set[str] = set()
        self._asked: Counter[Entry] = Counter()
        self.chosen: list[Entry] = []
        self.minutes = 0.0
        by_id = {entry.id: entry for entry in self._cells}
        for question, at in recent:
            if entry := by_id.get(question):
                self._count(entry, at or "medium")

    def take(self, entries: Iterable[Entry], count: int) -> None:
        """Add so many. Unlike an evening's share, they must have enough writing by themselves."""
        cells = self._cells_of(entries)
        if count and not self.chosen:
            self._spare_writing = min(0, self._spare_writing)
        for _ in range(count):
            self._add(self._best(self._allowed(cells)))

    def fill(self, entries: Iterable[Entry], minutes: float) -> None:
        """Add what fits. The first problem is never too long, or some could never be asked."""
        cells = self._cells_of(entries)
        while cells and self.minutes < _FULL_ENOUGH * minutes and len(self.chosen) < MAX_PER_SHEET:
            allowed = self._allowed(cells)
            if self.chosen:
                # A repeat is no way to use up the last few minutes.
                fewest = min(self._asked[cell.entry] for cell in allowed)
                fitting = [c for c in allowed if self.minutes + self._takes(c.entry) <= minutes]
                fresh = [cell for cell in fitting if self._asked[cell.entry] == fewest]
                allowed = fitting if len(fitting) == len(allowed) else fresh
            if not allowed:
                return
            self._add(self._best(allowed))

    def _cells_of(self, entries: Iterable[Entry]) -> list[Cell]:
        return [cell for entry in dict.fromkeys(entries) for cell in self._cells[entry]]

    def _allowed(self, cells: list[Cell]) -> list[Cell]:
        """A minority waits until it is owed a problem, unless its review cannot wait."""

        def may_come(cell: Cell) -> bool:
            ledger = self._minors.get(cell.outcome)
            return not (cell.minor and ledger) or ledger.owed[True] >= 0.5

        return [cell for cell in cells if may_come(cell) or self._is_last_call(cell)] or cells

    def _best(self, cells: list[Cell]) -> Entry:
        cells = _preferring(cells, self._is_last_call)
        area = max(
            dict.fromkeys(cell.area for cell in cells),
            key=lambda a: (a not in self._met, self._areas.owed[a], self._weights[a]),
        )
        cells = [cell for cell in cells if cell.area == area]
        fewest = min(self._asked[cell.entry] for cell in cells)
        cells = [cell for cell in cells if self._asked[cell.entry] == fewest]
        cells = _preferring(cells, self._writes_enough)
        cells = _preferring(cells, lambda c: is_pressing(self._cards.get(c.entry.id), self._today))
        outcome = max((cell.outcome for cell in cells), key=self._outcomes[area].owed.__getitem__)
        cells = [cell for cell in cells if cell.outcome == outcome]
        # A minority that is here is owed its turn, which new questions would otherwise take.
        cells = _preferring(cells, lambda cell: cell.minor)
        tried = [card for c in self._under[outcome] if (card := self._cards.get(c.entry.id))]
        if sum(card.problems for card in tried) >= 2 * len(tried):
            # Reviews may take half of the problems, or the rest of the outcome would never come.
            cells = _preferring(cells, lambda cell: cell.entry.id not in self._cards)
        return min(
            cells, key=lambda c: (urgency(self._cards.get(c.entry.id), self._today), -c.share)
        ).entry

    def _writes_enough(self, cell: Cell) -> bool:
        spare = self._blueprint.spare_writing(cell.entry, self._level_of(cell.entry))
        return spare > 0 or self._spare_writing + spare >= 0

    def _is_last_call(self, cell: Cell) -> bool:
        card = self._cards.get(cell.entry.id)
        if not (card and self._last_week) or self._asked[cell.entry]:
            return False
        return card.due <= self._today and card.seen < self._last_week

    def _add(self, entry: Entry) -> None:
        self.chosen.append(entry)
        self.minutes += self._takes(entry)
        self._asked[entry] += 1
        self._count(entry, self._level_of(entry))

    def _count(self, entry: Entry, level: Level) -> None:
        cells = self._cells[entry]
        self._areas.spend(self._blueprint.minutes(entry, level), [(c.area, c.share) for c in cells])
        for area in {cell.area for cell in cells}:
            self._met.add(area)
            self._outcomes[area].spend(1, [(c.outcome, c.share) for c in cells if c.area == area])
        for cell in cells:
            if cell.outcome in self._minors:
                self._minors[cell.outcome].spend(1, [(cell.minor, 1)])
        spare = self._spare_writing + self._blueprint.spare_writing(entry, level)
        self._spare_writing = min(max(spare, -_MOST_MARKS), _MOST_MARKS)

    def _level_of(self, entry: Entry) -> Level:
        card = self._cards.get(entry.id)
        return self._level or (card.level if card else LEVELS[0])

    def _takes(self, entry: Entry) -> float:
        return self._blueprint.minutes(entry, self._level_of(entry))


def _preferring(cells: list[Cell], is_better: Callable[[Cell], bool]) -> list[Cell]:
    return list(filter(is_better, cells)) or cells
