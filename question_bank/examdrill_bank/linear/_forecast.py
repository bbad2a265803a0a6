"""A regression's prediction at one point, and what is known of its error."""

from decimal import Decimal
from functools import cached_property
from typing import Literal

from examdrill.author import Page, Question, Worked
from examdrill.author import given, require, worked
from examdrill_bank.common.businesses.setting import setting_field
from examdrill_bank.common.scenarios.regression import SettingName
from examdrill_bank.common.statistics.student_t import critical_value
from examdrill_bank.linear import _stories as stories
from examdrill_bank.linear._figures import Pair, places_for
from examdrill_bank.linear._stories import SETTINGS, Story
from examdrill_bank.linear._testing import t_table, tail_of

Confidence = Literal[90, 95, 99]
Kind = Literal["mean", "case"]
Spread = Literal["sxx", "variance", "slope_error"]
NAMES = {"mean": "confidence interval for the mean", "case": "prediction interval"}


class Forecast(Question):
    rows: int = given(stories.ROWS_DOC)
    s: Decimal = given("The residual standard error.")
    line: Pair | None = given("The intercept and the slope. Or give an interval.", default=None)
    at: Decimal = given("With a line, the x at which to predict.", default=Decimal(0))
    mean_error: Decimal | None = given(
        "The standard error of the fitted mean there. Or give mean_x and spread.", default=None
    )
    mean_x: Decimal | None = given("The mean of x.", default=None)
    spread: Decimal | None = given("How far x varies, as spread_is says.", default=None)
    spread_is: Spread = given(
        "The centered sum of squares of x, its sample variance, or the slope's standard error.",
        default="sxx",
    )
    other: Decimal | None = given("With mean_x, another x at which to compare.", default=None)
    interval: Pair | None = given("A 95% interval of the kind that is not asked for.", default=None)
    predictors: int = given("How many predictors there are, with an interval.", default=1)
    about: Kind = given("Whether the last interval is for the mean or a new case.", default="case")
    confidence: Confidence = given("The last interval's level, in percent.", default=95)
    end: Literal["lower", "upper"] = given("Which end of it is asked.", default="upper")
    predictor: str = given("The name of x in the story.", default="x", cosmetic=True)
    setting: SettingName = setting_field()

    def validate(self) -> None:
        require(bool(self.line) != bool(self.interval), "line", "or interval is needed, not both")
        require(self.predictors >= 1, "predictors", "must be at least 1")
        require(self.interval or self.predictors == 1, "predictors", "must be 1 for a line")
        stories.require_rows(self.rows, self.predictors)
        require(self.s > 0, "s", "must be positive")
        require(self.other is None or self.mean_x is not None, "other", "needs mean_x")
        if self.interval:
            require(
                self.interval[0] < self.interval[1], "interval", "must have its lower end first"
            )
            is_alone = self.mean_error is None and self.mean_x is None
            require(is_alone, "interval", "takes the place of mean_error and mean_x")
            require(
                self.mean_variance.value > 0, "interval", "is too narrow for a new case, given s"
            )
        elif self.mean_error is None:
            require(self.mean_x is not None, "mean_x", "or mean_error is needed with a line")
            require((self.spread or 0) > 0, "spread", "must be a positive number")
        else:
            require(self.mean_x is None, "mean_x", "cannot go with mean_error")
            require(self.mean_error > 0, "mean_error", "must be positive")

    @property
    def story(self) -> Story:
        return SETTINGS[self.setting]

    @property
    def places(self) -> int:
        return places_for(self.s, 2, digits=2)

    def critical(self, confidence: int) -> Decimal:
        return critical_value(tail_of(confidence), self.rows - self.predictors - 1)

    @cached_property
    def fitted(self) -> Worked:
        if self.line:
            return self.line[0] + worked(self.line[1]) * self.at
        low, high = self.interval or (0, 0)
        return (worked(low) + high) / 2

    @cached_property
    def shown_error(self) -> Worked:
        """The standard error behind the interval that is given."""
        low, high = self.interval or (0, 0)
        return (worked(high) - low) / (2 * worked(self.critical(95)))

    @cached_property
    def mean_variance(self) -> Worked:
        """That of the fitted mean, where the problem does not give its root."""
        s, spread = worked(self.s), worked(self.spread or 0)
        if self.interval:
            return self.shown_error.result(4) ** 2 - (s**2 if self.about == "mean" else 0)
        squared_gap = (worked(self.at) - (self.mean_x or 0)) ** 2
        if self.spread_is == "slope_error":
            return s**2 / self.rows + squared_gap * spread**2
        sxx = (self.rows - 1) * spread if self.spread_is == "variance" else spread
        return s**2 * (1 / worked(self.rows) + squared_gap / sxx)

    def set_out(self, page: Page) -> None:
        story, s = self.story, worked(self.s)
        if self.line:
            page.say(stories.line_fitted_to(story, self.rows, self.predictor))
            page.add(rf"""The line is $\hat y = {self.line[0] + worked(self.line[1]):tex}x$, and the
                residual standard error is {s}.""")
        elif self.interval:
            low, high = map(worked, self.interval)
            page.say(stories.fitted_to(story, self.rows, self.predictors))
            page.add(f"""The residual standard error is $s = {s}$. At one set of values of the
                predictors, the 95% {NAMES["mean" if self.about == "case" else "case"]} runs from
                {low} to {high}.""")
        if self.mean_error is not None:
            page.add(f"""At $x = {worked(self.at)}$, the fitted mean has a standard error of
                {worked(self.mean_error)}.""")
        elif self.mean_x is not None and self.spread:
            fact = {
                "sxx": rf"$\sum (x_i - \bar x)^2 = {worked(self.spread)}$",
                "variance": f"its sample variance is {worked(self.spread)}",
                "slope_error": f"the slope has a standard error of {worked(self.spread)}",
            }
            page.add(f"The mean of $x$ is {worked(self.mean_x)}, and {fact[self.spread_is]}.")
        tails = [tail_of(self.confidence), 2 * tail_of(self.confidence)]
        tails += [tail_of(95)] * bool(self.interval)
        page.say(t_table(tails, self.rows - self.predictors - 1, self.rows, endless=True))

    @property
    def where(self) -> str:
        return "those values" if self.interval else f"$x = {worked(self.at)}$"
