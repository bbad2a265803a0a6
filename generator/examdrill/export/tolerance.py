"""Our rule for marking a number, as a closed range that a system with floats can apply."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from examdrill.numbers.exact import places_needed, units
from examdrill.numbers.notation import num, places_shown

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


def as_typed(value: Fraction, places: int | None) -> tuple[str, Fraction]:
    """The decimal that a learner is told to type for a value, and half a unit of its rounding."""
    if places is None:
        needed = places_needed(value)
        if needed is not None and needed <= EXACT_PLACES:
            return num(value), Fraction(0)
        places = EXACT_PLACES
    return num(value, places), Fraction(1, 2 * 10**places)


def band(
    value: Fraction, places: int | None, traps: Sequence[Fraction], reach: Sequence[Fraction] = ()
) -> Band | None:
    """The right answers, or None if no range of floats can tell them from the wrong ones.

    `traps` has the wrong values, both exact and as typed. Whatever rounds as a value in `reach`
    does is right too.
    """
    text, half = as_typed(value, places)
    printed = places_shown(text)
    room = SAFE_DIGITS - len(text.lstrip("-").partition(".")[0])
    if room < printed + bool(half):
        return None
    if half and places is None and abs(Fraction(text)) < _SMALLEST_ROUNDED:
        return None
    low = high = value
    if half:
        digits = min(room, printed + _GUARD_PLACES)
        low = Fraction(-_top(-value, [-end for end in reach], printed, digits), 10**digits)
        high = Fraction(_top(value, reach, printed, digits), 10**digits)
    return None if any(low <= trap <= high for trap in traps) else Band(text, low, high)


def _top(value: Fraction, reach: Sequence[Fraction], places: int, digits: int) -> int:
    """The highest right answer that has `digits` places, in units of the last of them."""
    half = 5 * 10 ** (digits - places - 1)
    key = max(units(end, places) for end in (value, *reach))
    # Halves round away from zero, so above a key that is not negative the half is the next key's.
    edge = (2 * key + 1) * half - (key >= 0)
    return int(max(edge, value.numerator * 10**digits // value.denominator + half))
