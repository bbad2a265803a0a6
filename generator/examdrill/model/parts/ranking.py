"""An order of named cases, in which some may tie."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import accumulate, combinations
from typing import ClassVar, Unpack

from examdrill.model.parts.base import RIGHT, Judgement, Part, Teaching, Trap, declared
from examdrill.numbers.units import Unit

Order = tuple[tuple[str, ...], ...]


class Ranking(Part[Order], frozen=True, kw_only=True, tag="ranking"):
    kind: ClassVar[str] = "ranking"

    answer: Order

    @property
    def names(self) -> tuple[str, ...]:
        """In alphabetical order, which gives nothing away."""
        return tuple(sorted(name for group in self.answer for name in group))

    @property
    def expected(self) -> Order:
        return _canonical(self.answer)

    @property
    def instruction(self) -> str:
        return "Put the highest first, and join any that tie with =."

    @property
    def how_to_type(self) -> str:
        return "Type every name, in the form X > Y = Z."

    def read(self, typed: str) -> Order:
        groups: list[list[str]] = []
        for link, name in self._chain(typed):
            if link == "=":
                groups[-1].append(name)
            else:
                groups.append([name])
        return _canonical(groups)

    def write(self, value: Order) -> str:
        return " > ".join([" = ".join(group) for group in value])

    def compare(self, expected: Order, typed: str) -> Judgement:
        chain = self._chain(typed)
        rank = {name: place for place, group in enumerate(expected) for name in group}
        pairs = reversed_pairs = false_ties = false_orders = 0
        for first, second in combinations(range(len(chain)), 2):
            links = {link for link, _ in chain[first + 1 : second + 1]}
            gap = rank.get(chain[second][1], 0) - rank.get(chain[first][1], 0)
            pairs += 1
            if links == {"="}:
                false_ties += gap != 0
            else:
                reversed_pairs += gap < 0
                false_orders += gap == 0 and ">" in links
        faults = reversed_pairs + false_ties + false_orders
        if not faults:
            return RIGHT
        # A shuffled order gets half of the pairs right, so credit starts there.
        credit = max(Fraction(0), 1 - Fraction(2 * faults, pairs))
        if faults == false_orders:
            note = "That claims an order between two that tie."
            return Judgement(max(credit, Fraction(1, 2)), note)
        if faults == false_ties:
            return Judgement(credit, "That claims a tie between two that differ.")
        return Judgement(credit, f"{pairs - faults} of the {pairs} pairs are in the right order.")

    def is_near(self, value: Order) -> bool:
        """One pair of cases is in fault."""
        own, true = _ahead(value), _ahead(self.answer)
        orders = (
            [(ahead[a] > ahead[b], ahead[a] < ahead[b]) for ahead in (own, true)]
            for a, b in combinations(self.names, 2)
        )
        return sum(mine != theirs for mine, theirs in orders) == 1

    def quantities(self, value: Order) -> dict[str, Fraction]:
        ahead = _ahead(value)
        return {f"{self.name}.{i}": Fraction(ahead[name]) for i, name in enumerate(self.names)}

    def _chain(self, typed: str) -> list[tuple[str, str]]:
        from examdrill.typed.rankings import read_chain

        return read_chain(typed, self.names, self.labels, self.unit)


def _ahead(order: Order) -> dict[str, int]:
    """How many cases are strictly above each one."""
    counts = accumulate(map(len, order), initial=0)
    return {name: count for group, count in zip(order, counts, strict=False) for name in group}


def _canonical(groups: Iterable[Iterable[str]]) -> Order:
    return tuple([tuple(sorted(group)) for group in groups])


def ranking(
    name: str,
    prompt: str,
    *,
    answer: Sequence[Sequence[str]],
    unit: Unit | str | None = None,
    called: Iterable[str] = (),
    traps: Iterable[Trap[Sequence[Sequence[str]]]] = (),
    **teaching: Unpack[Teaching],
) -> Ranking:
    """Ask for an order: groups of tied names, highest first."""
    part = Ranking(
        name=name, prompt=prompt, answer=_canonical(answer), **declared(unit, called), **teaching
    )
    return part.completed(Trap(m, None if v is None else _canonical(v), why) for m, v, why in traps)
