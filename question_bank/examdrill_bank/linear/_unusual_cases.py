"""The residuals and leverages of some of a regression's cases."""

from decimal import Decimal
from random import Random
from typing import Literal

from examdrill.author import (
    Block,
    Page,
    Question,
    Worked,
)
from examdrill.author import fmt, given, pick, plot, require, require_names, table, worked
from examdrill_bank.common.businesses.setting import setting_field
from examdrill_bank.common.scenarios.regression import SettingName
from examdrill_bank.linear import _stories as stories
from examdrill_bank.linear._figures import Pair
from examdrill_bank.linear._stories import SETTINGS, Story

_MOST_CASES = 8
_LEVERAGE_TICKS, _RESIDUAL_TICKS = pick.grid("0.1", "0.5", "0.1"), (-3, -2, -1, 1, 2, 3)
_CONVENTION = """A standardized residual is a residual over its own standard error, as
    estimated from this $s$."""


class UnusualCases(Question):
    rows: int = given(stories.ROWS_DOC)
    s: Decimal = given("The residual standard error.")
    predictors: int = given("The number of slopes.", default=1)
    point: tuple[Decimal, Decimal, Decimal, Decimal] | None = given(
        "For one predictor: a case's x and residual, the mean of x, and the sum of squares of x "
        "about it. Or give cases.",
        default=None,
    )
    cases: dict[str, Pair] | None = given(
        f"[residual, leverage] for 2 to {_MOST_CASES} named cases.", default=None
    )
    standardized: bool = given("Whether the residuals in cases are standardized.", default=False)
    case: str | None = given(
        "The case that is asked about. Without it, that is the most influential.", default=None
    )
    multiple: Literal[2, 3] = given("High leverage is over this many times the mean.", default=3)
    predictor: str = given("The name of x in the story.", default="x", cosmetic=True)
    setting: SettingName = setting_field()

    def validate(self) -> None:
        require(bool(self.point) != bool(self.cases), "point", "or cases is needed, but not both")
        require(self.predictors >= 1, "predictors", "must be at least 1")
        stories.require_rows(self.rows, self.predictors)
        require(self.s > 0, "s", "must be positive")
        if self.point:
            require(self.predictors == 1, "predictors", "must be 1 for a point")
            is_possible = self.point[3] > 0 and self.point_leverage().value < 1
            require(is_possible, "point", "has too small a sum of squares for that x")
            return
        require(2 <= len(self.named) <= _MOST_CASES, "cases", f"needs 2 to {_MOST_CASES} cases")
        require_names("cases", self.named)
        require(
            all(0 < h < 1 for _, h in self.named.values()), "cases", "needs leverages in (0, 1)"
        )
        require(self.case in (None, *self.named), "case", "must be one of the cases")
        *_, second, first = sorted(self.influence(name).value for name in self.named)
        is_asked = self.standardized or not self.case
        require(first > second or not is_asked, "cases", "has a tie for the most influential")

    @property
    def story(self) -> Story:
        return SETTINGS[self.setting]

    @property
    def named(self) -> dict[str, Pair]:
        return self.cases or {}

    @property
    def size(self) -> int:
        return self.predictors + 1

    @property
    def limit(self) -> Worked:
        return self.multiple * (worked(self.size) / self.rows)

    @property
    def most_influential(self) -> str:
        return max(self.named, key=lambda name: self.influence(name).value)

    def point_leverage(self) -> Worked:
        x, _, center, sxx = self.point or (0, 0, 0, 1)
        return 1 / worked(self.rows) + (worked(x) - center) ** 2 / sxx

    def influence(self, name: str) -> Worked:
        """Cook's distance times the number of coefficients."""
        residual, h = map(worked, self.named[name])
        squared = residual**2 if self.standardized else residual**2 / (self.s**2 * (1 - h))
        return squared * (h / (1 - h))

    def set_out(self, page: Page) -> None:
        story, s = self.story, worked(self.s)
        if self.point:
            x, residual, center, sxx = map(worked, self.point)
            page.say(stories.line_fitted_to(story, self.rows, self.predictor))
            page.add(rf"""The residual standard error is $s = {s}$, the mean of $x$ is {center}, and
                $\sum (x_i - \bar x)^2 = {sxx}$. One {story.case} has $x = {x}$ and a residual of
                {residual}. {_CONVENTION}""")
            return
        if self.standardized:
            average = worked(self.size) / self.rows
            page.say(f"""{story.story} A linear regression with an intercept is fitted to
                {self.rows:,} {story.cases}, whose leverages average {average}.""")
        else:
            page.say(stories.fitted_to(story, self.rows, self.predictors))
        page.add(f"""The residual standard error is $s = {s}$. {_CONVENTION} Cook's distance uses
            the same $s$.""")
        page.say(self._exhibit())

    def _exhibit(self) -> Block:
        heading, points = "Standardized residual" if self.standardized else "Residual", self.named
        on_ticks = all(r in _RESIDUAL_TICKS and h in _LEVERAGE_TICKS for r, h in points.values())
        if self.standardized and on_ticks and len(set(points.values())) == len(points):
            marks = [plot.label((h, r), name) for name, (r, h) in points.items()]
            return plot.chart(
                f"Some {self.story.cases}, each on the grid.",
                plot.axis("Leverage", "0", "0.6", "0.1"),
                plot.axis(heading, "-4", "4", "1"),
                [plot.dots((h, r) for r, h in points.values()), *marks],
                small=True,
            )
        residuals, leverages = (
            [fmt.grouped(v) for v in vs] for vs in zip(*points.values(), strict=True)
        )
        rows = [[heading, *residuals], ["Leverage", *leverages]]
        return table([self.story.case.capitalize(), *points], rows)


def draw_plotted(rng: Random) -> dict[str, Pair]:
    """The most influential case has the largest residual, the highest leverage or neither."""
    wanted = rng.choice([(True, False), (False, True), (False, False)])

    def make() -> list[tuple[int, Decimal]]:
        return [(rng.choice(_RESIDUAL_TICKS), h) for h in rng.sample(_LEVERAGE_TICKS, 4)]

    def is_clear(points: list[tuple[int, Decimal]]) -> bool:
        scored = sorted((r * r * float(h) / float(1 - h), abs(r), h) for r, h in points)
        (*others, (top, size, h)), sizes = scored, [abs(r) for r, _ in points]
        leads = size == max(sizes), all(h > other for *_, other in others)
        return leads == wanted and sizes.count(max(sizes)) == 1 and top > 1.15 * others[-1][0]

    points = pick.draw_until(make, is_clear)
    return {name: (Decimal(r), h) for name, (r, h) in zip("ABCD", points, strict=True)}
