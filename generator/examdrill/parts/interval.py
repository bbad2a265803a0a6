"""An interval of numbers, each end open or closed."""

import re
from collections.abc import Iterable
from fractions import Fraction
from typing import ClassVar, Unpack

from msgspec import Struct

from examdrill.exact import Exact
from examdrill.notation import num
from examdrill.parts.arithmetic import evaluate, tidy
from examdrill.parts.base import (
    RIGHT,
    WRONG,
    Judgement,
    Part,
    Teaching,
    Trap,
    Unreadable,
    declared,
)
from examdrill.parts.number import ExactText
from examdrill.parts.wording import Phrases, surroundings, unwrapped, without_part_label

_BRACKETED = re.compile(r"(?:([^\W\d]+)(?: ?[=∈:]| in| is) ?)?([(\[\]])(.+)([)\[\]])")
_WORDS = ("interval", "range", "any", "all", "in", "∈")
_UNKNOWNS = ("cutoff", "cutoffs", "cut-off", "threshold")
_SIGNS = {
    ">=": "at least|no less than|not less than|no lower than|(?:greater|more) than or equal to"
    "|at or above|=>",
    "<=": "at most|no (?:more|greater|higher) than|not (?:more|greater) than|less than or equal to"
    "|at or below|up to and including|=<",
    ">": "(?:strictly )?(?:above|over|(?:greater|more|higher) than)",
    "<": "(?:strictly )?(?:below|under|(?:less|lower) than)|up to but not including",
}
_SAID_SIGN = re.compile(
    "|".join(rf"(?<!\w)(?:is )?({words})(?![a-z])" for words in _SIGNS.values())
)
_FROM_TO = re.compile(
    r"(?:from |between )?(\S+) \(?(in|ex)cl\w*\.?\)?,? (?:to|and) (\S+) \(?(in|ex)cl\w*\)?"
)
_CLAUSE_GAP = re.compile(r",? (?:and|but) | ?&&? ?|, |; ?")
_END_SEPARATORS = (";", ", ", " to ", ",", " ")
_COMPARISON = re.compile(r" ?(<=|>=|<|>) ?")
_INFINITE = re.compile(r"([-+]?) ?(?:inf|infinity|∞|oo)")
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
        unknowns = (*_UNKNOWNS, *self.labels)
        text = unwrapped(tidy(without_part_label(typed)), *surroundings((*_WORDS, *unknowns)))
        if (bracketed := _BRACKETED.fullmatch(text)) and _is_unknown(bracketed[1] or "", unknowns):
            opening, inner, closing = bracketed.groups()[1:]
            for separator in _END_SEPARATORS:
                if len(ends := inner.strip().split(separator)) == 2:
                    return span(opening, _end(ends[0], "-"), _end(ends[1], "+"), closing)
        if said := _FROM_TO.fullmatch(text):
            opening, closing = "[" if said[2] == "in" else "(", "]" if said[4] == "in" else ")"
            return span(opening, _end(said[1], "-"), _end(said[3], "+"), closing)
        return _from_inequalities(_SAID_SIGN.sub(_sign, text), unknowns)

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


def _end(text: str, side: str) -> Fraction | None:
    if infinite := _INFINITE.fullmatch(text.strip()):
        if (infinite[1] or "+") != side:
            raise Unreadable("Put the lower end first.")
        return None
    return evaluate(text.strip())


def _sign(said: re.Match[str]) -> str:
    sign = list(_SIGNS)[(said.lastindex or 1) - 1]
    # "Above 1 up to and including 2" has two clauses.
    return f"and {sign}" if said[0].startswith("up to") and said.start() else sign


def _from_inequalities(text: str, unknowns: Phrases) -> Span:
    """Read `1 < c <= 2`, `c > 1 and c <= 2`, `> 1 and <= 2` and the like."""
    bounds: dict[str, tuple[Fraction | None, bool]] = {}
    for clause in _CLAUSE_GAP.split(text.replace("and and", "and")):
        terms = _COMPARISON.split(clause.strip())
        if len(terms) < 3:
            raise Unreadable(_HOW)
        for left, sign, right in zip(terms[::2], terms[1::2], terms[2::2], strict=False):
            smaller, larger = (left, right) if "<" in sign else (right, left)
            side = "-" if _is_unknown(larger, unknowns) else "+"
            if side in bounds or _is_unknown(smaller, unknowns) == _is_unknown(larger, unknowns):
                raise Unreadable(_HOW)
            bounds[side] = _end(smaller if side == "-" else larger, side), "=" in sign
    (low, low_closed), (high, high_closed) = (bounds.get(side, (None, False)) for side in "-+")
    return span("[" if low_closed else "(", low, high, "]" if high_closed else ")")


def _is_unknown(term: str, unknowns: Phrases) -> bool:
    """A letter or a name for it. After a lead-in it may go unsaid."""
    return not term or term in unknowns or (len(term) == 1 and term.isalpha())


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
