from collections.abc import Callable, Iterable
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from itertools import combinations, permutations, product
from math import inf
from random import Random
from typing import Literal, Self

from examdrill.author import Block, Level, Misconception, Page, Problem, Question
from examdrill.author import added, exact, fmt, given, pick, plot, require, require_names, table
from examdrill.author import mock_step
from examdrill_bank.common.businesses import general, home, life, motor
from examdrill_bank.common.businesses.setting import Setting, draw_setting, setting_field
from examdrill_bank.common.businesses.targets import Amount
from examdrill_bank.common.mistakes import CITY_BLOCK, FLEXIBILITY_BACKWARDS, NOT_AVERAGED
from examdrill_bank.common.mistakes import SWAPPED_BIAS_VARIANCE

UNSCALED = Misconception("unscaled-neighbors", "Finding neighbors without scaling")
ITSELF = Misconception("own-neighbor", "Counting a case among its own neighbors")
KTH_ONLY = Misconception("kth-neighbor-only", "Using only the K-th nearest neighbor")
EVERY_CASE = Misconception("averaged-every-case", "Averaging all the training cases")
K_AS_SIZE = Misconception("k-as-model-size", "Taking more neighbors for a more flexible model")

SettingName = Literal["general", "drivers", "brokers", "districts"]
# Two scores out of 10, and then two measures on very different scales.
SETTINGS: dict[SettingName, Setting[Amount]] = {
    "general": Setting(general.CASES, general.TARGET),
    "drivers": Setting(
        motor.DRIVERS, motor.PREMIUM, (*motor.DRIVER_SCORES, motor.MILES, motor.HARD_STOPS)
    ),
    "brokers": Setting(
        life.BROKERS,
        life.COMMISSION.in_units_of(1000),
        (*life.BROKER_SCORES, life.QUOTES, life.STAFF),
    ),
    "districts": Setting(
        home.DISTRICTS,
        home.HOUSE_PRICE.in_units_of(1000),
        (*home.DISTRICT_SCORES, home.VACANT, home.FLOODS),
    ),
}
Point = tuple[Decimal, ...]
Spot = tuple[int, ...]


class NearestNeighbors(Question):
    """Predict from the K nearest cases, and say what a change in K does."""

    title = "K-nearest neighbors"
    serves = ("srm.2.7",)
    mock_steps = (mock_step("first", "medium"), mock_step("second", "hard", after="neighbors"))
    catches = (KTH_ONLY, ITSELF, UNSCALED)

    points: dict[str, tuple[Decimal, ...]] = given(
        "For each of 3 to 12 cases, its 1 to 3 predictors and then its target."
    )
    ks: tuple[int, int] = given("Two values of K. Neither may split cases that are equally near.")
    new: tuple[Decimal, ...] | None = given("The predictors of a new case.", default=None)
    left_out: str | None = given("In place of a new case, one to leave out.", default=None)
    deviations: tuple[Decimal, ...] | None = given(
        "The standard deviations by which to scale the predictors.", default=None
    )
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        name = draw_setting(rng, SETTINGS)
        s, is_hard = SETTINGS[name], level == "hard"
        is_close, few = level != "easy" and rng.random() < 0.65, rng.randint(1 + is_hard, 2)
        many, count = rng.randint(few + 2 if is_close else 3, 4), 8 if level == "medium" else 7
        ks = rng.sample([few, many], 2)
        grid = list(product(range(9) if is_hard else range(11), repeat=1 + (level != "easy")))

        def order(spots: list[Spot], stretch: int = 1) -> list[tuple[int, int]]:
            """The first spot is the one to predict for."""
            gaps = [[a - b for a, b in zip(spot, spots[0], strict=True)] for spot in spots[1:]]
            return sorted(
                (sum(g * g for g in (stretch * x, *rest)), i) for i, (x, *rest) in enumerate(gaps)
            )

        def teaches(spots: list[Spot]) -> bool:
            near, raw = (
                order(spots),
                order(spots, s.variables[2].deviation // s.variables[3].deviation),
            )
            differs = all(
                {i for _, i in near[:k]} != {i for _, i in raw[:k]} for k in ks if is_hard
            )
            is_placed = _is_inside(spots[0], grid) and len(set(spots)) == count
            # A plotted case's name goes on its right, so that place must be free, and off the axis.
            is_crowded = level == "medium" and any((x + 1, y) in spots or not y for x, y in spots)
            is_clear = all(near[k - 1][0] < near[k][0] for k in ks)
            return is_placed and differs and is_clear and not is_crowded

        close = _close_calls(rng, grid, few, many, count) if is_close else None
        spots = pick.draw_until(close or (lambda: rng.sample(grid, count)), teaches)
        low, high = (int(end) // s.target.unit.scale for end in s.target.typical)

        def row(spot: Spot) -> Point:
            share = Fraction(sum(spot), sum(grid[-1]))
            share = 1 - share if name == "districts" else share
            target = low + (high - low) * (4 * share + Fraction(rng.randint(0, 20), 20)) / 5
            values = list(map(Decimal, spot))
            if is_hard:
                values = [
                    v.mean + (z - 4) * (v.deviation // 2)
                    for v, z in zip(s.variables[2:], values, strict=True)
                ]
            return (*values, 10 * exact.rounded(target / 10, 0))

        rows = list(map(row, spots))
        names = rng.sample("ABCDEFG"[: len(rows) - 1 + is_hard], len(rows) - 1 + is_hard)
        return cls(
            points=dict(sorted(zip(names, rows if is_hard else rows[1:], strict=True))),
            ks=(ks[0], ks[1]),
            new=None if is_hard else rows[0][:-1],
            left_out=names[0] if is_hard else None,
            deviations=tuple(Decimal(v.deviation) for v in s.variables[2:]) if is_hard else None,
            setting=name,
        )

    @property
    def context(self) -> Setting[Amount]:
        return SETTINGS[self.setting]

    def validate(self) -> None:
        require(3 <= len(self.points) <= 12, "points", "needs 3 to 12 cases")
        require_names("points", self.points)
        sizes = {len(row) - 1 for row in self.points.values()}
        most = 3 if self.setting == "general" else 2
        fit = len(sizes) == 1 and 1 <= (size := min(sizes)) <= most
        require(fit, "points", f"needs rows of one length: 1 to {most} predictors and a target")
        require(bool(self.new) != bool(self.left_out), "new", "or left_out is needed, but not both")
        require(self.left_out in (None, *self.points), "left_out", "must be one of the cases")
        require(len(self._spot) == size, "new", f"needs {size} values")
        fit = not self.deviations or (len(self.deviations) == size and min(self.deviations) > 0)
        require(fit, "deviations", f"needs {size} positive values")
        near = sorted(self._squares.values())
        fit = self.ks[0] != self.ks[1] and all(1 <= k <= len(near) for k in self.ks)
        require(fit, "ks", f"needs two different values from 1 to {len(near)}")
        is_clear = all(k == len(near) or near[k - 1] < near[k] for k in self.ks)
        require(is_clear, "ks", "splits cases that are equally near")

    def pose(self) -> Problem:
        page = Page()
        self._stem(page)
        if self.left_out:
            self._neighbors(page)
        else:
            self._predict(page, "first", self.ks[0])
        self._flexibility(page)
        self._predict(page, "second", self.ks[1])
        targets = [self.points[name][-1] for name in self._nearest(self.ks[1])]
        page.check(f"""A mean lies within what it averages: for $K = {self.ks[1]}$, from
            {fmt.grouped(min(targets))} to {fmt.grouped(max(targets))}.""")
        return page.problem()

    def _stem(self, page: Page) -> None:
        s, size = self.context, len(self._spot)
        symbols = ["$x$"] if size == 1 else [f"$x_{i}$" for i in range(1, size + 1)]
        variables = s.variables[2:] if self.deviations else s.variables
        known = [f"{v.subject}, {x}" for v, x in zip(variables, symbols, strict=False)]
        scale = "standardized" if self.deviations else "unscaled"
        distance = f", with Euclidean distance on the {scale} predictors"
        page.say(f"""{s.owner} predicts $y$, the {s.target.words}{s.target.in_unit}, from
            {", and ".join(known) or fmt.listing(symbols)}. It uses $K$-nearest neighbors
            regression{distance if size > 1 else ""}.""")
        if self.deviations:
            page.add(f"""To standardize, use standard deviations of
                {fmt.listing(map(fmt.grouped, self.deviations))}.""")
        rows = [[name, *map(fmt.grouped, row)] for name, row in self.points.items()]
        rows.insert(0, [s.case.title(), *symbols, "$y$"])
        if sum(3 + max(map(len, row)) for row in rows) <= 70:
            rows = list(map(list, zip(*rows, strict=True)))
        page.say(table(rows[0], rows[1:]))
        if self.left_out:
            page.say(f"Leave-one-out cross-validation makes a prediction for {self._subject}.")
        else:
            values = (f"{x} = {fmt.grouped(v)}" for x, v in zip(symbols, self._spot, strict=True))
            page.say(f"A new {s.case} has {fmt.listing(values)}.")
        if size == 2 and not self.deviations:
            page.say(self._chart())

    def _neighbors(self, page: Page) -> None:
        k = self.ks[0]
        part = page.cases(
            "neighbors", self._nearest(k), self.points, unit=self.context.cases, marks=2
        )
        part.ask(
            f"With $K = {k}$, whose targets are averaged in the prediction for {self._subject}?"
        )
        part.called("neighbors", "neighbours")
        part.hint("Which cases are in the training set? Measure each gap on the stated scale.")
        part.work(4)
        part.step(*self._distances())
        part.step(f"With $K = {k}$, that takes {fmt.listing(self._nearest(k))}.")
        for mistake, names, why in self._slips(k):
            part.trap(mistake, names, why)

    def _predict(self, page: Page, name: str, k: int) -> None:
        target, nearest = self.context.target, self._nearest(k)
        total = added(self.points[case][-1] for case in nearest)
        targets = [row[-1] for row in self.points.values()]
        extra = (max(targets) < 1000) + (max(targets) < 100)
        places = min(12, max(map(fmt.places_shown, targets)) + extra)
        part = page.number(name, total / k, places=places, unit=target.unit)
        part.ask(f"With $K = {k}$, what is the prediction for {self._subject}{target.in_unit}?")
        part.called("prediction", "y", target.name)
        part.hint("Put the training cases in order of distance.")
        if name == "first":
            part.work(3)
            part.step(*self._distances())
        away = (f"{n} (at {fmt.grouped(exact.sqrt(self._squares[n]), 2)})" for n in nearest)
        part.step(f"With $K = {k}$, use the nearest: {fmt.listing(away)}.")
        part.step(f"The mean target is ${total / k:={places}}$.")
        for mistake, names, why in self._slips(k):
            part.trap(mistake, self._mean(names), why)
        part.trap(
            KTH_ONLY, self._mean(nearest[-1:]), f"That is {nearest[-1]} alone. Average all {k}."
        )
        part.trap(EVERY_CASE, self._mean(self._squares), f"That averages them all, but $K$ is {k}.")
        part.trap(NOT_AVERAGED, total, f"That is the neighbors' total. Divide it by {k}.")

    def _flexibility(self, page: Page) -> None:
        start, end = self.ks
        options = {
            f"{more}-{variance}": f"{more.capitalize()} flexible, with {variance} variance"
            for more, variance in product(("more", "less"), ("higher", "lower"))
        }
        more, less = ("more", "less") if end < start else ("less", "more")
        higher, lower = ("higher", "lower") if end < start else ("lower", "higher")
        part = page.choice("flexibility", f"{more}-{higher}", options)
        part.ask(f"How does the method with $K = {end}$ compare with the one with $K = {start}$?")
        part.hint("What would the predictions be if $K$ were the number of training cases?")
        why = """A larger $K$ averages more cases, so the fit is smoother and less flexible. It has
            lower variance, and tends to have more bias."""
        part.step(why)
        part.trap(FLEXIBILITY_BACKWARDS, f"{less}-{lower}", why)
        part.trap(K_AS_SIZE, f"{less}-{higher}", f"$K$ is not a number of parameters. {why}")
        part.trap(SWAPPED_BIAS_VARIANCE, f"{more}-{lower}", "Variance grows with flexibility.")

    def _slips(self, k: int) -> list[tuple[Misconception, list[str], str]]:
        """Each mistake, the neighbors that it picks, and why it is one."""
        slips = []
        if self.deviations:
            raw = self._ordered(lambda name: sum(g * g for g in self._gaps(name, scaled=False)))[:k]
            why = f"In raw units that takes {fmt.listing(raw)}. Scale each gap first."
            slips.append((UNSCALED, raw, why))
        if self.left_out:
            why = f"{self.left_out} is left out, so it cannot be its own neighbor."
            slips.append((ITSELF, [self.left_out, *self._nearest(k - 1)], why))
        if len(self._spot) > 1:
            blocks = self._ordered(lambda name: sum(map(abs, self._gaps(name))))[:k]
            why = f"Adding the gaps takes {fmt.listing(blocks)}. Add their squares."
            slips.append((CITY_BLOCK, blocks, why))
        return slips

    def _distances(self) -> tuple[str, Block]:
        scaled = "Divide each gap by its standard deviation. " if self.deviations else ""
        rows = []
        for name in self._nearest(len(self.points)):
            gaps = ", ".join(fmt.trimmed(exact.rounded(gap, 3)) for gap in self._gaps(name))
            rows.append([name, gaps, fmt.grouped(exact.sqrt(self._squares[name]), 2)])
        header = [self.context.case.title(), "Gaps" if len(self._spot) > 1 else "Gap", "Distance"]
        return f"{scaled}Order the training cases from the nearest.", table(
            header, rows, align="lrr"
        )

    def _chart(self) -> plot.Plot:
        spots = {name: (row[0], row[1]) for name, row in self.points.items()}
        here = (self._spot[0], self._spot[1])
        marks: list[plot.Mark] = [
            plot.dots(spot for name, spot in spots.items() if name != self.left_out)
        ]
        marks += [plot.dots([here], "cross"), *(plot.label(at, name) for name, at in spots.items())]
        # One scale for both axes, so that distances look as they are.
        values = [Decimal(0), *here, *(value for spot in spots.values() for value in spot)]
        x, y = (plot.axis_over(title, values, 5) for title in ("x1", "x2"))
        return plot.chart(f"The cross is {self._subject}.", x, y, marks, square=True, small=True)

    @property
    def _subject(self) -> str:
        case = self.context.case
        return f"{case} {self.left_out}" if self.left_out else f"the new {case}"

    @property
    def _spot(self) -> Point:
        return self.points[self.left_out][:-1] if self.left_out else self.new or ()

    def _gaps(self, name: str, *, scaled: bool = True) -> list[Fraction]:
        scales = self.deviations if scaled and self.deviations else [Decimal(1)] * len(self._spot)
        trios = zip(self.points[name], self._spot, scales, strict=False)
        return [exact.fraction(a - b) / exact.fraction(scale) for a, b, scale in trios]

    @cached_property
    def _squares(self) -> dict[str, Fraction]:
        """Each training case's squared distance."""
        names = (name for name in self.points if name != self.left_out)
        return {name: exact.total(gap * gap for gap in self._gaps(name)) for name in names}

    def _ordered(self, distance: Callable[[str], Fraction | int]) -> list[str]:
        return sorted(self._squares, key=lambda name: (distance(name), self._squares[name]))

    def _nearest(self, k: int) -> list[str]:
        return sorted(self._squares, key=self._squares.__getitem__)[:k]

    def _mean(self, names: Iterable[str]) -> Fraction:
        return exact.mean(self.points[name][-1] for name in names)


def _is_inside(spot: Spot, grid: list[Spot]) -> bool:
    return all(2 <= value <= max(grid[-1]) - 2 for value in spot)


def _close_calls(
    rng: Random, grid: list[Spot], few: int, many: int, count: int
) -> Callable[[], list[Spot]]:
    """A maker of a spot and cases round it, where adding the gaps goes wrong at each K."""
    # From the middle of the grid, too little lies far enough away.
    x, y = here = pick.draw_until(
        lambda: rng.choice(grid), lambda at: _is_inside(at, grid) and at != grid[len(grid) // 2]
    )
    # The spots at each squared distance and sum of gaps.
    rings: dict[tuple[int, int], list[Spot]] = {}
    for a, b in grid:
        rings.setdefault(((a - x) ** 2 + (b - y) ** 2, abs(a - x) + abs(b - y)), []).append((a, b))
    within = sorted(ring for ring in rings if ring[0] <= 26)
    calls = [(p, q) for p, q in combinations(within, 2) if p[0] < q[0] and p[1] > q[1]]
    pairs = [(*inner, *outer) for inner, outer in permutations(calls, 2) if inner[1] < outer[0]]

    def between(low: int, high: float, size: int) -> list[Spot]:
        spots = [at for (square, _), ring in rings.items() if low <= square <= high for at in ring]
        return rng.choices(spots, k=size)

    def make() -> list[Spot]:
        a, b, c, d = chosen = rng.choice(pairs)
        return [
            here,
            *(rng.choice(rings[ring]) for ring in chosen),
            *between(1, a[0], few - 1),
            *between(b[0], c[0], many - few - 2),
            *between(d[0], inf, count - many - 2),
        ]

    return make
