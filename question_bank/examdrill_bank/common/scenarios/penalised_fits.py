"""Rival sets of slopes for one regression, to be judged with a penalty."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise
from random import Random

from examdrill.author import exact, pick
from examdrill_bank.common.statistics.penalties import elastic_net

Slopes = tuple[Decimal, ...]
# Slopes on standardized features, and the residual sum of squares that they leave.
Fit = tuple[Slopes, Decimal]


def draw_signs(rng: Random) -> list[int]:
    """In every story two features raise the target, the third lowers it, and a fourth may."""
    return [1, 1, -1, rng.choice([1, -1])]


def draw_slopes(rng: Random, signs: Sequence[int]) -> Slopes:
    return tuple(sign * rng.choice(pick.grid("0.2", "3.0", "0.1")) for sign in signs)


def draw_rivals(
    rng: Random, signs: Sequence[int], floor: int, weight: Decimal, alpha: Decimal
) -> list[Fit]:
    """Three candidates in which a closer fit costs a larger penalty; any of them may win."""
    best = rng.choice([0, 1, 1, 2])

    def penalty(slopes: Slopes) -> Decimal:
        return weight * elastic_net(slopes, alpha)

    def make() -> list[Fit]:
        rivals = sorted((draw_slopes(rng, signs) for _ in range(3)), key=penalty, reverse=True)
        totals = [floor + (0 if place == best else rng.randint(2, 9)) for place in range(3)]
        return [
            (slopes, exact.rounded(total - penalty(slopes), 0) + 200)
            for slopes, total in zip(rivals, totals, strict=True)
        ]

    def trades(fits: list[Fit]) -> bool:
        steps = pairwise(fits)
        return all(r < s and penalty(a) - penalty(b) >= weight / 2 for (a, r), (b, s) in steps)

    fits = pick.draw_until(make, trades)
    rng.shuffle(fits)
    return fits


def draw_three_methods(rng: Random, signs: Sequence[int], floor: int) -> list[Fit]:
    """Least squares, ridge and the lasso on the same data, in any order."""

    def is_varied(slopes: Slopes) -> bool:
        sizes = sorted(map(abs, slopes))
        return sizes[0] < 1 and sizes[2] > Decimal("1.5")

    def rss(slopes: Slopes) -> Decimal:
        shrinkage = sum((a - b) ** 2 for a, b in zip(slopes, full, strict=True))
        return floor + exact.rounded(40 * shrinkage, 0)

    full = pick.draw_until(lambda: draw_slopes(rng, signs), is_varied)
    # With uncorrelated features, ridge scales every slope and the lasso takes a slice off.
    keep, cut = rng.choice(pick.grid("0.6", "0.8", "0.1")), min(map(abs, full)) + Decimal("0.1")
    ridge = tuple(exact.rounded(keep * b, 1) for b in full)
    lasso = tuple(b - max(-cut, min(b, cut)) for b in full)
    return [(slopes, rss(slopes)) for slopes in rng.sample([full, ridge, lasso], 3)]
