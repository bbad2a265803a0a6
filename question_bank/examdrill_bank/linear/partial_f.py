from decimal import Decimal
from functools import cached_property
from math import sqrt
from random import Random
from typing import Literal, Self

from examdrill.author import Level, Math, Misconception, Page, Problem, Question, Worked
from examdrill.author import fmt, given, mock_step, require, table, worked
from examdrill_bank.common.businesses.setting import draw_setting, setting_field
from examdrill_bank.common.mistakes import ONE_PER_TERM, WHOLE_MODEL
from examdrill_bank.common.printouts import lm
from examdrill_bank.common.scenarios import model_terms as model
from examdrill_bank.common.scenarios.regression import SettingName
from examdrill_bank.common.statistics.f_distribution import critical_value
from examdrill_bank.common.statistics.likelihood import parameters
from examdrill_bank.linear import _stories as stories
from examdrill_bank.linear._figures import printed
from examdrill_bank.linear._misconceptions import FORGOT_INTERCEPT, NOT_ADJUSTED, SS_FOR_MS
from examdrill_bank.linear._misconceptions import VARIANCE_AS_SUM, WRONG_DEGREES
from examdrill_bank.linear._stories import DEGREES, SETTINGS, Story
from examdrill_bank.linear._testing import LEVELS, Ladder
from examdrill_bank.linear._testing import band, conclusion_part, draw_statistic, f_table

REDUCED_BELOW = Misconception("reduced-denominator", "Dividing by the smaller model's mean square")

Measure = Literal["anova", "rss", "r_squared", "s", "adjusted"]
_HEADINGS = {
    "rss": "Residual sum of squares",
    "r_squared": "$R^2$",
    "s": "Residual standard error",
    "adjusted": "Adjusted $R^2$",
}
_MOST_ADDED = 60


class PartialF(Question):
    """Test whether a group of terms improves a linear model."""

    title = "Comparing nested linear models"
    serves = ("srm.2.5",)
    mock_steps = (mock_step("statistic", omit="Critical values"), mock_step("conclusion"))
    catches = (REDUCED_BELOW,)

    rows: int = given(stories.ROWS_DOC)
    terms: tuple[str, ...] = given(f"The smaller model's terms. {model.TERM_LIMITS}")
    added: tuple[str, ...] = given(f"The added terms, with up to {_MOST_ADDED} coefficients.")
    levels: dict[str, int] | None = model.levels_field()
    fits: tuple[Decimal, Decimal] = given("The measure for the smaller model, then the larger.")
    measure: Measure = given(
        "What fits holds: rss, r_squared, s (the residual standard error) or adjusted (R squared). "
        "'anova' is rss, shown as R's table.",
        default="rss",
    )
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        name = draw_setting(rng, SETTINGS)
        story = SETTINGS[name]
        x, y, z, w = (v.name for v in rng.sample(story.variables, 4))
        factor = rng.choice(story.factors)
        f, count = factor.name, rng.randint(3, 5)
        terms, added = rng.choice([[x], [x, y]]), rng.choice([[f], [z, f]])
        measure: Measure = rng.choice(["rss", "r_squared"])
        if level == "easy":
            measure, added = "anova", rng.choice([[z, w], [f], [z, f]])
        elif level == "hard":
            measure = rng.choice(["s", "adjusted"])
            terms, added = [x, y, f], rng.choice([[f"{x}:{f}"], [z, f"{x}:{f}"]])
        levels = {f: count} if f in terms + added else {}
        size, df = parameters(terms + added, levels), rng.choice([24, 30, 40, 60])
        q = size - parameters(terms, levels)
        growth = 1 + q * draw_statistic(rng, _ladder(q, df)) / df
        s, left = stories.draw_scale(rng, story)[1] * 1.2, rng.uniform(0.2, 0.4)
        n, rss = df + size, s * s * df
        small, large, places = {
            "r_squared": (1 - left * growth, 1 - left, 4),
            "s": (sqrt(rss * growth / (df + q)), s, 3),
            "adjusted": (1 - left * growth * (n - 1) / (df + q), 1 - left * (n - 1) / df, 4),
        }.get(measure, (rss * growth, rss, 1))
        return cls(
            rows=n,
            terms=tuple(terms),
            added=tuple(added),
            levels=levels or None,
            fits=(printed(small, places), printed(large, places)),
            measure=measure,
            setting=name,
        )

    def validate(self) -> None:
        model.require_model("terms", self.terms)
        require(self.added, "added", "is empty")
        model.require_model("added", self.full)
        model.require_levels(self.factors, self.full)
        require(self.q <= _MOST_ADDED, "added", f"has over {_MOST_ADDED} coefficients")
        stories.require_rows(self.rows, self.size - 1)
        small, large = (squares.value for squares in self.unexplained)
        is_possible = self.measure == "adjusted" or min(self.fits) >= 0
        require(
            is_possible and large > 0, "fits", f"is impossible for the measure '{self.measure}'"
        )
        require(small >= large, "fits", "has the larger model fitting worse, which it cannot")

    @property
    def story(self) -> Story:
        return SETTINGS[self.setting]

    @property
    def full(self) -> tuple[str, ...]:
        return self.terms + self.added

    @property
    def factors(self) -> dict[str, int]:
        return self.levels or {}

    @cached_property
    def size(self) -> int:
        """The larger model's coefficients, its intercept included."""
        return parameters(self.full, self.factors)

    @cached_property
    def q(self) -> int:
        return self.size - parameters(self.terms, self.factors)

    @property
    def df(self) -> int:
        return self.rows - self.size

    @cached_property
    def unexplained(self) -> list[Worked]:
        """Each model's RSS, or the same multiple of each, which cancels in F."""
        pairs = list(zip(map(worked, self.fits), (self.df + self.q, self.df), strict=True))
        if self.measure == "s":
            return [df * s**2 for s, df in pairs]
        if self.measure == "adjusted":
            return [df * (1 - adjusted) for adjusted, df in pairs]
        return [1 - fit if self.measure == "r_squared" else fit for fit, _ in pairs]

    def pose(self) -> Problem:
        page = Page()
        self._set_out(page)
        self._conclusion(page, self._statistic(page, self._degrees(page)))
        page.check(f"""If the added terms were useless, $F$ would be near 1: they would remove about
            as much error for each df as the residuals hold. Here it is {self._f(self.q):2}.""")
        return page.problem()

    def _f(self, q: Worked | int) -> Worked:
        small, large = (squares.result() for squares in self.unexplained)
        return ((small - large) / q) / (large / self.df)

    def _set_out(self, page: Page) -> None:
        formulas = [model.formula(self.story, terms) for terms in (self.terms, self.full)]
        page.say(f"""{self.story.story} Two linear regressions, each with an intercept, are fitted
            to the same {self.rows:,} {self.story.cases}.""")
        if self.measure != "anova":
            page.add(model.kinds(self.full, self.factors))
        page.add("""An $F$ test has the null hypothesis that every coefficient added in Model 2 is
            0.""")
        if self.measure == "anova":
            page.say(lm.nested_anova(formulas, [self.df + self.q, self.df], self.fits))
        else:
            fits = zip("12", formulas, self.fits, strict=True)
            rows = [[number, f"`{formula}`", fmt.grouped(fit)] for number, formula, fit in fits]
            page.say(table(["Model", "Formula", _HEADINGS[self.measure]], rows, align="llr"))
        page.say(f_table(self.q, self.df))

    def _degrees(self, page: Page) -> Worked:
        part = page.count("degrees", self.q, unit=DEGREES, within=(1, None))
        part.ask("How many numerator degrees of freedom does the test have?")
        part.called("q", "df1", "numerator df")
        part.hint("How many more coefficients does Model 2 have than Model 1?")
        if self.measure == "anova":
            fall = worked(self.df + self.q) - self.df
            part.step(f"Each added coefficient uses one residual df: ${fall:=}$.")
            part.trap(ONE_PER_TERM, len(self.added), "A term may have several coefficients.")
        else:
            part.step("Count the added coefficients. A factor's baseline level has none.")
            part.step(model.count_table(self.added, self.factors), f"That makes {self.q}.")
            model.trap_miscounts(part, self.added, self.factors)
        part.trap(WHOLE_MODEL, self.size - 1)
        part.why("That is all of Model 2's slopes. Count what it adds.")
        return part.answer

    def _statistic(self, page: Page, added: Worked) -> Worked:
        (small, large), q, df, f = self.unexplained, self.q, self.df, self._f(added)
        part = page.number("statistic", f, places=2, unit="", within=(0, None), marks=2)
        part.ask("What is the $F$ statistic?")
        part.called("F", "F statistic", "F value", "F-ratio", "statistic")
        part.hint("Find how much residual sum of squares the added terms remove, for each df.")
        part.hint("Compare that with the larger model's residual mean square.")
        part.step(f"""Model 2 has {self.size} coefficients, and so
            ${worked(self.rows) - self.size:=}$""")
        part.add(f"residual df. Model 1 has {df + q:,}.")
        rule = {
            "r_squared": "Each RSS is $1 - R^2$ times the same total sum of squares, which cancels",
            "s": "Each RSS is the model's residual df times $s^2$",
            "adjusted": "Each RSS is the residual df, times 1 less adjusted $R^2$, times the "
            "target's variance, which cancels",
        }
        if self.measure in rule:
            part.step(f"{rule[self.measure]}: ${small:=}$ and ${large:=}$.")
        part.step("Divide the fall for each added coefficient by Model 2's mean square.")
        part.step(Math(f"F = {f:=2}"))
        for mistake, wrong, why in self._slips():
            part.trap(mistake, wrong, why)
        return part.answer

    def _slips(self) -> list[tuple[Misconception, Worked, str]]:
        """The statistics that the usual mistakes give."""
        (small, large), q, df, f = self.unexplained, self.q, self.df, self._f(self.q)
        first, second = map(worked, self.fits)
        reduced = ((small - large) / q) / (small / (df + q))
        has = f"Model 2 has {df:,} residual df"
        slips = [
            (REDUCED_BELOW, reduced, "The denominator is the larger model's mean square."),
            (ONE_PER_TERM, self._f(len(self.added)), f"The fall is shared by {q} coefficients."),
            (WRONG_DEGREES, f * (df + q) / df, f"{has}; {df + q:,} are Model 1's."),
            (FORGOT_INTERCEPT, f * (df + 1) / df, f"With its intercept, {has}."),
            (SS_FOR_MS, (small - large) / large, f"Divide the fall by {q} and the RSS by {df:,}."),
        ]
        if self.measure == "s":
            wrong = (first**2 - second**2) / q / (second**2 / df)
            slips.insert(1, (VARIANCE_AS_SUM, wrong, "Multiply each $s^2$ by its own residual df."))
        elif self.measure == "adjusted":
            wrong = (second - first) / q / ((1 - second) / df)
            slips.insert(1, (NOT_ADJUSTED, wrong, "These are adjusted. Undo that with each df."))
        return [slip for slip in slips if slip[1].value >= 0]

    def _conclusion(self, page: Page, f: Worked) -> None:
        ladder = _ladder(self.q, self.df)
        slips = [
            (mistake, band(wrong.value, ladder), f"That follows from $F = {wrong:2}$. {why}")
            for mistake, wrong, why in self._slips()[:2]
        ]
        part = conclusion_part(page, f, ladder, f"Read the column for {self.q} df.", slips)
        part.ask("At which significance levels, if any, is the null hypothesis rejected?")


def _ladder(top: int, bottom: int) -> Ladder:
    return {level: critical_value(level, top, bottom) for level in LEVELS}
