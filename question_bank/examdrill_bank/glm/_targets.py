"""Targets of each kind that a GLM can take: their stories, and summaries of simulated values."""

from collections import Counter
from decimal import Decimal
from math import exp, log
from random import Random
from statistics import fmean
from typing import Literal, TypedDict

from examdrill.author import Plot, Question, Table
from examdrill.author import fmt, given, plot, require, table, worked
from examdrill_bank.common.businesses import health, home, life
from examdrill_bank.common.businesses.setting import Setting, setting_field
from examdrill_bank.common.businesses.targets import Amount, Response
from examdrill_bank.common.businesses.variables import DOLLARS
from examdrill_bank.common.scenarios.glm_settings import EVENTS
from examdrill_bank.common.wording import capitalised
from examdrill_bank.glm._settings import AMOUNTS, COUNTS

Distribution = Literal["normal", "binomial", "Poisson", "negative binomial", "gamma", "Tweedie"]
StoryName = Literal[
    "general",
    "lapse",
    "readmission",
    "arrears",
    "visits",
    "injuries",
    "fleets",
    "repairs",
    "storms",
    "medical",
    "pets",
    "costs",
    "dental",
    "reserves",
    "commission",
]

STORIES: dict[StoryName, Setting[Response]] = {
    **{name: EVENTS[name] for name in EVENTS if name != "fraud"},
    **{name: COUNTS[name] for name in COUNTS},
    **{name: AMOUNTS[name] for name in AMOUNTS},
    "costs": Setting(
        health.MEMBERS,
        health.ANNUAL_COST,
        opening="{owner} models a member's annual cost, in dollars.",
    ),
    "dental": Setting(
        health.DENTAL_MEMBERS,
        health.DENTAL_COST,
        opening="{owner} models a member's yearly cost, in dollars.",
    ),
    # For these two changes, `typical` bounds the standard deviation.
    "reserves": Setting(
        home.CLAIMS,
        Amount("change", "change in the estimate", DOLLARS, typical=("600", "1500")),
        opening="{owner} models the change in a claim's estimate after inspection, in dollars.",
    ),
    "commission": Setting(
        life.BROKERS,
        Amount("change", "change in commission", DOLLARS, typical=("2000", "6000")),
        opening="{owner} models the change in a broker's monthly commission, in dollars.",
    ),
}
STORIES_OF: dict[Distribution, tuple[StoryName, ...]] = {
    "normal": ("reserves", "commission"),
    "binomial": ("lapse", "readmission", "arrears"),
    "Poisson": ("visits", "injuries", "fleets"),
    "negative binomial": ("visits", "injuries", "fleets"),
    "gamma": ("repairs", "storms", "medical", "pets"),
    "Tweedie": ("costs", "dental"),
}
MOST_BARS = 14
_WIDTHS = [size * 10**power for power in range(1, 5) for size in (5, 10, 20, 25)]


class TargetSummary(Question):
    """A target's figures among similar cases, and the distribution that they call for."""

    whole: bool = given("Whether the target is a count or a 0-1 outcome, not an amount.")
    rows: int = given("The number of cases, which are alike in their predictors.")
    zeros: int = given("How many are exactly 0.", default=0)
    span: tuple[Decimal, Decimal] = given(
        "[minimum, maximum]. An amount must be skewed to the right if it is never negative (its "
        "maximum twice as far from the mean as its minimum), and not if it can be."
    )
    mean: Decimal = given("The mean.")
    deviation: Decimal = given(
        "The standard deviation. A count's variance must be 0.8 to 1.2 times its mean, or over 1.6."
    )
    mean_log: Decimal | None = given("The mean log of the values above 0, up to 20.", default=None)
    counts: tuple[int, ...] = given(
        f"The heights of up to {MOST_BARS} bars, for a plot. A count's are for 0, 1, 2 and so on.",
        default=(),
    )
    bins: tuple[Decimal, Decimal] | None = given("An amount's bars: [start, width].", default=None)
    setting: StoryName = setting_field()

    @property
    def context(self) -> Setting[Response]:
        return STORIES[self.setting]

    @property
    def best(self) -> Distribution | None:
        """None where two could be defended."""
        (low, high), variance = self.span, self.deviation**2
        if self.whole and high == 1:
            return "binomial"
        if self.whole and 5 * variance > 8 * self.mean:
            return "negative binomial"
        if self.whole:
            return "Poisson" if 5 * abs(variance - self.mean) <= self.mean else None
        above, below = high - self.mean, self.mean - low
        if low < 0:
            return "normal" if above < 2 * below and below < 2 * above else None
        return None if above < 2 * below else "Tweedie" if self.zeros else "gamma"

    def validate(self) -> None:
        low, high = self.span
        require(0 <= self.zeros < self.rows, "zeros", "must be from 0 to fewer than the rows")
        require(low < self.mean < high, "mean", "must be inside the span")
        require(0 < self.deviation <= high - low, "deviation", "must be positive, and fit the span")
        require(
            low < 0 <= high or (low == 0) == (self.zeros > 0), "zeros", "does not suit the span"
        )
        require(
            not self.whole or (low >= 0 and low % 1 == high % 1 == 0), "span", "is not a count's"
        )
        require(self.best, "deviation" if self.whole else "span", "leaves the distribution open")
        suits = self.setting == "general" or self.setting in STORIES_OF[self.best or "normal"]
        require(suits, "setting", "does not suit these figures")
        if self.counts:
            is_whole = len(self.counts) <= MOST_BARS and min(self.counts) >= 0
            require(is_whole and sum(self.counts) == self.rows, "counts", "must sum to the rows")
            require(
                self.whole or (self.bins and self.bins[1] > 0), "bins", "needs a positive width"
            )

    def figures(self) -> Table:
        figures = {"Minimum": self.span[0], "Mean": self.mean, "Maximum": self.span[1]}
        figures |= {"Standard deviation": self.deviation, "Zeros": Decimal(self.zeros)}
        if self.mean_log is not None:
            figures[r"Mean $\ln y$, for $y > 0$"] = self.mean_log
        return table(list(figures), [list(map(fmt.grouped, figures.values()))])

    def histogram(self) -> Plot:
        title, caption = capitalised(self.context.target.name), "The target's distribution."
        y = plot.axis_over(capitalised(self.context.cases), [0, *self.counts], 4)
        if self.bins and not self.whole:
            edges = [self.bins[0] + at * self.bins[1] for at in range(len(self.counts) + 1)]
            x = plot.axis_over(title, edges, 4)
            return plot.histogram(caption, x, y, edges, self.counts, small=True)
        names = list(map(str, range(len(self.counts))))
        names[-1] += "+" * (self.span[1] >= len(names))
        bars = {"": dict(zip(names, self.counts, strict=True))}
        return plot.bar_chart(caption, title, y, bars, small=len(names) <= 10)

    @property
    def evidence(self) -> str:
        """What the figures show of the target, as a clause."""
        low, high, mean = map(fmt.grouped, (*self.span, self.mean))
        if self.best == "binomial":
            return f"the target is 0 for {self.zeros:,} {self.context.cases} and 1 for the rest"
        if self.whole:
            variance = worked(self.deviation) ** 2
            return f"the target is a count with a mean of {mean} and a variance of {variance:2}"
        if self.best == "normal":
            return f"the amounts run from {low} to {high}, about evenly around their mean"
        start = f"include {fmt.counted(self.zeros, 'zero')}" if self.zeros else "are all above 0"
        return (
            f"the amounts {start}, and have a long tail to {high}, far above their mean of {mean}"
        )


class Summary(TypedDict):
    """Drawn values for the fields of a TargetSummary."""

    whole: bool
    rows: int
    zeros: int
    span: tuple[Decimal, Decimal]
    mean: Decimal
    deviation: Decimal
    mean_log: Decimal | None
    counts: tuple[int, ...]
    bins: tuple[Decimal, Decimal] | None


def draw_summary(rng: Random, kind: Distribution, story: StoryName, *, logs: bool) -> Summary:
    typical = rng.uniform(*map(float, STORIES[story].target.typical))
    rows, whole = rng.randrange(200, 410, 10), kind not in ("normal", "gamma", "Tweedie")
    shape, empty = rng.uniform(1.5, 2.5), rng.uniform(0.15, 0.4)

    def value() -> int:
        if kind == "normal":
            return round(rng.gauss(0.15 * typical, typical))
        if kind == "binomial":
            return int(rng.random() < typical)
        if whole:
            mean = min(typical, 3.2)
            return _poisson(rng, mean if kind == "Poisson" else rng.gammavariate(mean / 1.4, 1.4))
        if kind == "Tweedie" and rng.random() < empty:
            return 0
        return round(typical * (0.03 + rng.gammavariate(shape, 1 / shape)))

    values = [value() for _ in range(rows)]
    mean, places, bins = fmean(values), 2 if whole else 0, None
    deviation = (sum((y - mean) ** 2 for y in values) / (rows - 1)) ** 0.5
    if whole:
        bars = Counter(min(y, MOST_BARS - 1) for y in values)
    else:
        low, high = min(values), max(values)
        width = next(w for w in _WIDTHS if high // w - low // w < MOST_BARS)
        start = low // width * width
        bars, bins = Counter((y - start) // width for y in values), (Decimal(start), Decimal(width))
    return Summary(
        whole=whole,
        rows=rows,
        zeros=values.count(0),
        span=(Decimal(min(values)), Decimal(max(values))),
        mean=Decimal(f"{mean:.{places}f}"),
        deviation=Decimal(f"{deviation:.{places}f}"),
        mean_log=Decimal(f"{fmean(log(y) for y in values if y):.2f}") if logs else None,
        counts=tuple(bars[at] for at in range(max(bars) + 1)),
        bins=bins,
    )


def _poisson(rng: Random, mean: float) -> int:
    count, chance, left = 0, exp(-mean), rng.random()
    while (left := left - chance) > 0 and chance:
        count += 1
        chance *= mean / count
    return count
