"""The four counts of a confusion matrix."""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import ClassVar, Unpack

from msgspec import Struct
from msgspec.structs import astuple

from examdrill.parts.arithmetic import tidy
from examdrill.parts.base import Judgement, Part, Teaching, Trap, Unreadable
from examdrill.parts.quantity import Asked, read_quantity
from examdrill.parts.wording import unwrapped, without_part_label

CELLS = ("tp", "fp", "fn", "tn")

_NUMBER = r"(\d{1,3}(?:,\d{3})+(?!\d)|\d+(?:\.\d+)?|[a-z]+(?<!is)(?<!are))"
_NAME = r"(tp|fp|fn|tn)s?"
_GAP = r"(?:[ ,;/|]|\. |and)*"
_NAME_FIRST = re.compile(rf"{_NAME} ?(?:[=:]|is |are |- )? ?{_NUMBER}{_GAP}" * 4)
_NUMBER_FIRST = re.compile(rf"{_NUMBER} ?\(?{_NAME}\)?{_GAP}" * 4)
_IN_WORDS = re.compile(r"\b(?:(t)rue|(f)alse)[ -](?:(p)os(?:itive)?|(n)eg(?:ative)?)s?\b")
_NAMES = rf"\(?{_NAME}{_GAP}{_NAME}{_GAP}{_NAME}{_GAP}{_NAME}\)?"
_HEADING = re.compile(rf"^{_NAMES} ?(?:[=:]|are ) ?| {_NAMES}$")
_BRACKETED = re.compile(r"\((.*)\)|\[(.*)\]|\{(.*)\}")
# Commas part the counts only if nothing else does, since 1,044 is one count.
_SEPARATORS = tuple(map(re.compile, (r",? (?:and )?| ?[;/|] ?", r"[ ,;/|]+", r" ?- ?")))
_PIECE = re.compile(r"(?!tp|fp|fn|tn)[a-z]+|-?[\d.,+]+")
_UNGUESSABLE = 10
_COUNT = Asked(is_count=True)


class Confusion(Struct, frozen=True):
    tp: int
    fp: int
    fn: int
    tn: int

    def __post_init__(self) -> None:
        if {type(self.tp), type(self.fp), type(self.fn), type(self.tn)} != {int}:
            raise TypeError(f"the counts must be ints, not floats or the like: {self!r}")


class Counts(Part[Confusion], frozen=True, kw_only=True, tag="counts"):
    kind: ClassVar[str] = "counts"

    answer: Confusion

    @property
    def expected(self) -> Confusion:
        return self.answer

    @property
    def how_to_type(self) -> str:
        return "Type four counts in the order TP FP FN TN."

    def read(self, typed: str) -> Confusion:
        text = unwrapped(_IN_WORDS.sub(r"\1\2\3\4", tidy(without_part_label(typed))))
        order: Sequence[str] = CELLS
        if heading := _HEADING.search(text):
            order, text = list(filter(None, heading.groups())), _HEADING.sub("", text, count=1)
        if bracketed := _BRACKETED.fullmatch(text):
            text = "".join(bracketed.groups("")).strip()
        if named := _NAME_FIRST.fullmatch(text):
            order, pieces = named.groups()[::2], named.groups()[1::2]
        elif named := _NUMBER_FIRST.fullmatch(text):
            order, pieces = named.groups()[1::2], named.groups()[::2]
        else:
            splits = (tuple(gap.split(text)) for gap in _SEPARATORS)
            pieces = next((split for split in splits if len(split) == len(CELLS)), ())
        cells = dict(zip(order, pieces, strict=False))
        if len(cells) != len(CELLS) or not all(map(_PIECE.fullmatch, pieces)):
            raise Unreadable("Give four counts, in the order TP FP FN TN.")
        return self.from_quantities([read_quantity(cells[cell], _COUNT).value for cell in CELLS])

    def is_near(self, value: Confusion) -> bool:
        """One case is miscounted or in the wrong cell, or a large count and more are right."""
        pairs = list(zip(astuple(value), astuple(self.answer), strict=True))
        errors = sorted([mine - theirs for mine, theirs in pairs if mine != theirs])
        # One large count alone could be copied from the page.
        is_informed = any(mine == theirs >= _UNGUESSABLE for mine, theirs in pairs)
        is_confirmed = len(errors) <= 2 or sum(errors) == 0
        return (is_informed and is_confirmed) or errors in ([-1], [1], [-1, 1])

    def write(self, value: Confusion) -> str:
        return f"{value.tp} {value.fp} {value.fn} {value.tn}"

    def show(self, written: str) -> str:
        cells = zip(CELLS, written.split(), strict=False)
        return ", ".join([f"{cell.upper()}\xa0{number}" for cell, number in cells])

    def compare(self, expected: Confusion, typed: str) -> Judgement:
        pairs = zip(astuple(expected), astuple(self.read(typed)), strict=True)
        right = sum(wanted == given for wanted, given in pairs)
        note = f"{right} of the 4 counts {'is' if right == 1 else 'are'} right."
        return Judgement(Fraction(right, 4), note if 0 < right < 4 else "")

    def quantities(self, value: Confusion) -> dict[str, Fraction]:
        return {f"{self.name}.{cell}": Fraction(getattr(value, cell)) for cell in CELLS}

    def from_quantities(self, numbers: Sequence[Fraction | None]) -> Confusion:
        whole = [int(n) for n in numbers if n is not None and n.denominator == 1 and n >= 0]
        if len(whole) != len(CELLS):
            raise Unreadable("Each of the four counts is a whole number, zero or more.")
        return Confusion(*whole)


def counts(
    name: str,
    prompt: str,
    *,
    answer: Confusion,
    traps: Iterable[Trap[Confusion]] = (),
    carry: Sequence[str] = (),
    **teaching: Unpack[Teaching],
) -> Counts:
    """Ask for TP, FP, FN and TN. `carry` has a formula for each, in that order."""
    teaching.setdefault("marks", 2)
    part = Counts(name=name, prompt=prompt, answer=answer, carry=tuple(carry), **teaching)
    return part.completed(traps)
