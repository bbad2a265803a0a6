"""What is shown of the GLM."""

from decimal import Decimal
from functools import cached_property
from math import floor, log10
from typing import NamedTuple

import numpy as np

from examdrill.author import Code
from examdrill_bank.cases.exhibits.exploration import shown_mean
from examdrill_bank.cases.fitting import glm, insist
from examdrill_bank.cases.plan import Plan
from examdrill_bank.cases.preparation import Prepared
from examdrill_bank.cases.rounding import figure, firm, formatted
from examdrill_bank.cases.script import listing
from examdrill_bank.common.printouts.glm import coefficient_table, goodness_lines, step_listing
from examdrill_bank.common.scenarios.candidate_models import STAY
from examdrill_bank.common.statistics.goodness_of_fit import Goodness
from examdrill_bank.glm._steps import Row, droppable


class Band(NamedTuple):
    """The training rows in a range of the steady predictor, with two means."""

    name: str
    size: int
    actual: Decimal
    predicted: Decimal


class Regression:
    def __init__(self, plan: Plan, data: Prepared) -> None:
        self._plan, self._data, self._family = plan, data, plan.target.family
        whole = glm.design(data.ready, plan.terms)
        self._design = whole._replace(matrix=np.ascontiguousarray(whole.matrix[:, data.train]))
        self._known = data.y[data.train], data.exposure[data.train]
        self._fit = fit = glm.fit(self._family, self._design.matrix, *self._known)
        self.predicted = glm.predict(self._family, whole.matrix, fit.estimates, data.exposure)
        self._ratios = dict(zip(whole.names, (fit.estimates / fit.errors).tolist(), strict=True))

        # `printCoefmat` keeps four digits of the smallest of the estimates and errors.
        both = [*fit.estimates, *fit.errors]
        places = max(1, 3 - floor(log10(min(map(abs, both)))))
        shown = formatted((figure(value, places) for value in both), 4)
        self.estimates = dict(zip(whole.names, shown, strict=False))
        self._errors = shown[len(whole.names) :]

        crossed, flag = abs(self._ratios[whole.names[-1]]), abs(self._ratios[plan.story.flag])
        insist(crossed > 3 if plan.interaction else crossed < 1.6, "the interaction is unclear")
        insist(flag > 3 if plan.gaps == "flag" else flag < 1.6, "the flag is unclear")
        insist(abs(self._ratios[plan.story.gappy.name]) > 3, "the slope is unclear")
        self.bands = self._bands()

    @cached_property
    def summary(self) -> Code:
        fit, size = self._fit, len(self.estimates)

        def show(by: float) -> list[str]:
            rows, dispersion, *rest = fit.goodness
            is_known = self._family != "Gamma"
            goodness = Goodness(rows, 1 if is_known else dispersion * by, *(x * by for x in rest))
            ratios = [ratio * by for ratio in self._ratios.values()]
            statistic = "z" if is_known else "t"
            table = coefficient_table(self.estimates, self._errors, statistic, rows - size, ratios)
            return table + goodness_lines(self._family, goodness, size, fit.iterations)

        return listing("report(model)", output="\n".join(["Coefficients:", *firm(show)]))

    @cached_property
    def deletions(self) -> dict[str, Row]:
        """The rows of `drop1`, starting with that of the model itself."""
        whole = self._fit.goodness
        rows = {STAY: (0, whole.deviance, whole.aic)}
        for term in droppable(self._plan.terms):
            rows[term] = glm.deletion(self._family, self._design, self._fit, term, *self._known)
        sizes, deviances, aics = zip(*rows.values(), strict=True)
        scores = _zapped(aics)
        lowest, second, *_, next_highest, highest = sorted(scores)
        is_clear = second - lowest >= Decimal("0.3") and highest - next_highest >= 1
        insist(is_clear, "two steps nearly tie")
        return dict(zip(rows, zip(sizes, _zapped(deviances), scores, strict=True), strict=True))

    @cached_property
    def selection(self) -> Code:
        plan, exposure = self._plan, self._plan.story.exposure
        formula = f"{plan.target.name} ~ {' + '.join(plan.terms)}"
        offset = f" offset = log({exposure.name})," if exposure else ""
        family = f'{self._family}(link = "{plan.link}")'
        fitting = f"model <- glm({formula}, family = {family},{offset} data = train)"
        output = step_listing(formula, self.deletions, forward=False).text
        return listing(fitting, "drop1(model)", output=output)

    def intercept_at_medians(self, but: str) -> Decimal:
        """The intercept, plus the terms of the numeric predictors `but` one, at their medians."""
        train = self._design.matrix
        terms = zip(self._design.names, self._design.terms, train, self._fit.estimates, strict=True)
        total = sum(
            b * np.sort(x)[len(x) // 2] for n, t, x, b in terms if t in ("", n) and n != but
        )
        return figure(total, 4)

    def _bands(self) -> list[Band]:
        plan, data = self._plan, self._data
        x = data.ready[plan.story.steady.name]
        low, high = np.sort(x)[[len(x) // 5, 4 * len(x) // 5]].astype(int)
        ranges = {f"Under {low + 1}": x <= low, f"{low + 1} to {high - 1}": (x > low) & (x < high)}
        bands = []
        for name, within in (ranges | {f"Over {high - 1}": x >= high}).items():
            rows = within & data.train
            means = data.mean(rows), self.predicted[rows].sum() / data.exposure[rows].sum()
            bands.append(Band(name, int(rows.sum()), *(shown_mean(plan, mean) for mean in means)))
        first, middle, last = (float(band.actual) / float(band.predicted) for band in bands)
        is_curved = min(first, last) > 1.15 and middle < 0.87
        is_straight = all(abs(ratio - 1) < 0.06 for ratio in (first, middle, last))
        insist(is_curved if plan.is_curved else is_straight, "the curve is unclear")
        return bands


def _zapped(values: tuple[float, ...]) -> list[Decimal]:
    """A column of an analysis of deviance, which goes through `zapsmall` at five digits."""
    places = max(0, round(5 - log10(max(values))))
    return formatted((figure(value, places) for value in values), 5)
