"""Options among which the key's rank tells nothing."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice
from random import Random
from typing import TypeVar

from examdrill.exact import places_needed

T = TypeVar("T")
Bounds = tuple[Fraction | int | None, Fraction | int | None]


def ladder(
    rng: Random,
    key: Fraction,
    traps: Sequence[Fraction],
    barred: Sequence[Fraction] = (),
    *,
    wanted: int,
    grain: Fraction,
    within: Bounds,
) -> list[Fraction]:
    """Up to `wanted` wrong values, where neighbours are whole grains from the key.

    The number below the key is drawn first, and each side then takes traps before neighbours.
    The first trap always has a place; another is left out when its side is full.
    """
    sides = []
    for direction, end in zip((-1, 1), within, strict=True):
        side = [trap for trap in traps if (trap > key) == (direction > 0)]
        near = _rungs(rng, key, direction, grain, end, wanted, taken=[*side, *barred])
        sides.append([*side, *islice(near, max(0, wanted - len(side)))])
    return around(rng, sides[0], sides[1], wanted, keep=traps[:1])


def around(rng: Random, below: list[T], above: list[T], wanted: int, keep: Sequence[T]) -> list[T]:
    """The first few of each side, with chance deciding how many lie below the key.

    A side that starts with one of `keep` is never left out.
    """
    total = min(wanted, len(below) + len(above))
    fewest = max(total - len(above), sum(first in keep for first in below[:1]))
    most = min(len(below), total - sum(first in keep for first in above[:1]))
    splits = range(fewest, most + 1)
    # A kept value bars the key from one end, so the other end is favoured to make up for it.
    is_free = len(splits) == total
    [split] = rng.choices(splits, [3 if is_free and s in (0, total) else 2 for s in splits])
    return below[:split] + above[: total - split]


def grain_of(key: Fraction, places: int) -> Fraction:
    """The roundest step that divides an exact key, so that its neighbours look as round."""
    if places_needed(key) is None:
        return Fraction(1, key.denominator)
    grain = Fraction(1, 10**places)
    for factor in (5, 2) * 12:
        if key % (grain * factor) or 5 * grain * factor > abs(key):
            break
        grain *= factor
    return grain


def _rungs(
    rng: Random,
    key: Fraction,
    direction: int,
    grain: Fraction,
    end: Fraction | int | None,
    n: int,
    taken: Sequence[Fraction],
) -> Iterator[Fraction]:
    room = None if end is None else int(direction * (end - key) / grain)
    # Gaps of up to a sixth of the key are plausible, and four of them do not cross zero.
    widest = max(1, int(abs(key) / grain) // 6 if key else min(10, grain.denominator // 10))
    if room is not None:
        widest = max(1, min(widest, room // n))
    narrowest = (widest + 3) // 4
    # A neighbour that all but equals a trap would test only the last digit.
    avoided = [round(direction * (value - key) / grain) for value in taken]
    distance = 0
    while True:
        distance += rng.randint(narrowest, widest)
        if room is not None and distance > room:
            return
        if any(abs(distance - other) < narrowest for other in avoided):
            continue
        # One Fraction in place of three.
        steps = direction * distance * grain.numerator * key.denominator
        yield Fraction(
            key.numerator * grain.denominator + steps, key.denominator * grain.denominator
        )
