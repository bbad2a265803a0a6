"""Says back what a typed calculation comes to, before it is marked."""

from fractions import Fraction

from examdrill.errors import Unreadable
from examdrill.model.marker import MAX_ANSWER_LENGTH
from examdrill.model.parts import AnyPart, Count, Number
from examdrill.numbers.exact import rounded
from examdrill.numbers.notation import UNDEFINED, num, trimmed, with_commas

_LEAST_PLACES = 6
_SPARE_PLACES = 2


def echo(part: AnyPart, typed: str) -> str:
    """Plain text, which is empty if there is nothing to say."""
    if not isinstance(part, Number | Count) or not 0 < len(typed.strip()) <= MAX_ANSWER_LENGTH:
        return ""
    try:
        said = _number(part, typed) if isinstance(part, Number) else _figure(part.read(typed))
    except Unreadable:
        return ""
    if said and part.unit and part.unit.scale > 1:
        return f"{said}, in {part.unit.scale:,}s"
    return "" if said == typed.strip() else said


def _number(part: Number, typed: str) -> str:
    # What 1,250 means to the marker depends on the size of the key, so neither size is assumed.
    quantity = part.quantity(typed, is_grouped=False)
    if (value := quantity.value) != part.quantity(typed, is_grouped=True).value:
        return ""
    if value is None:
        return UNDEFINED
    figure = _figure(value, part.places)
    if quantity.may_be_share:
        return f"{figure}, or {_figure(100 * value, part.places)}%" if abs(value) <= 1 else figure
    return figure + "%" * part.percent


def _figure(value: Fraction, asked: int | None = None) -> str:
    places = max(_LEAST_PLACES, (asked or 0) + _SPARE_PLACES)
    if (near := rounded(value, places)) == value:
        return with_commas(trimmed(value))
    return f"about {with_commas(num(near))}"
