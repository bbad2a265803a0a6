"""The figures of `elbow-and-clusters`: where sums of squares bend, and believable ones to draw."""

from decimal import Decimal
from itertools import pairwise
from random import Random


def elbow_of(within: list[Decimal]) -> int | None:
    """The one K whose fall is at least three times the next."""
    falls = [a - b for a, b in pairwise(within)]
    bends = [k for k, (fall, following) in enumerate(pairwise(falls), 2) if fall >= 3 * following]
    return bends[0] if len(bends) == 1 else None


def draw_within(rng: Random, elbow: int) -> tuple[Decimal, ...]:
    """Up to K = 8. For standardized variables the total is their number times n - 1."""
    total = rng.randint(4, 5) * (rng.randrange(120, 200, 10) - 1)
    weights = [rng.uniform(0.97, 1.03) * 0.85**n for n in range(elbow - 1)]
    explained = total * (0.4 + 0.07 * elbow + rng.uniform(0, 0.05))
    falls = [explained * weight / sum(weights) for weight in weights]
    small = min(falls[-1] / rng.uniform(5.5, 7), total * 0.045)
    falls += [small * 0.85**n for n in range(8 - elbow)]
    return tuple(Decimal(round(total - sum(falls[:n]))) for n in range(8))


def draw_starts(
    rng: Random, least: tuple[Decimal, ...], elbow: int, k: int
) -> tuple[tuple[Decimal, ...], ...]:
    """Three starts, of which some stick above the best. The first may hide the elbow."""
    columns, hides = [[least[0]] * 3], rng.random() < 0.6
    for size, (before, best) in enumerate(pairwise(least[:7]), 2):
        stuck = [best + 1 + round(float(before - best) * rng.uniform(0.35, 0.75)) for _ in range(2)]
        if size == elbow and hides:
            columns.append([stuck[0], *rng.sample([best, stuck[1]], 2)])
        else:
            columns.append(rng.sample([best, stuck[0] if size == k else best, stuck[1]], 3))
    return tuple(zip(*columns, strict=True))


def draw_means(rng: Random, low: int) -> tuple[tuple[Decimal, ...], Decimal]:
    """Three means in no order, which are either far apart or within chance of each other."""
    unit = 10 ** (len(str(low)) - 3)
    centre, error = (
        round(low / unit * rng.uniform(1.4, 1.8)),
        round(low / unit * rng.uniform(0.04, 0.06)),
    )
    low_step, high_step = (
        (rng.uniform(7, 9), rng.uniform(7, 9)) if rng.random() < 0.5 else (0.4, 0.6)
    )
    a, b, c = centre - round(error * low_step), centre, centre + round(error * high_step)
    order = rng.choice([(a, c, b), (b, a, c), (b, c, a), (c, a, b)])
    return tuple(Decimal(unit * mean) for mean in order), Decimal(unit * error)
