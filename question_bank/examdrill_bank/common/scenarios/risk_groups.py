"""Groups of cases that share a predicted probability: their checks, draw, table and plot."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise
from random import Random

from examdrill.author import Plot, Table
from examdrill.author import pick, plot, require, table
from examdrill_bank.common.businesses.setting import Setting
from examdrill_bank.common.businesses.targets import Event
from examdrill_bank.common.statistics.calibration import Group, Groups

MAX_GROUPS = 20


def require_groups(groups: Sequence[Group]) -> None:
    counts = all(g.size > 0 and 0 <= g.positives <= g.size for g in groups)
    require(counts, "groups", "needs cases in each group, and from 0 to that many positives")
    distinct = len({g.predicted for g in groups}) == len(groups)
    require(distinct, "groups", "has one probability twice")
    require(len(groups) <= MAX_GROUPS, "groups", f"may have at most {MAX_GROUPS} groups")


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
        for (p, rate), size in zip(pick.draw_until(twentieths, rising), sizes, strict=True)
    )


def group_table(setting: Setting[Event], groups: Sequence[Group]) -> Table:
    rows = [(n, p, f"{size:,}", f"{found:,}") for n, (p, size, found) in enumerate(groups, 1)]
    return table(["Group", "Probability", setting.cases.capitalize(), "Positives"], rows)


def calibration_plot(groups: Sequence[Group]) -> Plot:
    points = [(group.predicted, group.observed) for group in groups]
    return plot.chart(
        "A calibration plot of the model as given. Below the diagonal, a probability is too high.",
        plot.axis("Predicted probability", 0, 1, "0.2"),
        plot.axis("Observed rate", 0, 1, "0.2"),
        [plot.line([(0, 0), (1, 1)], "dotted", "calibrated"), plot.dots(points, legend="group")],
        square=True,
    )
