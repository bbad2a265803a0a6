"""Targets, complexity tables and forests that could have come from real data."""

from decimal import Decimal
from fractions import Fraction
from itertools import accumulate
from math import isqrt
from random import Random

from examdrill.author import draw_until, rounded, sqrt

Row = tuple[Decimal, int, Decimal, Decimal, Decimal]


def around(rng: Random, centre: int, count: int) -> list[int]:
    """Whole numbers, not all equal, whose mean is `centre`."""
    gaps = draw_until(lambda: rng.choices(range(-3, 4), k=count), lambda g: any(g) and not sum(g))
    return [centre + gap for gap in gaps]


def complexity_table(rng: Random, wrong: int, size: int) -> tuple[Row, ...]:
    """For a root node that misclassifies `wrong` of its `size` cases."""
    return draw_until(lambda: _draw_rows(rng, wrong, size), bool)


def _draw_rows(rng: Random, wrong: int, size: int) -> tuple[Row, ...]:
    """A table that rpart could print, built from whole numbers of errors, or () on a poor try."""
    gains = [rng.randint(1, 2)]
    for _ in range(rng.randint(5, 6)):
        gains.insert(0, gains[0] + rng.randint(1, gains[0] * 2 // 3 + wrong // 100))
    added = [1, *rng.choices([1, 1, 2, 3], k=len(gains) - 1)]
    drops = [gain * count for gain, count in zip(gains, added, strict=True)]
    training = [wrong - drop for drop in accumulate(drops, initial=0)]
    if not 0.35 * wrong < training[-1] < 0.75 * wrong:
        return ()
    simple = rng.randint(2, len(gains) - 2)
    best = rng.randint(simple + 1, min(simple + 2, len(gains) - 1))
    least = training[simple] + rng.randint(2, 10)
    spread = isqrt(least * (size - least) // size)
    held_out = [least + rng.randint(2, spread - 2) for _ in range(simple, best)]
    held_out.sort(reverse=True)
    held_out += accumulate((rng.randint(2, spread) for _ in training[best + 1 :]), initial=least)
    for errors in reversed(training[1:simple]):
        held_out.insert(0, max(errors, held_out[0], least + spread) + rng.randint(3, 10))
    # No error may lie within a hair of the one-standard-error limit.
    if held_out[0] >= wrong or any(spread - 1 <= e - least <= spread + 2 for e in held_out):
        return ()
    cps = [
        *(Decimal(gain) / wrong for gain in gains),
        Decimal("0.0005" if wrong > 500 else "0.001"),
    ]
    return tuple(
        (cp, splits, Decimal(fitted) / wrong, Decimal(missed) / wrong, _xstd(missed, wrong, size))
        for cp, splits, fitted, missed in zip(
            cps, accumulate(added, initial=0), training, [wrong, *held_out], strict=True
        )
    )


def _xstd(missed: int, wrong: int, size: int) -> Decimal:
    return rounded(sqrt(Fraction(missed * (size - missed), size)) / wrong, 6)


def other_trees(rng: Random, first: Fraction) -> tuple[Decimal, ...]:
    """Four more probabilities, such that the mean and the vote disagree about half the time."""
    wanted = rng.random() < 0.5, rng.random() < 0.5
    own = int(100 * first)

    def fits(others: list[int]) -> bool:
        lead, votes = own + sum(others) - 250, sum(p > 50 for p in (own, *others))
        return abs(lead) >= 10 and (lead > 0, votes > 2) == wanted

    # Trees are surer on the side that the mean is to take, so that it can outweigh a majority.
    sure, unsure = range(70, 100, 5), range(30, 50, 5)
    pool = [p if wanted[0] else 100 - p for p in (*sure, *unsure)]
    others = draw_until(lambda: rng.choices(pool, k=4), fits)
    return tuple(Decimal(p).scaleb(-2) for p in others)
