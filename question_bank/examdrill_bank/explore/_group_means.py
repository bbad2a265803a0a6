"""Means by the levels of two or three factors: their stories, draws, checks and displays."""

from decimal import Decimal
from fractions import Fraction
from itertools import combinations, product
from random import Random
from typing import Literal, Self

from msgspec.structs import replace

from examdrill.author import Block, Level, Question
from examdrill.author import exact, fmt, given, plot, require, require_names, table, worked
from examdrill_bank.common.businesses import general, health, home, motor, workers
from examdrill_bank.common.businesses.setting import Setting, draw_setting, setting_field
from examdrill_bank.common.businesses.targets import Amount

SettingName = Literal["general", "injury", "health", "storm", "repair"]
SETTINGS: dict[SettingName, Setting[Amount]] = {
    "general": Setting(general.CASES, general.ANNUAL_COST),
    "injury": Setting(
        workers.CLAIMS, workers.MEDICAL_COST, (), (workers.LAWYER, workers.SURGERY, workers.JOB)
    ),
    "health": Setting(
        health.MEMBERS, health.ANNUAL_COST, (), (health.SMOKER, health.DIABETIC, health.RETIRED)
    ),
    "storm": Setting(
        home.CLAIMS, home.STORM_DAMAGE, (), (home.COASTAL, home.WALLS, home.ROOF_SHAPE)
    ),
    "repair": Setting(
        motor.CLAIMS, motor.REPAIR_COST, (), (motor.TOWED, motor.TIME_OF_DAY, motor.ELECTRIC)
    ),
}
PAIRS = list(combinations(range(3), 2))
Pair = tuple[int, int]


class Square:
    """Four means: `a` and `b` at the first factor's first level, `c` and `d` at its second."""

    def __init__(self, a: Decimal, b: Decimal, c: Decimal, d: Decimal) -> None:
        self.a, self.b, self.c, self.d = map(worked, (a, b, c, d))
        self.first, self.second = self.b - self.a, self.d - self.c
        self.difference = self.second.result() - self.first.result()
        self.added, self.multiplied = self.c + self.b - self.a, self.c * self.b / self.a

    @property
    def working(self) -> str:
        return f"({self.second:tex}) - ({self.first:tex}) = {self.difference}"

    def miss(self, link: str) -> Fraction:
        """How far `d` is from what the other three means imply with no interaction."""
        predicted = self.multiplied if link == "log" else self.added
        return exact.fraction(abs(self.d - predicted).value)


class GroupMeans(Question):
    """The mean of a target at each combination of two or three factors."""

    factors: dict[str, tuple[str, str]] = given("Two or three factors, each with its two levels.")
    means: tuple[Decimal, ...] = given(
        "The 4 or 8 positive means, in the order in which the last factor changes fastest."
    )
    noise: Decimal = given("A discrepancy smaller than this is put down to chance.")
    link: Literal["identity", "log"] | None = given(
        "With two factors, ask about both links, and advise on a GLM with this one.", default=None
    )
    linked: tuple[str, str] | None = given("Two factors that are correlated.", default=None)
    exhibit: Literal["table", "lines", "tree"] = given(
        "How to show the means of two factors.", default="table"
    )
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        setting = draw_setting(rng, SETTINGS)
        factors = rng.sample(SETTINGS[setting].factors, 3 if level == "medium" else 2)
        base = round(int(SETTINGS[setting].target.typical[0]) * rng.uniform(0.8, 1.2), -2)
        draw_means = {"easy": _draw_lines, "medium": _draw_cube, "hard": _draw_scales}[level]
        first, second = sorted(rng.sample([factor.name for factor in factors], 2))
        return cls(
            factors={factor.name: (factor.levels[0], factor.levels[1]) for factor in factors},
            means=tuple(Decimal(round(mean)) for mean in draw_means(rng, base)),
            noise=Decimal(100),
            link=rng.choice(("identity", "log")) if level == "hard" else None,
            linked=None if level == "hard" else (first, second),
            exhibit="lines" if level == "easy" else "table" if level == "medium" else "tree",
            setting=setting,
        )

    @property
    def context(self) -> Setting[Amount]:
        return SETTINGS[self.setting]

    def square(self, pair: Pair = (0, 1), third: int = 0) -> Square:
        """The means for a pair of factors, at one level of any third."""
        cells = product((0, 1), repeat=len(self.factors))
        rest = [place for place in range(len(self.factors)) if place not in pair]
        means = zip(cells, self.means, strict=True)
        return Square(*(mean for cell, mean in means if all(cell[r] == third for r in rest)))

    def interacts(self, pair: Pair = (0, 1), third: int = 0, link: str = "identity") -> bool:
        return self.square(pair, third).miss(link) >= self.noise

    def named(self, pair: Pair) -> str:
        return " and ".join(f"`{list(self.factors)[place]}`" for place in pair)

    def levels(self, place: int) -> tuple[str, str]:
        return list(self.factors.values())[place]

    def move(self, place: int) -> str:
        return "from {} to {}".format(*self.levels(place))

    def validate(self) -> None:
        size = len(self.factors)
        require(size in (2, 3), "factors", "needs two or three factors")
        require_names("factors", self.factors)
        for levels in self.factors.values():
            require_names("factors", levels)
        fits = len(self.means) == 2**size and min(self.means) > 0
        require(fits, "means", f"needs {2**size} positive means")
        require(self.noise > 0, "noise", "must be positive")
        known = not self.linked or len(set(self.linked) & self.factors.keys()) == 2
        require(known, "linked", "must name two of the factors")
        if size == 3:
            require(not self.link, "link", "needs just two factors")
            require(self.exhibit == "table", "exhibit", "must be 'table' for three factors")
            found = [self.interacts(pair) for pair in PAIRS]
            is_clear = sum(found) <= 1 and found == [self.interacts(pair, 1) for pair in PAIRS]
            require(
                is_clear, "means", "may show one pair that interacts, at both levels of the third"
            )

    def display(self) -> Block:
        *names, last = self.factors
        pairs = list(zip(self.means[::2], self.means[1::2], strict=True))
        if self.exhibit == "table":
            groups = product(*(self.factors[name] for name in names))
            rows = [(*g, *map(fmt.grouped, pair)) for g, pair in zip(groups, pairs, strict=True)]
            header = [*(f"`{name}`" for name in names), *self.factors[last]]
            return table(header, rows, caption=f"The last two columns are the levels of `{last}`.")
        if self.exhibit == "tree":
            test = f"{last} = {self.levels(1)[0]}"
            left, right = (plot.Split(test, *map(fmt.grouped, pair)) for pair in pairs)
            root = plot.Split(f"{names[0]} = {self.levels(0)[0]}", left, right)
            others = " and ".join(self.levels(place)[1] for place in (0, 1))
            return plot.tree_diagram(f"Leaves show means. The other levels are {others}.", root)
        marks: list[plot.Mark] = []
        for level, (start, end), is_first in zip(self.levels(0), pairs, (True, False), strict=True):
            points = [(1, start), (2, end)]
            marks.append(plot.line(points, "solid" if is_first else "dashed"))
            marks.append(plot.dots(points, "dot" if is_first else "square", level))
            marks.append(plot.label(points[0], fmt.grouped(start), "left"))
            marks.append(plot.label(points[1], fmt.grouped(end), "right"))
        y = plot.axis_over("Mean", [min(self.means) * Decimal("0.85"), max(self.means)], 5)
        x = plot.named_axis("", self.levels(1))
        caption = f"Means by {last}, with a line for each level of {names[0]}."
        here, there = self.levels(1)
        alt = " ".join(
            f"The {level} line runs from {fmt.grouped(a)} at {here} to {fmt.grouped(b)} at {there}."
            for level, (a, b) in zip(self.levels(0), pairs, strict=True)
        )
        drawn = plot.chart(caption, x, y, marks, small=True, alt=f"A line chart of means. {alt}")
        # A grid would run through the labels.
        return replace(drawn, grid=False)


def _wobble(rng: Random) -> int:
    return rng.choice([-40, -30, -20, -10, 10, 20, 30, 40])


def _effect_size(rng: Random, base: float, low: float, high: float) -> float:
    return round(base * rng.uniform(low, high), -1)


def _draw_lines(rng: Random, base: float) -> list[float]:
    """Two lines far enough apart at both ends for their labels."""
    gap, rise = _effect_size(rng, base, 0.5, 0.8), _effect_size(rng, base, 0.3, 0.6)
    extra = rng.choice([_effect_size(rng, base, 0.25, 0.5), -_effect_size(rng, base, 0.18, 0.26)])
    last = base + gap + rise + (extra if rng.random() < 0.5 else _wobble(rng))
    return [base, base + rise, base + gap, last]


def _draw_cube(rng: Random, base: float) -> list[float]:
    effects = [_effect_size(rng, base, 0.2, 0.7) for _ in range(3)]
    pair, extra = rng.choice([*PAIRS, None]), _effect_size(rng, base, 0.2, 0.45)
    return [
        base
        + sum(effect * level for effect, level in zip(effects, cell, strict=True))
        + (extra if pair and cell[pair[0]] and cell[pair[1]] else 0)
        + rng.choice([-10, 0, 10])
        for cell in product((0, 1), repeat=3)
    ]


def _draw_scales(rng: Random, base: float) -> list[float]:
    """Effects that add, that multiply, or that do neither."""
    b, c = (round(base * ratio, -1) for ratio in rng.sample([1.4, 1.5, 1.6, 1.75, 1.8, 2], 2))
    added, multiplied = b + c - base, round(b * c / base, -1)
    neither = rng.choice(
        [multiplied * rng.uniform(1.15, 1.3), added - base * rng.uniform(0.2, 0.3)]
    )
    return [base, b, c, rng.choice([added, multiplied, round(neither, -1)]) + _wobble(rng)]
