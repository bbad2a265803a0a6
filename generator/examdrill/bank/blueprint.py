"""An exam laid over the bank: the share of practice that falls to each question, and why."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple, Self

from examdrill.bank.discovery import Bank, Entry
from examdrill.bank.index import facts
from examdrill.errors import QuestionError, UserError
from examdrill.model.problem import Level

if TYPE_CHECKING:
    from examdrill.bank.exams import Exam

# What the minor topics' questions get together, at most, of an outcome that has others.
MINOR_SHARE = 0.25

# A question counts for this many times as much in its main outcome as in its others.
_MAIN_WEIGHT = 2
# The index has only means, so choosing aims above an exam's least written share.
_WRITTEN_MARGIN = 0.03


class Cell(NamedTuple):
    """One question under one outcome. `share` is of the whole exam."""

    area: str
    outcome: str
    entry: Entry
    minor: bool
    share: float


class Blueprint(NamedTuple):
    """A question is drawn for the area of its main outcome, so that it is about its area.

    It is drawn for another area only under an outcome that would otherwise have no question.
    """

    exam: "Exam"
    cells: tuple[Cell, ...]

    @classmethod
    def of(cls, exam: "Exam", bank: Bank) -> Self:
        serves = _served(exam, bank.entries.values())
        area_of, weights = exam.area_of, exam.weights
        cells: list[Cell] = []
        for area in exam.areas:
            pools = {}
            for outcome in area.outcomes:
                serving = [entry for entry in serves if outcome in serves[entry]]
                if pool := [e for e in serving if area_of[serves[e][0]] == area.id] or serving:
                    pools[outcome] = {
                        e: _MAIN_WEIGHT if serves[e][0] == outcome else 1 for e in pool
                    }
            cells += [
                Cell(area.id, outcome, entry, minor, weights[area.id] / len(pools) * share)
                for outcome, pool in pools.items()
                for entry, minor, share in _shared(pool, exam.minor_topics)
            ]
        return cls(exam, tuple(cells))

    @property
    def entries(self) -> list[Entry]:
        return list(dict.fromkeys(cell.entry for cell in self.cells))

    def within(self, entries: Collection[Entry]) -> Self:
        """Only these questions, whose shares keep their proportions."""
        return self._replace(cells=tuple(cell for cell in self.cells if cell.entry in entries))

    def area_of(self, entry: Entry) -> str | None:
        cells = [cell for cell in self.cells if cell.entry is entry]
        return max(cells, key=lambda cell: cell.share).area if cells else None

    def shares(self) -> dict[Entry, float]:
        """Each question's share of a draw from these cells."""
        total = sum(cell.share for cell in self.cells)
        shares = dict.fromkeys(self.entries, 0.0)
        for cell in self.cells:
            shares[cell.entry] += cell.share / total
        return shares

    def minutes(self, entry: Entry, level: Level) -> float:
        return facts(entry).levels[level].minutes_asked(keyed_only=not self.exam.written)

    def spare_writing(self, entry: Entry, level: Level) -> float:
        """A problem's written marks beyond the exam's least share of them; negative if short."""
        if not self.exam.least_written:
            return 0
        at = facts(entry).levels[level]
        return at.written_marks - (self.exam.least_written / 100 + _WRITTEN_MARGIN) * at.marks

    def serving(self, entries: Sequence[Entry], name: str) -> list[Entry]:
        """Those of the questions that are drawn. `name` is what the user called them."""
        drawn = set(self.entries)
        if kept := [entry for entry in entries if entry in drawn]:
            return kept
        raise UserError(
            f"Nothing in {name} is on the syllabus of {self.exam.title}.",
            to_type=f"Leave out --for, or see: examdrill list --for {self.exam.id}",
        )


def _served(exam: "Exam", entries: Iterable[Entry]) -> dict[Entry, list[str]]:
    """The questions that the exam could ask, each with its outcomes there, the main one first."""
    known, served = exam.area_of, {}
    for entry in entries:
        # Whoever names a broken question is told of it then.
        with suppress(QuestionError):
            about = facts(entry)
            has_keys = all(at.written_marks < at.marks for at in about.levels.values())
            if (outcomes := [o for o in about.serves if o in known]) and (exam.written or has_keys):
                served[entry] = outcomes
    return served


def _shared(
    pool: Mapping[Entry, int], minor_topics: Collection[str]
) -> Iterator[tuple[Entry, bool, float]]:
    """Each question of an outcome, whether it is held to the minority, and its share."""
    minor = {entry for entry in pool if entry.topic in minor_topics}
    if len(minor) == len(pool):
        minor = set()
    total, lesser = sum(pool.values()), sum(pool[entry] for entry in minor)
    held = min(MINOR_SHARE, lesser / total)
    for entry, weight in pool.items():
        if entry in minor:
            yield entry, True, held * weight / lesser
        else:
            yield entry, False, (1 - held) * weight / (total - lesser)
