"""A regression's coefficients, known from R's summary or from one confidence interval."""

from collections.abc import Collection, Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from math import sqrt
from random import Random
from typing import Literal

from examdrill.author import Misconception, Page, Question, Unit, Worked
from examdrill.author import exact, given, pick, require, require_names, worked
from examdrill_bank.common.businesses.setting import setting_field
from examdrill_bank.common.printouts import lm
from examdrill_bank.common.printouts.glm import estimate_listing
from examdrill_bank.common.scenarios.regression import SettingName
from examdrill_bank.common.statistics.student_t import critical_value
from examdrill_bank.linear import _stories as stories
from examdrill_bank.linear import _testing as testing
from examdrill_bank.linear._figures import Pair, places_for, printed
from examdrill_bank.linear._stories import INTERCEPT, SETTINGS, Story

_MOST_SLOPES = 8


class Coefficients(Question):
    rows: int = given(stories.ROWS_DOC)
    coefficients: dict[str, Pair] | None = given(
        f"[estimate, standard error] for '{INTERCEPT}' and then up to {_MOST_SLOPES} predictors. "
        "Or give an interval.",
        default=None,
    )
    fit: Pair | None = given("The residual standard error and R squared, to print.", default=None)
    interval: Pair | None = given("A confidence interval for the term's coefficient.", default=None)
    predictors: int = given("How many predictors there are, with an interval.", default=1)
    term: str | None = given("The predictor that is asked about; else the first.", default=None)
    significance: Literal[10, 5, 1] = given(
        "In percent. An interval's confidence is the rest.", default=5
    )
    setting: SettingName = setting_field()

    def validate(self) -> None:
        is_one = bool(self.coefficients) != bool(self.interval)
        require(is_one, "coefficients", "or an interval must be given, but not both")
        if self.interval:
            require(
                self.interval[0] < self.interval[1], "interval", "must have its lower end first"
            )
            require(self.predictors >= 1, "predictors", "must be at least 1")
        else:
            first, *names = self.table
            reason = f"needs '{INTERCEPT}' and then 1 to {_MOST_SLOPES} predictors"
            require(first == INTERCEPT and 1 <= len(names) <= _MOST_SLOPES, "coefficients", reason)
            require_names("coefficients", tuple(names))
            is_positive = all(error > 0 for _, error in self.table.values())
            require(is_positive, "coefficients", "needs positive standard errors")
            require(self.focus in names, "term", "must be one of the predictors")
        if self.fit:
            is_possible = self.fit[0] > 0 and 0 < float(self.fit[1]) < 1
            require(is_possible, "fit", "needs a positive error, and an R squared between 0 and 1")
        stories.require_rows(self.rows, self.slopes)

    @property
    def story(self) -> Story:
        return SETTINGS[self.setting]

    @property
    def table(self) -> dict[str, Pair]:
        return self.coefficients or {}

    @cached_property
    def ratios(self) -> dict[str, Fraction]:
        """Each predictor's t value."""
        return {k: Fraction(b) / Fraction(e) for k, (b, e) in self.table.items() if k != INTERCEPT}

    @property
    def focus(self) -> str:
        return self.term or next(iter(self.ratios), "x")

    @property
    def slopes(self) -> int:
        return self.predictors if self.interval else len(self.table) - 1

    @property
    def degrees(self) -> int:
        return self.rows - self.slopes - 1

    @property
    def confidence(self) -> int:
        return 100 - self.significance

    @property
    def tail(self) -> Decimal:
        return testing.tail_of(self.confidence)

    @cached_property
    def critical(self) -> Decimal:
        return critical_value(self.tail, self.degrees)

    @cached_property
    def estimate(self) -> Worked:
        return worked(exact.mean(self.interval) if self.interval else self.table[self.focus][0])

    @cached_property
    def error(self) -> Worked:
        if self.interval:
            return (worked(self.interval[1]) - self.interval[0]) / (2 * worked(self.critical))
        return worked(self.table[self.focus][1])

    @cached_property
    def limits(self) -> tuple[Worked, Worked]:
        if self.interval:
            return worked(self.interval[0]), worked(self.interval[1])
        margin = self.critical * self.error
        return self.estimate - margin, self.estimate + margin

    @property
    def places(self) -> int:
        return places_for(self.error.value, 3, digits=2)

    @property
    def unit(self) -> Unit:
        """The term's coefficient is in the target's units, for each of its own."""
        target, x = self.story.target.unit, self.story.variable(self.focus)
        rates = (f"{target.name} per {x.one_unit}",) if x.unit.scale == 1 else ()
        return Unit(target.name, target.scale, (*target.also, *rates))

    def lookup(self) -> str:
        return testing.t_lookup(self.confidence, self.rows, self.slopes)

    def wrong_criticals(self) -> list[tuple[Misconception, Decimal, str]]:
        return testing.wrong_criticals(self.confidence, self.rows, self.slopes)

    def set_out(self, page: Page, *, tested: bool) -> None:
        """With `tested`, the summary has every test but the term's."""
        page.say(stories.fitted_to(self.story, self.rows, self.slopes))
        page.add(stories.gloss(self.story, [self.focus]))
        estimates = {name: b for name, (b, _) in self.table.items()}
        errors = [error for _, error in self.table.values()]
        if self.interval:
            page.add(f"""The {self.confidence}% confidence interval for the coefficient of
                `{self.focus}` runs from {self.limits[0]} to {self.limits[1]}.""")
        elif tested:
            page.say(lm.summary(estimates, errors, self.degrees, self.fit, untested=self.focus))
        else:
            page.say(estimate_listing(estimates, errors))

    def change(self, amount: Worked) -> str:
        """`a rise of $40`."""
        if not amount:
            return "no change"
        way = "rise" if amount.value > 0 else "fall"
        return f"a {way} of {stories.spoken(self.story, amount.value)}"

    def effect(self) -> str:
        """The estimate, in a sentence for a manager."""
        story = self.story
        return f"""Other things being equal, {stories.one_more(story.variable(self.focus))} goes
            with {self.change(self.estimate)} in the {story.target.words}, on average."""


def draw_ratios(
    rng: Random, places: Iterable[int], failing: Collection[int], critical: float
) -> dict[int, float]:
    """The t values of the story's variables at these places, each clear of the critical value."""
    return {
        place: (-1 if place == 2 else 1)
        * (
            rng.uniform(0.4, critical - 0.15)
            if place in failing
            else critical + rng.uniform(0.2, 2)
        )
        for place in places
    }


def draw_summary(
    rng: Random, story: Story, rows: int, ratios: Mapping[int, float]
) -> tuple[dict[str, Pair], Pair]:
    """The coefficients and the fit of a model whose predictors are uncorrelated."""
    explained = sum(t * t for t in ratios.values())
    r_squared = printed(explained / (explained + rows - len(ratios) - 1), 4)

    def make() -> tuple[dict[str, Pair], Pair]:
        (mean, s), slopes = stories.draw_scale(rng, story), {}
        for place, t in ratios.items():
            variable = story.variables[place]
            error = s / (variable.deviation * rng.uniform(0.9, 1.2) * sqrt(rows - 1))
            slopes[variable] = t * error, error
        return stories.coefficient_rows(mean, s, rows, slopes), (printed(s, 3), r_squared)

    return pick.draw_until(make, lambda summary: stories.as_r_prints(summary[0]))
