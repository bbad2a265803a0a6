"""Where made-up values lie, given a key, its rival, and how many are to be beyond the key.

"Beyond" is the side away from the rival. Each function gives offsets from the key.
"""

from collections.abc import Callable
from itertools import accumulate
from math import asin, copysign, inf, pi, sin, sqrt
from random import Random
from typing import NamedTuple

_PATTERN_TRIES = 4
# Gaps are this plus an exponential of mean 1, so that options are uneven but seldom all but equal.
_LEAST_GAP = 0.25


class Layout(NamedTuple):
    """`size` values are wanted in all, from `low` to `high`."""

    key: int
    rival: int
    beyond: int
    size: int
    low: float
    high: float


class _Easing(NamedTuple):
    """A scale that is finer near 0 or a limit, where values crowd; its inverse; and its ends."""

    to: Callable[[float], float]
    back: Callable[[float], float]
    start: float
    end: float


def run(rng: Random, layout: Layout, step: float) -> list[float] | None:
    """The rest of a run of neighbouring steps, if the key and its rival are that close."""
    key, rival, beyond, size, low, high = layout
    step = copysign(step, rival - key)
    apart = round((rival - key) / step)
    if not 0 < apart < size - 1 or abs(apart * step - (rival - key)) > 1:
        return None
    if abs(step) > 1 and low == 0 < min(key, rival):
        low = 1
    # Steps count towards the rival, so those beyond the key are negative.
    room = [at for at in range(1 - size, size) if low <= key + at * step <= high]
    behind = [at for at in reversed(room) if at < 0]
    ahead = [at for at in room if 0 < at != apart]
    fitting = max(min(beyond, len(behind)), size - 2 - len(ahead))
    # Where coarse steps leave no room, finer ones will.
    if fitting > len(behind) or (fitting != beyond and abs(step) > 1):
        return None
    return [at * step for at in behind[:fitting] + ahead[: size - 2 - fitting]]


def pattern(rng: Random, layout: Layout) -> list[float]:
    """Points are drawn first, and then stretched until two of them fall on the key and its rival.

    Their shape therefore says nothing of which two those are.
    """
    key, rival, beyond, size, low, high = layout
    to, back, start, end = _easing(0 if low == -inf and min(key, rival) > 0 else low, high)
    at_key, at_rival = to(key), to(rival)
    for _ in range(_PATTERN_TRIES):
        points = [0, *accumulate([_LEAST_GAP + rng.expovariate(1) for _ in range(size - 1)])]
        far, near = points.pop(rng.randrange(beyond + 1, size)), points.pop(beyond)
        places = [at_key + (point - near) * (at_rival - at_key) / (far - near) for point in points]
        if start < min(places) and max(places) < end:
            break
    # What still lies past a limit is drawn in towards the key, or its rival, until it fits.
    lower, upper = sorted((at_key, at_rival))
    if (least := min(places)) < start:
        squeeze = rng.uniform(0.4, 0.9) * (lower - start) / (lower - least)
        places = [max(place, lower + (place - lower) * squeeze) for place in places]
    if (most := max(places)) > end:
        squeeze = rng.uniform(0.4, 0.9) * (end - upper) / (most - upper)
        places = [min(place, upper + (place - upper) * squeeze) for place in places]
    origin = back(at_key)
    return [back(place) - origin for place in places]


def _easing(low: float, high: float) -> _Easing:
    def root(value: float) -> float:
        return copysign(sqrt(abs(value)), value)

    if low == -inf or low < 0 < high == inf:
        return _Easing(root, lambda x: x * abs(x), root(low), root(high))
    if high == inf:
        return _Easing(lambda v: sqrt(v - low), lambda x: low + x * x, 0, inf)
    width = high - low
    return _Easing(
        lambda v: asin(sqrt((v - low) / width)), lambda x: low + width * sin(x) ** 2, 0, pi / 2
    )
