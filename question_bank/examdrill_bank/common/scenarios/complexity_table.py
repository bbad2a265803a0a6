"""Complexity tables that rpart could print, built from whole numbers of errors."""

from decimal import Decimal
from fractions import Fraction
from itertools import accumulate
from math import isqrt
from random import Random

from examdrill.author import exact, pick

# CP, nsplit, rel error, xerror and xstd.
Row = tuple[Decimal, int, Decimal, Decimal, Decimal]


def draw_table(rng: Random, wrong: int, size: int) -> tuple[Row, ...]:
    """For a root node that misclassifies `wrong` of its `size` cases.

    The tree with the least `xerror` is neither the largest nor the one-standard-error rule's.
    """
    return pick.draw_until(lambda: _try_table(rng, wrong, size), bool)


def _try_table(rng: Random, wrong: int, size: int) -> tuple[Row, ...]:
    """A table, or () on a poor try."""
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

    cps = [Decimal(gain) / wrong for gain in gains]
    cps.append(Decimal("0.0005" if wrong > 500 else "0.001"))
    rows = zip(cps, accumulate(added, initial=0), training, [wrong, *held_out], strict=True)
    return tuple(
        (cp, splits, Decimal(fitted) / wrong, Decimal(missed) / wrong, _xstd(missed, wrong, size))
        for cp, splits, fitted, missed in rows
    )


def _xstd(missed: int, wrong: int, size: int) -> Decimal:
    return exact.rounded(exact.sqrt(Fraction(missed * (size - missed), size)) / wrong, 6)
