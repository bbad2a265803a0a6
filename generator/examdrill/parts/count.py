"""A whole number."""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from random import Random
from typing import ClassVar, Unpack

from examdrill.parts.arithmetic import evaluate
from examdrill.parts.base import Option, Part, Teaching, Trap, Unreadable
from examdrill.parts.ladder import grain_of, ladder
from examdrill.parts.wording import bare

_WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_SPELLED = {word: value for value, word in enumerate(_WORDS)} | {"none": 0}
_DOT_OR_THOUSANDS = re.compile(r"[1-9]\d{0,2}\.(?!000)\d{3}")


def read_count(typed: str, prompt: str = "") -> Fraction:
    """The value of a typed count. One that is not whole is read, and will be wrong."""
    text = bare(typed, prompt)
    if _DOT_OR_THOUSANDS.fullmatch(text):
        raise Unreadable(f"A count is a whole number. For {text.replace('.', '')}, omit the dot.")
    return Fraction(_SPELLED[text]) if text in _SPELLED else evaluate(text, whole=True)


class Count(Part[Fraction], frozen=True, kw_only=True, tag="count"):
    kind: ClassVar[str] = "count"

    answer: int
    within: tuple[int, int | None] = (0, None)

    @property
    def expected(self) -> Fraction:
        return Fraction(self.answer)

    @property
    def how_to_type(self) -> str:
        return "Type a whole number."

    def read(self, typed: str) -> Fraction:
        return read_count(typed, self.prompt)

    def write(self, value: Fraction) -> str:
        return str(value)

    def show(self, written: str) -> str:
        return f"{int(written):,}" if written.isdecimal() and len(written) > 4 else written

    def quantities(self, value: Fraction) -> dict[str, Fraction]:
        return {self.name: value}

    def from_quantities(self, numbers: Sequence[Fraction | None]) -> Fraction:
        if numbers[0] is None:
            raise Unreadable("A count cannot be undefined.")
        return numbers[0]

    def alternatives(self, rng: Random, wanted: int) -> list[Option]:
        key, traps = self.expected, {self.read(trap): name for name, trap in self.traps.items()}
        # Small counts are not round by design, and their neighbours need not be.
        grain = grain_of(key, 0) if key >= 100 else Fraction(1)
        wrong = ladder(rng, key, list(traps), wanted=wanted, grain=grain, within=self.within)
        return [
            Option(str(value), self.show(str(value)), traps.get(value)) for value in (key, *wrong)
        ]


def count(
    name: str,
    prompt: str,
    *,
    answer: int,
    within: tuple[int, int | None] = (0, None),
    traps: Iterable[Trap[int]] = (),
    carry: str = "",
    **teaching: Unpack[Teaching],
) -> Count:
    """Ask for a whole number. `within` is the range that it could have in this problem."""
    part = Count(
        name=name,
        prompt=prompt,
        answer=_whole(answer),
        within=within,
        carry=(carry,) if carry else (),
        **teaching,
    )
    return part.completed(
        Trap(m, None if v is None else Fraction(_whole(v)), why) for m, v, why in traps
    )


def _whole(value: int) -> int:
    if type(value) is not int:
        raise TypeError(f"a count must be an int, not the {type(value).__name__} {value!r}")
    return value
