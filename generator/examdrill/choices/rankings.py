"""Options for a ranking."""

from functools import partial
from random import Random

from examdrill.choices.option import Option, with_neighbours
from examdrill.parts import Ranking
from examdrill.parts.ranking import Order


def for_ranking(part: Ranking, rng: Random, wanted: int) -> list[Option]:
    return with_neighbours(part, rng, wanted, partial(_neighbour, rng))


def _neighbour(rng: Random, value: Order) -> Order:
    """Two names in adjacent places trade them."""
    if len(value) < 2:
        first, *rest = rng.sample(value[0], len(value[0]))
        return _canonical([[first], rest]) if rest else value
    groups = [rng.sample(group, len(group)) for group in value]
    place = rng.randrange(len(groups) - 1)
    groups[place][0], groups[place + 1][0] = groups[place + 1][0], groups[place][0]
    return _canonical(groups)


def _canonical(groups: list[list[str]]) -> Order:
    return tuple([tuple(sorted(group)) for group in groups])
