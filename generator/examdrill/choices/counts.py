"""Options for the four counts."""

from functools import partial
from random import Random

from msgspec.structs import astuple

from examdrill.choices.option import Option, with_neighbours
from examdrill.parts import Counts
from examdrill.parts.counts import Confusion


def for_counts(part: Counts, rng: Random, wanted: int) -> list[Option]:
    return with_neighbours(part, rng, wanted, partial(_neighbour, rng))


def _neighbour(rng: Random, value: Confusion) -> Confusion:
    """The two errors trade places, or some cases of one class get the other label."""
    tp, fp, fn, tn = astuple(value)
    moved = rng.choice((-1, 1)) * rng.randint(1, max(1, (tp + fp + fn + tn) // 20))
    slips = [
        (tp + moved, fp, fn - moved, tn),
        (tp, fp + moved, fn, tn - moved),
        (tp, fn, fp, tn),
    ]
    cells = rng.choice(slips)
    return Confusion(*cells) if min(cells) >= 0 else value
