"""How far right working can stray when its intermediate values are kept to four places."""

import decimal
from collections.abc import Callable, Iterable
from decimal import Context, Decimal
from fractions import Fraction
from functools import lru_cache
from itertools import product

from examdrill.numbers.worked import Worked

_CALCULATOR = Context(prec=28, rounding=decimal.ROUND_HALF_UP)
_WIDE = Context(prec=2000, rounding=decimal.ROUND_HALF_UP)
_ZERO = Decimal(0)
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


# A step's value with no rounding before it, then the lowest and highest that rounding can give.
_Results = tuple[Decimal, Decimal, Decimal]


def reach(routes: Iterable[Worked], answer: Fraction, places: int) -> tuple[Decimal, Decimal]:
    """The lowest and highest answers, to `places`, that any of the routes can end in.

    Each value on the way may be rounded or not. The last one is rounded only once, to `places`.
    """
    target, last_place = _decimal(answer), Decimal((0, (1,), -places))
    ends = [target]
    written: dict[Worked, _Results] = {}
    with decimal.localcontext(_CALCULATOR):
        widest = max(_WIDEST * abs(target), 5 * last_place)
        for route in routes:
            true, *extremes = _results(route, written)
            if abs(true - target) > _NOISE * (1 + abs(target)):
                raise ValueError(f"a route ends at {true:.10g}, not at its answer, {target:.10g}")
            ends += [end for end in extremes if abs(end - target) <= widest]
    return _rounded(min(ends), last_place), _rounded(max(ends), last_place)


def _results(step: Worked, written: dict[Worked, _Results]) -> _Results:
    if not step.operands:
        value = _decimal(step.value)
        return value, value, value
    if not step.operation:
        return _results(step.operands[0], written)
    trues, lows, highs = zip(*[_as_written_down(o, written) for o in step.operands], strict=True)
    if step.operation == "+":
        return sum(trues, _ZERO), sum(lows, _ZERO), sum(highs, _ZERO)
    apply = _OPERATIONS[step.operation]
    results = [true := apply(*trues)]
    for values in set(product(*zip(lows, highs, strict=True))) - {trues} if lows != highs else ():
        try:
            result = apply(*values)
        except decimal.DecimalException:
            continue
        # Nobody rounds a divisor, or what a logarithm is taken of, to zero.
        if result.is_finite():
            results.append(result)
    return true, min(results), max(results)


def _as_written_down(step: Worked, written: dict[Worked, _Results]) -> _Results:
    """A value on the way, which may be rounded. A printed figure is copied whole."""
    while step.operands and not step.operation:
        [step] = step.operands
    if not step.operands and type(step.value) is not Fraction:
        value = _decimal(step.value)
        return value, value, value
    if step not in written:
        true, low, high = _results(step, written)
        kept = _rounded(low, _KEPT)
        top = kept if low == high else _rounded(high, _KEPT)
        written[step] = true, min(low, kept), max(high, top)
    return written[step]


def _decimal(value: int | Decimal | Fraction) -> Decimal:
    if isinstance(value, int | Decimal):
        return Decimal(value)
    return _CALCULATOR.divide(value.numerator, value.denominator)


def _rounded(value: Decimal, last_place: Decimal) -> Decimal:
    return _WIDE.quantize(_WIDE.quantize(value, _NOISE), last_place)
