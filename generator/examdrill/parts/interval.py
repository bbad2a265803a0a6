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
from examdrill.parts.base import RIGHT, WRONG, Judgement, Option, Part, Teaching, Trap, Unreadable
from examdrill.parts.number import ExactText

_BRACKETED = re.compile(r"(?:[a-z]+(?: ?[=∈:]| in| is) ?)?([(\[\]])(.+)([)\[\]])")
_END_SEPARATORS = (";", ", ", " to ", ",", " ")
_COMPARISON = re.compile(r" ?(<=|>=|=<|=>|<|>) ?")
_INFINITE = re.compile(r"([-+]?) ?(?:inf|infinity|∞|oo)")
_UNKNOWN = re.compile(r"[a-z]+")
_BRACKETS = [(False, False), (False, True), (True, False), (True, True)]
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
        return value.value == expected.value

    def compare(self, expected: Span, typed: str) -> Judgement:
        value = self.read(typed)
        if self.accepts(expected, value):
            return RIGHT
        if value.ends == expected.ends:
            return Judgement(Fraction(1, 2), "The ends are right, but not which are included.")
        return WRONG

    def alternatives(self, rng: Random, wanted: int) -> list[Option]:
        """The key's ends and a rival pair, in like brackets, so that neither stands out."""
        traps = {self.read(trap).value: (trap, name) for name, trap in self.traps.items()}
        spans = [self.answer, *map(self.read, list(self.traps.values())[:1])]
        brackets = [(s.low_closed, s.high_closed) for s in spans]
        brackets = list(dict.fromkeys([*brackets, *rng.sample(_BRACKETS, len(_BRACKETS))]))
        rival = next((s for s in spans if s.ends != self.answer.ends), None) or self._rival(rng)
        rival = Span(self._spelled(rival.low), self._spelled(rival.high), False, False)
        for low_closed, high_closed in brackets:
            spans += [
                Span(s.low, s.high, low_closed and bool(s.low), high_closed and bool(s.high))
                for s in rng.sample([self.answer, rival], 2)
            ]
        distinct: dict[object, tuple[str, str | None]] = {}
        for s in spans:
            distinct.setdefault(s.value, traps.get(s.value) or (self.write(s), None))
        listed = list(distinct.values())[: wanted + 1]
        return [Option(written, self.show(written), trap) for written, trap in listed]

    def _spelled(self, end: str | None) -> str | None:
        """An end with the trailing zeros that the problem gives it."""
        known = filter(None, (self.answer.low, self.answer.high, *self.ends))
        return end and next((text for text in known if Fraction(text) == Fraction(end)), end)

    def _rival(self, rng: Random) -> Span:
        """The key moved along the other `ends`, or by its own width if there are none."""
        low, high = self.answer.ends
        width = high - low if low is not None and high is not None else Fraction(1)
        own = [end for end in (low, high) if end is not None]
        around = [end + step * width for end in own for step in (-1, 1)]
        line = sorted({*own, *(map(Fraction, self.ends) if len(self.ends) > 2 else around)})
        places = [None if end is None else line.index(end) for end in (low, high)]
        moves = [m for m in (-1, 1) if all(p is None or 0 <= p + m < len(line) for p in places)]
        move = rng.choice(moves or [0])
        new_low, new_high = (None if p is None else num(line[p + move]) for p in places)
        return Span(new_low, new_high, False, False)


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
    ends: Iterable[Exact] = (),
    traps: Iterable[Trap[Span]] = (),
    **teaching: Unpack[Teaching],
) -> Interval:
    """Ask for an interval; build the answer and the traps with `span`.

    `ends` are the values at which a wrong interval might end, for multiple-choice options.
    """
    others = tuple(map(num, sorted(set(ends))))
    return Interval(name=name, prompt=prompt, answer=answer, ends=others, **teaching).completed(
        traps
    )
