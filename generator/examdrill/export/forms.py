"""The boxes and menus that stand for each kind of answer in a system that marks it."""

from collections.abc import Sequence
from fractions import Fraction
from random import Random
from typing import Literal, NamedTuple, TypeVar

from examdrill.choices import as_choice
from examdrill.export.tolerance import EXACT_PLACES, SAFE_DIGITS, Band, as_typed, band
from examdrill.notation import UNDEFINED, num
from examdrill.parts import AnyPart, Cases, Choice, Count, Counts, Interval, Number, Ranking
from examdrill.parts.counts import CELLS
from examdrill.problem import Exercise

T = TypeVar("T")

_HOW_TO_CHOOSE = {
    Ranking.kind: "Choose the order: the highest comes first, and = joins a tie.",
    Interval.kind: "Choose one: a square bracket includes its end, and a round one does not.",
}


class Answer(NamedTuple):
    """A number or a word to type, or an option's prose. `traps` are those that lead to it."""

    text: str
    right: bool
    traps: Sequence[str] = ()
    tolerance: str = "0"


class Field(NamedTuple):
    """One box or menu. The first answer that fits decides, and a number has its `band`."""

    kind: Literal["number", "word", "menu", "options"]
    answers: list[Answer]
    label: str = ""
    band: Band | None = None


class Form(NamedTuple):
    """How a part is answered: what the prompt adds, in prose, and where. No fields, no marks."""

    part: AnyPart
    how: str
    fields: list[Field]


def chosen(exercise: Exercise, part: AnyPart, offered: AnyPart) -> Form:
    """The part as options: those of `offered`, if it has any. A written part has no fields."""
    if not isinstance(offered, Choice):
        offered = as_choice(part, Random(f"{exercise.code}/{part.name}"))
    if not isinstance(offered, Choice):
        return Form(part, "", [])
    traps = {letter: [name] for name, letter in offered.traps.items()}
    options = [
        Answer(text, letter == offered.key, traps.get(letter, ()))
        for letter, text in offered.lettered.items()
    ]
    return Form(part, _HOW_TO_CHOOSE.get(part.kind, "Choose one."), [Field("options", options)])


def entered(part: AnyPart, *, may_be_undefined: bool = False) -> Form | None:
    """The part as boxes or a menu a case, or None if only a choice can mark it rightly.

    With `may_be_undefined`, the prompt offers that word whatever the key is.
    """
    fields: Sequence[Field | None]
    if isinstance(part, Number):
        how, fields = _how_to_type(part, may_be_undefined), [_decimal(part)]
    elif isinstance(part, Count):
        how, fields = "Type a whole number, without commas.", [_whole(part.key, part.traps)]
    elif isinstance(part, Counts):
        how, fields = "Type a whole number in each box, without commas.", _cells(part)
    elif isinstance(part, Cases):
        how, fields = "Choose yes for each that belongs, and no for the rest.", _menus(part)
    else:
        return None
    made = [field for field in fields if field]
    return Form(part, how, made) if len(made) == len(fields) else None


def undefined_parts(exercises: Sequence[Exercise]) -> set[tuple[str, str]]:
    """The question and name of each part whose answer is undefined in some variant."""
    return {
        (exercise.question, part.name)
        for exercise in exercises
        for part in exercise.parts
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
    traps = {name: Fraction(trap) for name, trap in part.traps.items()}
    right = band(part.expected, part.places, list(traps.values()))
    if right is None:
        return None
    key, low, high = Fraction(right.key), right.low, right.high
    # The key comes first, since it is shown as the right answer; the band is seldom centred on it.
    answers = [Answer(right.key, True, tolerance=num(min(key - low, high - key)))]
    if key - low != high - key:
        answers.append(Answer(num((low + high) / 2), True, tolerance=num((high - low) / 2)))
    wrong = _by_value({name: as_typed(trap, part.places) for name, trap in traps.items()})
    answers += [Answer(text, False, names, num(half)) for (text, half), names in wrong.items()]
    return Field("number", answers, band=right)


def _undefined(part: Number) -> Field:
    # A word is matched as text, so a trap is listed both with and without its trailing zeros.
    shortest = {name: as_typed(Fraction(trap), None)[0] for name, trap in part.traps.items()}
    wrong = _by_value(shortest) | _by_value(part.traps)
    answers = [Answer(text, False, names) for text, names in wrong.items()]
    return Field("word", [Answer(UNDEFINED, True), *answers])


def _whole(key: str, traps: dict[str, str], label: str = "") -> Field | None:
    if len(key) > SAFE_DIGITS:
        return None
    wrong = [Answer(text, False, names) for text, names in _by_value(traps).items() if text != key]
    value = Fraction(int(key))
    return Field("number", [Answer(key, True), *wrong], label, Band(key, value, value))


def _cells(part: Counts) -> list[Field | None]:
    traps = {name: trap.split() for name, trap in part.traps.items()}
    return [
        _whole(key, {name: cells[index] for name, cells in traps.items()}, CELLS[index].upper())
        for index, key in enumerate(part.key.split())
    ]


def _menus(part: Cases) -> list[Field]:
    traps = {name: trap.split(", ") for name, trap in part.traps.items()}
    fields = []
    for case in part.names:
        belongs = case in part.answer
        misled = [name for name, cases in traps.items() if (case in cases) != belongs]
        yes = Answer("yes", belongs, () if belongs else misled)
        no = Answer("no", not belongs, misled if belongs else ())
        fields.append(Field("menu", [yes, no], case))
    return fields


def _by_value(traps: dict[str, T]) -> dict[T, list[str]]:
    names: dict[T, list[str]] = {}
    for name, value in traps.items():
        names.setdefault(value, []).append(name)
    return names
