"""A parameter that is tuned by cross-validation, and the errors that its values give."""

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from random import Random
from typing import Literal, NamedTuple

from examdrill.author import exact, pick
from examdrill_bank.common.statistics.squared_error import pooled_error

TuningName = Literal["depth", "degree", "lambda", "minbucket", "cp", "k"]


class Tuning(NamedTuple):
    """`values` run from the least flexible model to the most."""

    meaning: str
    values: tuple[Decimal, ...]
    direction: str


TUNINGS: dict[TuningName, Tuning] = {
    "depth": Tuning(
        "a regression tree's greatest depth",
        pick.decimals("1 2 3 4 6 8 10"),
        "A deeper tree is more flexible.",
    ),
    "degree": Tuning(
        "the degree of a polynomial regression",
        pick.decimals("1 2 3 4 5 6 8"),
        "A higher degree is more flexible.",
    ),
    "lambda": Tuning(
        "the weight of a lasso's penalty",
        pick.decimals("5 2 1 0.5 0.2 0.1 0.01"),
        "A larger penalty makes the model less flexible.",
    ),
    "minbucket": Tuning(
        "the fewest rows allowed in a leaf of a regression tree",
        pick.decimals("80 50 30 20 10 5 2"),
        "Larger leaves make a tree less flexible.",
    ),
    "cp": Tuning(
        "a regression tree's complexity parameter",
        pick.decimals("0.1 0.05 0.02 0.01 0.005 0.002 0.001"),
        "A larger `cp` prunes more, so the tree is less flexible.",
    ),
    "k": Tuning(
        "the number of nearest neighbours that are averaged",
        pick.decimals("80 50 30 20 10 5 2"),
        "More neighbours make the model less flexible.",
    ),
}
DRAWN: tuple[TuningName, ...] = ("depth", "degree", "lambda", "minbucket")


def draw_errors(
    rng: Random, count: int, best: int, sizes: Sequence[int]
) -> tuple[list[tuple[Decimal, ...]], list[Decimal]]:
    """Fold errors and training errors, from the least flexible value to the most."""
    floor = rng.choice(pick.grid("18.0", "40.0", "0.1"))
    step, noise = rng.choice(pick.grid("0.6", "1.6", "0.1")), pick.grid("-2.0", "2.0", "0.1")

    def make() -> list[tuple[Decimal, ...]]:
        # A hard fold is hard for every value, as in a real run.
        folds = [floor + rng.choice(pick.grid("-3.0", "3.0", "0.1")) for _ in sizes]
        rises = [step * abs(i - best) for i in range(count)]
        return [tuple(fold + rise + rng.choice(noise) for fold in folds) for rise in rises]

    def is_clear(errors: list[tuple[Decimal, ...]]) -> bool:
        cv = [pooled_error(row, sizes) for row in errors]
        falls = [cv[i] - cv[i + 1] for i in range(best)]
        rises = [cv[i + 1] - cv[i] for i in range(best, count - 1)]
        return min(falls + rises) >= Fraction(3, 10) and min(errors[best]) > min(map(min, errors))

    errors = pick.draw_until(make, is_clear)
    # Training error keeps falling as the model grows more flexible, past the best value too.
    training = [exact.rounded(exact.mean(errors[i]), 1) - 1 - step * i for i in range(best + 1)]
    training += [training[-1] - 2 * step * i for i in range(1, count - best)]
    return errors, training
