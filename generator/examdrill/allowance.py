"""How far right working can stray when its intermediate values are kept to four places."""

import decimal
from collections.abc import Callable, Iterable
from decimal import Context, Decimal
from fractions import Fraction
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from examdrill.worked import Worked

_CALCULATOR = Context(prec=28, rounding=decimal.ROUND_HALF_UP)
_WIDE = Context(prec=2000, rounding=decimal.ROUND_HALF_UP)
_KEPT = Decimal("0.0001")
# 3 x (1/24) is 0.12499... here, and has to round as the 0.125 that it is.
_NOISE = Decimal("1e-16")
# Whoever loses more than this share of an answer to rounding can see that four places are too few.
_WIDEST = Decimal("0.02")
_OPERATIONS: dict[str, Callable[..., Decimal]] = {
    "-": _CALCULATOR.subtract,
    "*": _CALCULATOR.multiply,
    "/": _CALCULATOR.divide,
    "^": _CALCULATOR.power,
    "neg": _CALCULATOR.minus,
    "abs": _CALCULATOR.abs,
    "exp": lru_cache(maxsize=1024)(_CALCULATOR.exp),
    "ln": lru_cache(maxsize=1024)(_CALCULATOR.ln),
    "sqrt": _CALCULATOR.sqrt,
    "above": lambda x, y: Decimal(x > y),
    "atleast": lambda x, y: Decimal(x >= y),
}


class _Results(NamedTuple):
    """A step's value with no rounding before it, and the extremes that rounding can give."""

    true: Decimal
    extremes: set[Decimal]


def reach(routes: Iterable[Worked], answer: Fraction, places: int) -> tuple[Decimal, Decimal]:
    """The lowest and highest answers, to `places`, that any of the routes can end in.

    Each value on the way may be rounded or not. The last one is rounded only once, to `places`.
    """
    target, last_place = _decimal(answer), Decimal((0, (1,), -places))
    ends = [target]
    with decimal.localcontext(_CALCULATOR):
        widest = max(_WIDEST * abs(target), 5 * last_place)
        for route in routes:
            true, extremes = _results(route)
            if abs(true - target) > _NOISE * (1 + abs(target)):
                raise ValueError(f"a route ends at {true:.10g}, not at its answer, {target:.10g}")
            ends += [end for end in extremes if abs(end - target) <= widest]
    return _rounded(min(ends), last_place), _rounded(max(ends), last_place)


def _results(step: Worked) -> _Results:
    if not step.operands:
        value = _decimal(step.value)
        return _Results(value, {value})
    if not step.operation:
        return _results(step.operands[0])
    operands = [_as_written_down(operand) for operand in step.operands]
    if step.operation == "+":
        sums = [sum([pick(term.extremes) for term in operands], Decimal(0)) for pick in (min, max)]
        return _Results(sum([term.true for term in operands], Decimal(0)), set(sums))
    apply = _OPERATIONS[step.operation]
    true = apply(*[operand.true for operand in operands])
    results = [true]
    for values in product(*[operand.extremes for operand in operands]):
        try:
            result = apply(*values)
        except decimal.DecimalException:
            continue
        # Nobody rounds a divisor, or what a logarithm is taken of, to zero.
        if result.is_finite():
            results.append(result)
    return _Results(true, {min(results), max(results)})


def _as_written_down(step: Worked) -> _Results:
    """A value on the way, which may be rounded. A printed figure is copied whole."""
    while step.operands and not step.operation:
        [step] = step.operands
    results = _results(step)
    if not step.operands and not isinstance(step.value, Fraction):
        return results
    values = [*results.extremes, *[_rounded(value, _KEPT) for value in results.extremes]]
    return _Results(results.true, {min(values), max(values)})


def _decimal(value: int | Decimal | Fraction) -> Decimal:
    if isinstance(value, Fraction):
        return _CALCULATOR.divide(value.numerator, value.denominator)
    return Decimal(value)


def _rounded(value: Decimal, last_place: Decimal) -> Decimal:
    return _WIDE.quantize(_WIDE.quantize(value, _NOISE), last_place)
