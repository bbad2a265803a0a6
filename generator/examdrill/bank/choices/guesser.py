"""A guesser who sees each list of options first. A list that suits the guesser is made again.

Keys and mistakes have habits that no construction hides: a key is seldom 0, and a mistake is more
often too small than too large. `guesser.json` holds what is left of them over the bank.
"""

import json
from collections.abc import Callable
from functools import cache
from math import exp
from pathlib import Path
from random import Random
from typing import TypeVar

from examdrill.bank.choices.measures import Measures

T = TypeVar("T")
Weights = dict[str, list[float]]

WEIGHTS_FILE = Path(__file__).with_name("guesser.json")

_TRIES = 6
# A list is sure to be kept if the guesser's chance with it is this share of a blind guess's.
_SAFE_SHARE = 0.5


@cache
def weights() -> dict[str, Weights]:
    """By kind and measure, the log odds that scoring most, and scoring least, add to an option."""
    loaded: dict[str, Weights] = json.loads(WEIGHTS_FILE.read_bytes())
    return loaded


def unguessable(
    kind: str, rng: Random, make: Callable[[], list[T]], measure: Callable[[list[T]], Measures]
) -> list[T]:
    """One of the lists that `make` gives, each of which starts with the key.

    Keeping a list in inverse proportion to the guesser's chance leaves all options equally likely.
    """
    refused = []
    for _ in range(_TRIES):
        values = make()
        if len(values) < 2:
            return values
        edge = _edge(weights()[kind], measure(values), len(values))
        if rng.random() * edge < _SAFE_SHARE:
            return values
        refused.append((edge, values))
    return min(refused, key=lambda tried: tried[0])[1]


def _edge(known: Weights, measures: Measures, count: int) -> float:
    """The guesser's chance of taking the first option, as a multiple of a blind guess's."""
    scores = [0.0] * count
    for name, sizes in measures:
        most, least = max(sizes), min(sizes)
        if most != least and name in known:
            for_most, for_least = known[name]
            for at, size in enumerate(sizes):
                if size == most:
                    scores[at] += for_most
                elif size == least:
                    scores[at] += for_least
    return count * exp(scores[0]) / sum(map(exp, scores))
