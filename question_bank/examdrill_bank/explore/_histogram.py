"""A variable's histogram and summary: drawing one of a given shape, checking it and reading it."""

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import accumulate
from math import ceil, exp
from random import Random
from statistics import NormalDist
from typing import Any, Literal

from examdrill.author import Exact, Level, Question, Worked
from examdrill.author import added, exact, fmt, given, pick, require, worked
from examdrill_bank.common.businesses.setting import setting_field
from examdrill_bank.common.printouts.summary import as_printed
from examdrill_bank.common.statistics.descriptive import Summary
from examdrill_bank.common.statistics.descriptive import bin_counts, binned_skewness, summarise
from examdrill_bank.common.pools import read_pool
from functools import cache

BARS = 10
Skew = Literal["right", "left", "symmetric"]
Feature = Literal["zeros", "cap", "humps", "plain"]


@cache
def histograms() -> dict[str, Any]:
    return read_pool("explore/histograms.toml", dict[str, Any])


def simulated(rng: Random, shape: str, size: int, start: int, width: int) -> list[int]:
    """Whole numbers that span `BARS` bars, in order."""

    def scores(count: int) -> list[float]:
        """Jittered normal quantiles: a random sample this small could blur the shape."""
        quantiles = (NormalDist().inv_cdf((place + 0.5) / count) for place in range(count))
        return [max(-2.7, min(2.7, z + rng.uniform(-0.25, 0.25))) for z in quantiles]

    def tailed(count: int, spread: float, reach: float = rng.uniform(9.1, 9.8)) -> list[float]:
        return [reach * exp(spread * (z - 2.7)) for z in scores(count)]

    if shape == "right":
        places = tailed(size, rng.uniform(0.62, 0.78))
    elif shape == "left":
        places = [BARS + 0.5 - place for place in tailed(size, rng.uniform(0.50, 0.58))]
    elif shape == "symmetric":
        centre, spread = rng.uniform(4.7, 5.3), rng.uniform(1.5, 1.7)
        places = [centre + spread * z for z in scores(size)]
    elif shape == "zeros":
        zeros = round(size * rng.uniform(0.28, 0.40))
        places = [0] * zeros + tailed(size - zeros, rng.uniform(0.52, 0.62))
    elif shape == "cap":
        spread = rng.uniform(0.75, 0.85)
        median = BARS * exp(-spread * rng.uniform(1.15, 1.4))
        places = [min(BARS, median * exp(spread * z)) for z in scores(size)]
    else:
        upper, centre = round(size * rng.uniform(0.25, 0.40)), rng.uniform(6.6, 7.3)
        places = tailed(size - upper, 0.42, 5) + [centre + 0.95 * z for z in scores(upper)]
    return sorted(start + round(width * min(place, BARS)) for place in places)


def skew_of(counts: Sequence[int]) -> Skew | None:
    """None where people could disagree."""
    skewness = binned_skewness(counts)
    if abs(skewness) < Fraction(1, 4):
        return "symmetric"
    if abs(skewness) < Fraction(1, 2):
        return None
    return "right" if skewness > 0 else "left"


def valley_of(counts: Sequence[int]) -> int | None:
    """The lowest bar that has one twice as high, and of some size, on each side of it."""
    valleys = [
        place
        for place in range(1, len(counts) - 1)
        if min(max(counts[:place]), max(counts[place + 1 :]))
        >= max(2 * counts[place], ceil(sum(counts) / 20))
    ]
    return min(valleys, key=counts.__getitem__, default=None)


def feature_of(counts: Sequence[int], figures: Summary, end: Exact) -> Feature:
    if figures.low == figures.lower == 0:
        return "zeros"
    if valley_of(counts) is None:
        return "plain"
    return "cap" if figures.high == end and counts[-1] >= 2 * counts[-2] else "humps"


def lopsidedness(low: Exact, middle: Exact, high: Exact) -> Fraction:
    """From 0, where the middle value is halfway between the others, to 1."""
    a, m, b = map(exact.fraction, (low, middle, high))
    return abs(a + b - 2 * m) / (b - a)


SHAPES = {
    "easy": ("right", "left", "symmetric"),
    "medium": ("right", "zeros", "left", "symmetric"),
    "hard": ("right", "zeros", "cap", "humps"),
}
SettingName = Literal[
    "general",
    "repair",
    "settling",
    "dental",
    "dental-limit",
    "absence",
    "vet",
    "income",
    "balance",
    "loan-to-value",
    "survey",
    "driving",
    "adherence",
    "pressure",
    "cholesterol",
]


class Histogram(Question):
    """One variable's bars and summary, and where they are to be cut."""

    counts: tuple[int, ...] = given("The heights of 4 to 12 bars, each under 10,000.")
    start: Decimal = given("The left edge of the first bar.", default=Decimal(0))
    width: Decimal = given("The width of every bar.")
    above: Decimal = given("Ask about the values above this edge, which lies between two bars.")
    among: Decimal | None = given("Ask only of the values above this lower edge.", default=None)
    summary: tuple[Decimal, Decimal, Decimal, Decimal, Decimal, Decimal] | None = given(
        "The six figures of R's summary(), from Min. to Max.", default=None
    )
    task: Literal["shape", "transform", "target"] = given(
        "'shape' asks for the skew, 'transform' for a transformation, and 'target' for what a "
        "model of a right-skewed amount must allow for. The last two need a summary with no "
        "negative values.",
        default="shape",
    )
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> "Histogram":
        shape, stories = rng.choice(SHAPES[level]), histograms()["stories"]
        suits = [n for n, s in stories.items() if shape in s["shapes"]]
        name: Any = rng.choice([n for n in suits if level != "hard" or "target" in stories[n]])
        start, width = stories[name].get("start", 0), rng.choice(stories[name]["widths"])
        edges = [Decimal(start + width * place) for place in range(BARS + 1)]

        def make() -> "Histogram":
            values = simulated(rng, shape, rng.randrange(201, 442, 4), start, width)
            cut = rng.randint(*{"left": (6, 8), "symmetric": (5, 7)}.get(shape, (3, 5)))
            figures: Any = tuple(as_printed(summarise(values)))
            return cls(
                counts=tuple(bin_counts(values, [int(edge) for edge in edges])),
                start=edges[0],
                width=Decimal(width),
                above=edges[cut + (level == "hard") * 2],
                among=edges[cut - rng.randint(1, 2)] if level == "medium" else None,
                summary=None if level == "easy" else figures,
                task="shape" if level == "easy" else "transform" if level == "medium" else "target",
                setting=name,
            )

        def is_clear(drawn: "Histogram") -> bool:
            if level == "hard":
                return drawn.feature == shape.replace("right", "plain")
            return skew_of(drawn.counts) == shape.replace("zeros", "right")

        return pick.draw_until(make, is_clear)

    @property
    def story(self) -> dict[str, str]:
        return dict(histograms()["stories"][self.setting])

    @property
    def edges(self) -> list[Decimal]:
        return [self.start + place * self.width for place in range(len(self.counts) + 1)]

    @property
    def figures(self) -> Summary:
        assert self.summary
        return as_printed(Summary(*self.summary))

    @property
    def skew(self) -> Skew:
        return skew_of(self.counts) or "symmetric"

    @property
    def feature(self) -> Feature:
        return feature_of(self.counts, self.figures, self.edges[-1])

    def beyond(self, edge: Decimal) -> tuple[int, ...]:
        return self.counts[self.edges.index(edge) :]

    def bar(self, place: int) -> str:
        low, high = map(fmt.grouped, self.edges[place : place + 2])
        return f"from {low} to {high}"

    def validate(self) -> None:
        counts, inner = self.counts, self.edges[1:-1]
        require(4 <= len(counts) <= 12, "counts", "needs 4 to 12 bars")
        require(0 <= min(counts) < max(counts) < 10_000, "counts", "must vary, from 0 to 9,999")
        require(self.width > 0, "width", "must be positive")
        require(self.above in inner, "above", "must be an edge between two bars")
        splits = 0 < sum(self.beyond(self.above)) < sum(counts)
        require(splits, "above", "must have values on each side")
        is_lower = self.among is None or (self.among in inner and self.among < self.above)
        require(is_lower, "among", "must be an edge between two bars, and less than 'above'")
        if self.summary:
            f, edges = self.figures, self.edges
            fits = f.is_possible and edges[0] <= f.low < f.median < f.high <= edges[-1]
            require(fits, "summary", "must be in order, within the bars, its median not at an end")
            below = [0, *accumulate(2 * count for count in counts)]
            halfway = [p for p in range(len(counts)) if below[p] <= sum(counts) <= below[p + 1]]
            fits = edges[halfway[0]] <= f.median <= edges[halfway[-1] + 1]
            require(fits, "summary", "has a median outside the bar that holds the middle value")
        if self.task != "shape":
            usable = self.summary and self.figures.low >= 0
            require(usable, "summary", f"is needed for '{self.task}', with no negative values")
        if self.task != "target":
            is_clear = skew_of(counts) and valley_of(counts) is None
            require(is_clear, "counts", "must show one hump that is clearly skewed or symmetric")
            return
        is_clear = self.feature != "plain" or (self.skew == "right" and self.figures.low > 0)
        require(is_clear, "counts", "must show zeros, a cap, two humps or positive, skewed values")
        total = sum(counts) * exact.fraction(self.figures.mean)
        require(self.top_amount().value < total, "summary", "has too low a mean for these bars")

    def tails(self) -> str:
        peak = self.counts.index(max(self.counts))
        tails = {
            "right": "the bars trail off much further to its right than to its left",
            "left": "the bars trail off much further to its left than to its right",
            "symmetric": "the bars fall away at about the same rate on both sides",
        }
        return f"The peak is {self.bar(peak)}, and {tails[self.skew]}."

    def top_amount(self) -> Worked:
        bars = zip(self.edges, self.counts, strict=False)
        half = exact.fraction(self.width) / 2
        middles = [(exact.fraction(e) + half, n) for e, n in bars if e >= self.above and n]
        return added(worked(count) * middle for middle, count in middles)

    def evidence(self) -> str:
        f, counts = self.figures, self.counts
        if self.feature == "zeros":
            return """The minimum and the first quartile are both 0, so at least a quarter of the
                values are exactly 0."""
        if self.feature == "cap":
            return f"""The tail jumps from {counts[-2]:,} to {counts[-1]:,} in the last bar, and the
                maximum is exactly {fmt.grouped(self.edges[-1])}: values pile up at a limit."""
        if (valley := valley_of(counts)) is not None:
            return f"""The counts fall to {counts[valley]:,} in the bar {self.bar(valley)}, and rise
                to a second hump of {max(counts[valley:]):,}."""
        return f"""There is one hump with a long right tail and no pile at its end, and the minimum,
            {fmt.trimmed(f.low)}, is above 0."""
