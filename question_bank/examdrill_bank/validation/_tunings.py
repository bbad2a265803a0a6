"""Tuning parameters, and which way each makes a model more flexible."""

from decimal import Decimal
from typing import Literal, NamedTuple

from examdrill.author import decimals

TuningName = Literal["depth", "degree", "lambda", "minbucket"]


class Tuning(NamedTuple):
    """`values` run from the least flexible model to the most."""

    model: str
    values: tuple[Decimal, ...]
    direction: str


TUNINGS: dict[TuningName, Tuning] = {
    "depth": Tuning(
        "a regression tree's greatest depth",
        decimals("1 2 3 4 6 8 10"),
        "A deeper tree is more flexible.",
    ),
    "degree": Tuning(
        "the degree of a polynomial regression",
        decimals("1 2 3 4 5 6 8"),
        "A higher degree is more flexible.",
    ),
    "lambda": Tuning(
        "the weight of a lasso's penalty",
        decimals("5 2 1 0.5 0.2 0.1 0.01"),
        "A larger penalty makes the model less flexible.",
    ),
    "minbucket": Tuning(
        "the fewest rows allowed in a leaf of a regression tree",
        decimals("80 50 30 20 10 5 2"),
        "Larger leaves make a tree less flexible.",
    ),
}
