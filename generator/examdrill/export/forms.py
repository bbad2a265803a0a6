"""The box, menu or options that stand for each kind of answer in a system that marks it."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from random import Random
from typing import Literal, NamedTuple, TypeVar

from examdrill.bank.choices import as_choice
from examdrill.export.tolerance import EXACT_PLACES, SAFE_DIGITS, Band, as_typed, band
from examdrill.model.parts import AnyPart, Choice, Count, Interval, Number, Ranking
from examdrill.model.problem import Problem
from examdrill.numbers.notation import UNDEFINED, num

T = TypeVar("T")

_HOW_TO_CHOOSE = {
    Ranking.kind: "Choose the order: the highest comes first, and = joins a tie.",
    Interval.kind: "Choose one: a square bracket includes its end, and a round one does not.",
}


class Answer(NamedTuple):
    """A number or a word to type, or an option's prose.

    `traps` are those that lead to it, and `percent` is its share of the marks if it is not right.
    """

    text: str
    right: bool
    traps: Sequence[str] = ()
    percent: int = 0
    tolerance: str = "0"


class Field(NamedTuple):
    """One box or menu. The first answer that fits decides, and a number has its `band`."""

    kind: Literal["number", "word", "menu", "options"]
    answers: list[Answer]
    band: Band | None = None


class Form(NamedTuple):
    """How a part is answered: what the prompt adds, in prose, and where. No field, no marks."""

    part: AnyPart
    how: str
    field: Field | None


class _TypedTrap(NamedTuple):
    """`values` has the trap itself and, if that differs, what is typed for it."""

    text: str
    tolerance: str
    values: tuple[Fraction, ...]


def chosen(problem: Problem, part: AnyPart, offered: AnyPart) -> Form:
    """The part as options: those of `offered`, if it has any. A written part has no field."""
    if not isinstance(offered, Choice):
        offered = as_choice(part, Random(f"{problem.code}/{part.name}"))
    if not isinstance(offered, Choice):
        return Form(part, "", None)
    traps = {letter: [name] for name, letter in offered.traps.items()}
    options = [
        Answer(text, letter == offered.key, traps.get(letter, ()))
        for letter, text in offered.lettered.items()
    ]
    return Form(part, _HOW_TO_CHOOSE.get(part.kind, "Choose one."), Field("options", options))


def entered(part: AnyPart, *, may_be_undefined: bool = False) -> Form | None:
    """The part as a box for one number, or None if such a box cannot mark it rightly.

    With `may_be_undefined`, the prompt offers that word whatever the key is.
    """
    if isinstance(part, Number):
        how, field = _how_to_type(part, may_be_undefined), _decimal(part)
    elif isinstance(part, Count):
        how, field = "Type a whole number, without commas.", _whole(part)
    else:
        return None
    return Form(part, how, field) if field else None


def undefined_parts(problems: Sequence[Problem]) -> set[tuple[str, str]]:
    """The question and name of each part whose answer is undefined in some variant."""
    return {
        (problem.question, part.name)
        for problem in problems
        for part in problem.parts
        if isinstance(part, Number) and part.expected is None
    }


def _how_to_type(part: Number, may_be_undefined: bool) -> str:
    size = part.instruction
    if part.places is None:
        size = f"{size.rstrip('.')}, or round to {EXACT_PLACES} decimal places if it has more."
    without = "the % sign" if part.percent else "units"
    otherwise = f" If there is no such value, type {UNDEFINED}." if may_be_undefined else ""
    return f"{size} Type a decimal, not a fraction, without commas or {without}.{otherwise}"


def _decimal(part: Number) -> Field | None:
    if part.expected is None:
        return _undefined(part)
    traps = {name: _typed_trap(trap, part.places) for name, trap in part.traps.items()}
    values = [value for trap in traps.values() for value in trap.values]
    reach = [Fraction(end) for end in part.reach or () if part.places is not None]
    right = band(part.expected, part.places, values, reach)
    if right is None:
        return None
    wrong = by_value({name: (trap.text, trap.tolerance) for name, trap in traps.items()})
    answers = [Answer(text, False, names, 0, half) for (text, half), names in wrong.items()]
    return Field("number", [*_covering(right), *answers], band=right)


@lru_cache(maxsize=1024)
def _typed_trap(trap: str, places: int | None) -> _TypedTrap:
    value = Fraction(trap)
    text, half = as_typed(value, places)
    return _TypedTrap(text, num(half), (value,) if text == trap else (value, Fraction(text)))


def _covering(right: Band) -> list[Answer]:
    """Right answers, each a centre and a tolerance, that together cover the band."""
    key, low, high = Fraction(right.key), right.low, right.high
    # The key comes first, since it is shown as the right answer; the band is seldom centred on it.
    answers = [Answer(right.key, True, tolerance=num(min(key - low, high - key)))]
    if key - low != high - key:
        answers.append(Answer(num((low + high) / 2), True, tolerance=num((high - low) / 2)))
    return answers


def _undefined(part: Number) -> Field:
    # A word is matched as text, so a trap is listed both with and without its trailing zeros.
    shortest = {name: as_typed(Fraction(trap), None)[0] for name, trap in part.traps.items()}
    wrong = by_value(shortest) | by_value(part.traps)
    answers = [Answer(text, False, names) for text, names in wrong.items()]
    return Field("word", [Answer(UNDEFINED, True), *answers])


def _whole(part: Count) -> Field | None:
    if len(part.key) > SAFE_DIGITS:
        return None
    wrong = [Answer(text, False, names) for text, names in by_value(part.traps).items()]
    value = part.expected
    return Field("number", [Answer(part.key, True), *wrong], Band(part.key, value, value))


def by_value(traps: dict[str, T]) -> dict[T, list[str]]:
    """The names of the traps that lead to each value."""
    names: dict[T, list[str]] = {}
    for name, value in traps.items():
        names.setdefault(value, []).append(name)
    return names
