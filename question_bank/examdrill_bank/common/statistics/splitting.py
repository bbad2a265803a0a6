"""The thresholds that a tree tries, and the split that wins."""

from collections.abc import Iterable, Mapping
from decimal import Decimal
from itertools import pairwise
from typing import TypeVar

from examdrill.author import Exact
from examdrill.author import exact

T = TypeVar("T")


def midpoints(values: Iterable[Decimal]) -> list[Decimal]:
    """The thresholds that a tree tries."""
    return [(low + high) / 2 for low, high in pairwise(sorted(set(values)))]


def lowest(values: Mapping[T, Exact]) -> T | None:
    """The key of the lowest value, or None if it is tied."""
    least = exact.settled(min(values.values()))
    first, *tied = [key for key, value in values.items() if exact.settled(value) == least]
    return None if tied else first
