"""A small, bounded reader of typed arithmetic. It computes exact values and runs nothing."""

import operator
import re
from collections.abc import Callable, Mapping
from fractions import Fraction

from examdrill.errors import Unreadable
from examdrill.numbers.exact import exp, fraction, ln, mean, rounded, settled, sqrt, total

_MAX_DEPTH = 30
_MAX_ARGUMENTS = 100
_MAX_EXPONENT = 200
# Python refuses to write an integer of over 4,300 digits.
_MAX_BITS = 10_000

_TOKEN = re.compile(
    r"""\s*( \[[^\]]*\]
           | [1-9][0-9]{0,2}(?:[ '][0-9]{3})+(?:[.,][0-9]+)?(?![0-9/])
           | [0-9]*\.[0-9]{3}(?:[ ][0-9]{3})+(?![0-9/.,])
           | (?:[0-9]+(?:[.,][0-9]+)*\.?|[.,][0-9]+)(?:e[-+]?[0-9]+)?
           | log(?:2|10)(?=[ ]?\() | [a-z]+ | \*\* | \S )""",
    re.VERBOSE,
)
_PLAIN = re.compile(r"(-?[0-9]{1,30})(?:\.([0-9]{1,30}))?")
_COMMA_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:,\d{3})+(?:\.\d*)?")
_DOT_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:(?:\.\d{3})+,\d+|(?:\.\d{3}){2,})")
_TWO_WAYS = re.compile(r"[1-9]\d{0,2},\d{3}")
_DECIMAL = re.compile(r"\d*[.,]?\d*")


class Undefined(Unreadable):
    """The arithmetic divides by zero."""


def evaluate(
    text: str, *, whole: bool = False, variables: Mapping[str, Fraction] | None = None
) -> Fraction:
    """The value of tidied arithmetic. With `whole`, 1,250 can only be a thousand and more."""
    if plain := _PLAIN.fullmatch(text):
        decimals = plain[2] or ""
        return Fraction(int(plain[1] + decimals), 10 ** len(decimals))
    if ";" not in text and _CALL.search(text):
        # In a formula a comma parts the arguments, unless semicolons do.
        text = text.replace(",", ";")
    return settled(_Parser(text, whole, variables or {}).read())


def _number(token: str, whole: bool) -> Fraction:
    digits, _, exponent = token.replace(" ", "").replace("'", "").partition("e")
    if len(token) > 100 or abs(int(exponent or 0)) > _MAX_EXPONENT:
        raise Unreadable("That number is too large or too small to work with.")
    if _TWO_WAYS.fullmatch(digits) and not whole:
        raise Unreadable(
            f"{digits} could mean {digits.replace(',', '')} or {digits.replace(',', '.')}. "
            "Type it without the comma."
        )
    if _COMMA_THOUSANDS.fullmatch(digits):
        digits = digits.replace(",", "")
    elif _DOT_THOUSANDS.fullmatch(digits):
        digits = digits.replace(".", "")
    if not _DECIMAL.fullmatch(digits):
        raise Unreadable(f"{token} is not one number.")
    return Fraction(digits.replace(",", ".")) * Fraction(10) ** int(exponent or 0)


def _bounded(value: Fraction) -> Fraction:
    if value.numerator.bit_length() + value.denominator.bit_length() > _MAX_BITS:
        raise Unreadable("That number is too large or too small to work with.")
    return value


def _exp(value: Fraction) -> Fraction:
    if abs(value) > _MAX_EXPONENT:
        raise Unreadable("That power is too large to work with.")
    return exp(value)


def _power(base: Fraction, exponent: Fraction) -> Fraction:
    size = base.numerator.bit_length() + base.denominator.bit_length()
    if abs(exponent) > _MAX_EXPONENT or size * abs(exponent) > _MAX_BITS:
        raise Unreadable("That power is too large to work with.")
    return base ** int(exponent) if exponent.denominator == 1 else _exp(exponent * ln(base))


def _sum_of_squares(*values: Fraction) -> Fraction:
    return total(value**2 for value in values)


def _round(value: Fraction, places: Fraction) -> Fraction:
    if places not in range(31):
        raise Unreadable("ROUND takes from 0 to 30 places here.")
    return fraction(rounded(value, int(places)))


def _product(*factors: Fraction) -> Fraction:
    product = Fraction(1)
    for factor in factors:
        product = _bounded(product * factor)
    return product


_FUNCTIONS: dict[str, Callable[[Fraction], Fraction]] = {
    "exp": _exp,
    "ln": ln,
    "log": ln,
    "log2": lambda value: ln(value) / ln(2),
    "log10": lambda value: ln(value) / ln(10),
    "sqrt": sqrt,
    "abs": abs,
}
# A spreadsheet's functions of several arguments.
_FORMULAS: dict[str, Callable[..., Fraction]] = {
    "sum": lambda *values: total(values),
    "sumsq": _sum_of_squares,
    "average": lambda *values: mean(values),
    "product": _product,
    "power": _power,
    "round": _round,
}
# For a part's `carry` alone.
_COMPARISONS = {"above": operator.gt, "atleast": operator.ge}
_CALL = re.compile(rf"(?:{'|'.join(_FORMULAS)}) ?\(")


class _Parser:
    def __init__(self, text: str, whole: bool, variables: Mapping[str, Fraction]) -> None:
        self.tokens = ["", *reversed(_TOKEN.findall(text))]
        self.whole = whole
        self.variables = variables
        self.depth = 0

    def read(self) -> Fraction:
        try:
            value = self._sum()
        except ZeroDivisionError:
            raise Undefined("That divides by zero.") from None
        except ValueError as error:
            raise Unreadable(f"That has no value: {error}.") from None
        if self.tokens[-1]:
            raise self._unexpected(self.tokens[-1])
        return value

    def _take(self, *wanted: str) -> str:
        return self.tokens.pop() if self.tokens[-1] in wanted else ""

    def _sum(self) -> Fraction:
        value = self._product()
        while sign := self._take("+", "-"):
            term = self._product()
            value = _bounded(value + term if sign == "+" else value - term)
        return value

    def _product(self) -> Fraction:
        value, sign = self._signed(), ""
        while True:
            previous, sign = sign, self._take("*", "x", "/")
            if not sign and self.tokens[-1] not in ("(", *_FUNCTIONS):
                return value
            if not sign and previous == "/":
                raise Unreadable("a/b(c) reads two ways. Add * or more parentheses.")
            factor = self._signed()
            value = _bounded(value / factor if sign == "/" else value * factor)

    def _signed(self) -> Fraction:
        self.depth += 1
        if self.depth > _MAX_DEPTH:
            raise Unreadable("That is nested too deeply.")
        if sign := self._take("+", "-"):
            value = self._signed() * (-1 if sign == "-" else 1)
        else:
            value = self._atom()
            if self._take("%"):
                value /= 100
            if self._take("^", "**"):
                value = _power(value, self._signed())
        self.depth -= 1
        return value

    def _atom(self) -> Fraction:
        token = self.tokens.pop() if self.tokens[-1] else ""
        if token == "(":
            value = self._sum()
            if not self._take(")"):
                raise self._unexpected(self.tokens[-1])
            return value
        if token in _FUNCTIONS and self.tokens[-1] not in _FUNCTIONS:
            return _FUNCTIONS[token](self._atom())
        if (token in _FORMULAS or (self.variables and token in _COMPARISONS)) and self._take("("):
            return self._formula(token)
        if token == "e":
            return _exp(self._signed() if self._take("^", "**") else Fraction(1))
        if token.startswith("[") and token[1:-1] in self.variables:
            return self.variables[token[1:-1]]
        if re.match(r"[.,]?[0-9]", token):
            return _number(token, self.whole)
        raise self._unexpected(token)

    def _formula(self, name: str) -> Fraction:
        arguments = [self._sum()]
        while self._take(";") and len(arguments) < _MAX_ARGUMENTS:
            arguments.append(self._sum())
        if not self._take(")"):
            raise self._unexpected(self.tokens[-1])
        if name in ("power", "round", *_COMPARISONS) and len(arguments) != 2:
            raise Unreadable(f"{name.upper()} takes two numbers.")
        if name in _COMPARISONS:
            return Fraction(_COMPARISONS[name](*map(settled, arguments)))
        return _bounded(_FORMULAS[name](*arguments))

    def _unexpected(self, token: str) -> Unreadable:
        if not token:
            return Unreadable("That stops short of being a number.")
        if token.isalpha() and len(token) > 1:
            return Unreadable(
                f"'{token[:20]}' is not understood here. Type the number alone, in the units and "
                "with the sign that the part asks for."
            )
        return Unreadable("That is not one number, nor one calculation.")
