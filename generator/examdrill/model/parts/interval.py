"""An interval of numbers, each end open or closed."""

from collections.abc import Iterable
from fractions import Fraction
from typing import ClassVar, Unpack

from msgspec import Struct

from examdrill.model.parts.base import (
    RIGHT,
    WRONG,
    Judgement,
    Part,
    Teaching,
    Trap,
    declared,
)
from examdrill.model.parts.number import ExactText
from examdrill.numbers.exact import Exact
from examdrill.numbers.notation import num


class Span(Struct, frozen=True):
    """The ends as written; None is an end at infinity."""

    low: ExactText | None
    high: ExactText | None
    low_closed: bool
    high_closed: bool

    @property
    def ends(self) -> tuple[Fraction | None, ...]:
        return tuple(None if end is None else Fraction(end) for end in (self.low, self.high))

    @property
    def value(self) -> tuple[object, ...]:
        """What two spellings of one interval share."""
        return *self.ends, self.low_closed, self.high_closed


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
    ends: tuple[ExactText, ...] = ()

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
        from examdrill.typed.intervals import read_interval

        return span(*read_interval(typed, self.labels))

    def write(self, value: Span) -> str:
        opening, closing = "[" if value.low_closed else "(", "]" if value.high_closed else ")"
        return f"{opening}{value.low or '-inf'}, {value.high or 'inf'}{closing}"

    def show(self, written: str) -> str:
        return "$" + written.replace("inf", r"\infty") + "$"

    def accepts(self, expected: Span, value: Span) -> bool:
        return value.value == expected.value

    def compare(self, expected: Span, typed: str) -> Judgement:
        value = self.read(typed)
        if self.accepts(expected, value):
            return RIGHT
        if value.ends == expected.ends:
            return Judgement(Fraction(1, 2), "The ends are right, but not which are included.")
        return WRONG


def interval(
    name: str,
    prompt: str,
    *,
    answer: Span,
    called: Iterable[str] = (),
    ends: Iterable[Exact] = (),
    traps: Iterable[Trap[Span]] = (),
    **teaching: Unpack[Teaching],
) -> Interval:
    """Ask for an interval; build the answer and the traps with `span`.

    `ends` are the values at which a wrong interval might end, for multiple-choice options.
    """
    others = tuple(map(num, sorted(set(ends))))
    part = Interval(
        name=name, prompt=prompt, answer=answer, ends=others, **declared(None, called), **teaching
    )
    return part.completed(traps)
