from decimal import Decimal
from math import sqrt
from random import Random
from typing import Literal, Self

from examdrill.author import Level, Misconception, Page, Problem, Worked
from examdrill.author import mock_step, worked
from examdrill_bank.common.businesses.setting import draw_setting
from examdrill_bank.common.mistakes import NO_ROOT
from examdrill_bank.common.statistics.student_t import critical_value
from examdrill_bank.linear import _stories as stories
from examdrill_bank.linear._forecast import Forecast, Confidence, Kind, Spread, NAMES
from examdrill_bank.linear._figures import printed
from examdrill_bank.linear._misconceptions import VARIANCE_AS_SUM, WHOLE_WIDTH
from examdrill_bank.linear._stories import SETTINGS
from examdrill_bank.linear._testing import t_lookup, tail_of, wrong_criticals

OTHER_INTERVAL = Misconception("mean-or-new-case", "Confusing the intervals for a mean and a case")
ADDED_ERRORS = Misconception("added-standard-errors", "Adding standard errors, not variances")
AT_THE_CENTER = Misconception("same-width-everywhere", "Ignoring the distance from the mean of x")
TO_ZERO = Misconception("width-goes-to-zero", "Expecting more data to remove all uncertainty")
KEPT_T = Misconception("kept-critical-value", "Keeping a critical value when the df change")
BY_SIZE = Misconception(
    "width-by-size-of-x", "Judging the width by x, not its distance from the mean"
)
NOISE_ONLY = Misconception("noise-only", "Leaving the line's own error out of a prediction")
NEARER_IS_WIDER = Misconception("widest-at-center", "Misjudging where a fitted line is surest")


class PredictionInterval(Forecast):
    """Put intervals round a fitted mean and a new case, and see what widens them."""

    title = "Intervals from a regression"
    serves = ("srm.2.6",)
    mock_steps = (
        mock_step("case-limit", omit="Critical values"),
        mock_step("mean-limit", "medium", omit="Critical values"),
    )
    catches = (OTHER_INTERVAL,)

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        name, n = draw_setting(rng, SETTINGS), rng.randint(12, 28)
        mean, s = stories.draw_scale(rng, SETTINGS[name])
        about: Kind = "case" if level == "easy" else rng.choice(["mean", "case"])
        confidence: Confidence = rng.choice([90, 95, 95, 99])
        end: Literal["lower", "upper"] = rng.choice(["lower", "upper"])
        if level == "hard":
            k = rng.randint(2, 4)
            variance = s * s * (rng.uniform(0.18, 0.45) + (about == "mean"))
            margin = printed(float(critical_value(tail_of(95), n - k - 1)) * sqrt(variance), 2)
            return cls(
                rows=n,
                s=printed(s, 2),
                interval=(printed(mean, 2) - margin, printed(mean, 2) + margin),
                predictors=k,
                about=about,
                confidence=confidence,
                end=end,
                setting=name,
            )
        x, sign = stories.draw_predictor(rng, SETTINGS[name])
        reach, variance = x.mean - x.span[0], (x.deviation * rng.uniform(1, 1.2)) ** 2
        slope, gap = (
            sign * s * rng.uniform(0.6, 1.1) / x.deviation,
            rng.randint(reach // 2 + 1, reach - 1),
        )
        side, sxx = rng.choice([-1, 1]), (n - 1) * variance
        moved = rng.choice(
            [-side * gap, rng.choice([-1, 1]) * reach, rng.choice([-1, 1]) * (gap // 2)]
        )
        spread_is: Spread = rng.choice(["sxx", "variance", "slope_error"])
        spread = {"sxx": printed(sxx, 0), "variance": printed(variance, 1)}
        is_easy = level == "easy"
        return cls(
            rows=n,
            s=printed(s, 2),
            line=(printed(mean - slope * x.mean, 2), printed(slope, 2)),
            at=Decimal(x.mean + side * gap),
            mean_error=printed(s * sqrt(1 / n + gap**2 / sxx), 2) if is_easy else None,
            mean_x=None if is_easy else Decimal(x.mean),
            spread=None if is_easy else spread.get(spread_is, printed(s / sqrt(sxx), 3)),
            spread_is="sxx" if is_easy else spread_is,
            other=None if is_easy else Decimal(x.mean + moved),
            about=about,
            confidence=confidence,
            end=end,
            predictor=x.name,
            setting=name,
        )

    def pose(self) -> Problem:
        page = Page()
        self.set_out(page)
        if self.mean_error is not None:
            error = worked(self.mean_error)
            fitted = self._prediction(page)
            if self.about == "case":
                self._limit(page, "mean", fitted, error)
        else:
            fitted, error = self.fitted.result(), self._mean_error(page)
            if self.interval:
                self._endless(page)
            elif self.other is not None and self.mean_x is not None:
                self._moved(page, self.other, self.mean_x)
        self._limit(page, self.about, fitted, error)
        page.check(f"""Both intervals are centered on {fitted}. The one for a new {self.story.case}
            is the wider, since its variance has $s^2$ added, where $s$ is {worked(self.s)}.""")
        return page.problem()

    def _prediction(self, page: Page) -> Worked:
        target = self.story.target
        part = page.number("prediction", self.fitted, places=self.places, unit=target.unit)
        part.ask(f"What is the prediction at {self.where}{target.in_unit}?")
        part.called(*target.called, "y", "fit")
        part.hint("Put that value of $x$ into the fitted line.")
        part.step(rf"$\hat y = {self.fitted:=}$.")
        return part.answer

    def _mean_error(self, page: Page) -> Worked:
        s, target, places = worked(self.s), self.story.target, self.places + 1
        error = self.mean_variance.sqrt()
        if self.interval and self.about == "case":
            error = self.shown_error
        part = page.number("mean-error", error, places=places, unit=target.unit, within=(0, None))
        part.ask(f"What is the standard error of the fitted mean at {self.where}{target.in_unit}?")
        part.called("standard error", "se", "s.e.", "se.fit")
        if self.interval:
            part.hint("Work back from the interval's width to the standard error that it uses.")
            part.step(t_lookup(95, self.rows, self.predictors))
            part.step(f"So the given interval uses a standard error of ${self.shown_error:=4}$.")
            if self.about == "mean":
                part.step(f"""Its square includes a new case's own $s^2$, which leaves
                    ${error:={places}}$.""")
                part.trap(OTHER_INTERVAL, self.shown_error)
                part.why("That is for a new case. Take out $s^2$.")
                part.trap(ADDED_ERRORS, self.shown_error - s)
                part.why("Subtract variances, not their roots.")
            else:
                part.trap(WHOLE_WIDTH, 2 * error)
                part.why("The interval reaches both ways: halve its width.")
        else:
            part.hint("""The line is uncertain both in its height at the mean of $x$ and in its
                slope.""")
            part.step(r"""The variance is $s^2 / n + (x - \bar x)^2 s^2 / S_{xx}$, in which $s^2 /
                S_{xx}$ is the slope's variance, and $S_{xx}$ is $n - 1$ times that of $x$.""")
            part.step(f"So the standard error is ${error:={places}}$.")
            part.route(s * (self.mean_variance.value / s**2).sqrt())
            part.trap(AT_THE_CENTER, s / worked(self.rows).sqrt())
            part.why(f"That holds only at the mean of $x$, and {self.where} is away from it.")
            part.trap(OTHER_INTERVAL, (s**2 + self.mean_variance).sqrt())
            part.why("That is for a new case. A mean does not have the extra $s^2$.")
            if self.spread_is == "variance":
                flat = s**2 / self.rows
                part.trap(
                    VARIANCE_AS_SUM, (flat + (self.mean_variance - flat) * (self.rows - 1)).sqrt()
                )
                part.why(f"Multiply the variance of $x$ by {self.rows - 1:,} to get $S_{{xx}}$.")
        part.trap(NO_ROOT, error**2, "That is the variance. Take its root.")
        return part.answer.result(places + 1)

    def _moved(self, page: Page, other: Decimal, center: Decimal) -> None:
        before, after = abs(self.at - center), abs(other - center)
        key = "same" if before == after else "wider" if after > before else "narrower"
        options = {
            "wider": "Both are wider.",
            "narrower": "Both are narrower.",
            "same": "Neither changes in width.",
            "one": "Only one changes in width.",
        }
        part = page.choice("moved", key, options)
        part.ask(f"""How do the confidence interval for the mean and the prediction interval at
            $x = {worked(other)}$ compare in width with those at {self.where}?""")
        part.wording("same", "same", "the same", "no change", "same width", "unchanged")
        part.hint("Where does $x$ come into each standard error?")
        gaps = f"the distance is {worked(after)} at $x = {worked(other)}$, and {worked(before)}"
        gaps += f" at {self.where}"
        part.step(f"Both widths grow with the distance from the mean of $x$. Here {gaps}.")
        part.add(options[key])
        part.trap(BY_SIZE, "wider" if other > self.at else "narrower")
        part.why(f"Measure from the mean of $x$: {gaps}.")
        part.trap(AT_THE_CENTER, "same", f"The slope's error grows with distance: {gaps}.")
        part.trap(NOISE_ONLY, "one", "Both intervals include the error of the fitted mean.")
        for option in ("wider", "narrower"):
            part.trap(NEARER_IS_WIDER, option, f"The line is surest at the mean of $x$: {gaps}.")

    def _endless(self, page: Page) -> None:
        z, s = critical_value(tail_of(self.confidence), None), worked(self.s)
        target = self.story.target
        part = page.number(
            "endless", 2 * worked(z) * s, places=self.places, unit=target.unit, within=(0, None)
        )
        part.ask(f"""Suppose that the sample grows without limit and $s$ stays the same. What does
            the full width of the {self.confidence}% prediction interval tend
            to{target.in_unit}?""")
        part.called("width")
        part.hint("Which part of a prediction's error would remain if the coefficients were known?")
        part.step("""The fitted mean's error tends to 0, but a new case still varies about it by
            $s$.""")
        part.step(f"""With endless df the critical value is {z}:
            ${2 * worked(z) * s:={self.places}}$.""")
        part.trap(TO_ZERO, 0, "Only the interval for the mean shrinks to a point.")
        part.trap(WHOLE_WIDTH, z * s, "That is the margin on one side. The width is twice that.")
        part.trap(KEPT_T, 2 * self.critical(self.confidence) * s)
        part.why(f"As the df grow, $t$ falls to {z}.")

    def _limit(self, page: Page, about: Kind, fitted: Worked, mean_error: Worked) -> None:
        story, s, t, places = (
            self.story,
            worked(self.s),
            self.critical(self.confidence),
            self.places,
        )
        errors = {"mean": mean_error, "case": (s**2 + mean_error**2).sqrt()}

        def end_at(margin: Worked) -> Worked:
            return fitted + margin if self.end == "upper" else fitted - margin

        limit = end_at(t * (errors[about].result(4) if about == "case" else mean_error))
        part = page.number(f"{about}-limit", limit, places=places, unit=story.target.unit)
        whose = f"the {story.target.words} of one new {story.case}"
        if about == "mean":
            whose = f"the average {story.target.words} over all {story.cases}"
        if self.mean_error is None:
            part.ask(f"A {self.confidence}% interval is wanted for {whose} at {self.where}.")
            part.ask(f"What is its {self.end} end{story.target.in_unit}?")
            part.work(3)
            part.step(f"The prediction is ${self.fitted:=}$.")
        else:
            part.ask(f"""What is the {self.end} end of the {self.confidence}% {NAMES[about]} at
                {self.where}{story.target.in_unit}?""")
        part.called(self.end, f"{self.end} end", f"{self.end} limit", f"{self.end} bound")
        part.hint("Does the interval have to cover a single case's own scatter about the mean?")
        if about == "case":
            part.step(f"""A new case adds its own variance, so its standard error is
                ${errors[about]:=4}$.""")
        part.step(t_lookup(self.confidence, self.rows, self.predictors))
        part.step(f"The {self.end} end is ${limit:={places}}$.")
        part.trap(OTHER_INTERVAL, end_at(t * errors["mean" if about == "case" else "case"]))
        part.why(f"""For {whose}, the variance {"includes" if about == "case" else "leaves out"}
            $s^2$.""")
        for mistake, wrong, why in wrong_criticals(self.confidence, self.rows, self.predictors):
            part.trap(mistake, end_at(wrong * errors[about]), why)
        if about == "case":
            part.trap(NOISE_ONLY, end_at(t * s), "That uses $s$ alone, as if the line were known.")
            part.trap(ADDED_ERRORS, end_at(t * (s + mean_error)))
            part.why("Add the squares, and take the root.")
