"""What can be seen of a list of options by someone who has not read the problem.

A measure gives each option a size. Its name completes "the option that scores most for ...".
One that starts with "being" is true or false, and its rest completes "the option that is ...".
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import combinations, pairwise
from math import inf
from operator import eq
from typing import TypeVar

T = TypeVar("T")
Measures = Iterator[tuple[str, Sequence[float]]]
Table = tuple[int, int, int, int]
Ends = tuple[float, float, bool, bool]

_WORD = re.compile(r"[\w.]+|[<>=]")
_PLACES = [f"being the {nth}lowest" for nth in ("", "second ", "third ", "fourth ", "fifth ")]


def of_prose(texts: Sequence[str]) -> Measures:
    words = [set(_WORD.findall(text.casefold())) for text in texts]
    yield from _likeness(words, lambda a, b: 1000 * len(a ^ b) // (len(a | b) or 1))
    yield "saying none or neither", [bool(own & {"none", "neither"}) for own in words]


def of_numbers(values: Sequence[int], one: int) -> Measures:
    """Each value is a whole number of the last place shown, of which `one` make 1."""
    ordered, total, count = sorted(values), sum(values), len(values)
    ranks = [ordered.index(value) for value in values]
    for name, at_place in zip(_PLACES, ordered, strict=False):
        yield name, [value == at_place for value in values]
    yield "distance from the mean", [abs(count * value - total) for value in values]
    gaps, ratios = [inf], [inf]
    for low, high in pairwise(ordered):
        gaps.append(high - low)
        ratios.append((high - low) / (abs(low) + abs(high)))
    for name, sizes in (("isolation", [*gaps, inf]), ("isolation by ratio", [*ratios, inf])):
        yield name, [min(sizes[rank], sizes[rank + 1]) for rank in ranks]
    looks = zip(*[_looks(value, one) for value in values], strict=True)
    negative, whole_digits, landmark, roundness, simple, central, first, last = looks
    yield "being negative", negative
    yield "digits before the point", whole_digits
    yield "being 0 or 1", landmark
    yield "roundness", roundness
    yield "being a simple fraction", simple
    yield "lying from 0.1 to 0.9", central
    yield "sharing a roundness", _sharing(roundness)
    yield "sharing a first digit", _sharing(first)
    yield "sharing a last digit", _sharing(last)
    yield from _pairs(values, one)


@lru_cache(maxsize=4096)
def _looks(value: int, one: int) -> tuple[int, ...]:
    """What `of_numbers` sees in one value by itself."""
    digits = str(abs(value))
    bare = digits.rstrip("0")
    return (
        value < 0,
        len(str(abs(value) // one)),
        value in (0, one),
        2 * (len(digits) - len(bare)) + bare.endswith("5"),
        any(
            2 * abs((value * bottom + one // 2) % one - one // 2) <= bottom
            for bottom in range(1, 13)
            if 2 * bottom * bottom < one
        ),
        one <= 10 * value <= 9 * one,
        int(digits[0]),
        int(digits[-1]),
    )


def _pairs(values: Sequence[int], one: int) -> Measures:
    found: dict[str, set[int]] = {}
    sums = set()
    slack = one > 1
    for a, b in combinations(sorted(values, key=abs), 2):
        sums.add(a + b)
        if a + b == 0:
            relation = "a negated pair"
        elif a + b in (one, 100 * one):
            relation = "a complementary pair"
        elif abs(2 * a - b) <= slack:
            relation = "a doubled pair"
        elif abs(10 * a - b) <= 5 * slack or abs(100 * a - b) <= 50 * slack:
            relation = "a pair 10 or 100 times apart"
        elif slack and 2 * abs(a * b - one * one) <= abs(a + b):
            relation = "a reciprocal pair"
        elif abs(a - b) in (one, 100 * one):
            relation = "a pair 1 or 100 apart"
        else:
            continue
        found.setdefault(relation, set()).update((a, b))
    if found:
        found["any related pair"] = set().union(*found.values())
    for relation, members in found.items():
        yield f"being one of {relation}", [value in members for value in values]
    yield "lying midway between two others", [2 * value in sums for value in values]


def of_sets(sets: Sequence[frozenset[str]], everyone: frozenset[str]) -> Measures:
    sizes = [len(own) for own in sets]
    middle = sorted(sizes)[len(sizes) // 2]
    yield from _likeness(sets, lambda a, b: len(a ^ b))
    yield "size", sizes
    yield "sharing a size", _sharing(sizes)
    yield "distance from the middle size", [abs(size - middle) for size in sizes]
    yield "distance from half the cases", [abs(2 * size - len(everyone)) for size in sizes]
    yield "being none or all", [size in (0, len(everyone)) for size in sizes]
    yield "being one of a complementary pair", [everyone - own in sets for own in sets]
    yield "lying within others", [sum([own < other for other in sets]) for own in sets]
    yield "holding others", [sum([own > other for other in sets]) for own in sets]


def of_orders(orders: Sequence[tuple[tuple[str, ...], ...]]) -> Measures:
    places = []
    for order in orders:
        named = sorted((name, place) for place, group in enumerate(order) for name in group)
        places.append([place for _, place in named])
    claims = [[(a > b) - (a < b) for a, b in combinations(own, 2)] for own in places]
    yield from _likeness(claims, _differences)
    yield "sharing places", _summed(places, _matches)
    yield "sharing a first name", _sharing([order[0] for order in orders])
    yield "being one of a reversed pair", [order[::-1] in orders for order in orders]
    yield "ties", [-len(order) for order in orders]


def of_intervals(intervals: Sequence[Ends]) -> Measures:
    """Each is its two ends, and whether it includes each."""
    ends, brackets = [own[:2] for own in intervals], [own[2:] for own in intervals]
    yield from _likeness(intervals, _differences)
    yield "sharing both ends", _sharing(ends)
    yield "sharing an end", _summed(ends, lambda a, b: len({*a} & {*b}))
    yield "sharing brackets", _sharing(brackets)
    yield "unlike brackets", [low != high for low, high in brackets]
    yield "including its lower end", [low for low, _ in brackets]
    yield "including its upper end", [high for _, high in brackets]
    yield "width", [round(high - low, 12) for low, high in ends]
    yield "its lower end", [low for low, _ in ends]


def of_tables(tables: Sequence[Table]) -> Measures:
    """Each is TP, FP, FN and TN."""
    yield from _likeness(tables, lambda a, b: sum([abs(x - y) for x, y in zip(a, b, strict=True)]))
    yield "sharing cells", _summed(tables, _matches)
    yield "sharing the total of positives", _sharing([tp + fn for tp, _, fn, _ in tables])
    yield "sharing the total flagged", _sharing([tp + fp for tp, fp, _, _ in tables])
    yield "sharing the same four numbers", _sharing([sorted(own) for own in tables])
    transposed = [fp != fn and (tp, fn, fp, tn) in tables for tp, fp, fn, tn in tables]
    yield "being one of a transposed pair", transposed
    yield "accuracy", [tp + tn for tp, _, _, tn in tables]
    yield "zeros", [own.count(0) for own in tables]


def _likeness(values: Sequence[T], distance: Callable[[T, T], float]) -> Measures:
    rows = _to_others(values, distance)
    yield "unlikeness to the rest", [sum(row) for row in rows]
    yield "isolation", [min(row) for row in rows]


def _summed(values: Sequence[T], between: Callable[[T, T], float]) -> list[float]:
    return [sum(row) for row in _to_others(values, between)]


def _to_others(values: Sequence[T], between: Callable[[T, T], float]) -> list[list[float]]:
    rows: list[list[float]] = [[] for _ in values]
    for i, j in combinations(range(len(values)), 2):
        size = between(values[i], values[j])
        rows[i].append(size)
        rows[j].append(size)
    return rows


def _sharing(traits: Sequence[object]) -> list[int]:
    return [traits.count(trait) for trait in traits]


def _matches(first: Sequence[object], second: Sequence[object]) -> int:
    return sum(map(eq, first, second))


def _differences(first: Sequence[object], second: Sequence[object]) -> int:
    return len(first) - _matches(first, second)
