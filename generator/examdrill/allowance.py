"""How far right working can stray when its intermediate values are kept to four places."""

import decimal
from collections.abc import Callable, Iterable
from decimal import Context, Decimal
from fractions import Fraction
from itertools import product

from examdrill.worked import Worked

KEPT_PLACES = 4

_CALCULATOR = Context(prec=32, rounding=decimal.ROUND_HALF_UP)
_WIDE = Context(prec=200, rounding=decimal.ROUND_HALF_UP)
# 3 x (1/24) is 0.12499... here, and has to round as the 0.125 that it is.
_NOISE = Decimal("1e-20")
_OPERATIONS: dict[str, Callable[..., Decimal]] = {
    "+": _CALCULATOR.add,
    "-": _CALCULATOR.subtract,
    "*": _CALCULATOR.multiply,
    "/": _CALCULATOR.divide,
    "^": _CALCULATOR.power,
    "neg": _CALCULATOR.minus,
    "abs": _CALCULATOR.abs,
    "exp": _CALCULATOR.exp,
    "ln": _CALCULATOR.ln,
    "sqrt": _CALCULATOR.sqrt,
}


def reach(routes: Iterable[Worked], places: int) -> tuple[Decimal, Decimal]:
    """The lowest and highest answers, to `places`, that any of the routes can end in.

    Each value on the way may be rounded or not. The last one is rounded only once, to `places`.
    """
    ends = [end for route in routes for end in _results(route)]
    return _to_places(min(ends), places), _to_places(max(ends), places)


def _results(step: Worked) -> list[Decimal]:
    if not step.operands:
        return [_CALCULATOR.divide(*step.value.as_integer_ratio())]
    results = []
    for operands in product(*map(_as_written_down, step.operands)):
        try:
            result = _OPERATIONS[step.operation](*operands)
        except decimal.DecimalException:
            continue
        # Nobody rounds a divisor, or what a logarithm is taken of, to zero.
        if result.is_finite():
            results.append(result)
    return results


def _as_written_down(step: Worked) -> set[Decimal]:
    """The extremes of a value on the way. A printed figure is copied whole."""
    results = _results(step)
    low, high = min(results), max(results)
    if not step.operands and not isinstance(step.value, Fraction):
        return {low}
    return {min(low, _to_places(low, KEPT_PLACES)), max(high, _to_places(high, KEPT_PLACES))}


def _to_places(value: Decimal, places: int) -> Decimal:
    return _WIDE.quantize(_WIDE.quantize(value, _NOISE), Decimal((0, (1,), -places)))
