"""A set of named cases."""

from collections.abc import Collection, Iterable
from fractions import Fraction
from random import Random
from typing import ClassVar, Unpack

from examdrill.parts.arithmetic import tidy
from examdrill.parts.base import Option, Part, Teaching, Trap, Unreadable
from examdrill.parts.ladder import around
from examdrill.parts.names import scan

Names = tuple[str, ...]

_NOBODY = frozenset(
    {"none", "none of them", "no cases", "no case", "no one", "nobody", "nothing", "empty"}
    | {"{}", "{ }", "[]", "()", "∅"}
)
_EVERYBODY = frozenset({"all", "all of them", "all cases", "every case", "everyone"})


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
        text = tidy(typed).rstrip(".")
        if text not in map(tidy, self.names):
            if text in _NOBODY:
                return ()
            if text in _EVERYBODY:
                return self.names
        chosen = self.in_order(scan(typed, self.names, self.prompt))
        if not chosen:
            raise Unreadable(f"Name some of {', '.join(self.names)}, or type none.")
        return chosen

    def write(self, value: Names) -> str:
        return ", ".join(value) or "none"

    def alternatives(self, rng: Random, wanted: int) -> list[Option]:
        """Chosen from a larger pool, so that the key's size does not give it away."""
        key, *pool = super().alternatives(rng, 3 * wanted)
        shorter: list[Option] = []
        longer: list[Option] = []
        twins = [self._twin(rng)] if 0 < len(self.answer) < len(self.names) else []
        twins = [next((o for o in pool if o.name == twin.name), twin) for twin in twins]
        for option in pool:
            size = len(self.read(option.name)) + rng.choice((-0.5, 0.5))
            if option not in twins:
                (shorter if size < len(self.answer) else longer).append(option)
        keep = pool[: bool(self.traps)]
        return [key, *twins, *around(rng, shorter, longer, wanted - len(twins), keep)]

    def _twin(self, rng: Random) -> Option:
        """A wrong option with as many names as the key."""
        outsider = rng.choice([name for name in self.names if name not in self.answer])
        written = self.write(self.in_order(set(self.answer) ^ {rng.choice(self.answer), outsider}))
        return Option(written, self.show_option(written))

    def neighbour(self, rng: Random, value: Names) -> Names:
        slips = rng.sample(self.names, min(len(self.names), rng.randint(1, 2)))
        return self.in_order(set(value) ^ set(slips))

    def show_option(self, written: str) -> str:
        # Braces keep the case B from being taken for option B.
        return written if written == "none" else f"{{{written}}}"

    def quantities(self, value: Names) -> dict[str, Fraction]:
        return {f"{self.name}.{i}": Fraction(name in value) for i, name in enumerate(self.names)}


def cases(
    name: str,
    prompt: str,
    *,
    names: Iterable[str],
    answer: Collection[str],
    traps: Iterable[Trap[Collection[str]]] = (),
    **teaching: Unpack[Teaching],
) -> Cases:
    """Ask for some of `names`. In a later formula, `[name.0]` is 1 if the first was chosen."""
    known = tuple(names)
    ordered = tuple(sorted(set(answer), key=known.index))
    part = Cases(name=name, prompt=prompt, names=known, answer=ordered, **teaching)
    return part.completed(
        Trap(m, None if v is None else part.in_order(v), why) for m, v, why in traps
    )
