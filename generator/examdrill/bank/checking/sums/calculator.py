"""The value of one side of a sum, if it is all numbers and has only one reading."""

import re
from decimal import Context, Decimal, DecimalException, localcontext
from functools import lru_cache

Tokens = tuple[str, ...]

NUMERAL = r"(?:[1-9]\d{0,2}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?|\.\d+"
CALCULATOR = Context(prec=50, Emax=1000, Emin=-1000)

_CLOSING = {"(": ")", "[": "]", "{": "}", r"\{": r"\}", "|": "|", r"\lvert": r"\rvert"}
_BARS = ("|", r"\lvert")
_FUNCTIONS = (r"\ln", r"\log", r"\exp")
_STARTS_FACTOR = {*_CLOSING, *_FUNCTIONS, r"\frac", r"\sqrt", r"\max", r"\min", "e"}

is_numeral = re.compile(NUMERAL, re.ASCII).fullmatch


class _Unclear(Exception):
    """There is a symbol, or something that people read in two ways."""


def number(numeral: str) -> Decimal:
    return Decimal(numeral.replace(",", ""))


@lru_cache(maxsize=4096)
def value_of(
    side: Tokens, log_base: int | None = None, instead: tuple[tuple[str, Decimal], ...] = ()
) -> Decimal | None:
    r"""`log_base` is that of a bare \log, by default e. `instead` gives numerals other values."""
    reader = _Reader(side, log_base, dict(instead))
    try:
        with localcontext(CALCULATOR):
            value = reader.sum()
    except (_Unclear, DecimalException, RecursionError):
        return None
    return value if not reader.next and value.is_finite() else None


class _Reader:
    def __init__(self, side: Tokens, log_base: int | None, instead: dict[str, Decimal]) -> None:
        self.tokens = (*side, "")
        self.at = 0
        self.next = self.tokens[0]
        self.log_base = log_base
        self.instead = instead
        self.in_bars = False

    def take(self, expected: str = "") -> str:
        token = self.next
        if not token or (expected and token != expected):
            raise _Unclear
        self.at += 1
        self.next = self.tokens[self.at]
        return token

    def sum(self) -> Decimal:
        value = self.product()
        while self.next in ("+", "-"):
            value = value + self.product() if self.take() == "+" else value - self.product()
        return value

    def product(self) -> Decimal:
        value, divided = self.signed(), False
        while True:
            if self.next in ("*", "/"):
                divided = self.take() == "/"
                value = value / self.signed() if divided else value * self.signed()
            elif not self.factor_follows():
                return value
            elif divided or self.is_mixed_number():
                raise _Unclear
            else:
                value *= self.power()

    def factor_follows(self) -> bool:
        """Whether a product is implied. A bare group is no factor: 1{}000 prints as 1000."""
        if self.next == "{" or (self.next == "|" and self.in_bars):
            return False
        if self.next in _STARTS_FACTOR:
            return True
        return self.tokens[self.at - 1] == ")" and bool(is_numeral(self.next))

    def is_mixed_number(self) -> bool:
        ahead = "".join(self.tokens[self.at - 1 : self.at + 7])
        return self.next == r"\frac" and bool(re.fullmatch(r"\d+\\frac{\d+}{\d+}", ahead))

    def signed(self) -> Decimal:
        if self.next in ("+", "-"):
            return -self.signed() if self.take() == "-" else self.signed()
        return self.power()

    def power(self) -> Decimal:
        value = self.atom()
        if self.next == "^":
            self.take()
            value **= self.argument()
        if self.next == "%":
            self.take()
            value /= 100
        return value

    def argument(self) -> Decimal:
        """TeX takes a group, or else one character: 2^10 does not print as a tenth power."""
        if self.next != "{" and len(self.next) != 1:
            raise _Unclear
        return self.atom()

    def atom(self) -> Decimal:
        token = self.take()
        if is_numeral(token):
            return self.instead[token] if token in self.instead else number(token)
        if token in _CLOSING:
            outer, self.in_bars = self.in_bars, token == "|"
            value = self.sum()
            self.take(_CLOSING[token])
            self.in_bars = outer
            return abs(value) if token in _BARS else value
        if token == r"\frac":
            return self.argument() / self.argument()
        if token == r"\sqrt":
            return self.argument().sqrt()
        # Alone or squared, e is as likely to be a residual.
        if token == "e" and self.next == "^" and self.tokens[self.at + 1] != "2":
            self.take()
            return self.argument().exp()
        if token in _FUNCTIONS:
            return self.function(token)
        if token in (r"\max", r"\min"):
            return max(self.several()) if token == r"\max" else min(self.several())
        raise _Unclear

    def function(self, name: str) -> Decimal:
        base = Decimal(self.log_base) if name == r"\log" and self.log_base else None
        if name == r"\log" and self.next == "_":
            self.take()
            base = self.argument()
        if self.next in ("(", "["):
            value = self.atom()
            is_unclear = self.next == "^"
        else:
            value = self.power()
            is_unclear = self.next == "/" or (self.factor_follows() and self.next not in _FUNCTIONS)
        if is_unclear:
            raise _Unclear
        if name == r"\exp":
            return value.exp()
        return value.ln() if base is None else value.ln() / base.ln()

    def several(self) -> list[Decimal]:
        start, opening = self.at, self.take()
        if opening not in ("(", "[", r"\{"):
            raise _Unclear
        values = [self.sum()]
        while self.next in (",", ", "):
            self.take()
            values.append(self.sum())
        self.take(_CLOSING[opening])
        inside = self.tokens[start : self.at]
        # With no space after its commas, (100,200) may be one number or two.
        if ", " not in inside and any("," in token[1:] for token in inside):
            raise _Unclear
        return values
