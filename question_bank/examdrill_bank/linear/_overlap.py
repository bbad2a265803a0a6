"""What is known of how far one predictor overlaps with the others."""

from decimal import Decimal
from typing import Literal

from examdrill.author import (
    Code,
    Page,
    Question,
    Worked,
)
from examdrill.author import given, require, require_names, table, worked
from examdrill_bank.common.businesses.setting import setting_field
from examdrill_bank.common.printouts import lm
from examdrill_bank.common.statistics.student_t import two_tails
from examdrill_bank.linear import _stories as stories
from examdrill_bank.linear._collinear import SETTINGS, Fit, SettingName
from examdrill_bank.linear._stories import INTERCEPT, Story

_MOST_PREDICTORS = 8


class Overlap(Question):
    rows: int = given(stories.ROWS_DOC)
    auxiliary: dict[str, Decimal] | None = given(
        f"For up to {_MOST_PREDICTORS} predictors, the R squared of each on the others. Or give "
        "fits, or figures.",
        default=None,
    )
    limit: Literal[5, 10] = given("A VIF above this is severe.", default=10)
    fits: tuple[Fit, Fit] | None = given(
        f"[estimate, standard error] for '{INTERCEPT}' and one significant predictor; then for "
        "those and a second predictor.",
        default=None,
    )
    correlation: Decimal | None = given("That of the two predictors in fits.", default=None)
    figures: tuple[Decimal, Decimal, Decimal, Decimal] | None = given(
        "The term's estimate, standard error and sample standard deviation, and the model's "
        "residual standard error.",
        default=None,
    )
    r_squared: Decimal | None = given("The main model's R squared.", default=None)
    term: str | None = given("The predictor that is asked about; else the first.", default=None)
    setting: SettingName = setting_field()

    def validate(self) -> None:
        ways = [self.auxiliary, self.fits, self.figures]
        require(
            sum(map(bool, ways)) == 1, "auxiliary", "or fits or figures is needed, and only one"
        )
        stories.require_rows(self.rows, max(2, len(self.auxiliary or ())))
        require(0 <= (self.r_squared or 0) < 1, "r_squared", "must be at least 0 and below 1")
        if self.auxiliary:
            is_few = len(self.auxiliary) <= _MOST_PREDICTORS
            require(is_few, "auxiliary", f"has over {_MOST_PREDICTORS} predictors")
            require_names("auxiliary", self.auxiliary)
            is_share = all(0 <= value < 1 for value in self.auxiliary.values())
            require(is_share, "auxiliary", "needs values of at least 0 and below 1")
            require(self.focus in self.auxiliary, "term", "must be one of the predictors")
        elif self.fits:
            alone, both = map(list, self.fits)
            is_nested = len(both) == 3 and alone == both[:2] and both[0] == INTERCEPT
            require(
                is_nested, "fits", f"needs '{INTERCEPT}' and a predictor, then those and another"
            )
            is_positive = all(error > 0 for fit in self.fits for _, error in fit.values())
            require(is_positive, "fits", "needs positive standard errors")
            require(self.focus == both[1], "term", "must be the predictor that is in both fits")
            require(self.passes(0, self.focus), "fits", "needs a significant predictor at first")
            is_possible = self.correlation is not None and abs(self.correlation) < 1
            require(is_possible, "correlation", "must lie between -1 and 1")
        elif self.figures:
            require(min(self.figures[1:]) > 0, "figures", "must be positive, but for the estimate")
            require(self.vif.value >= 1, "figures", "implies a VIF below 1")

    @property
    def story(self) -> Story:
        return SETTINGS[self.setting]

    @property
    def names(self) -> list[str]:
        return list(self.fits[1])[1:] if self.fits else list(self.auxiliary or [self.term or "x"])

    @property
    def focus(self) -> str:
        return self.term or self.names[0]

    @property
    def vif(self) -> Worked:
        if self.figures:
            _, error, deviation, s = map(worked, self.figures)
            return (self.rows - 1) * (error * deviation / s) ** 2
        if self.auxiliary:
            return 1 / (1 - worked(self.auxiliary[self.focus]))
        return 1 / (1 - worked(self.correlation or 0) ** 2)

    def passes(self, model: int, name: str) -> bool:
        """Whether a predictor is significant at 5% in the first fit or the second."""
        fit = self.fits[model] if self.fits else {}
        return two_tails(float(fit[name][0]) / float(fit[name][1]), self.rows - len(fit)) < 0.05

    def set_out(self, page: Page) -> None:
        story, model = (
            self.story,
            "Two linear regressions are" if self.fits else "A linear regression",
        )
        on = "" if self.fits else " with several predictors is"
        page.say(f"{story.story} {model}{on} fitted to {self.rows:,} {story.cases}.")
        if self.r_squared is not None and not self.fits:
            page.add(f"Its $R^2$ is {self.r_squared}.")
        page.add(stories.gloss(story, self.names if self.fits else [self.focus]))
        if self.auxiliary:
            page.add("Each predictor is then regressed on all the other predictors.")
            header = ["Predictor", *(f"`{name}`" for name in self.names)]
            page.say(table(header, [["$R^2$ on the others", *self.auxiliary.values()]]))
        elif self.fits:
            page.add(f"Their correlation is {self.correlation}.")
            page.say(Code("\n\n".join(map(self._listing, (1, 2), self.fits))))
        elif self.figures:
            b, error, deviation, s = map(worked, self.figures)
            page.add(f"""The coefficient of `{self.focus}` is {b}, with a standard error of {error}.
                That predictor's sample standard deviation is {deviation}, and the model's residual
                standard error is {s}.""")

    def _listing(self, number: int, fit: Fit) -> str:
        estimates, errors = {k: b for k, (b, _) in fit.items()}, [e for _, e in fit.values()]
        rows = lm.summary(estimates, errors, self.rows - len(fit)).text.splitlines()[
            1 : len(fit) + 2
        ]
        return "\n".join([f"Model {number}", *rows])
