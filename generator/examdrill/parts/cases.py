"""A set of named cases."""

import re
from collections.abc import Collection, Iterable, Sequence
from fractions import Fraction
from typing import ClassVar, Unpack

from examdrill.parts.arithmetic import tidy
from examdrill.parts.base import Part, Teaching, Trap, Unreadable, declared
from examdrill.parts.names import list_in, nouns_of, scan
from examdrill.parts.units import Unit

Names = tuple[str, ...]

_NOBODY = re.compile(
    r"none(?: of (?:them|the|these))?|no(?: one| others?)?|nobody|nothing|empty(?: set)?|neither"
    r"|\{ ?\}|\[\]|\(\)|∅"
)
_EVERYBODY = r"(?:all(?: of (?:them|the))?|every ?one|everybody|everything|every|each)"
_ALL_BUT = re.compile(
    rf"{_EVERYBODY}(?: ([a-z]+))??(?: (?:but|except for|except|apart from) (.+))?"
)
_RANGES = frozenset({"-", "..", "...", "to", "through"})
_BRACKETS = frozenset("(){}[]")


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
        return tuple([name for name in self.names if name in chosen])

    def read(self, typed: str) -> Names:
        nouns = nouns_of(self.unit)
        text = list_in(typed, self.names, (*self.labels, *nouns, "only", "just", "both"))
        if text not in map(tidy, self.names):
            if _NOBODY.fullmatch(text):
                return ()
            if (everybody := _ALL_BUT.fullmatch(text)) and everybody[1] in (None, *nouns):
                left_out = self._listed(everybody[2]) if everybody[2] else ()
                return self.in_order(set(self.names).difference(left_out))
        return self._listed(text)

    def is_near(self, value: Names) -> bool:
        """One case is on the wrong side."""
        return len(set(value) ^ set(self.answer)) == 1 and self.takes_work(value)

    def _listed(self, text: str) -> Names:
        tokens = scan(text, self.names, nouns_of(self.unit), _RANGES | _BRACKETS | {"/"})
        if _BRACKETS.intersection(tokens[1:-1]):
            raise Unreadable("Give one list of names, with nothing in brackets of its own.")
        chosen = set(tokens)
        for at, token in enumerate(tokens):
            if token in _RANGES and token not in self.names:
                chosen.update(self._range(tokens[max(0, at - 2) : at], tokens[at + 1 : at + 3]))
        if not chosen.intersection(self.names):
            raise Unreadable(f"Name some of {', '.join(self.names)}, or type none.")
        return self.in_order(chosen)

    def _range(self, before: list[str], after: list[str]) -> Names:
        """The cases from one name to another, where the page and the alphabet agree on them."""
        ends = [*before[-1:], *after[:1]]
        is_alone = not _RANGES.intersection([*before, *after])
        if is_alone and len(ends) == 2 and set(ends) <= set(self.names):
            first, last = map(self.names.index, ends)
            run = self.names[first : last + 1]
            if run and set(run) == {name for name in self.names if ends[0] <= name <= ends[1]}:
                return run
        raise Unreadable("That could be a range or a list. Type each name, with commas between.")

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
