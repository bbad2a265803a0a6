"""How many places a figure is shown to."""

from decimal import Decimal
from math import floor, log10

from examdrill.author import Exact, Worked
from examdrill.author import exact, fmt

Pair = tuple[Decimal, Decimal]


def places_for(scale: Exact, least: int = 0, digits: int = 3) -> int:
    """The decimal places that show a figure of this size to so many significant digits."""
    return min(12, max(least, digits - 1 - floor(log10(abs(float(scale)) or 1))))


def printed(value: float, places: int) -> Decimal:
    """A simulated figure, rounded once."""
    return Decimal(f"{value:.{places}f}") + 0


def figure(value: Worked) -> Worked:
    """The same number, which later working prints in full if it is short, and else to 4 places."""
    needed = exact.places_needed(value.value)
    return value.result(min(4, 4 if needed is None else needed))


def working(value: Worked) -> str:
    return f"{value:={fmt.places_shown(f'{figure(value):tex}')}}"
