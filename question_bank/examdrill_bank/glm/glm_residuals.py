from collections.abc import Sequence
from decimal import Decimal
from functools import cached_property
from random import Random
from string import ascii_uppercase
from typing import Literal, Self

from examdrill.author import Exact, Level, Math, Misconception, Page, Problem, Question, Worked
from examdrill.author import fmt, given, mock_step, pick, require, table, worked
from examdrill_bank.common.businesses.setting import Setting, draw_setting, setting_field
from examdrill_bank.common.businesses.targets import Response
from examdrill_bank.common.mistakes import DEVIATION_FOR_VARIANCE
from examdrill_bank.common.scenarios.glm_settings import EVENTS
from examdrill_bank.glm._members import DEVIANCES, MEMBERS, unit_deviance, variance_function
from examdrill_bank.glm._misconceptions import UNCORRECTED
from examdrill_bank.glm._settings import AMOUNTS, COUNTS

RAW = Misconception("raw-residual", "Not scaling a residual by its spread")
SIGN = Misconception("residual-sign-lost", "Giving a residual the wrong sign")
UNROOTED = Misconception("deviance-not-rooted", "Leaving out a deviance residual's square root")
OTHER_KIND = Misconception("pearson-for-deviance", "Confusing Pearson's measure with the deviance")
HALF_FORMULA = Misconception("deviance-log-term-only", "Leaving y − mu out of the deviance")
ALL_ROWS = Misconception("dispersion-over-rows", "Dividing by the rows, not the degrees of freedom")
WHOLE_DISPERSION = Misconception("error-times-dispersion", "Not taking the dispersion's root")
SHRUNK = Misconception("error-corrected-backwards", "Correcting a standard error the wrong way")

Distribution = Literal["Poisson", "gamma", "Bernoulli"]
Name = Literal[
    "general", "visits", "injuries", "fleets", "repairs", "storms", "medical", "lapse", "arrears"
]

_STORIES: dict[Distribution, dict[Name, Setting[Response]]] = {
    "Poisson": {name: COUNTS[name] for name in COUNTS},
    "gamma": {name: AMOUNTS[name] for name in ("general", "repairs", "storms", "medical")},
    "Bernoulli": {name: EVENTS[name] for name in ("general", "lapse", "arrears")},
}
_LARGEST = 10**7


class GlmResiduals(Question):
    """Compute Pearson and deviance residuals, or a dispersion and a corrected standard error."""

    title = "Residuals and spread in a GLM"
    serves = ("srm.2.4", "pa.4.1")
    mock_steps = (
        mock_step("pearson", "medium"),
        mock_step("deviance", "medium"),
        mock_step("statistic", "hard"),
    )
    catches = (DEVIATION_FOR_VARIANCE, WHOLE_DISPERSION)

    distribution: Distribution = given("The GLM's distribution.", default="Poisson")
    cases: tuple[tuple[Decimal, Decimal], ...] = given(
        "[observed, fitted] for 1 to 8 cases, up to 10,000,000. A fitted value is at least 0.001.",
        default=(),
    )
    case: int = given("Which of the cases to ask about, from 1.", default=1)
    formulas: bool = given("Print the formulas for the residuals.", default=False)
    pearson: Decimal | None = given(
        "In place of cases, a Poisson model's sum of squared Pearson residuals: at least 1.",
        default=None,
    )
    deviance: Decimal | None = given("With pearson, the residual deviance.", default=None)
    size: tuple[int, int] | None = given("With pearson, [rows, coefficients].", default=None)
    term: tuple[Decimal, Decimal] | None = given(
        "With pearson, one predictor's [coefficient, standard error].", default=None
    )
    setting: Name = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> "GlmResiduals":
        if level == "hard":
            return cls._draw_summary(rng)
        kinds: list[Distribution] = ["Poisson", "Poisson", "gamma", "gamma", "Bernoulli"]
        kind = "Poisson" if level == "easy" else rng.choice(kinds)
        name = draw_setting(rng, _STORIES[kind])
        top = float(_STORIES[kind][name].target.typical[1])
        agree = kind == "Bernoulli" or rng.random() < (0.4 if level == "easy" else 0.3)

        def case(low: float, high: float) -> tuple[Decimal, Decimal]:
            mean = top * rng.uniform(low, high)
            if kind == "Bernoulli":
                return Decimal(rng.random() < 0.45), Decimal(round(100 * mean * 0.8)).scaleb(-2)
            if kind == "gamma":
                y = mean * rng.uniform(0.3, 2.4)
                return Decimal(50 * round(y / 50)), Decimal(50 * round(mean / 50))
            y = max(1, round(mean + rng.uniform(-2, 2.8) * mean**0.5))
            return Decimal(y), Decimal(round(10 * mean)).scaleb(-1)

        def question() -> GlmResiduals:
            cases = [case(*ends) for ends in ((0.2, 0.4), (0.4, 0.8), (0.8, 1.4), (1.4, 2.2))]
            rng.shuffle(cases)
            # The case that is asked about is missed by enough to tell the mistakes apart.
            far = [n for n, (y, mean) in enumerate(cases, 1) if 4 * abs(y - mean) > mean != 1]
            return cls(
                distribution=kind,
                cases=tuple(cases),
                case=rng.choice(far or [0]),
                formulas=level == "easy",
                setting=name,
            )

        def is_clear(drawn: GlmResiduals) -> bool:
            return drawn.case > 0 and (len({*drawn.furthest}) == 1) == agree and drawn.has_worst

        return pick.draw_until(question, is_clear)

    @classmethod
    def _draw_summary(cls, rng: Random) -> Self:
        rows, size = rng.randint(60, 160), rng.randint(7, 14)
        outcome = rng.choice(["near", "lost", "lost", "kept", "kept"])
        phi = rng.uniform(1.04, 1.12) if outcome == "near" else rng.uniform(2.2, 4.2)
        t = rng.uniform(1.4, 1.6) if outcome == "lost" else rng.uniform(2.6, 3.8)
        slope = (
            rng.uniform(0.02, 0.06) if (name := draw_setting(rng, COUNTS)) != "visits" else 0.015
        )
        pearson, slope = phi * (rows - size), slope * rng.uniform(0.8, 1.2)
        deviance = pearson * (1 + rng.choice([-1, 1]) * rng.uniform(0.03, 0.07))
        error = slope / t / phi**0.5
        return cls(
            pearson=Decimal(f"{pearson:.1f}"),
            deviance=Decimal(f"{deviance:.1f}"),
            size=(rows, size),
            term=(Decimal(f"{slope:.5f}"), Decimal(f"{error:.5f}")),
            setting=name,
        )

    @property
    def context(self) -> Setting[Response]:
        return _STORIES[self.distribution][self.setting]

    @cached_property
    def furthest(self) -> tuple[str, str]:
        """The case that is furthest out by its raw residual, and by its Pearson residual."""
        kind, misses = self.distribution, [((y - mean) ** 2, mean) for y, mean in self.cases]
        scaled = [(miss / variance_function(kind, worked(mean))).value for miss, mean in misses]
        return _largest([miss for miss, _ in misses]), _largest(scaled)

    @cached_property
    def has_worst(self) -> bool:
        """Whether both are clear, and deviance residuals agree with Pearson's."""
        squares = (unit_deviance(self.distribution, *map(worked, case)) for case in self.cases)
        return all(self.furthest) and self.furthest[1] == _largest([d.value for d in squares])

    def validate(self) -> None:
        kind = self.distribution
        require(self.setting in _STORIES[kind], "setting", f"does not suit a {kind} model")
        require(bool(self.cases) != (self.pearson is not None), "cases", "or pearson is needed")
        if self.pearson is not None:
            require(kind == "Poisson", "pearson", "is for a Poisson model")
            require(self.pearson >= 1, "pearson", "must be at least 1")
            require(self.deviance is None or self.deviance > 0, "deviance", "must be positive")
            has_degrees = self.size and self.size[0] > self.size[1] > 1
            require(has_degrees, "size", "needs more rows than coefficients, and two of those")
            require(self.term and self.term[1] > 0, "term", "needs a positive standard error")
            return
        require(len(self.cases) <= 8, "cases", "may have at most 8 entries")
        require(1 <= self.case <= len(self.cases), "case", "must be the number of one of the cases")
        for y, mean in self.cases:
            in_range = 1000 * mean >= 1 and max(y, mean) <= _LARGEST
            require(in_range, "cases", "needs fitted values from 0.001, and none over 10,000,000")
            is_possible = {
                "Poisson": y >= 0 and y == int(y),
                "gamma": y > 0,
                "Bernoulli": y in (0, 1) and mean < 1,
            }[kind]
            require(is_possible, "cases", f"has a value that a {kind} model cannot give")

    def pose(self) -> Problem:
        page = Page()
        page.say(f"{self.context.story} It fits a {self.distribution} GLM")
        if self.pearson and self.size and self.term:
            self._pose_summary(page, worked(self.pearson), *self.size, *self.term)
            return page.problem()
        page.add(r"and compares some observed values, $y$, with their fitted means, $\mu$.")
        if self.distribution == "gamma":
            page.add("As in R, the residuals are not scaled by the dispersion.")
        names, (ys, means) = ascii_uppercase[: len(self.cases)], zip(*self.cases, strict=True)
        rows = [["$y$", *map(fmt.grouped, ys)], [r"$\mu$", *map(fmt.grouped, means)]]
        page.say(table([self.context.case.capitalize(), *names], rows))
        if self.formulas:
            page.say(r"""A Pearson residual is $y - \mu$ over the square root of the variance
                function. A deviance residual has the sign of $y - \mu$, and its square is""")
            page.say(Math(f"d = {DEVIANCES[self.distribution]}."))
        y, mean = map(worked, self.cases[self.case - 1])
        self._pearson(page, y, mean)
        self._deviance(page, y, mean)
        if self.has_worst:
            self._explain_worst(page, *self.furthest)
        page.check(f"Both residuals must have the sign of ${y - mean:=}$.")
        return page.problem()

    @property
    def _subject(self) -> str:
        return f"{self.context.case} {ascii_uppercase[self.case - 1]}"

    def _scaled(self, y: Worked, mean: Worked) -> Worked:
        if self.distribution == "gamma":
            return (y - mean) / mean
        return (y - mean) / variance_function(self.distribution, mean).sqrt()

    def _pearson(self, page: Page, y: Worked, mean: Worked) -> None:
        kind, residual = self.distribution, self._scaled(y, mean)
        part = page.number("pearson", residual, places=2, unit="")
        part.ask(f"What is the Pearson residual of {self._subject}?")
        part.called("Pearson residual", "residual", "r")
        part.hint(f"How does a {kind} variable's variance depend on its mean?")
        part.step(f"The {kind}'s variance function is ${MEMBERS[kind].variance}$.")
        part.step(rf"Divide $y - \mu$ by its square root: ${residual:=2}$.")
        part.trap(DEVIATION_FOR_VARIANCE, (y - mean) / variance_function(kind, mean))
        part.why(f"That divides by ${MEMBERS[kind].variance}$ itself, and not by its square root.")
        part.trap(SIGN, -residual, f"A residual is observed less fitted: ${y - mean:tex}$.")
        part.trap(RAW, y - mean, "That is the raw residual, which has yet to be scaled.")

    def _deviance(self, page: Page, y: Worked, mean: Worked) -> None:
        kind, sign = self.distribution, -1 if y.value < mean.value else 1
        square = unit_deviance(kind, y, mean)
        root = square.result(4).sqrt()
        residual = root if sign > 0 else -root
        part = page.number("deviance", residual, places=2, unit="", marks=2)
        part.ask(f"What is the deviance residual of {self._subject}?")
        part.called("deviance residual", "residual", "r")
        part.work(2)
        part.hint("Its square is twice what the log-likelihood would gain if the fit were perfect.")
        part.step(f"The case adds $d = {DEVIANCES[kind]}$ to the deviance.")
        part.step(f"Here $d = {square:=4}$.")
        part.step(rf"Take the root, with the sign of $y - \mu$: ${residual:=2}$.")
        part.trap(SIGN, -residual, f"The residual takes the sign of ${y - mean:=}$.")
        part.trap(UNROOTED, sign * square, "That is the size of $d$. Take its square root.")
        part.trap(OTHER_KIND, self._scaled(y, mean), "That is the Pearson residual.")
        if kind == "Poisson" and y:
            part.trap(HALF_FORMULA, sign * abs(2 * y * (y / mean).ln()).sqrt())
            part.why(r"The terms $y - \mu$ may cancel over all the data, but not for one case.")

    def _explain_worst(self, page: Page, by_raw: str, worst: str) -> None:
        case, kind = self.context.case, self.distribution
        pairs = dict(zip(ascii_uppercase, self.cases, strict=False))
        scaled = {name: self._scaled(*map(worked, pair)) for name, pair in pairs.items()}
        part = page.written("explain", marks=2)
        part.ask(f"""An assistant says that {case} {by_raw} is the worst fitted of these, since it
            is the furthest from its fitted mean. Assess both the reasoning and the conclusion.""")
        part.hint("Does the model expect the same spread for every case?")
        residuals = fmt.listing(f"{r:2} for {name}" for name, r in scaled.items())
        miss = fmt.grouped(abs(pairs[by_raw][0] - pairs[by_raw][1]))
        if kind == "Bernoulli":
            part.model(rf"""Both hold, but only because the target is 0 or 1. A miss should be
                judged against its own standard deviation, and here a miss of $m$ always has a
                Pearson residual of size $\sqrt{{m/(1 - m)}}$, which grows with $m$. The Pearson
                residuals are {residuals}, so {case} {worst} is the worst fitted.""")
            part.point(f"Uses scaled residuals, by which {case} {worst} is the worst fitted.")
            part.point("Says that for a 0-or-1 target, raw and scaled residuals rank cases alike.")
            part.weak(
                f"Yes: {by_raw} is missed by {miss}, and the largest miss is always the worst."
            )
            part.why("That fails for most GLMs, so the answer must say why it holds for this one.")
            return
        part.model(f"""The reasoning is unsafe. A {kind} model expects more spread where the mean is
            large, so each miss should be judged against its own standard deviation. The Pearson
            residuals are {residuals}.""")
        if worst == by_raw:
            verdict = f"{case} {worst} is the worst fitted on that scale too"
            part.model(f"So the conclusion happens to hold: {verdict}.")
        else:
            verdict = f"{case} {worst}, not {by_raw}, is the worst fitted"
            part.model(f"So the conclusion is wrong: {verdict}.")
        part.point("Says that the spread depends on the mean, so raw residuals do not compare.")
        part.point(f"Uses scaled residuals, such as Pearson's, by which {verdict}.")
        part.weak(f"The assistant is right: {by_raw} is missed by {miss}, more than any other.")
        part.why("It compares raw residuals, although their variances differ.")

    def _pose_summary(
        self, page: Page, pearson: Worked, rows: int, size: int, b: Decimal, se: Decimal
    ) -> None:
        s, degrees, slope, error = self.context, worked(rows) - size, worked(b), worked(se)
        page.add(f"""to {rows:,} {s.cases}, with {size:,} coefficients in all. The squared Pearson
            residuals sum to {pearson}.""")
        if self.deviance:
            page.add(f"The residual deviance is {fmt.grouped(self.deviance)}.")
        page.say(f"""The coefficient of `{s.numeric.name}`, {s.numeric.meaning}, is {slope}, with a
            standard error of {error}. The model is refitted as quasi-Poisson, with Pearson's
            estimate of the dispersion.""")

        phi = pearson / degrees
        part = page.number("dispersion", phi, places=2, unit="", within=(0, None))
        part.ask("What is the estimated dispersion?")
        part.called("dispersion", "phi")
        part.hint(
            "A squared Pearson residual averages about the dispersion, per degree of freedom."
        )
        part.step(f"Divide by the residual degrees of freedom: ${phi:=2}$.")
        part.trap(ALL_ROWS, pearson / rows, f"The {size:,} coefficients use degrees of freedom.")
        part.trap(OTHER_KIND, self.deviance and self.deviance / degrees, "That uses the deviance.")
        part.trap(DEVIATION_FOR_VARIANCE, phi.sqrt(), "That is the dispersion's square root.")
        phi = part.answer.result(4)

        wider = error * phi.sqrt()
        part = page.number("error", wider, places=5, unit="", within=(0, None))
        part.ask(f"What is the standard error of `{s.numeric.name}` in the refitted model?")
        part.called("standard error", "SE")
        part.hint("The dispersion multiplies every variance.")
        part.step(f"A standard error is the root of a variance, so it becomes ${wider:=5}$.")
        part.trap(WHOLE_DISPERSION, error * phi, "The dispersion multiplies the variance.")
        part.add("The standard error takes its square root.")
        part.trap(SHRUNK, error / phi.sqrt(), "More spread in the data means less certainty.")
        part.trap(UNCORRECTED, error, "That is the Poisson's, which takes the dispersion to be 1.")

        t = slope / part.answer.result(7)
        part = page.number("statistic", t, places=2, unit="")
        part.ask(f"What is the $t$ statistic of `{s.numeric.name}` in the refitted model?")
        part.called("t", "t statistic", "t value", "z")
        part.route(slope / error / phi.sqrt())
        part.hint("Refitting changes the standard errors. Does it change the coefficients?")
        part.step(f"The coefficient is unchanged, so $t = {t:=2}$.")
        part.trap(WHOLE_DISPERSION, slope / error / phi, "Divide by the dispersion's square root.")
        part.trap(UNCORRECTED, slope / error, "That uses the Poisson's standard error.")
        part.trap(SHRUNK, slope / error * phi.sqrt(), "Multiply the standard error by the root.")
        self._explain_refit(page, phi, slope / error, t)
        page.check(f"The two statistics, {slope / error:2} and {t:2}, differ by the factor")
        page.add(f"${phi.sqrt():=2}$.")

    def _explain_refit(self, page: Page, phi: Worked, z: Worked, t: Worked) -> None:
        s, size = self.context, abs(t).value
        if abs(phi - 1).value * 5 <= 1:
            spread, errors = "about as much as", "barely changes"
        else:
            spread = f"{'more' if phi.value > 1 else 'less'} than"
            errors = "widens" if phi.value > 1 else "narrows"
        evidence = "clear" if 10 * size >= 23 else "too weak" if 10 * size <= 18 else "borderline"
        part = page.written("explain", marks=2)
        part.ask(f"""Tell {s.reader} what the dispersion shows, what refitting does to the
            predictions and their uncertainty, and how strong the evidence is that
            {s.numeric.subject} matters.""")
        part.hint("Compare the dispersion with 1, and the statistic with about 2.")
        part.model(f"""The counts vary {spread} the first model assumed: their variance is {phi:1}
            times as great. Allowing for that leaves every prediction as it was, and {errors} the
            margins of error. The evidence that {s.numeric.subject} matters is {evidence}: its
            effect is {abs(t):1} standard errors from zero, and we look for about 2 or more.""")
        part.point(f"Says that the counts vary {spread} a Poisson model assumes.")
        part.point(f"Says that refitting keeps the predictions, and {errors} the margins of error.")
        part.point(f"Says that the evidence for `{s.numeric.name}` is {evidence} after refitting.")
        part.weak(f"The dispersion is {phi:2}, and the statistic goes from {z:2} to {t:2}.")
        part.why(f"It lists figures that {s.reader} cannot use, and draws no conclusion from them.")


def _largest(squares: Sequence[Exact]) -> str:
    """The letter of the case whose square leads all others by a quarter, if there is one."""
    ranked = sorted(zip(squares, ascii_uppercase, strict=False), reverse=True)
    return ranked[0][1] if ranked[1:] and 4 * ranked[0][0] > 5 * ranked[1][0] else ""
