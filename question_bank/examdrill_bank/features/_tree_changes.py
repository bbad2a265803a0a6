"""Changes to a positive predictor or target, and whether they can alter a regression tree."""

from random import Random
from typing import Literal, NamedTuple

ChangeName = Literal[
    "log-x", "root-x", "scale-x", "square-x", "invert-x", "bin-x", "fold-x",
    "log-y", "root-y", "cap-y", "scale-y", "shift-y",
]  # fmt: skip


class Change(NamedTuple):
    text: str
    reason: str
    matters: bool = False
    is_of_target: bool = False


_SAME_ORDER = "No. The rows keep their order, so the same splits are on offer."
_REWEIGHTS = "Yes. Large targets count for less in the squared error, so another split can win."

CHANGES: dict[ChangeName, Change] = {
    "log-x": Change("Replace $x$, which is positive, by its log.", _SAME_ORDER),
    "root-x": Change("Replace $x$ by its square root.", _SAME_ORDER),
    "scale-x": Change("Standardize $x$.", _SAME_ORDER),
    "square-x": Change("Replace $x$, which is positive, by its square.", _SAME_ORDER),
    "invert-x": Change(
        "Replace $x$, which is positive, by $1 / x$.",
        "No. The order is reversed, so each split just swaps its branches.",
    ),
    "bin-x": Change(
        "Replace $x$ by the number of its quartile, 1 to 4.",
        "Yes. No split can now fall inside a quartile.",
        matters=True,
    ),
    "fold-x": Change(
        "Replace $x$ by its squared distance from its mean.",
        "Yes. Low and high values become neighbors, so the order changes.",
        matters=True,
    ),
    "log-y": Change("Replace $y$ by its log.", _REWEIGHTS, matters=True, is_of_target=True),
    "root-y": Change(
        "Replace $y$ by its square root.", _REWEIGHTS, matters=True, is_of_target=True
    ),
    "cap-y": Change("Cap $y$ at its 90th percentile.", _REWEIGHTS, matters=True, is_of_target=True),
    "scale-y": Change(
        "Measure $y$ in thousands of dollars.",
        "No. Every squared error shrinks by the same factor, so the same splits win.",
        is_of_target=True,
    ),
    "shift-y": Change(
        "Subtract the overall mean from $y$.",
        "No. Every leaf's mean moves with its rows, so no error changes.",
        is_of_target=True,
    ),
}


def draw_changes(rng: Random, *, is_hard: bool) -> tuple[ChangeName, ...]:
    """Four, of which one keeps the predictor's order and one bends the target."""
    keeping: list[ChangeName] = ["log-x", "root-x"]
    bending: list[ChangeName] = ["log-y", "root-y"]
    others: list[ChangeName] = ["scale-x", "scale-y", "bin-x", "cap-y"]
    if is_hard:
        keeping, others = ["square-x", "invert-x"], ["log-x", "shift-y", "fold-x", *others[1:]]
    return tuple(rng.sample([rng.choice(keeping), rng.choice(bending), *rng.sample(others, 2)], 4))
