from decimal import Decimal
from math import sqrt
from random import Random
from typing import Literal, Self

from examdrill.author import Level, Misconception, Page, Problem, Worked
from examdrill.author import exact, fmt, given, mock_step, pick, require, table, worked
from examdrill_bank.common.businesses.setting import draw_setting
from examdrill_bank.common.mistakes import BACKWARDS, MISREAD_TABLE
from examdrill_bank.common.statistics.student_t import critical_value
from examdrill_bank.linear import _stories as stories
from examdrill_bank.linear._coefficients import Coefficients, draw_ratios, draw_summary
from examdrill_bank.linear._figures import printed
from examdrill_bank.linear._misconceptions import FORGOT_INTERCEPT, ONE_TAIL
from examdrill_bank.linear._misconceptions import UPSIDE_DOWN, WHOLE_WIDTH, WRONG_DEGREES
from examdrill_bank.linear._stories import DEGREES, SETTINGS
from examdrill_bank.linear._testing import LEVELS, TWO_SIDED_LEVELS, Ladder
from examdrill_bank.linear._testing import band, conclusion_part, draw_statistic, t_table

ALL_AT_ONCE = Misconception("dropped-all-at-once", "Dropping several predictors in one step")
BY_ESTIMATE = Misconception("estimate-as-evidence", "Judging a predictor by its estimate alone")
SIGNED_T = Misconception("signed-t", "Taking a negative t as weak evidence")
NEVER_STOPS = Misconception("dropped-significant", "Dropping a predictor that passes its test")
NOT_WEAKEST = Misconception("dropped-not-weakest", "Dropping a predictor that is not the weakest")
AGAINST_ZERO = Misconception("tested-against-zero", "Testing against 0, whatever the hypothesis")
ONE_ERROR = Misconception("no-critical-value", "Leaving the critical value out of an interval")

Alternative = Literal["two-sided", "greater", "less"]
_SIGNS = {"two-sided": r"\ne", "greater": ">", "less": "<"}


class CoefficientTest(Coefficients):
    """Test a coefficient, put an interval round it, and choose the predictor to drop."""

    title = "Inference on a regression coefficient"
    serves = ("srm.2.5", "srm.2.6", "pa.4.1")
    mock_steps = (
        mock_step("limit", "medium", serves="srm.2.6", omit="Critical values"),
        mock_step("drop", "medium", serves="srm.2.5", after="degrees", omit="Critical values"),
        mock_step("conclusion", "hard", serves="srm.2.5", omit="Critical values"),
    )
    catches = (ONE_TAIL,)

    task: Literal["test", "drop", "claim"] = given(
        "'test' tests the term against 0, 'drop' takes a step of backward elimination, and "
        "'claim' tests the term against the claim. An interval suits only 'claim'.",
        default="test",
    )
    end: Literal["lower", "upper"] = given("Which end of an interval is asked.", default="upper")
    claim: Decimal = given("The coefficient under the null hypothesis.", default=Decimal(0))
    alternative: Alternative = given("The alternative to the claim.", default="two-sided")

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        name, rows = draw_setting(rng, SETTINGS), rng.randint(14, 32) + 8 * (level == "hard")
        story, k = SETTINGS[name], {"easy": 2, "medium": 3, "hard": rng.randint(3, 5)}[level]
        significance: Literal[10, 5, 1] = rng.choice([10, 5, 5, 1])
        at, critical = rng.randrange(3), critical_value(Decimal(significance) / 200, rows - k - 1)
        term = story.variables[at]
        if level == "hard":
            alternative: Alternative = rng.choice(["two-sided", "two-sided", "greater", "less"])
            side = {"greater": 1, "less": -1}.get(alternative) or rng.choice([-1, 1])
            t = side * draw_statistic(rng, _ladder(alternative, rows - k - 1))
            error = stories.draw_scale(rng, story)[1] / term.deviation / sqrt(rows - 1)
            size = (-1 if at == 2 else 1) * rng.uniform(4, 5) * error
            claim = Decimal(f"{float(f'{size:.2g}'):g}")
            centre, margin = (
                printed(float(claim) + t * error, 3),
                printed(error * float(critical), 3),
            )
            return cls(
                rows=rows,
                predictors=k,
                interval=(centre - margin, centre + margin),
                term=term.name,
                significance=significance,
                task="claim",
                claim=claim,
                alternative=alternative,
                setting=name,
            )
        if level == "easy":
            places, failing = sorted([at, (at + 1) % 3]), [at] * (rng.random() < 0.5)
        else:
            places, failing = [0, 1, 2], rng.sample(range(k), rng.choice([0, 1, 2, 2]))
        ratios = pick.draw_until(
            lambda: draw_ratios(rng, places, failing, float(critical)),
            lambda ts: (sizes := sorted(map(abs, ts.values())))[1] - sizes[0] > 0.25,
        )
        coefficients, fit = draw_summary(rng, story, rows, ratios)
        return cls(
            rows=rows,
            coefficients=coefficients,
            fit=fit if level == "easy" else None,
            term=term.name,
            significance=significance,
            task="test" if level == "easy" else "drop",
            end=rng.choice(["lower", "upper"]),
            setting=name,
        )

    def validate(self) -> None:
        super().validate()
        require(
            self.task == "claim" or not self.interval, "task", "must be 'claim' for an interval"
        )
        is_plain = not self.claim and self.alternative == "two-sided"
        require(self.task == "claim" or is_plain, "task", "must be 'claim' to test a claim")
        if self.task == "drop":
            sizes = sorted(map(abs, self.ratios.values()))
            require(sizes[:1] != sizes[1:2], "coefficients", "has a tie for the weakest predictor")

    def pose(self) -> Problem:
        page = Page()
        self.set_out(page, tested=self.task == "test")
        if self.task == "claim":
            page.say(f"""The business plan assumes that the coefficient of `{self.focus}`, $\\beta$,
                is {worked(self.claim)}. Test $H_0$: $\\beta = {worked(self.claim)}$ against $H_1$:
                $\\beta {_SIGNS[self.alternative]} {worked(self.claim)}$.""")
            page.say(t_table([*LEVELS, Decimal("0.005")], self.degrees, self.rows))
            statistic = self._statistic(page, self._error(page) if self.interval else self.error)
            self._explain_claim(page, self._conclusion(page, statistic))
        else:
            page.say(t_table([2 * self.tail, self.tail], self.degrees, self.rows))
            if self.task == "test":
                self._verdict(page, self._statistic(page, self.error))
                self._limit(page)
                self._explain_effect(page)
            else:
                self._degrees(page)
                self._limit(page)
                self._explain_step(page, self._drop(page))
        low, high = self.limits
        page.check(f"""A two-sided test at {self.significance}% rejects just those values that lie
            outside the {self.confidence}% interval. For `{self.focus}` that runs from
            {low:{self.places}} to {high:{self.places}}, and {worked(self.claim)} is
            {"in" if low.value <= self.claim <= high.value else "out"}side it.""")
        return page.problem()

    def _degrees(self, page: Page) -> None:
        n, k = self.rows, self.slopes
        part = page.count("degrees", self.degrees, unit=DEGREES, within=(1, None))
        part.ask("How many degrees of freedom does the $t$ test of a coefficient have?")
        part.hint("Each estimated coefficient uses up one degree of freedom.")
        part.step(f"Take away the slopes and the intercept: ${worked(n) - k - 1:=}$.")
        part.trap(WRONG_DEGREES, n - 1)
        part.why(f"$n - 1$ is for a mean. This model has {k + 1} coefficients.")
        part.trap(FORGOT_INTERCEPT, n - k, "The intercept uses a degree of freedom too.")

    def _error(self, page: Page) -> Worked:
        (low, high), places = self.limits, self.places + 1
        part = page.number("error", self.error, places=places, unit=self.unit, within=(0, None))
        part.ask("What is the standard error of the estimated coefficient?")
        part.called("standard error", "se", "s.e.", "std. error")
        part.hint("The interval reaches the same number of standard errors each way.")
        part.step(self.lookup())
        part.step(f"""The interval is twice that many standard errors wide:
            ${self.error:={places}}$.""")
        part.trap(WHOLE_WIDTH, 2 * self.error, f"The margin is half of the width, {high - low}.")
        for mistake, wrong, why in self.wrong_criticals():
            part.trap(mistake, (high - low) / (2 * wrong), why)
        return part.answer.result(places + 1)

    def _statistic(self, page: Page, error: Worked) -> Worked:
        gap = self.estimate - self.claim if self.claim else self.estimate
        part = page.number("statistic", gap / error, places=2, unit="")
        if self.task == "claim":
            part.ask("What is the $t$ statistic for this test?")
        else:
            part.ask(f"What is the missing $t$ value of `{self.focus}`?")
        part.called("t", "t value", "t statistic", "statistic", "t-ratio")
        part.hint("How many standard errors is the estimate from its value under the null?")
        if self.interval:
            part.step(f"The estimate is the middle of the interval, {self.estimate}.")
        part.step(f"$t = {gap / error:=2}$.")
        if self.claim:
            part.trap(AGAINST_ZERO, self.estimate / error)
            part.why(f"That tests whether the coefficient is 0. Measure from {worked(self.claim)}.")
        part.trap(UPSIDE_DOWN, exact.ratio(error.value, gap.value))
        part.why("The standard error goes below.")
        return part.answer

    def _verdict(self, page: Page, t: Worked) -> None:
        above = abs(t).above(self.critical)
        key, other = ("yes-beyond", "no-within") if above else ("no-within", "yes-beyond")
        options = {
            f"{verdict.lower()}-{side}": f"{verdict}: $t$ is {side} the critical values."
            for verdict in ("Yes", "No")
            for side in ("beyond", "within")
        }
        part = page.choice("verdict", key, options)
        part.ask(f"Is `{self.focus}` significant at the {self.significance}% level, two-sided?")
        merits = {"yes-beyond": above, "no-within": 1 - above}
        part.follows({option: merits.get(option, 0) for option in options})
        for option in options:
            part.wording(option, option.replace("-", ", "))
        part.hint("A two-sided test splits its level between the two tails.")
        part.step(self.lookup())
        part.step(f"""The size of $t$, {abs(t):2}, is {"above" if above else "not above"} it, so
            `{self.focus}` is {"" if above else "not "}significant.""")
        for mistake, wrong, why in self.wrong_criticals():
            part.trap(mistake, other if abs(t).above(wrong).value != above.value else None, why)
        if above and t.value < 0:
            part.trap(SIGNED_T, other, f"It is the size of $t$, {abs(t):2}, that counts.")
        part.trap(MISREAD_TABLE, other, f"Compare {abs(t):2} with {self.critical}.")
        part.trap(BACKWARDS, "no-beyond", "A large $t$ is evidence that the coefficient is not 0.")
        part.trap(BY_ESTIMATE, "yes-within", "A $t$ within the critical values could be chance.")

    def _limit(self, page: Page) -> None:
        sign, places = (1 if self.end == "upper" else -1), self.places
        limit = self.limits[self.end == "upper"]
        part = page.number("limit", limit, places=places, unit=self.unit)
        part.ask(f"""What is the {self.end} end of the {self.confidence}% confidence interval for
            the coefficient of `{self.focus}`?""")
        part.called(self.end, f"{self.end} end", f"{self.end} limit", f"{self.end} bound")
        part.hint("Go a critical value's worth of standard errors from the estimate.")
        part.step(self.lookup(), f"The {self.end} end is ${limit:={places}}$.")
        for mistake, wrong, why in self.wrong_criticals():
            part.trap(mistake, self.estimate + sign * wrong * self.error, why)
        part.trap(ONE_ERROR, self.estimate + sign * self.error)
        part.why(f"That goes one standard error from the estimate, not {self.critical}.")

    def _drop(self, page: Page) -> str | None:
        ratios = self.ratios
        weakest, *others = sorted(ratios, key=lambda name: abs(ratios[name]))
        dropped = weakest if abs(ratios[weakest]) <= self.critical else None
        options = {name: f"It removes `{name}` alone." for name in ratios}
        options |= {"all": "It removes two or more.", "none": "It removes nothing."}
        part = page.choice("drop", dropped or "none", options, marks=2)
        part.hide_names()
        part.ask(f"""Backward elimination uses two-sided $t$ tests at the {self.significance}%
            level. What does it do with this model, before any refitting?""")
        part.work(3)
        part.wording("none", "none", "keep all", "stop")
        for name in ratios:
            part.wording(name, name, f"{name} only", f"drop {name}", f"remove {name}")
        part.hint("Find each predictor's $t$ value, and start with the weakest.")
        shown = [fmt.num(t, 2) for t in ratios.values()]
        part.step("Divide each estimate by its standard error.")
        part.step(table(["Predictor", *(f"`{name}`" for name in ratios)], [["$t$", *shown]]))
        found = f"""The $t$ nearest to 0 is that of `{weakest}`, {fmt.num(ratios[weakest], 2)},
            which {"does not pass" if dropped else "passes"} {self.critical} in size."""
        part.step(f"{found} {options[dropped or 'none']}")
        part.trap(ALL_AT_ONCE, "all", "Removing one predictor changes the others' tests.")
        part.trap(NEVER_STOPS, weakest, found)
        part.trap(BY_ESTIMATE, min(ratios, key=lambda name: abs(self.table[name][0])))
        part.why(f"Its estimate is the smallest, but that depends on its units. {found}")
        if ratios[lowest := min(ratios, key=ratios.__getitem__)] < 0:
            part.trap(SIGNED_T, lowest, f"Its $t$ is the lowest, but only its size counts. {found}")
        part.trap(MISREAD_TABLE, "none", found)
        for name in others:
            part.trap(NOT_WEAKEST, name, found)
            part.trap(BACKWARDS, name, f"A $t$ further from 0 is stronger evidence. {found}")
        return dropped

    def _conclusion(self, page: Page, t: Worked) -> bool:
        """Returns whether the test rejects at 5%."""
        ladder = _ladder(self.alternative, self.degrees)
        size = {"two-sided": abs(t), "greater": t, "less": -t}[self.alternative]
        column = f"Use {fmt.counted(self.degrees, 'degree')} of freedom"
        if self.alternative == "two-sided":
            lookup = f"{column}, half of each level in the upper tail, and the size of $t$."
            wrong = {level: critical_value(level, self.degrees) for level in LEVELS}
        else:
            lookup = f"{column}, and the whole of each level in one tail"
            lookup += (
                "; it is the lower one, so compare $-t$." if self.alternative == "less" else "."
            )
            wrong = {level: critical_value(level / 2, self.degrees) for level in TWO_SIDED_LEVELS}
        sides = "two-sided" if self.alternative == "two-sided" else "one-sided"
        from_zero = band(abs(self.estimate / self.error).value, ladder)
        slips = [
            (ONE_TAIL, band(size.value, wrong), f"The alternative is {sides}. {lookup}"),
            (
                AGAINST_ZERO,
                from_zero,
                f"Measure from {worked(self.claim)}, which gives $t = {t:2}$.",
            ),
        ]
        part = conclusion_part(page, size, ladder, lookup, slips[: 2 if self.claim else 1])
        part.ask("At which significance levels, if any, is $H_0$ rejected?")
        return bool(size.above(ladder[Decimal("0.05")]))

    def _explain_effect(self, page: Page) -> None:
        (low, high), story = self.limits, self.story
        part = page.written("explain", marks=2)
        part.ask(f"""Tell {story.reader}, in plain words, the estimated effect of `{self.focus}` and
            how far it can be trusted.""")
        part.hint("Put the estimate and its interval into the target's units.")
        part.model(f"{self.effect()} Allowing for chance, the true effect could be anything from")
        part.add(f"{self.change(low)} to {self.change(high)}.")
        part.point(f"""Gives the effect, {self.change(self.estimate)}, with the other predictors
            fixed.""")
        if low.value <= 0 <= high.value:
            part.model(f"""So these {self.rows:,} {story.cases} cannot show that there is any
                effect, though they do not prove that there is none.""")
            part.point("Says that the effect could be chance, without claiming that there is none.")
            part.weak(f"`{self.focus}` is not significant, so it has no effect.")
            part.why("It mistakes a lack of evidence for proof, and gives the reader no figure.")
        else:
            part.model("So its direction is fairly sure, but its size is less so.")
            part.point("Says that the effect is unlikely to be chance, but its size is uncertain.")
            part.weak(f"The t value is {self.estimate / self.error:2}, so we reject the null.")
            part.why("""It is jargon, and says neither how large the effect is nor which way it
                goes.""")

    def _explain_step(self, page: Page, dropped: str | None) -> None:
        part = page.written("explain", marks=3)
        part.work(5)
        part.ask(f"""Tell {self.story.reader}, in plain words, what these tests say about which
            predictors belong in the model, what you would do next, and one caution.""")
        part.hint("What does a test ask of one predictor, when the others are in the model?")
        part.model("We asked whether each predictor tells us more than the others already do.")
        part.point("Says that each predictor is judged by what it adds to the others.")
        if dropped:
            part.model(f"""The evidence is weakest for `{dropped}`, whose apparent effect could
                be chance. I would remove it and refit before judging the rest, whose results may
                then change. With only {self.rows:,} {self.story.cases}, a real effect could be
                missed.""")
            part.point(f"""Advises removing `{dropped}`, which could be chance, and then
                refitting.""")
            part.weak("Any predictor that is not significant has no effect, so delete them all.")
            part.why("A failed test does not prove that, and each removal changes the other tests.")
        else:
            part.model(f"""Each has an effect that chance is unlikely to explain, so I would keep
                them all. With only {self.rows:,} {self.story.cases}, their sizes are uncertain, so
                I would try the model on new data before relying on it.""")
            part.point("Advises keeping them all, since no effect is likely to be chance.")
            part.weak(f"Every t value is beyond {self.critical}, so the model is correct.")
            part.why("It is jargon, and passing these tests does not show that a model is right.")
        part.point("""Gives a sound caution, such as the small sample, or that effects may not be
            causes.""")

    def _explain_claim(self, page: Page, rejects: bool) -> None:
        found, assumed = self.change(self.estimate), self.change(worked(self.claim))
        part = page.written("explain", marks=2)
        part.ask(f"""Judging at the 5% level, tell {self.story.reader} in plain words how the data
            compare with the plan's assumption, and what you advise.""")
        part.hint("Put both figures into the target's units. Could their gap be chance?")
        part.model(f"{self.effect()} The plan assumes {assumed}.")
        part.point(f"Compares the estimate, {found}, with the plan's figure, {assumed}.")
        if rejects:
            part.model("Chance is unlikely to explain that gap, so I advise revising the plan.")
            part.point("""Says that the gap is unlikely to be chance, and advises revisiting the
                plan.""")
            part.weak("The p-value is below 0.05, so the null hypothesis is false.")
            part.why("It is jargon, claims certainty, and gives neither figures nor advice.")
        else:
            part.model(f"""With {self.rows:,} {self.story.cases}, that gap could be chance. This
                does not prove the plan right, but I would keep its figure until we have more
                data.""")
            part.point("""Says that the gap could be chance, and advises keeping the plan or more
                data.""")
            part.weak("The null hypothesis is accepted, so the plan's figure is correct.")
            part.why("Failing to reject a figure does not prove it: many others fit as well.")


def _ladder(alternative: Alternative, degrees: int) -> Ladder:
    if alternative == "two-sided":
        return {level: critical_value(level / 2, degrees) for level in TWO_SIDED_LEVELS}
    return {level: critical_value(level, degrees) for level in LEVELS}
