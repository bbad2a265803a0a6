"""Two nested GLMs, and the test that compares their deviances."""

from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from textwrap import wrap
from typing import Literal

from examdrill.author import Code, Page, Question, Table, Worked
from examdrill.author import fmt, given, require, table, worked
from examdrill_bank.common.businesses.setting import Setting, setting_field
from examdrill_bank.common.businesses.targets import Response
from examdrill_bank.common.printouts.glm import deviance_lines
from examdrill_bank.common.printouts.tables import WIDTH, column
from examdrill_bank.common.scenarios import model_terms as model
from examdrill_bank.common.scenarios.model_terms import StudyName
from examdrill_bank.common.statistics import likelihood
from examdrill_bank.common.statistics.chi_square import CRITICAL_VALUES, critical_value
from examdrill_bank.common.statistics.likelihood import Levels

COLUMNS = 8
_MOST_DEGREES = len(CRITICAL_VALUES[5])
_QUASI: dict[str | None, str] = {
    "poisson": "quasi-Poisson regression",
    "binomial": "quasi-binomial regression",
}


class NestedModels(Question):
    """Model 2 is Model 1 with more terms."""

    deviances: tuple[Decimal, Decimal] = given(
        "The deviances of the smaller and larger models, or -2 times their log-likelihoods. The "
        "statistic must be at least 0.01 from the critical value."
    )
    added: tuple[str, ...] = given(
        f'The terms that the larger model adds, such as "age:area", with up to {_MOST_DEGREES} '
        "coefficients in all.",
        default=(),
    )
    terms: tuple[str, ...] = given(f"The smaller model's terms. {model.TERM_LIMITS}", default=())
    levels: Levels | None = model.levels_field()
    parameters: tuple[int, int] | None = given(
        f"In place of any terms, the two models' numbers of coefficients, 1 to {_MOST_DEGREES} "
        "apart.",
        default=None,
        later=True,
    )
    significance: Literal[10, 5, 1] = given("The significance level, in percent.", default=5)
    null: tuple[Decimal, int] | None = given(
        "The null deviance and its degrees of freedom, to show R's summaries.", default=None
    )
    dispersion: Decimal | None = given(
        "The dispersion, where it is not 1: scale by it, and explain.", default=None
    )
    rivals: tuple[tuple[str, ...], ...] = given(
        "The terms of 2 to 6 other models: ask which one of them is nested with the larger model.",
        default=(),
    )
    setting: StudyName = setting_field()

    @property
    def study(self) -> Setting[Response]:
        return model.STUDIES[self.setting]

    @property
    def factors(self) -> Levels:
        return self.levels or {}

    @property
    def full(self) -> tuple[str, ...]:
        return self.terms + self.added

    @cached_property
    def sizes(self) -> tuple[int, ...]:
        """How many coefficients each model has."""
        counted = (likelihood.parameters(terms, self.factors) for terms in (self.terms, self.full))
        return self.parameters or tuple(counted)

    @property
    def degrees(self) -> int:
        return self.sizes[1] - self.sizes[0]

    @cached_property
    def drop(self) -> Worked:
        return worked(self.deviances[0]) - self.deviances[1]

    @cached_property
    def statistic(self) -> Worked:
        return self.drop.result() / self.dispersion if self.dispersion else self.drop

    @property
    def critical(self) -> Decimal:
        return critical_value(self.significance, self.degrees)

    @property
    def rejects(self) -> bool:
        return bool(self.statistic.above(self.critical))

    def validate(self) -> None:
        if self.parameters:
            is_bare = not (self.full or self.levels or self.rivals)
            require(is_bare, "parameters", "cannot be given with terms, added, levels or rivals")
            require(self.sizes[0] > 0, "parameters", "must be positive")
        else:
            require(self.added, "added", "is needed, unless parameters is given")
            model.require_model("terms", self.terms)
            model.require_model("added", self.full)
            model.require_levels(self.factors, self.full)
        field = "parameters" if self.parameters else "added"
        is_tabled = 0 < self.degrees <= _MOST_DEGREES
        require(is_tabled, field, f"must add from 1 to {_MOST_DEGREES} coefficients")
        in_order = 0 <= self.deviances[1] <= self.deviances[0]
        require(in_order, "deviances", "must not be negative, nor higher for the larger model")
        require(self.dispersion is None or self.dispersion > 0, "dispersion", "must be positive")
        is_dispersed = model.family_of(self.setting) in model.DISPERSED
        require(self.dispersion or not is_dispersed, "dispersion", "is needed in this story")
        apart = abs(self.statistic - self.critical).value >= Fraction(1, 100)
        require(apart, "deviances", "gives a statistic too near the critical value to call")
        if self.null:
            deviance, degrees = self.null
            excess = deviance - self.deviances[0]
            fits = excess >= 0 if self.sizes[0] > 1 else excess == 0
            require(fits, "null", "must start with the deviance of the intercept alone")
            enough = degrees >= self.sizes[1]
            require(enough, "null", "must end with more degrees of freedom than the terms use")
        if self.rivals:
            for rival in self.rivals:
                model.require_model("rivals", rival)
            distinct = {frozenset(terms) for terms in (*self.rivals, self.full)}
            are_new = 3 <= len(distinct) == len(self.rivals) + 1 <= 7
            require(are_new, "rivals", "needs 2 to 6 new models")
            nested = sum(map(self.is_nested, self.rivals))
            require(nested == 1, "rivals", "must have just one model nested with the larger model")

    def set_out(self, page: Page) -> None:
        """Say the story, the two fits, the test to make and the table that it needs."""
        study, family = self.study, model.family_of(self.setting)
        method, test = model.REGRESSIONS[family], "the likelihood ratio test"
        if self.dispersion:
            # A quasi-likelihood model has no likelihood to take a ratio of.
            method, test = _QUASI.get(family, method), "a chi-square test on the deviances"
        page.say(model.introduction(study, method))
        page.add(f"Two models are fitted to the same {study.cases}.")
        if self.parameters:
            page.add("Model 2 has all of Model 1's terms, and more.")
        elif not self.null:
            page.add(model.kinds(self.full, self.factors))
        page.say(self._listing())
        page.say(f"Test Model 1 against Model 2 by {test}, at the {self.significance}% level.")
        if self.dispersion:
            page.add("Take Model 2's dispersion as known.")
        elif family is None:
            page.add("The family's dispersion is 1.")
        page.say(self._critical_table())

    def is_nested(self, rival: tuple[str, ...]) -> bool:
        ours, theirs = ({frozenset(t.split(":")) for t in terms} for terms in (self.full, rival))
        return ours < theirs or theirs < ours

    def _listing(self) -> Code:
        study, lines = self.study, []
        for number, terms in enumerate([self.terms, self.full], 1):
            deviance, size = self.deviances[number - 1], self.sizes[number - 1]
            what = model.formula(study, terms) if self.added else fmt.counted(size, "coefficient")
            lines += ["", *wrap(f"# Model {number}: {what}", WIDTH, subsequent_indent="#   ")]
            if self.null:
                null, degrees = self.null
                lines += deviance_lines(column([null, deviance]), [degrees, degrees + 1 - size])
            else:
                lines += [f"> deviance(model{number})", f"[1] {fmt.trimmed(deviance)}"]
        if self.dispersion:
            lines += ["> summary(model2)$dispersion", f"[1] {fmt.trimmed(self.dispersion)}"]
        return Code("\n".join(lines[1:]))

    def _critical_table(self) -> Table:
        start = (self.degrees - 1) // COLUMNS * COLUMNS
        percents = sorted({5, 1, self.significance}, reverse=True)
        return table(
            ["df", *range(start + 1, start + COLUMNS + 1)],
            [[f"{k}%", *CRITICAL_VALUES[k][start : start + COLUMNS]] for k in percents],
            caption="Critical values of chi-square, by degrees of freedom (df).",
        )
