"""Our rule for marking a number, as a closed range that a system with floats can apply."""

from fractions import Fraction
from functools import lru_cache
from math import floor
from typing import NamedTuple

from examdrill.exact import fraction, places_needed, rounded
from examdrill.notation import num, places_shown

# No system reads 3/7, so an exact value with more places than this is asked for rounded.
EXACT_PLACES = 4

# Moodle stores 14 significant digits, and widens every range by a unit in the last of them.
SAFE_DIGITS = 12
_GUARD_PLACES = 6
# Rounding an exact value must leave at least two digits of it.
_SMALLEST_ROUNDED = Fraction(10, 10**EXACT_PLACES)


class Band(NamedTuple):
    """The key as it is typed, and the lowest and highest answers that are right."""

    key: str
    low: Fraction
    high: Fraction


@lru_cache(maxsize=1024)
def as_typed(value: Fraction, places: int | None) -> tuple[str, Fraction]:
    """The decimal that a learner is told to type for a value, and half a unit of its rounding."""
    if places is None:
        needed = places_needed(value)
        if needed is not None and needed <= EXACT_PLACES:
            return num(value), Fraction(0)
        places = EXACT_PLACES
    return num(value, places), Fraction(1, 2 * 10**places)


def band(value: Fraction, places: int | None, traps: list[Fraction]) -> Band | None:
    """The right answers, or None if no range of floats can tell them from the wrong ones."""
    text, half = as_typed(value, places)
    key, printed = Fraction(text), places_shown(text)
    room = SAFE_DIGITS - len(str(int(abs(key))))
    if room < printed + bool(half) or (half and places is None and abs(key) < _SMALLEST_ROUNDED):
        return None
    low = high = key
    if half:
        step = Fraction(1, 10 ** min(room, printed + _GUARD_PLACES))
        low, high = -_top(-value, printed, half, step), _top(value, printed, half, step)
    wrong = [*traps, *(Fraction(as_typed(trap, places)[0]) for trap in traps)]
    return None if any(low <= trap <= high for trap in wrong) else Band(text, low, high)


def _top(value: Fraction, places: int, half: Fraction, step: Fraction) -> Fraction:
    """The highest multiple of `step` that rounds as the value does, or is within `half` of it."""
    key = rounded(value, places)
    edge = fraction(key) + half
    if rounded(edge, places) != key:
        edge -= step
    return max(edge, floor((value + half) / step) * step)
