"""A whole number."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import ClassVar, Unpack

from examdrill.model.parts.base import Part, Teaching, Trap, Unreadable, declared
from examdrill.numbers.notation import with_commas
from examdrill.numbers.units import Change, Unit


class Count(Part[Fraction], frozen=True, kw_only=True, tag="count"):
    kind: ClassVar[str] = "count"

    answer: int
    within: tuple[int, int | None] = (0, None)
    change: Change | None = None

    @property
    def expected(self) -> Fraction:
        return Fraction(self.answer)

    @property
    def how_to_type(self) -> str:
        return "Type a whole number."

    def read(self, typed: str) -> Fraction:
        """A value that is not whole is read, and will be wrong."""
        from examdrill.typed.quantity import read_quantity
        from examdrill.typed.statements import Asked

        asked = Asked(self.unit, self.labels, self.change, is_count=True, out_of=self.within[1])
        return read_quantity(typed, asked).value or Fraction(0)

    def is_near(self, value: Fraction) -> bool:
        return value.denominator == 1 and abs(value - self.answer) <= max(1, abs(self.answer) // 50)

    def takes_work(self, value: Fraction) -> bool:
        low, high = self.within
        return value.denominator == 1 and low <= value <= (value if high is None else high)

    def write(self, value: Fraction) -> str:
        return str(value)

    def show(self, written: str) -> str:
        return with_commas(written)

    def quantities(self, value: Fraction) -> dict[str, Fraction]:
        return {self.name: value}

    def from_quantities(self, numbers: Sequence[Fraction | None]) -> Fraction:
        if numbers[0] is None:
            raise Unreadable("A count cannot be undefined.")
        return numbers[0]


def count(
    name: str,
    prompt: str,
    *,
    answer: int,
    unit: Unit | str | None = None,
    called: Iterable[str] = (),
    change: Change | None = None,
    within: tuple[int, int | None] = (0, None),
    traps: Iterable[Trap[int]] = (),
    carry: str = "",
    **teaching: Unpack[Teaching],
) -> Count:
    """Ask for a whole number. `within` is the range that it could have in this problem.

    Its upper end is what the count is out of: with (0, 6), `5 of 6` is read as 5.
    """
    part = Count(
        name=name,
        prompt=prompt,
        answer=_whole(answer),
        within=within,
        change=change,
        carry=(carry,) if carry else (),
        **declared(unit, called),
        **teaching,
    )
    return part.completed(
        Trap(m, None if v is None else Fraction(_whole(v)), why) for m, v, why in traps
    )


def _whole(value: int) -> int:
    if type(value) is not int:
        raise TypeError(f"a count must be an int, not the {type(value).__name__} {value!r}")
    return value
