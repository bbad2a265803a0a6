"""Numbers and lists as a page shows them. The results suit both prose and math."""

import re
from collections.abc import Iterable
from decimal import Decimal

from examdrill.numbers.exact import Exact, fraction, is_irrational, places_needed, rounded, settled

UNDEFINED = "undefined"

_IN_THOUSANDS = re.compile(r"-?[0-9]{4,}(\.[0-9]+)?")


def num(value: Exact | None, places: int | None = None) -> str:
    """Rounded to `places` if given. Otherwise exact: a Decimal as written, else 0.25 or 3/7."""
    # The commonest case by far, for which str is the quickest.
    if type(value) is Decimal and places is None and value and "E" not in (text := str(value)):
        return text
    if value is None:
        return UNDEFINED
    if places is not None:
        return f"{rounded(value, places):f}"
    if isinstance(value, Decimal):
        return f"{value if value else value.copy_abs():f}"
    return str(value) if type(value) is int else trimmed(value)


def trimmed(value: Exact, at_least: int = 0) -> str:
    """The exact value with no needless zeros past `at_least` places: 0.200 becomes 0.20."""
    if is_irrational(value):
        raise ValueError("an irrational value must be rounded: give the number of places")
    places = places_needed(value)
    return str(value) if places is None else num(value, max(places, at_least))


def places_shown(value: Exact | str) -> int:
    """How many decimal places a number is written with: 2 for 0.50."""
    return len(_written(value).partition(".")[2])


def equals(value: Exact, places: int) -> str:
    r"""The end of a calculation, in math: `= 0.25` where that is exact, else `\approx 0.43`."""
    shown = rounded(value, places)
    return f"= {shown:f}" if shown == settled(value) else rf"\approx {shown:f}"


def frac(top: Exact | str, bottom: Exact | str) -> str:
    r"""`\frac{top}{bottom}`, whose braces an f-string would swallow."""
    return rf"\frac{{{_written(top)}}}{{{_written(bottom)}}}"


def exactly(value: Exact, places: int = 4) -> str:
    """In math, without rounding: a decimal if it has at most `places`, or else a fraction."""
    needed, exact = places_needed(value), fraction(value)
    if needed is not None and needed <= places:
        return trimmed(exact)
    return "-" * (exact < 0) + frac(abs(exact.numerator), exact.denominator)


def paren(value: Exact | str) -> str:
    """A negative number in parentheses, for use after an operator or under a power."""
    text = _written(value)
    return f"({text})" if text.startswith("-") else text


def signed(value: Exact | str) -> str:
    """A term to append to a sum: `+ 0.12` or `- 0.12`."""
    text = _written(value)
    return f"- {text[1:]}" if text.startswith("-") else f"+ {text}"


def grouped(value: Exact, places: int | None = None) -> str:
    """With commas between the thousands."""
    return with_commas(num(value, places))


def with_commas(written: str) -> str:
    """A written number with its thousands grouped. A fraction or a word is left as it is."""
    if len(written) < 4 or written[1] == "." or not _IN_THOUSANDS.fullmatch(written):
        return written
    return f"{Decimal(written):,f}"


def money(value: Exact, places: int | None = None) -> str:
    return ("-" if value < 0 else "") + r"\$" + grouped(value, places).lstrip("-")


def percent(share: Exact, places: int | None = None) -> str:
    """A share as a percentage: 0.125 becomes 12.5%."""
    return num(100 * fraction(share), places) + "%"


def listing(items: Iterable[str], empty: str = "none", last: str = "and") -> str:
    """`A, B and C`."""
    *first, final = list(items) or [empty]
    return f"{', '.join(first)} {last} {final}" if first else final


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """`1 case` or `3 cases`."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def _written(value: Exact | str) -> str:
    return value if isinstance(value, str) else num(value)
