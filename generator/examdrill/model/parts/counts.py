"""The four counts of a confusion matrix."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import ClassVar, Unpack

from msgspec import Struct
from msgspec.structs import astuple

from examdrill.model.parts.base import Judgement, Part, Teaching, Trap, Unreadable
from examdrill.numbers.notation import with_commas

CELLS = ("tp", "fp", "fn", "tn")
_UNGUESSABLE = 10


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
        from examdrill.typed.counts import read_counts

        return self.from_quantities(read_counts(typed, CELLS))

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
        return ", ".join([f"{cell.upper()}\xa0{with_commas(n)}" for cell, n in cells])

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
