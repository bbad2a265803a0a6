"""The value of a typed number: its statements, in the part's unit, which must all agree."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from examdrill.errors import Unreadable
from examdrill.numbers.exact import rounded
from examdrill.typed.arithmetic import evaluate
from examdrill.typed.phrases import phrases
from examdrill.typed.statements import (
    OTHER_UNITS,
    TWO_DIRECTIONS,
    Asked,
    Statement,
    read_statements,
)

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen twenty"""
SPELLED = {word: str(value) for value, word in enumerate(_SMALL.split())} | {
    "half": "1/2",
    "one half": "1/2",
    "one-half": "1/2",
}
_NOTHING = phrases("none | nil | nobody")
_UNDEFINED = phrases("undefined | not defined | undef")

_MOST_STATEMENTS = 12

_PLAIN = re.compile(r"-?[0-9]{1,30}(?:\.([0-9]{1,30}))?")
_AMOUNT_SPELLINGS = [
    (re.compile(pattern), spelling)
    for pattern, spelling in (
        (r" ?(?:per ?cent|pct)\b", "%"),
        (r"^(?:minus|negative) ", "-"),
        (r"^plus ", "+"),
        (r"^(\d+) (?:out of|of|in) (\d+)$", r"\1/\2"),
        (r"^(-?)(\d+) (\d\d?/\d\d?)$", r"\1(\2+\3)"),
    )
]
_ODDS = re.compile(r"^([\d.]+) ?(?::|to) ?([\d.]+)$")
_LITERAL = re.compile(r"[-+( ]*(?:[\d.,' ]+|[\d.]+(?:e|\*10\^)\(?[-+]?\d+)[) ]*%?\)?")
_WRITTEN = re.compile(r"(?:[.,]([\d ]*))?(?:(?:e|\*10\^)\(?([-+]?\d+))?[) %]*$")
_BESIDE = re.compile(r"([\d.]+%?) ?\(([^()]+)\)")
_ROUNDED_TERM = re.compile(r"\.\d\d")
_GROUPED = re.compile(r"[-+ ]*[1-9]\d{0,2}(?:,\d{3})+")
_TIMES_100 = re.compile(r"(?<![\d./])100 ?[*x(]|[*x] ?100(?![\d.])")
_DOT_OR_THOUSANDS = re.compile(r"[1-9]\d{0,2}\.(?!000)\d{3}")


class Quantity(NamedTuple):
    """A typed value in the part's own unit; None is "undefined".

    `places` is how many it was written to, or None for a calculation. A calculation that
    `may_be_share` is of a percentage, and does not say whether it has been multiplied by 100.
    """

    value: Fraction | None
    places: int | None = None
    says_unit: bool = False
    may_be_share: bool = False
    has_rounded_terms: bool = False


def read_quantity(typed: str, asked: Asked) -> Quantity:
    """Raises Unreadable, with a message that depends on what is asked, and not on the key."""
    if (plain := _PLAIN.fullmatch(typed.strip())) and not (asked.is_count and plain[1]):
        return Quantity(evaluate(plain[0]), len(plain[1] or ""))
    statements = read_statements(typed, asked)
    direction = _direction(statements, asked)
    is_checked = len(statements) > 1
    quantities = [_quantity(s, direction, asked, is_checked=is_checked) for s in statements]
    return _agreed(quantities, asked, any(s.is_alternative for s in statements))


def _direction(statements: Sequence[Statement], asked: Asked) -> int:
    """1 for a rise and -1 for a fall, said once for the whole answer, or else 0."""
    directions = {statement.direction for statement in statements} - {0}
    if directions and not asked.change:
        raise Unreadable(
            "A word for a rise or a fall could change the value. Type the number alone, with the "
            "sign that the part asks for."
        )
    if len(directions) > 1:
        raise Unreadable(TWO_DIRECTIONS)
    return sum(directions)


def _quantity(statement: Statement, direction: int, asked: Asked, *, is_checked: bool) -> Quantity:
    """A statement that `is_checked` must agree with another, which settles what 1,275 means."""
    unit, amount = asked.unit, statement.amount
    if amount in _UNDEFINED and not asked.is_count:
        return Quantity(None)
    has_dollars = "$" in amount
    if (has_dollars and not (unit and unit.is_money)) or (statement.scale > 1 and not unit):
        raise Unreadable(OTHER_UNITS)
    amount = _arithmetic(amount.replace("$", "").strip(), asked)
    names_unit = statement.names_unit or has_dollars
    is_literal = bool(_LITERAL.fullmatch(amount))
    is_percentage = "%" in amount
    if is_literal and is_percentage and (asked.is_count or (unit and unit.is_measured)):
        raise Unreadable("This part does not ask for a percentage.")
    is_dollars = bool(unit and unit.is_money and (names_unit or unit.scale == 1))
    is_whole = asked.is_count or asked.places == 0 or is_dollars or asked.is_grouped
    is_whole = is_whole or (is_checked and not is_literal)
    value = evaluate(amount, whole=is_whole)
    if (beside := _BESIDE.fullmatch(amount)) and beside[1] != beside[2]:
        outer, inner = (evaluate(piece, whole=is_whole) for piece in beside.groups())
        if 100 * abs(outer - inner) <= abs(outer):
            raise Unreadable("That could be a product, or one number twice. Add * or =.")
    if direction:
        value = _directed(value, statement, direction, asked)
    factor = Fraction(100 if asked.percent and is_percentage else 1)
    if unit and (names_unit or statement.scale > 1):
        factor *= Fraction(statement.scale, unit.scale)
    return Quantity(
        value * factor,
        _places(amount, factor / (100 if is_percentage else 1)) if is_literal else None,
        says_unit=is_percentage or names_unit or statement.scale > 1,
        may_be_share=asked.percent
        and not (is_literal or is_percentage or _TIMES_100.search(amount)),
        has_rounded_terms=len(_ROUNDED_TERM.findall(amount)) > 1,
    )


def _arithmetic(amount: str, asked: Asked) -> str:
    """An amount in symbols alone."""
    if (asked.is_count and amount in _NOTHING) or (asked.change and amount == "no"):
        return "0"
    amount = SPELLED.get(amount, amount)
    if asked.is_count:
        if _DOT_OR_THOUSANDS.fullmatch(amount):
            whole = amount.replace(".", "")
            raise Unreadable(f"A count is a whole number. For {whole}, omit the dot.")
        if re.fullmatch(rf"\d+ (?:out of|of|in) \d+|\d+ ?/ ?{asked.out_of}", amount):
            raise Unreadable("Type the count alone.")
    for pattern, spelling in _AMOUNT_SPELLINGS:
        amount = pattern.sub(spelling, amount)
    return _ODDS.sub(r"\1/\2", amount) if asked.takes_ratios else amount


def _directed(value: Fraction, statement: Statement, direction: int, asked: Asked) -> Fraction:
    """The value in the part's own sense, from one that came with a word such as "falls"."""
    if direction < 0 and (
        statement.amount.startswith("+") or (value < 0 and statement.direction_leads)
    ):
        raise Unreadable("The sign and the words could disagree. Type the number with its sign.")
    change = -abs(value) if direction < 0 else value
    return -change if asked.change == "fall" else change


def _places(literal: str, factor: Fraction) -> int:
    """The places of a written number, once it is multiplied by a power of ten."""
    written = _WRITTEN.search(literal)
    decimals, exponent = written.groups("") if written else ("", "")
    places = 0 if _GROUPED.fullmatch(literal) else len(decimals.replace(" ", ""))
    return places - int(exponent or 0) - _power_of_ten(factor)


def _power_of_ten(factor: Fraction) -> int:
    return len(str(factor.numerator)) - len(str(factor.denominator))


def _agreed(quantities: Sequence[Quantity], asked: Asked, as_alternatives: bool) -> Quantity:
    """The one value to mark, which all the others must agree with to the digits written."""
    if len(quantities) == 1:
        return quantities[0]
    if len(quantities) > _MOST_STATEMENTS:
        raise Unreadable("That is too much working. Type its last line.")
    latest_first = quantities[::-1]
    for answer in sorted(latest_first, key=lambda quantity: _fitness(quantity, asked)):
        if all(
            any(_agree(answer, r, asked, as_alternatives) for r in _readings(other, answer, asked))
            for other in quantities
        ):
            return answer
    raise Unreadable("That gives two values that differ. Type the one that you mean.")


def _fitness(quantity: Quantity, asked: Asked) -> tuple[int, int]:
    """Lowest for a number with the places asked for, then a calculation, then a longer number."""
    if quantity.places is None:
        return 1, not quantity.says_unit
    if asked.places is not None and quantity.places >= asked.places:
        return 0, not quantity.says_unit
    return 2, -quantity.places


def _readings(working: Quantity, answer: Quantity, asked: Asked) -> Iterator[Quantity]:
    """Working that names no unit may be on the other side of a percentage, or of the scale."""
    yield working
    if working.value is None or working.says_unit:
        return
    if asked.percent:
        factor = Fraction(100)
    elif asked.unit and asked.unit.is_measured:
        factor = Fraction(1, asked.unit.scale)
    else:
        factor = Fraction(1, 100 if answer.says_unit and working.places is None else 1)
    places = None if working.places is None else working.places - _power_of_ten(factor)
    yield Quantity(working.value * factor, places)


def _agree(answer: Quantity, other: Quantity, asked: Asked, as_alternatives: bool) -> bool:
    if answer.value is None or other.value is None or answer.value == other.value:
        return answer.value == other.value
    written = [places for places in (answer.places, other.places) if places is not None]
    places = min(written, default=asked.places)
    if asked.is_count or places is None or places < 0:
        return False
    has_places = asked.places is not None and places >= asked.places
    if as_alternatives and (len(written) != 1 or not has_places):
        return False
    short = rounded(answer.value, places)
    if len(written) == 1:
        # 57.33 + 13.33 = 70.67, where both terms are rounded too.
        halves = 2 if other.has_rounded_terms and has_places and not as_alternatives else 1
        is_near = 2 * abs(answer.value - other.value) * 10**places <= halves
    else:
        is_near = short == rounded(other.value, places)
    # "0.5 = 0.47" is two guesses, and not one number rounded.
    return is_near and (has_places or len(short.as_tuple().digits) > 1)
