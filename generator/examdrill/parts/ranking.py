"""An order of named cases, in which some may tie."""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import accumulate, combinations, pairwise
from typing import ClassVar, Unpack

from examdrill.parts.base import RIGHT, Judgement, Part, Teaching, Trap, Unreadable, declared
from examdrill.parts.names import list_in, nouns_of, scan
from examdrill.parts.units import Unit

Order = tuple[tuple[str, ...], ...]

_TIE, _ABOVE, _LISTED = "=", ">", ","
_CLAIMS = {"=": _TIE, "==": _TIE, "/": _TIE, ">": _ABOVE, "<": _ABOVE}
_OPENING, _CLOSING = tuple("([{"), tuple(")]}")
_LINKS = frozenset({*_CLAIMS, "<=", ">=", "->", "→", "-", "then", *_OPENING, *_CLOSING})
_WORDS = ("ranking", "rank", "order", "highest first", "highest to lowest", "high to low", "from")
_PLACE = re.compile(r"(?<![\w.])(\d{1,3})(?:st|nd|rd|th)?(?:[.):] ?| )")
_SAID_TIE = re.compile(r"(= ?[^\s=>,]+) \(tied?\)")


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
            if link == _TIE:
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
            if links == {_TIE}:
                false_ties += gap != 0
            else:
                reversed_pairs += gap < 0
                false_orders += gap == 0 and _ABOVE in links
        faults = reversed_pairs + false_ties + false_orders
        if not faults:
            return RIGHT
        # A shuffled order gets half of the pairs right, so credit starts there.
        credit = max(Fraction(0), 1 - Fraction(2 * faults, pairs))
        if faults == false_orders:
            note = "That claims an order that the scores lack: equal scores tie."
            return Judgement(max(credit, Fraction(1, 2)), note)
        if faults == false_ties:
            return Judgement(credit, "That claims a tie between scores that differ.")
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
        """Each name, highest first, with what is claimed of it and the name before it."""
        names = self.names
        text = _SAID_TIE.sub(r"\1", list_in(typed, names, (*self.labels, *_WORDS)))
        if not any(re.search(r"\d", name) for name in names):
            text = _unnumbered(text)
        tokens = [t for t in scan(text, names, nouns_of(self.unit), _LINKS) if t != _LISTED]
        rising = "<" in tokens or "<=" in tokens
        if rising and (">" in tokens or ">=" in tokens):
            raise Unreadable("Use > or < throughout, not both.")
        if sorted(token for token in tokens if token in names) != list(names):
            raise Unreadable(f"Name each of {', '.join(names)} exactly once.")
        depths = list(accumulate((t in _OPENING) - (t in _CLOSING) for t in tokens))
        if tokens[0] in _OPENING and min(depths[:-1]) > 0:
            tokens = tokens[1:-1] if tokens[-1] in _CLOSING else tokens[1:]
        if tokens.count("/") == len(names) - 1:
            tokens = [token for token in tokens if token != "/"]
        chain: list[tuple[str, str]] = []
        link, bracketed = _LISTED, False
        for token in reversed(tokens) if rising else tokens:
            if token in names:
                chain.append((link if chain else _LISTED, token))
                link = _TIE if bracketed else _LISTED
            elif token in _OPENING + _CLOSING:
                # Names inside brackets tie, as in B, (C, D), A.
                bracketed = (token in _OPENING) != rising
                link = link if bracketed else _LISTED
            else:
                link = _CLAIMS.get(token, _LISTED)
        return chain


def _ahead(order: Order) -> dict[str, int]:
    """How many cases are strictly above each one."""
    counts = accumulate(map(len, order), initial=0)
    return {name: count for group, count in zip(order, counts, strict=False) for name in group}


def _unnumbered(text: str) -> str:
    """`1. C 2. E 2. A` as `C > E = A`."""
    first, *rest = _PLACE.split(text)
    places = list(map(int, rest[::2]))
    if first or places[:1] != [1] or places != sorted(places):
        return text
    if set(text) & set("<>"):
        raise Unreadable("Use numbers or signs, not both.")
    links = ["", *(_TIE if a == b else _ABOVE for a, b in pairwise(places))]
    return "".join(f"{link} {names} " for link, names in zip(links, rest[1::2], strict=True))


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
