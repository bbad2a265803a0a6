"""A number that keeps its calculation."""

import operator
from collections.abc import Callable, Iterable
from typing import Any

from examdrill.exact import Exact, exp, fraction, ln, sqrt


def _alike(apply: Callable[[Any, Any], Exact]) -> Callable[[Exact, Exact], Exact]:
    """Decimals stay decimals, and so keep their places, until one meets a Fraction."""

    def applied(x: Exact, y: Exact) -> Exact:
        if type(x) is type(y) or type(x) is int or type(y) is int:
            return apply(x, y)
        return apply(fraction(x), fraction(y))

    return applied


def _power(base: Exact, exponent: Exact) -> Exact:
    if exponent != int(exponent):
        return exp(fraction(exponent) * ln(base))
    return base ** int(exponent) if base and exponent > 0 else fraction(base) ** int(exponent)


_OPERATIONS: dict[str, Callable[..., Exact]] = {
    "+": _alike(operator.add),
    "-": _alike(operator.sub),
    "*": _alike(operator.mul),
    "/": lambda top, bottom: fraction(top) / fraction(bottom),
    "^": _power,
    "neg": operator.neg,
    "abs": abs,
    "exp": exp,
    "ln": ln,
    "sqrt": sqrt,
}


class Worked:
    """An exact `value`, and the `operation` on `operands` that gave it. Start with `worked`."""

    __slots__ = ("_value", "operands", "operation")

    def __init__(
        self, value: Exact | None, operation: str = "", operands: tuple["Worked", ...] = ()
    ) -> None:
        self._value = value
        self.operation = operation
        self.operands = operands

    @property
    def value(self) -> Exact:
        # Exact powers are slow, and a route that is only allowed for never needs them.
        if self._value is None:
            self._value = _OPERATIONS[self.operation](*[step.value for step in self.operands])
        return self._value

    def __add__(self, other: "Operand") -> "Worked":
        return _applied("+", self, worked(other))

    def __radd__(self, other: Exact) -> "Worked":
        return worked(other) + self

    def __sub__(self, other: "Operand") -> "Worked":
        return _applied("-", self, worked(other))

    def __rsub__(self, other: Exact) -> "Worked":
        return worked(other) - self

    def __mul__(self, other: "Operand") -> "Worked":
        return _applied("*", self, worked(other))

    def __rmul__(self, other: Exact) -> "Worked":
        return worked(other) * self

    def __truediv__(self, other: "Operand") -> "Worked":
        return _applied("/", self, worked(other))

    def __rtruediv__(self, other: Exact) -> "Worked":
        return worked(other) / self

    def __pow__(self, other: "Operand") -> "Worked":
        return _applied("^", self, worked(other))

    def __neg__(self) -> "Worked":
        return _applied("neg", self)

    def __abs__(self) -> "Worked":
        return _applied("abs", self)

    def exp(self) -> "Worked":
        return _applied("exp", self)

    def ln(self) -> "Worked":
        return _applied("ln", self)

    def sqrt(self) -> "Worked":
        return _applied("sqrt", self)


Operand = Worked | Exact


def worked(value: Operand) -> Worked:
    """A figure to calculate with: `100 * (worked(b).exp() - 1)`."""
    return value if isinstance(value, Worked) else Worked(value)


def added(terms: Iterable[Operand]) -> Worked:
    """The sum of one or more terms."""
    first, *rest = map(worked, terms)
    return sum(rest, first)


def _applied(operation: str, *operands: Worked) -> Worked:
    return Worked(None, operation, operands)
