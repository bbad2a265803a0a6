"""Groups of cases that share a predicted probability: their checks, draw, table and plot."""

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import accumulate, pairwise
from random import Random

from examdrill.author import Plot, Table
from examdrill.author import pick, plot, require, table
from examdrill_bank.common.businesses.setting import Setting
from examdrill_bank.common.businesses.targets import Event
from examdrill_bank.common.scenarios.population import draw_population, is_within
from examdrill_bank.common.statistics.calibration import Group, Groups, grouped_auc

MAX_GROUPS = 20
_SIZES = (200, 300, 400, 500, 600, 800, 1000, 1200, 1500, 2000, 3000)


def require_groups(groups: Sequence[Group]) -> None:
    counts = all(g.size > 0 and 0 <= g.positives <= g.size for g in groups)
    require(counts, "groups", "needs cases in each group, and from 0 to that many positives")
    distinct = len({g.predicted for g in groups}) == len(groups)
    require(distinct, "groups", "has one probability twice")
    require(len(groups) <= MAX_GROUPS, "groups", f"may have at most {MAX_GROUPS} groups")


def draw_groups(rng: Random, event: Event, signs: tuple[int, int], *, count: int) -> Groups:
    """Groups with believable rates in whole percentages, which their probabilities clearly miss.

    `signs` are those of predicted less observed, in the lowest group and in the highest.
    """
    lower = rng.randint(1, count - 1)
    ways = [signs[0]] * lower + [signs[1]] * (count - lower)

    def make() -> list[tuple[int, int, int]]:
        """In percent, each group's probability and rate; and its size."""
        # Riskier groups are smaller, as in most portfolios.
        model, sizes = draw_population(rng, event), sorted(rng.sample(_SIZES, count))
        everyone = sum(sizes)
        gains = [0, *[model.gain(taken / everyone) for taken in accumulate(sizes[:-1])], 1]
        rows = []
        for size, (above, reached), way in zip(sizes, pairwise(gains), ways[::-1], strict=True):
            rate = round(100 * (reached - above) * model.rate * everyone / size)
            rows.append((rate + way * rng.randint(1 + rate // 6, 2 + rate // 4), rate, size))
        return rows[::-1]

    def as_groups(rows: list[tuple[int, int, int]]) -> Groups:
        return tuple((p * Decimal("0.01"), size, size * rate // 100) for p, rate, size in rows)

    def fits(rows: list[tuple[int, int, int]]) -> bool:
        rising = all(
            p < q and r < s for (p, r, _), (q, s, _) in pairwise([(0, 0, 0), *rows, (75, 75, 0)])
        )
        # At each end, the miss is at least two standard errors.
        ends = (rows[0], rows[-1])
        if not rising or any(n * (p - r) ** 2 < 4 * p * (100 - p) for p, r, n in ends):
            return False
        groups = [Group(*row) for row in as_groups(rows)]
        rate = Fraction(sum([g.positives for g in groups]), sum([g.size for g in groups]))
        return is_within(rate, event.typical) and is_within(grouped_auc(groups), event.auc)

    return as_groups(pick.draw_until(make, fits))


def group_table(setting: Setting[Event], groups: Sequence[Group]) -> Table:
    rows = [(n, p, f"{size:,}", f"{found:,}") for n, (p, size, found) in enumerate(groups, 1)]
    return table(["Group", "Probability", setting.cases.capitalize(), "Positives"], rows)


def calibration_plot(groups: Sequence[Group]) -> Plot:
    points = [(group.predicted, group.observed) for group in groups]
    # Where positives are rare, axes that ran to 1 would crowd every point into one corner.
    highest = max(map(max, points))
    step = next(step for step in pick.decimals("0.02 0.05 0.1 0.2") if 5 * step >= highest)
    top = 5 * step
    return plot.chart(
        "A calibration plot of the model as given. Below the diagonal, a probability is too high.",
        plot.axis("Predicted probability", 0, top, step),
        plot.axis("Observed rate", 0, top, step),
        [
            plot.line([(0, 0), (top, top)], "dotted", "calibrated"),
            plot.dots(points, legend="group"),
        ],
        square=True,
    )
