"""A set of named cases."""

from collections.abc import Collection, Iterable, Sequence
from fractions import Fraction
from typing import ClassVar, Unpack

from examdrill.model.parts.base import Part, Teaching, Trap, declared
from examdrill.numbers.units import Unit

Names = tuple[str, ...]


class Cases(Part[Names], frozen=True, kw_only=True, tag="cases"):
    kind: ClassVar[str] = "cases"

    answer: Names
    names: Names

    def __post_init__(self) -> None:
        super().__post_init__()
        if not set(self.answer) <= set(self.names):
            raise ValueError("the answer names a case that the part does not have")

    @property
    def expected(self) -> Names:
        return self.in_order(self.answer)

    @property
    def instruction(self) -> str:
        return 'List them, or write "none".'

    @property
    def how_to_type(self) -> str:
        return "Type the names in any order, or none."

    def in_order(self, chosen: Collection[str]) -> Names:
        return tuple(filter(set(chosen).__contains__, self.names))

    def read(self, typed: str) -> Names:
        from examdrill.typed.cases import read_cases

        return self.in_order(read_cases(typed, self.names, self.labels, self.unit))

    def is_near(self, value: Names) -> bool:
        """One case is on the wrong side."""
        return len(set(value) ^ set(self.answer)) == 1 and self.takes_work(value)

    def write(self, value: Names) -> str:
        return ", ".join(value) or "none"

    def quantities(self, value: Names) -> dict[str, Fraction]:
        return {f"{self.name}.{i}": Fraction(name in value) for i, name in enumerate(self.names)}

    def from_quantities(self, numbers: Sequence[Fraction | None]) -> Names:
        chosen = zip(self.names, numbers, strict=False)
        return tuple([name for name, number in chosen if number is not None and number > 0])

    def takes_work(self, value: Names) -> bool:
        return 0 < len(value) < len(self.names)


def cases(
    name: str,
    prompt: str,
    *,
    names: Iterable[str],
    answer: Collection[str],
    unit: Unit | str | None = None,
    called: Iterable[str] = (),
    traps: Iterable[Trap[Collection[str]]] = (),
    carry: Sequence[str] = (),
    **teaching: Unpack[Teaching],
) -> Cases:
    """Ask for some of `names`. In a later formula, `[name.0]` is 1 if the first was chosen.

    `carry` has a formula for each name, which is above 0 if that case belongs.
    """
    known = tuple(names)
    ordered = tuple(sorted(set(answer), key=known.index))
    part = Cases(
        name=name,
        prompt=prompt,
        names=known,
        answer=ordered,
        carry=tuple(carry),
        **declared(unit, called),
        **teaching,
    )
    return part.completed(
        Trap(m, None if v is None else part.in_order(v), why) for m, v, why in traps
    )
