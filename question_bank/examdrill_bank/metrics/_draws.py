"""Drawing the curves, forecasts and groups of models that are useful but not perfect."""

from decimal import Decimal
from fractions import Fraction
from functools import cache
from itertools import combinations, pairwise, product
from math import prod
from random import Random

from examdrill.author import draw_until, grid, ln
from examdrill_bank.common.scenarios import scored_cases as scored
from examdrill_bank.common.statistics.calibration import Groups
from examdrill_bank.common.statistics.labels import Outcomes, Scores
from examdrill_bank.common.statistics.rankings import Curve


def rounds_safely(value: Fraction, places: int) -> bool:
    """Whether working that keeps one more place is sure to round to the same answer."""
    return bool(abs(value * 10**places % 1 - Fraction(1, 2)) > Fraction(1, 10))


@cache
def _bowed_curves(points: int) -> list[list[tuple[int, int]]]:
    """In tenths, every curve that bends one way and rises well above the diagonal."""

    def is_bowed(curve: list[tuple[int, int]]) -> bool:
        moves = [(x1 - x0, y1 - y0) for (x0, y0), (x1, y1) in pairwise([(0, 0), *curve, (10, 10)])]
        bends = all(up * wider >= higher * wide for (wide, up), (wider, higher) in pairwise(moves))
        # In a terminal, one point's label would touch a neighbour that close.
        return bends and max([y - x for x, y in curve]) >= 3 and (1, 1) not in moves[1:-1]

    choices = product(combinations(range(1, 8), points), combinations(range(3, 10), points))
    return list(filter(is_bowed, (list(zip(*choice, strict=True)) for choice in choices)))


def draw_curve(rng: Random, points: int) -> Curve:
    cutoffs = sorted(rng.sample(grid("0.15", "0.65", "0.05"), points), reverse=True)
    return tuple(
        (cutoff, Decimal(x) / 10, Decimal(y) / 10)
        for cutoff, (x, y) in zip(cutoffs, rng.choice(_bowed_curves(points)), strict=True)
    )


def draw_forecasts(rng: Random) -> tuple[Scores, Outcomes]:
    """A few round probabilities and their outcomes."""

    def cases() -> tuple[Scores, Outcomes]:
        notches = scored.named(rng, rng.sample(range(5, 96, 5), rng.randint(4, 5)))
        return scored.on_scale(notches, "probability"), scored.draw_outcomes(rng, notches)

    def is_fair(drawn: tuple[Scores, Outcomes]) -> bool:
        scores, outcomes = drawn
        chances = [p if outcomes[name] else 1 - p for name, p in scores.items()]
        beats_a_coin = prod([2 * chance for chance in chances]) > 1
        return beats_a_coin and rounds_safely(ln(prod(chances)) / -len(chances), 3)

    return draw_until(cases, is_fair)


def draw_groups(rng: Random, low: int, high: int, *, count: int) -> Groups:
    """Groups whose observed rates rise with their probabilities, but miss them.

    `low` and `high` are the signs of predicted less observed, in the lowest and highest groups.
    """
    lower = rng.randint(1, count - 1)
    signs = [low] * lower + [high] * (count - lower)

    def twentieths() -> list[tuple[int, int]]:
        predicted = sorted(rng.sample(range(2, 18), count))
        return [(p, p - sign * rng.randint(1, 3)) for p, sign in zip(predicted, signs, strict=True)]

    def rising(rates: list[tuple[int, int]]) -> bool:
        return all(a < b for a, b in pairwise([0, *(rate for _, rate in rates), 20]))

    # Riskier groups are smaller, as in most portfolios.
    sizes = sorted(rng.sample([20, 40, 60, 80, 120, 160, 200, 300], count), reverse=True)
    return tuple(
        (p * Decimal("0.05"), size, size * rate // 20)
        for (p, rate), size in zip(draw_until(twentieths, rising), sizes, strict=True)
    )
