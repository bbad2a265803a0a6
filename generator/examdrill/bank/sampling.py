"""Draws a sheet's questions to an exam's blueprint, so that even a short sheet follows it."""

from bisect import bisect
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from random import Random
from typing import NamedTuple

from examdrill.bank.blueprint import Blueprint, Cell
from examdrill.bank.discovery import Entry
from examdrill.bank.selection import Slot, Term, interleaved, mixed_levels
from examdrill.model.problem import LEVELS, Level

# With fewer problems than this, a level of a mixed sheet need not meet the written share alone.
_ENOUGH_AT_A_LEVEL = 10


class _Pool(NamedTuple):
    """The cells that a term draws from, and the most times that each question should come."""

    cells: Sequence[Cell]
    limits: dict[Entry, float]


class _Pick(NamedTuple):
    cell: Cell
    pool: _Pool


def sample(
    blueprint: Blueprint, named: Sequence[Term], count: int, level: Level | None, rng: Random
) -> list[Slot]:
    """The slots of all but the codes. A question that is named alone comes at least once."""
    left = count - sum(term.count_asked or 0 for term in named)
    open_terms = [term.entries for term in named if term.count_asked is None]
    alone = list(dict.fromkeys(entries[0] for entries in open_terms if len(entries) == 1))[:left]
    wanted = [
        *((term.entries, term.count_asked) for term in named if not term.fixed),
        *(([entry], 1) for entry in alone),
        ([entry for entries in open_terms for entry in entries], left - len(alone)),
    ]
    picks = [
        pick
        for entries, times in wanted
        if times
        for pick in _systematic(blueprint.within(set(entries)), times, rng)
    ]
    rng.shuffle(picks)
    sheet = _Sheet(picks, rng)
    sheet.spare_repeats()
    sheet.interleave()
    levels = mixed_levels(len(picks), level)
    places = [[place for place, at in enumerate(levels) if at == each] for each in LEVELS]
    for group in [*(p for p in places if len(p) >= _ENOUGH_AT_A_LEVEL), range(len(levels))]:
        sheet.add_writing(blueprint, {place: levels[place] for place in group})
    return [
        Slot(cell.entry, at, area=cell.area)
        for (cell, _), at in zip(sheet.picks, levels, strict=True)
    ]


def _systematic(blueprint: Blueprint, count: int, rng: Random) -> Iterator[_Pick]:
    """Equal steps from a random start, along cells that are laid out by area and outcome.

    So each area, each outcome and each outcome's minority gets its share to within one problem.
    """
    luck: dict[str, float] = {}
    for cell in blueprint.cells:
        luck |= {cell.area: rng.random(), cell.outcome: rng.random()}
    cells = sorted(
        blueprint.cells, key=lambda c: (luck[c.area], luck[c.outcome], c.minor, rng.random())
    )
    ends = list(accumulate(cell.share for cell in cells))
    due = {entry: count * share for entry, share in blueprint.shares().items()}
    pool = _Pool(cells, {entry: 1 if times < 2 else 1.5 * times for entry, times in due.items()})
    start = rng.random()
    for step in range(count):
        place = bisect(ends, (start + step) / count * ends[-1], hi=len(ends) - 1)
        yield _Pick(cells[place], pool)


class _Sheet:
    """Picks that can be exchanged, but never across areas, and never for more of a minority."""

    def __init__(self, picks: list[_Pick], rng: Random) -> None:
        self.picks = picks
        self._rng = rng
        self._times = Counter(cell.entry for cell, _ in picks)

    def spare_repeats(self) -> None:
        for same_outcome in (True, False):
            for place, (cell, pool) in enumerate(self.picks):
                if self._times[cell.entry] > pool.limits[cell.entry]:
                    self._exchange(place, lambda _: True, same_outcome=same_outcome)

    def interleave(self) -> None:
        self.picks = [self.picks[at] for at in interleaved([c.entry for c, _ in self.picks])]

    def add_writing(self, blueprint: Blueprint, levels: dict[int, Level]) -> None:
        """Exchange problems at these places for ones with more writing, until there is enough."""

        def spare(place: int, cell: Cell | None = None) -> float:
            return blueprint.spare_writing((cell or self.picks[place].cell).entry, levels[place])

        total = sum(map(spare, levels))
        for same_outcome in (True, False):
            for place in self._rng.sample(list(levels), len(levels)):
                if total >= 0:
                    return
                before = spare(place)

                def has_more(cell: Cell, place: int = place, before: float = before) -> bool:
                    return spare(place, cell) > max(before, 0)

                self._exchange(place, has_more, same_outcome=same_outcome)
                total += spare(place) - before

    def _exchange(self, place: int, suits: Callable[[Cell], bool], *, same_outcome: bool) -> None:
        old, pool = self.picks[place]
        others = [
            cell
            for cell in pool.cells
            if (cell.outcome == old.outcome if same_outcome else cell.area == old.area)
            and (old.minor or not cell.minor)
            and self._times[cell.entry] + 1 <= pool.limits[cell.entry]
            and suits(cell)
        ]
        if others:
            (new,) = self._rng.choices(others, [cell.share for cell in others])
            self._times[old.entry] -= 1
            self._times[new.entry] += 1
            self.picks[place] = _Pick(new, pool)
