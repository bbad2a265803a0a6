from collections.abc import Callable
from decimal import Decimal
from math import sqrt
from random import Random
from typing import Literal, Self

from examdrill.author import (
    Level,
    Misconception,
    NumberDraft,
    Page,
    Problem,
    Worked,
)
from examdrill.author import fmt, mock_step, worked
from examdrill_bank.common.businesses.setting import draw_setting
from examdrill_bank.common.mistakes import UNEXPLAINED_SHARE
from examdrill_bank.linear import _stories as stories
from examdrill_bank.linear._collinear import SETTINGS
from examdrill_bank.linear._collinear import direction, draw_auxiliary, draw_two_fits
from examdrill_bank.linear._overlap import Overlap
from examdrill_bank.linear._figures import places_for, printed
from examdrill_bank.linear._misconceptions import UPSIDE_DOWN, VARIANCE_AS_SUM

MAIN_R_SQUARED = Misconception("main-r-squared", "Using the main model's R squared in a VIF")
VIF_FOR_ROOT = Misconception("vif-or-its-root", "Confusing a VIF with its square root")
R_FOR_R_SQUARED = Misconception("r-or-r-squared", "Confusing a correlation with its square")
TOLERANCE = Misconception("tolerance-for-vif", "Stopping at 1 less R squared")
BIASED = Misconception("collinearity-biases", "Thinking that collinearity biases the estimates")
ALWAYS_COLLINEAR = Misconception("blamed-collinearity", "Blaming collinearity where it is mild")
FIRST_FIT = Misconception("trusted-lone-test", "Judging a predictor by its test alone in a model")
LAST_FIT = Misconception("misread-joint-tests", "Misreading what each predictor adds to the other")
OVERLOOKED = Misconception("overlooked-predictor", "Misjudging which predictor adds information")

_SEVERE = 5


class CollinearityVif(Overlap):
    """Find variance inflation factors, and say what they do and do not explain."""

    title = "Correlated predictors"
    serves = ("srm.2.4", "pa.4.1")
    mock_steps = (
        mock_step("diagnosis", "medium", conceptual=True),
        mock_step("error", "medium"),
        mock_step("auxiliary", "hard"),
    )
    catches = (VIF_FOR_ROOT,)

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        name, n = draw_setting(rng, SETTINGS), rng.randint(45, 90)
        story, r_squared = SETTINGS[name], printed(rng.uniform(0.55, 0.78), 3)
        if level == "easy":
            limit: Literal[5, 10] = rng.choice([5, 10])
            return cls(
                rows=n,
                auxiliary=draw_auxiliary(rng, story, limit),
                limit=limit,
                r_squared=r_squared,
                term=rng.choice(story.variables[:3]).name,
                setting=name,
            )
        if level == "medium":
            correlation, alone, both = draw_two_fits(rng, story, n)
            return cls(rows=n, fits=(alone, both), correlation=correlation, setting=name)
        if rng.random() < 0.5:
            x, vif, t = rng.choice(story.variables[:3]), rng.uniform(11, 24), rng.uniform(0.95, 1.5)
        else:
            x, vif, t = story.variables[3], rng.uniform(1.15, 1.7), rng.uniform(0.6, 1.2)
        s, deviation = stories.draw_scale(rng, story)[1], x.deviation * rng.uniform(0.9, 1.1)
        error = s * sqrt(vif / (n - 1)) / deviation
        places = places_for(Decimal(str(error)))
        estimate = printed(direction(x) * t * error, places)
        figures = estimate, printed(error, places), printed(deviation, 1), printed(s, 0)
        return cls(rows=n, figures=figures, r_squared=r_squared, term=x.name, setting=name)

    def pose(self) -> Problem:
        page = Page()
        self.set_out(page)
        vif = self._vif(page)
        if self.auxiliary:
            self._inflation(page, vif)
            self._explain_vif(page, self._severe(page, self.auxiliary))
        elif self.fits:
            finding = self._diagnosis(page)
            self._uncorrelated_error(page, self.fits[1][self.focus][1], vif)
            self._explain_fits(page, finding)
        elif self.figures:
            t = worked(self.figures[0]) / self.figures[1]
            self._uncorrelated_t(page, t, vif)
            self._auxiliary(page, vif)
            self._explain_claim(page, abs(t))
        page.check(f"""A VIF is never below 1, and does not depend on the target. It multiplies a
            variance, so a VIF of {vif:2} multiplies a standard error by only {vif.sqrt():2}.""")
        return page.problem()

    def _vif(self, page: Page) -> Worked:
        vif = self.vif
        part = page.number("vif", vif, places=2, unit="times", within=(1, None))
        part.ask(f"What is the variance inflation factor of `{self.focus}`")
        part.add("in Model 2?" if self.fits else "in this model?")
        part.called("VIF", "variance inflation factor")
        if self.figures:
            _, error, deviation, s = map(worked, self.figures)
            alone = s / (deviation * worked(self.rows - 1).sqrt())
            part.hint("""What would the standard error be if this predictor were unrelated to the
                rest?""")
            part.step(r"A slope's standard error is $s \sqrt{\text{VIF}} / (s_x \sqrt{n - 1})$.")
            part.step(f"So the VIF is ${vif:=2}$.")
            part.route((error / alone) ** 2)
            part.trap(VIF_FOR_ROOT, vif.sqrt(), "That is the ratio of standard errors. Square it.")
            part.trap(VARIANCE_AS_SUM, vif * self.rows / (self.rows - 1))
            part.why(f"""The sum of squares of `{self.focus}` is {self.rows - 1:,} times its
                variance.""")
        else:
            part.hint("It depends on how well the other predictors explain this one.")
            if self.auxiliary:
                part.step(f"It is 1 over the share that the others leave: ${vif:=2}$.")
            else:
                part.step(f"With one other predictor, its $R^2$ on the rest is $r^2$: ${vif:=2}$.")
                part.trap(R_FOR_R_SQUARED, 1 / (1 - abs(worked(self.correlation or 0))))
                part.why(f"Square the correlation, {self.correlation}, first.")
        self._trap_main_fit(part, lambda r_squared: 1 / (1 - r_squared))
        part.trap(TOLERANCE, 1 / vif, "That is the share left unexplained. The VIF is 1 over it.")
        return part.answer.result(4)

    def _trap_main_fit(self, part: NumberDraft, slip: Callable[[Worked], Worked]) -> None:
        if self.r_squared is not None and not self.fits:
            part.trap(MAIN_R_SQUARED, slip(worked(self.r_squared)))
            part.why(f"{self.r_squared} is for the target, which plays no part in collinearity.")

    def _inflation(self, page: Page, vif: Worked) -> None:
        part = page.number("inflation", vif.sqrt(), places=2, unit="times", within=(1, None))
        part.ask(f"""By what factor does that multiply the standard error of the coefficient of
            `{self.focus}`?""")
        part.called("factor")
        part.hint("The VIF's name says what it multiplies.")
        part.step(f"A standard error is the root of a variance: ${vif.sqrt():=2}$.")
        part.trap(VIF_FOR_ROOT, vif, f"{vif:2} multiplies the variance. Take its root.")

    def _severe(self, page: Page, auxiliary: dict[str, Decimal]) -> list[str]:
        vifs = {name: 1 / (1 - worked(value)) for name, value in auxiliary.items()}
        key = [name for name, vif in vifs.items() if vif.above(self.limit)]
        part = page.cases("severe", key, vifs, unit="predictors")
        part.ask(f"""Collinearity is called severe at a VIF over {self.limit}. Which predictors have
            it?""")
        part.hint(f"What $R^2$ gives a VIF of {self.limit}?")
        part.step(f"The VIFs are {fmt.listing(f'{vif:1}' for vif in vifs.values())}.")
        part.step(f"The limit is passed by {fmt.listing((f'`{n}`' for n in key), 'none of them')}.")
        part.trap(VIF_FOR_ROOT, [name for name in key if vifs[name].above(self.limit**2)])
        part.why("Compare the VIF itself with the limit, not its root.")
        part.trap(ALWAYS_COLLINEAR, [name for name, value in auxiliary.items() if 2 * value > 1])
        part.why(f"A VIF of {self.limit} needs an $R^2$ of {1 - Decimal(1) / self.limit}.")
        return key

    def _diagnosis(self, page: Page) -> str:
        x, z = (f"`{name}`" for name in self.names)
        first, second = (self.passes(1, name) for name in self.names)
        key = [["neither", "second"], ["first", "both"]][first][second]
        options = {
            "neither": "At least one matters, but we cannot say which.",
            "first": f"Only {x} is shown to add to the other.",
            "second": f"Only {z} is shown to add to the other.",
            "both": "Each of them is shown to add to the other.",
            "biased": "Their correlation biases Model 2's slopes.",
        }
        part = page.choice("diagnosis", key, self.shuffled(options))
        part.ask("At the 5% level, what do the two fits show about the predictors?")
        part.hide_names()
        part.wording("both", "both", "both matter")
        part.hint("A test in Model 2 asks what one predictor adds when the other is already there.")
        passing = {
            "neither": "neither",
            "first": f"only {x}",
            "second": f"only {z}",
            "both": "each",
        }
        says = f"In Model 2, {passing[key]} is significant."
        part.step(f"Alone, {x} is significant. {says}", options[key])
        part.trap(BIASED, "biased", "Collinearity widens standard errors. It does not cause bias.")
        part.trap(ALWAYS_COLLINEAR, "neither", f"The data do tell them apart. {says}")
        part.trap(FIRST_FIT, "first", f"Model 1 does not allow for {z}. {says}")
        part.trap(LAST_FIT, "both", says)
        part.trap(OVERLOOKED, "second", says)
        return key

    def _uncorrelated_error(self, page: Page, error: Decimal, vif: Worked) -> None:
        smaller, places = error / vif.sqrt(), places_for(error)
        part = page.number("error", smaller, places=places, unit="", within=(0, None))
        part.ask(f"""Suppose that the predictors had been uncorrelated, with the same spreads and
            the same residual standard error. What would the standard error of `{self.focus}` in
            Model 2 have been?""")
        part.called("standard error", "se", "s.e.")
        part.hint("The VIF multiplies the coefficient's variance.")
        part.step(f"Divide by the root of the VIF: ${smaller:={places}}$.")
        part.trap(VIF_FOR_ROOT, error / vif, f"{vif:2} is for the variance. Divide by its root.")
        part.trap(UPSIDE_DOWN, error * vif.sqrt(), f"{worked(error)} is the inflated one already.")

    def _uncorrelated_t(self, page: Page, t: Worked, vif: Worked) -> None:
        part = page.number("statistic", t * vif.sqrt(), places=2, unit="")
        part.ask("""What would its $t$ value be if it were uncorrelated with the other predictors,
            and only its standard error changed?""")
        part.called("t", "t value", "t statistic")
        part.hint("By what factor would the standard error shrink?")
        part.step(f"The standard error shrinks by the root of the VIF: ${t * vif.sqrt():=2}$.")
        part.trap(VIF_FOR_ROOT, t * vif, f"{vif:2} is for the variance. Use its root.")
        part.trap(UPSIDE_DOWN, t / vif.sqrt(), "A smaller standard error makes $t$ larger in size.")

    def _auxiliary(self, page: Page, vif: Worked) -> None:
        part = page.share("auxiliary", 1 - 1 / vif, places=3)
        part.ask(f"What is the $R^2$ when `{self.focus}` is regressed on the other predictors?")
        part.called("R^2", "R2", "R²", "R squared", "R-squared")
        part.hint("Turn the definition of the variance inflation factor round.")
        part.step(f"The VIF is $1 / (1 - R^2)$, so $R^2 = {1 - 1 / vif:=3}$.")
        part.trap(VIF_FOR_ROOT, 1 - 1 / vif.sqrt(), f"Use the VIF, {vif:2}, and not its root.")
        part.trap(UNEXPLAINED_SHARE, 1 / vif, "That is the share that the others leave.")
        self._trap_main_fit(part, worked)

    def _explain_vif(self, page: Page, severe: list[str]) -> None:
        x, times = f"`{self.focus}`", f"{self.vif.sqrt():1} times"
        part = page.written("explain", marks=2)
        part.ask(f"""Tell {self.story.reader}, in plain words, what any overlap with the other
            predictors means for the estimated effect of {x}, and what, if anything, you would
            do.""")
        part.hint("Does overlap make an estimate wrong on average, or only less precise?")
        extent = "nearly all" if self.focus in severe else "only part"
        part.model(f"""The other predictors repeat {extent} of what {x} tells us. That makes the
            margin of error on its effect {times} as wide, but does not push the estimate up or
            down on average.""")
        part.point("Says that overlap with other predictors makes the estimate less precise.")
        if self.focus in severe:
            part.model("""Predictions for typical cases are still sound. Before we quote its effect,
                I would drop or combine the predictors that overlap.""")
            part.point("Calls this serious, and gives a remedy, such as dropping or combining.")
            part.weak(f"The VIF is {self.vif:1}, so the coefficient of {x} is biased.")
            part.why("Collinearity does not bias it. The answer is jargon, and gives no remedy.")
        else:
            part.model(f"That is tolerable, so I would keep {x} as it is.")
            part.point(f"Calls this tolerable, and does not remove {x} because of it.")
            part.weak(f"{x} is correlated with the other predictors, so it must be removed.")
            part.why(f"Some overlap is normal, and a VIF of {self.vif:1} is within the limit.")

    def _explain_fits(self, page: Page, finding: str) -> None:
        x, z = (f"`{name}`" for name in self.names)
        part = page.written("explain", marks=2)
        part.ask(f"""Explain to {self.story.reader} why the two models give different results for
            {x}, and recommend which predictors to use.""")
        part.hint("What does each model hold fixed? Look at both the estimate and its error.")
        overlap = "move almost in step" if self.vif.above(_SEVERE) else "are related"
        part.model(f"""The two predictors {overlap}, so in Model 1 {x} partly stands in for any
            effect of {z}. Model 2 asks what each adds to the other.""")
        part.point(f"Says that the two overlap, and that only Model 2 holds {z} fixed.")
        found, advice, weak, flaw = {
            "neither": (
                f"It cannot separate them, and the margin of error is {self.vif.sqrt():1} times as "
                "wide as it would be with no overlap.",
                "just one of them, or a blend of the two",
                f"Neither {x} nor {z} is significant in Model 2, so drop both.",
                f"Model 1 shows that {x} alone predicts the target. Each only hides the other.",
            ),
            "second": (
                f"Once {z} is known, what is left of the effect of {x} could be chance.",
                f"{z}, without {x}",
                f"{x} is significant in Model 1, so it must stay.",
                f"That test ignores {z}, for which {x} was standing in.",
            ),
            "first": (
                f"The effect of {x} holds up, while that of {z} could be chance.",
                f"{x}, without {z}",
                "The estimate changed, so collinearity has ruined Model 2.",
                f"{x} is still clearly significant, and the answer recommends nothing.",
            ),
            "both": (
                f"The estimate for {x} changes, but each still has a clear effect of its own.",
                "both",
                f"{x} and {z} are correlated, so one must be dropped.",
                "Each is significant beside the other, so dropping one loses information.",
            ),
        }[finding]
        part.model(f"{found} I would use {advice}.")
        part.point(f"Recommends using {advice}, or argues soundly from Model 2 for another choice.")
        part.weak(weak)
        part.why(flaw)

    def _explain_claim(self, page: Page, t: Worked) -> None:
        x, root = f"`{self.focus}`", self.vif.sqrt()
        part = page.written("explain", marks=2)
        part.ask(f"""An assistant says, "Any doubt about the effect of {x} may well come from its
            overlap with the other predictors." Say whether you agree, and what you would do. Take
            a $t$ value over 2 in size as significant.""")
        part.hint("Compare the $t$ value as it is with what it would be with no overlap.")
        part.model(f"""The other predictors explain {100 * (1 - 1 / self.vif):0}% of the variation
            in {x}, which multiplies its standard error by {root:1}. Its $t$ value is {t:1} in size,
            and with no overlap the same estimate would give {t * root:1}.""")
        part.point("""Uses the VIF, or the two $t$ values, to say how much precision the overlap
            costs.""")
        if t.above(2):
            part.model("""So there is little doubt to explain: it is significant anyway. I would
                keep it.""")
            part.point("Says that the effect is significant despite the overlap, and keeps it.")
            part.weak("There is collinearity, so the test cannot be trusted.")
            part.why("The standard error already allows for the overlap.")
        elif (t * root).above(2):
            part.model("""So I agree, though that does not prove an effect. I would drop or combine
                the predictors that overlap, and refit.""")
            part.point("Agrees, and gives a remedy, such as dropping or combining predictors.")
            part.weak(f"{x} is not significant, so it is unrelated to the target.")
            part.why("The test asks only what it adds to predictors that nearly repeat it.")
        else:
            part.model(f"""So I disagree: the evidence would be weak anyway. I would try the model
                without {x}, or gather more data.""")
            part.point("""Disagrees, and gives a next step, such as dropping it or finding more
                data.""")
            part.weak("I agree, because collinearity always makes predictors insignificant.")
            part.why(f"It does not check the figures: the VIF is only {self.vif:1}.")
