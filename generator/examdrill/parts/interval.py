"""An interval of numbers, each end open or closed."""

import re
from collections.abc import Iterable
from fractions import Fraction
from random import Random
from typing import ClassVar, Unpack

from msgspec import Struct

from examdrill.exact import Exact
from examdrill.notation import num
from examdrill.parts.arithmetic import evaluate, tidy
from examdrill.parts.base import RIGHT, WRONG, Judgement, Part, Teaching, Trap, Unreadable
from examdrill.parts.number import ExactText

_BRACKETED = re.compile(r"(?:[a-z ]+(?:[=∈:]| in) ?)?([(\[\]])(.+)([)\[\]])")
_END_SEPARATORS = (";", ", ", " to ", ",", " ")
_COMPARISON = re.compile(r" ?(<=|>=|=<|=>|<|>) ?")
_INFINITE = re.compile(r"([-+]?) ?(?:inf|infinity|∞|oo)")
_UNKNOWN = re.compile(r"[a-z]+")
_HOW = "Give an interval with its brackets, such as (1, 2], or as 1 < c <= 2."


class Span(Struct, frozen=True):
    """The ends as written; None is an end at infinity."""

    low: ExactText | None
    high: ExactText | None
    low_closed: bool
    high_closed: bool

    @property
    def ends(self) -> tuple[Fraction | None, ...]:
        return tuple(None if end is None else Fraction(end) for end in (self.low, self.high))


def span(opening: str, low: Exact | None, high: Exact | None, closing: str) -> Span:
    """An interval as it is written: `span("(", low, high, "]")`. None is an infinite end."""
    return Span(
        None if low is None else num(low),
        None if high is None else num(high),
        opening == "[" and low is not None,
        closing == "]" and high is not None,
    )


class Interval(Part[Span], frozen=True, kw_only=True, tag="interval"):
    kind: ClassVar[str] = "interval"

    answer: Span

    @property
    def expected(self) -> Span:
        return self.answer

    @property
    def instruction(self) -> str:
        return "Give an interval: a square bracket includes its end, and a round one does not."

    @property
    def how_to_type(self) -> str:
        return "Type an interval such as [1, 2) or 1 <= c < 2; inf stands for no end."

    def read(self, typed: str) -> Span:
        text = tidy(typed).rstrip(".")
        if bracketed := _BRACKETED.fullmatch(text):
            opening, inner, closing = bracketed.groups()
            for separator in _END_SEPARATORS:
                if len(ends := inner.strip().split(separator)) == 2:
                    return span(opening, _end(ends[0], "-"), _end(ends[1], "+"), closing)
        return _from_inequalities(text)

    def write(self, value: Span) -> str:
        opening, closing = "[" if value.low_closed else "(", "]" if value.high_closed else ")"
        return f"{opening}{value.low or '-inf'}, {value.high or 'inf'}{closing}"

    def show(self, written: str) -> str:
        return "$" + written.replace("inf", r"\infty") + "$"

    def accepts(self, expected: Span, value: Span) -> bool:
        brackets = (value.low_closed, value.high_closed)
        return value.ends == expected.ends and brackets == (
            expected.low_closed,
            expected.high_closed,
        )

    def compare(self, expected: Span, typed: str) -> Judgement:
        value = self.read(typed)
        if self.accepts(expected, value):
            return RIGHT
        if value.ends == expected.ends:
            return Judgement(Fraction(1, 2), "The ends are right, but not which are included.")
        return WRONG

    def neighbour(self, rng: Random, value: Span) -> Span:
        """The same ends with other brackets."""
        low_closed, high_closed = (
            bool(end and rng.randrange(2)) for end in (value.low, value.high)
        )
        return Span(value.low, value.high, low_closed, high_closed)


def _end(text: str, side: str) -> Fraction | None:
    if infinite := _INFINITE.fullmatch(text.strip()):
        if (infinite[1] or "+") != side:
            raise Unreadable("Put the lower end first.")
        return None
    return evaluate(text.strip())


def _from_inequalities(text: str) -> Span:
    """Read `1 < c <= 2`, `c > 1 and c <= 2` and the like."""
    bounds: dict[str, tuple[Fraction | None, bool]] = {}
    for clause in re.split(r" and | ?& ?|, |; ?", text):
        terms = _COMPARISON.split(clause)
        if len(terms) < 3:
            raise Unreadable(_HOW)
        for left, sign, right in zip(terms[::2], terms[1::2], terms[2::2], strict=False):
            smaller, larger = (left, right) if "<" in sign else (right, left)
            side = "-" if _is_unknown(larger) else "+"
            if side in bounds or _is_unknown(smaller) == _is_unknown(larger):
                raise Unreadable(_HOW)
            bounds[side] = _end(smaller if side == "-" else larger, side), "=" in sign
    (low, low_closed), (high, high_closed) = (bounds.get(side, (None, False)) for side in "-+")
    return span("[" if low_closed else "(", low, high, "]" if high_closed else ")")


def _is_unknown(term: str) -> bool:
    return bool(_UNKNOWN.fullmatch(term)) and not _INFINITE.fullmatch(term)


def interval(
    name: str,
    prompt: str,
    *,
    answer: Span,
    traps: Iterable[Trap[Span]] = (),
    **teaching: Unpack[Teaching],
) -> Interval:
    """Ask for an interval; build the answer and the traps with `span`."""
    return Interval(name=name, prompt=prompt, answer=answer, **teaching).completed(traps)
