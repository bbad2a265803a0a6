"""A regression's sums of squares, from whichever two figures are known."""

from decimal import Decimal
from functools import cached_property
from typing import Literal

from examdrill.author import Page, Question, Worked
from examdrill.author import added, fmt, given, require, table, worked
from examdrill_bank.common.businesses.setting import setting_field
from examdrill_bank.common.printouts import lm
from examdrill_bank.common.scenarios.regression import SettingName
from examdrill_bank.linear import _stories as stories
from examdrill_bank.linear._stories import SETTINGS, Story

Measure = Literal["s", "r_squared", "adjusted", "f"]
SUMS = {"regression": "Regression", "error": "Error", "total": "Total"}
SCALES = {"s": "residual standard error", "variance": "target's sample variance"}
SHAPES: dict[Measure, str] = {
    "r_squared": "$R^2$",
    "adjusted": "adjusted $R^2$",
    "f": "overall $F$ statistic",
}
RESIDUALS = "Residuals"
_MOST_TERMS = 10


class Squares(Question):
    rows: int = given(f"{stories.ROWS_DOC} Not needed with terms.", default=0)
    predictors: int = given("The number of slopes. Not needed with terms.", default=1)
    known: dict[str, Decimal] | None = given(
        "Two sums of squares, named regression, error or total. Or one of s and variance (the "
        "target's), with one of r_squared, adjusted and f.",
        default=None,
    )
    terms: dict[str, tuple[int, Decimal]] | None = given(
        f"In place of known, R's table: [Df, Sum Sq] for up to {_MOST_TERMS} terms, and last for "
        f"'{RESIDUALS}'.",
        default=None,
    )
    wanted: tuple[Measure, ...] = given(
        "What is asked, in order, from s, r_squared, adjusted and f. Known ones are left out.",
        default=("s", "r_squared", "adjusted", "f"),
    )
    setting: SettingName = setting_field()

    def validate(self) -> None:
        require(bool(self.known) != bool(self.terms), "known", "or terms must be given, not both")
        source, names = "terms" if self.terms else "known", set(self.figures)
        if self.terms:
            is_whole = list(self.terms)[-1] == RESIDUALS and 1 < len(self.terms) <= _MOST_TERMS + 1
            require(is_whole, "terms", f"needs 1 to {_MOST_TERMS} terms and then '{RESIDUALS}'")
            require(
                all(df > 0 and ss > 0 for df, ss in self.terms.values()),
                "terms",
                "needs positive numbers",
            )
            require(
                self.n <= stories.MOST_ROWS, "terms", f"implies over {stories.MOST_ROWS:,} rows"
            )
        else:
            is_pair = names <= set(SUMS) or (names & set(SCALES) and names & set(SHAPES))
            reason = "needs two sums of squares, or one of s and variance with one other figure"
            require(len(names) == 2 and is_pair, "known", reason)
            is_positive = all(v > 0 for name, v in self.figures.items() if name != "adjusted")
            require(is_positive, "known", "needs positive figures")
            require(self.k >= 1, "predictors", "must be at least 1")
            stories.require_rows(self.n, self.k)
        is_possible = self.is_direct or self.left.value > 0
        require(is_possible and 0 < self.rss.value < self.tss.value, source, "implies no real fit")
        require(len(set(self.wanted)) == len(self.wanted) > 0, "wanted", "needs distinct entries")

    @property
    def story(self) -> Story:
        return SETTINGS[self.setting]

    @property
    def figures(self) -> dict[str, Decimal]:
        return self.known or {}

    @property
    def is_direct(self) -> bool:
        """Whether the sums of squares are given, and need not be worked back to."""
        return set(self.figures) <= set(SUMS)

    @cached_property
    def n(self) -> int:
        return 1 + sum(df for df, _ in self.terms.values()) if self.terms else self.rows

    @cached_property
    def k(self) -> int:
        return self.n - 1 - self.terms[RESIDUALS][0] if self.terms else self.predictors

    @property
    def df(self) -> int:
        return self.n - self.k - 1

    @cached_property
    def left(self) -> Worked:
        """RSS over TSS, from the known figure that has no units."""
        known = self.figures
        if "r_squared" in known:
            return 1 - worked(known["r_squared"])
        if "adjusted" in known:
            return (1 - worked(known["adjusted"])) * (worked(self.df) / (self.n - 1))
        return self.df / (self.df + self.k * worked(known["f"]))

    @cached_property
    def rss(self) -> Worked:
        known = self.figures
        if self.terms:
            return worked(self.terms[RESIDUALS][1])
        if "s" in known:
            return self.df * worked(known["s"]) ** 2
        if "variance" in known:
            return self.tss.result() * self.left.result(4)
        if "error" in known:
            return worked(known["error"])
        return worked(known["total"]) - known["regression"]

    @cached_property
    def tss(self) -> Worked:
        known = self.figures
        if self.terms:
            return added(squares for _, squares in self.terms.values())
        if "variance" in known:
            return (self.n - 1) * worked(known["variance"])
        if "s" in known:
            return self.rss.result() / self.left.result(4)
        if "total" in known:
            return worked(known["total"])
        return worked(known["regression"]) + known["error"]

    def set_out(self, page: Page) -> None:
        story, known = self.story, self.figures
        if self.terms:
            page.say(f"{story.story} R gives this table for a linear regression with an intercept.")
            page.say(lm.anova(story.target.name, self.terms))
            return
        page.say(stories.fitted_to(story, self.n, self.k))
        if self.is_direct:
            cells = {name: fmt.grouped(known[name]) if name in known else "?" for name in SUMS}
            rows = [
                [SUMS[name], "?", cell, "?" * (name != "total")] for name, cell in cells.items()
            ]
            page.say(table(["Source", "df", "Sum of squares", "Mean square"], rows, align="lrrr"))
        else:
            names = {**SCALES, **{str(shape): words for shape, words in SHAPES.items()}}
            first, second = (f"{names[name]} is {worked(value)}" for name, value in known.items())
            page.add(f"The {first}, and the {second}.")
