"""Draws the variants of each question that an export holds."""

from collections.abc import Callable, Iterator, Mapping
from itertools import cycle
from typing import NamedTuple

from examdrill.bank.discovery import Entry
from examdrill.bank.request import Request
from examdrill.bank.selection import MAX_PER_SHEET, Dealer, Slot
from examdrill.errors import UserError
from examdrill.model.problem import Level, Problem
from examdrill.numbers.notation import counted

MAX_IN_FILE = 10_000

# Medium leads, so that a single variant is a typical one.
_LEVEL_TURNS: tuple[Level, ...] = ("medium", "easy", "hard")


class Variant(NamedTuple):
    """`number` counts from 1 within the question."""

    entry: Entry
    number: int
    problem: Problem

    @property
    def name(self) -> str:
        """For the teacher's lists. It has no code, from which a student could get the key."""
        return f"{self.problem.title} {self.number:03} ({self.problem.level})"

    @property
    def tags(self) -> list[str]:
        area = [self.problem.area] if self.problem.area else []
        return [self.entry.topic, self.entry.id, str(self.problem.level), *area]


def variant_counts(request: Request, usual: int) -> dict[Entry, int]:
    """How many variants each question gets: the last count after a colon, or else `usual`.

    For an exam, `usual` is the mean of those that have no count.
    """
    counts: dict[Entry, int] = {}
    for term in request.terms:
        if term.fixed:
            raise UserError(
                f"An export draws many variants, so name the question, {term.fixed.entry.id}, "
                "in place of its code."
            )
        for entry in term.entries:
            counts[entry] = term.count_asked or counts.get(entry, usual)
    if max(counts.values()) > MAX_PER_SHEET:
        raise UserError(f"An export holds at most {MAX_PER_SHEET:,} variants of a question.")
    if (total := sum(counts.values())) > MAX_IN_FILE:
        raise UserError(
            f"An export holds at most {MAX_IN_FILE:,} variants in all, and this would have "
            f"{total:,}. Export a topic at a time, or ask for fewer."
        )
    if request.blueprint:
        free = counts.keys() - {
            e for term in request.terms if term.count_asked for e in term.entries
        }
        counts |= _apportioned(request.blueprint.within(free).shares(), usual * len(free))
    return counts


def _apportioned(shares: Mapping[Entry, float], total: int) -> dict[Entry, int]:
    """One each, and then each further variant to the question that is furthest below its share."""
    counts = dict.fromkeys(shares, 1)
    for _ in range(total - len(counts)):
        with_room = (entry for entry in counts if counts[entry] < MAX_PER_SHEET)
        counts[max(with_room, key=lambda entry: total * shares[entry] - counts[entry])] += 1
    return counts


def draw_variants(
    request: Request, counts: Mapping[Entry, int], seed: str, warn: Callable[[str], None]
) -> Iterator[Variant]:
    """Different variants, a question at a time. Asking for more leaves the first ones the same."""
    turns = (request.level,) if request.level else _LEVEL_TURNS
    for entry, wanted in counts.items():
        area = request.blueprint.area_of(entry) if request.blueprint else None
        slots = [Slot(entry, turn, area=area, keyed_only=request.keyed_only) for turn in turns]
        dealer, found = Dealer(seed), 0
        for turn, slot in enumerate(cycle(slots)):
            if found == wanted or len(dealer.exhausted) == len(slots):
                break
            if slot not in dealer.exhausted:
                (problem,) = dealer.deal([slot], ("export", turn))
                if slot not in dealer.exhausted:
                    found += 1
                    yield Variant(entry, found, problem)
        if found < wanted:
            warn(f"'{entry.id}' gave only {counted(found, 'different variant')}, not {wanted:,}.")
