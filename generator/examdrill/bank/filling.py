"""Chooses as many problems as fill a time."""

from collections.abc import Callable, Iterator, Sequence

from examdrill.bank.index import facts
from examdrill.bank.request import Request
from examdrill.bank.selection import MAX_PER_SHEET, Slot, problem_count
from examdrill.errors import UserError

_SHUFFLES = 12
_SHEETS_TIMED = 12
_FULL_ENOUGH = 0.95


def fill(
    request: Request, minutes: float, seed: str, timed: Callable[[Sequence[Slot]], float]
) -> list[Slot]:
    """A sheet that takes nearly `minutes`, and to the nearest minute no longer.

    The index's means suggest sheets, and `timed` gives the minutes of one as it would be drawn.
    """
    named = request.terms
    if all(term.count_asked for term in named):
        raise UserError("--minutes chooses how many problems, so name something with no count.")
    fewest = sum(term.count_asked or 0 for term in named) + 1
    problem_count(named, fewest)
    likely = dict.fromkeys(
        tuple(slots)
        for shuffle in range(_SHUFFLES)
        for slots in _around(request, fewest, minutes, f"{seed}/{shuffle}")
    )
    nearest = sorted(likely, key=lambda slots: abs(expected_minutes(slots) - minutes))[
        :_SHEETS_TIMED
    ]
    took: dict[tuple[Slot, ...], float] = {}
    fitting: list[tuple[Slot, ...]] = []
    for slots in [*nearest, min(likely, key=expected_minutes)]:
        took[slots] = timed(slots)
        if round(took[slots]) <= minutes:
            fitting.append(slots)
            if took[slots] >= _FULL_ENOUGH * minutes:
                break
    if fitting:
        return list(max(fitting, key=took.__getitem__))
    # These draws all run longer than their means.
    for count in range(min(map(len, likely)) - 1, fewest - 1, -1):
        if round(timed(shorter := request.sheet(count, seed))) <= minutes:
            return shorter
    raise UserError(
        f"The shortest sheet of these questions takes about {min(took.values()):.0f} minutes. "
        "Allow more time, or ask for fewer or easier problems."
    )


def _around(request: Request, fewest: int, minutes: float, seed: str) -> Iterator[list[Slot]]:
    """The longest sheet that is expected to fit, and the one with a problem more."""
    fits: list[Slot] = []
    for count in range(fewest, MAX_PER_SHEET + 1):
        slots = request.sheet(count, seed)
        if expected_minutes(slots) > minutes:
            yield from filter(None, (fits, slots))
            return
        fits = slots
    yield fits


def expected_minutes(slots: Sequence[Slot]) -> float:
    """The minutes by the index's means, with nothing drawn."""
    return sum(
        facts(slot.entry).levels[slot.level].minutes_asked(keyed_only=slot.keyed_only)
        for slot in slots
    )
