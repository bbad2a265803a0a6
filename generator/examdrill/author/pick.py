"""Helpers for drawing a question's values."""

from collections.abc import Callable
from decimal import Decimal
from functools import cache
from typing import TypeVar

T = TypeVar("T")

_MAX_TRIES = 2000


def draw_until(make: Callable[[], T], accept: Callable[[T], object]) -> T:
    """Call `make` until its result is acceptable, a bounded number of times."""
    for _ in range(_MAX_TRIES):
        if accept(candidate := make()):
            return candidate
    raise RuntimeError(f"the draw does not end: no acceptable values in {_MAX_TRIES} tries")


@cache
def grid(low: str, high: str, step: str) -> tuple[Decimal, ...]:
    """The decimals from `low` to `high`, both included."""
    start, gap = Decimal(low), Decimal(step)
    return tuple(start + index * gap for index in range(int((Decimal(high) - start) / gap) + 1))


def decimals(text: str) -> tuple[Decimal, ...]:
    """`decimals("0.4 0.5 1.25")`."""
    return tuple(map(Decimal, text.split()))
