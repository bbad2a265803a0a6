"""The Poisson's chances, and tables of counts that it may or may not suit."""

from decimal import Decimal
from math import exp, factorial
from random import Random

from examdrill.author import Worked

# A table of the counts above 0 ends in this count "or more".
LAST = 6


def poisson(mean: Worked, count: int) -> Worked:
    return (-mean).exp() * mean**count / factorial(count) if count > 1 else (-mean).exp() * mean


def above_zero(mean: Worked) -> Worked:
    return 1 - (-mean).exp()


def draw_counts(rng: Random) -> tuple[int, ...]:
    """How many cases have 0, 1, 2, ... events, with a Poisson's spread, or clearly more or less."""
    mean, rows = rng.uniform(1.3, 2.2), rng.randrange(400, 1300, 50)
    ratio = rng.choice([1, 1, 0.6, rng.uniform(1.7, 2), rng.uniform(1.7, 2)])
    expected = [rows * p for p in _chances(mean, ratio)[:12]]
    counts = [round(n + rng.uniform(-0.5, 0.5) * n**0.5) for n in expected]
    return tuple(counts[: [*counts, 0].index(0)])


def draw_positive_counts(rng: Random, log_mean: Decimal) -> tuple[int, ...]:
    """The same from 1 up, for a Poisson or a wider distribution with about the same mean."""
    rows, ratio = rng.randint(900, 2000), rng.choice([1, 2])
    # Truncating a wider distribution raises its mean more, so it starts from a lower one.
    above = _chances(exp(log_mean) * (1 if ratio == 1 else 0.82), ratio)[1:]
    expected = [rows * p / sum(above) for p in (*above[: LAST - 1], sum(above[LAST - 1 :]))]
    return tuple(round(n + rng.uniform(-1, 1) * n**0.5) for n in expected)


def _chances(mean: float, ratio: float) -> list[float]:
    """A binomial's, a Poisson's or a negative binomial's, by its variance over its mean."""
    chances = [exp(-mean) if ratio == 1 else ratio ** (-mean / (ratio - 1))]
    for k in range(30):
        chances.append(max(0, chances[-1] * (mean + (ratio - 1) * k) / ratio / (k + 1)))
    return chances
