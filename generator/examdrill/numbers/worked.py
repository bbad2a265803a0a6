"""A number that keeps its calculation, which gives a key, its printed working and its carry."""

import operator
import re
from collections.abc import Callable, Iterable
from functools import reduce
from typing import Any

from examdrill.numbers.exact import Exact, exp, fraction, is_irrational, ln, rounded, settled, sqrt
from examdrill.numbers.notation import equals, grouped, num

_SPEC = re.compile(r"(=|tex)?(\d*),?")
_FOLLOWS = operator.attrgetter("follows")
_SUM, _PRODUCT, _POWER, _ATOM = range(4)
_RANKS = {"+": _SUM, "-": _SUM, "neg": _PRODUCT, "*": _PRODUCT, "^": _POWER, "exp": _POWER}
_FUNCTIONS = {
    "/": r"\frac{{{}}}{{{}}}",
    "abs": r"\lvert {} \rvert",
    "exp": "e^{{{}}}",
    "ln": r"\ln({})",
    "sqrt": r"\sqrt{{{}}}",
    "above": "[{} > {}]",
    "atleast": r"[{} \ge {}]",
}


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


_plus = _alike(operator.add)
_OPERATIONS: dict[str, Callable[..., Exact]] = {
    "": lambda value: value,
    "+": lambda *terms: reduce(_plus, terms),
    "-": _alike(operator.sub),
    "*": _alike(operator.mul),
    "/": lambda top, bottom: fraction(top) / fraction(bottom),
    "^": _power,
    "neg": operator.neg,
    "abs": abs,
    "exp": exp,
    "ln": ln,
    "sqrt": sqrt,
    "above": lambda x, y: int(settled(x) > settled(y)),
    "atleast": lambda x, y: int(settled(x) >= settled(y)),
}


class Worked:
    """An exact `value`, and the `operation` on `operands` that gave it. Start with `worked`.

    In an f-string, `{x}` is the value and `{x:2}` rounds it. For math, `{x:tex}` is the working,
    and `{x:=}` or `{x:=2}` is the working with its result. Thousands are always grouped.
    """

    __slots__ = ("_formula", "_shown", "_source", "_value", "follows", "operands", "operation")

    def __init__(
        self, value: Exact | None, operation: str = "", operands: tuple["Worked", ...] = ()
    ) -> None:
        self._value = value
        self.operation = operation
        self.operands = operands
        # Whether an earlier part's answer went into it.
        self.follows: bool = bool(operands) and any(map(_FOLLOWS, operands))
        self._shown: str | int | None = None
        self._source = self._formula = ""

    @property
    def value(self) -> Exact:
        # Exact powers are slow, and a route that is only allowed for never needs them.
        if self._value is None:
            self._value = _OPERATIONS[self.operation](*[step.value for step in self.operands])
        return self._value

    @property
    def formula(self) -> str:
        """The calculation as a part's `carry`, in which `[name]` is an earlier answer."""
        if self._source:
            return f"[{self._source}]"
        if not self._formula:
            self._formula = self._spelt_out()
        return self._formula

    def _spelt_out(self) -> str:
        if type(self._value) is int and not self.operands and self._value >= 0:
            return str(self._value)
        if not self.operands or not (self.follows or is_irrational(self.value)):
            plain = num(self.value, 40) if is_irrational(self.value) else num(self.value)
            return plain if plain.replace(".", "").isdigit() else f"({plain})"
        formulas = [operand.formula for operand in self.operands]
        if self.operation in ("", "neg"):
            return f"(-{formulas[0]})" if self.operation else formulas[0]
        if self.operation.isalpha():
            return f"{self.operation}({'; '.join(formulas)})"
        return f"({f' {self.operation} '.join(formulas)})"

    def result(self, places: int | None = None) -> "Worked":
        """The same number, which later working prints by its value, to `places` if given."""
        step = Worked(None, "", (self,))
        step._shown = places
        return step

    def shown(self, tex: str) -> "Worked":
        """The same number, which later working prints as `tex`."""
        step = Worked(None, "", (self,))
        step._shown = tex
        return step

    def as_answer(self, source: str) -> "Worked":
        """The same number, for which a learner's own answer to a part may stand."""
        step = Worked(self._value, "", (self,))
        step._source, step.follows = source, True
        return step

    def __format__(self, spec: str) -> str:
        if not (wanted := _SPEC.fullmatch(spec)):
            raise ValueError(f"'{spec}' is not a format for a worked number")
        form, digits = wanted.groups()
        places = int(digits) if digits else None
        if not form:
            return grouped(self.value, places)
        working = self._tex()[0]
        if form == "tex":
            return working
        sign = "=" if places is None else equals(self.value, places).split()[0]
        if sign == "=" and places is not None and self._shows_rounding():
            sign = r"\approx"
        return f"{working} {sign} {grouped(self.value, places)}"

    def __str__(self) -> str:
        return format(self, "")

    def __bool__(self) -> bool:
        return bool(self.value)

    def __add__(self, other: "Operand") -> "Worked":
        return Worked(None, "+", (self, worked(other)))

    def __radd__(self, other: Exact) -> "Worked":
        return worked(other) + self

    def __sub__(self, other: "Operand") -> "Worked":
        return Worked(None, "-", (self, worked(other)))

    def __rsub__(self, other: Exact) -> "Worked":
        return worked(other) - self

    def __mul__(self, other: "Operand") -> "Worked":
        return Worked(None, "*", (self, worked(other)))

    def __rmul__(self, other: Exact) -> "Worked":
        return worked(other) * self

    def __truediv__(self, other: "Operand") -> "Worked":
        return Worked(None, "/", (self, worked(other)))

    def __rtruediv__(self, other: Exact) -> "Worked":
        return worked(other) / self

    def __pow__(self, other: "Operand") -> "Worked":
        return Worked(None, "^", (self, worked(other)))

    def __neg__(self) -> "Worked":
        return Worked(None, "neg", (self,))

    def __abs__(self) -> "Worked":
        return Worked(None, "abs", (self,))

    def exp(self) -> "Worked":
        return Worked(None, "exp", (self,))

    def ln(self) -> "Worked":
        return Worked(None, "ln", (self,))

    def sqrt(self) -> "Worked":
        return Worked(None, "sqrt", (self,))

    def above(self, other: "Operand") -> "Worked":
        """1 if it is strictly the greater, and 0 if not."""
        return Worked(None, "above", (self, worked(other)))

    def at_least(self, other: "Operand") -> "Worked":
        return Worked(None, "atleast", (self, worked(other)))

    def _shows_rounding(self) -> bool:
        """Whether the working prints a figure to fewer places than it has."""
        if self.operation:
            return any(step._shows_rounding() for step in self.operands)
        return isinstance(self._shown, int) and rounded(self.value, self._shown) != settled(
            self.value
        )

    def _tex(self) -> tuple[str, int]:
        """The working, and how tightly it binds."""
        if not self.operation:
            shown = self._shown
            text = shown if isinstance(shown, str) else grouped(self.value, shown)
            return text, _PRODUCT if "/" in text else _ATOM
        pieces = [operand._tex() for operand in self.operands]
        texts, rank = [text for text, _ in pieces], _RANKS.get(self.operation, _ATOM)
        if self.operation == "+":
            rest = [f"- {text[1:]}" if text[0] == "-" else f"+ {text}" for text in texts[1:]]
            return " ".join([texts[0], *rest]), rank
        if self.operation == "-":
            return f"{texts[0]} - {_bracketed(*pieces[1], _PRODUCT)}", rank
        if self.operation == "*":
            left = f"({texts[0]})" if pieces[0][1] == _SUM else texts[0]
            return rf"{left} \times {_bracketed(*pieces[1], _PRODUCT)}", rank
        if self.operation == "^":
            is_tall = self.operands[0].operation in ("/", "ln")
            base = f"({texts[0]})" if is_tall else _bracketed(*pieces[0], _ATOM)
            return base + (f"^{texts[1]}" if len(texts[1]) == 1 else f"^{{{texts[1]}}}"), rank
        if self.operation == "neg":
            return f"-{_bracketed(*pieces[0], _PRODUCT)}", rank
        return _FUNCTIONS[self.operation].format(*texts), rank


Operand = Worked | Exact


def worked(value: Operand) -> Worked:
    """A figure to calculate with: `100 * (worked(b).exp() - 1)`."""
    return value if isinstance(value, Worked) else Worked(value)


def added(terms: Iterable[Operand]) -> Worked:
    """The sum of the terms, which is 0 if there are none."""
    steps = tuple(map(worked, terms)) or (worked(0),)
    return Worked(None, "+", steps) if len(steps) > 1 else steps[0]


def _bracketed(tex: str, rank: int, least: int) -> str:
    return f"({tex})" if rank < least or tex[0] == "-" else tex
