"""Draws the variants of each question that an export holds."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import cycle
from typing import NamedTuple

from examdrill.bank.discovery import Bank, Entry
from examdrill.bank.selection import MAX_PER_SHEET, Dealer, Slot, terms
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
        return [self.entry.topic, self.entry.id, str(self.problem.level)]


def variant_counts(bank: Bank, what: Sequence[str], usual: int) -> dict[Entry, int]:
    """How many variants each question gets: the last count after a colon, or else `usual`."""
    counts: dict[Entry, int] = {}
    for term in terms(bank, what):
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
    return counts


def draw_variants(
    counts: Mapping[Entry, int], level: Level | None, seed: str, warn: Callable[[str], None]
) -> Iterator[Variant]:
    """Different variants, a question at a time. Asking for more leaves the first ones the same."""
    for entry, wanted in counts.items():
        slots = [Slot(entry, turn) for turn in ((level,) if level else _LEVEL_TURNS)]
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
