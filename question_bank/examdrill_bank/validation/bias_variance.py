from decimal import Decimal
from fractions import Fraction
from random import Random
from typing import NamedTuple, Self

from examdrill.author import Level, Misconception, NumberDraft, Operand, Page, Problem, Question
from examdrill.author import Unit, Worked
from examdrill.author import added, exact, fmt, given, mock_step, pick, require, table
from examdrill_bank.common.businesses.setting import Setting, draw_setting, setting_field
from examdrill_bank.common.businesses.targets import Amount
from examdrill_bank.common.mistakes import DEVIATION_FOR_VARIANCE, SWAPPED_BIAS_VARIANCE
from examdrill_bank.common.scenarios.regression import SETTINGS, SettingName
from examdrill_bank.validation._error_curves import U_SHAPED_TRAINING, Curves, draw_curves

UNSQUARED = Misconception("bias-unsquared", "Not squaring the bias")
NO_NOISE = Misconception("noise-omitted", "Leaving out the irreducible error")
ABOUT_TRUTH = Misconception("spread-about-truth", "Measuring each prediction from the true value")
SAMPLE_VARIANCE = Misconception("variance-over-n-less-one", "Using the other divisor, n − 1")
ONE_SOURCE = Misconception("one-source-of-error", "Choosing by bias or variance alone")

FAULTS = {
    True: "misses in the same direction whatever data it learns from",
    False: "swings with whichever data it learns from",
}


class Fits(NamedTuple):
    """One method's predictions at one point, from equally likely training sets."""

    predictions: tuple[Decimal, ...]
    truth: Decimal

    @property
    def mean(self) -> Worked:
        return added(self.predictions) / len(self.predictions)

    @property
    def bias(self) -> Worked:
        return self.mean.result() - self.truth

    @property
    def variance(self) -> Worked:
        centre = self.mean.result()
        return added((p - centre) ** 2 for p in self.predictions) / len(self.predictions)

    @property
    def reducible(self) -> Fraction:
        return exact.mean((p - self.truth) ** 2 for p in self.predictions)


class BiasVariance(Question):
    """Split a test error into squared bias, variance and noise, and read their curves."""

    title = "Bias and variance"
    serves = ("pa.1.3", "srm.1.3")
    mock_steps = (mock_step("move", "medium", conceptual=True), mock_step("mse", "hard"))
    catches = (UNSQUARED, U_SHAPED_TRAINING, SWAPPED_BIAS_VARIANCE)

    noise: Decimal = given("The irreducible error, as a variance.")
    truth: Decimal | None = given("The true mean at one point, for predictions.", default=None)
    predictions: tuple[tuple[Decimal, ...], ...] | None = given(
        "For one model or two, the predictions there from each of 2 to 8 training sets.",
        default=None,
    )
    bias: tuple[Decimal, ...] | None = given(
        "In place of predictions, the falling squared bias at 4 to 12 steps of flexibility.",
        default=None,
    )
    variance: tuple[Decimal, ...] | None = given("The rising variance at each step.", default=None)
    training: tuple[Decimal, ...] | None = given(
        "The falling training MSE at each step, to plot in place of the squared bias.", default=None
    )
    move: tuple[int, int] | None = given(
        "For the curves, a change from one step to another, counting from 1.", default=None
    )
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        name = draw_setting(rng, SETTINGS)
        if level == "medium":
            return cls(**draw_curves(rng)._asdict(), setting=name)
        target = SETTINGS[name].target
        low, high = (int(end) // target.unit.scale for end in target.typical)
        half, count = rng.choice(pick.decimals("0 0.5")), rng.randint(4, 5)
        truth = rng.randint(max(low, 20), high) + half

        def make(biases: range, spread: int) -> Fits:
            gaps = pick.draw_until(
                lambda: rng.choices(range(-spread, spread + 1), k=count),
                lambda gaps: sum(gaps) == 0 and 2 * max(gaps) >= spread,
            )
            centre = exact.rounded(truth + rng.choice((-1, 1)) * (rng.choice(biases) + half), 0)
            return Fits(tuple(centre + gap for gap in gaps), truth)

        is_biased = rng.random() < 0.5
        if level == "easy":
            fits = pick.draw_until(
                lambda: [make(range(5, 8), 3) if is_biased else make(range(1, 3), 7)],
                lambda f: is_biased or f[0].variance.value >= max(10, 3 * f[0].bias.value ** 2),
            )
        else:
            rigid, flexible = (range(3, 5), 8) if is_biased else (range(4, 7), 4)
            fits = pick.draw_until(
                lambda: [make(rigid, 2), make(range(1, 3), flexible)],
                lambda f: (
                    f[1].variance.value > 2 * f[0].variance.value
                    and 3 * f[1 - is_biased].reducible < 2 * f[is_biased].reducible
                ),
            )
            rng.shuffle(fits)
        noise = rng.randint(3, 6) ** 2 if level == "hard" else rng.randint(6, 30)
        predictions = tuple(fit.predictions for fit in fits)
        return cls(noise=Decimal(noise), truth=truth, predictions=predictions, setting=name)

    @property
    def context(self) -> Setting[Amount]:
        return SETTINGS[self.setting]

    @property
    def fits(self) -> list[Fits]:
        return [Fits(row, self.truth or Decimal(0)) for row in self.predictions or ()]

    @property
    def curves(self) -> Curves:
        move = self.move or (0, 0)
        return Curves(self.noise, self.bias or (), self.variance or (), self.training, move)

    def validate(self) -> None:
        require(self.noise >= 0, "noise", "may not be negative")
        if not self.predictions:
            self.curves.validate()
            return
        require(self.bias is None, "bias", "cannot go with predictions")
        require(self.truth is not None, "truth", "is needed with predictions")
        sizes = set(map(len, self.predictions))
        fit = len(self.predictions) <= 2 and len(sizes) == 1 and 2 <= min(sizes) <= 8
        require(fit, "predictions", "needs one or two lists of one length, from 2 to 8")
        is_tied = len({fit.reducible for fit in self.fits}) < len(self.fits)
        require(not is_tied, "predictions", "give the two models the same error")

    def pose(self) -> Problem:
        page, fits = Page(), self.fits
        page.say(self.context.story)
        if not fits:
            self.curves.ask(page, self.context, self.shuffled)
            return page.problem()
        self._stem(page, fits)
        if len(fits) == 1:
            bias, variance = (
                self._bias(page, fits[0], "the model"),
                self._variance(page, fits[0], "its"),
            )
            self._total(page, fits[0], bias, variance)
            self._advise(page, fits[0])
        else:
            bias = self._bias(page, fits[0], "Model 1")
            self._lower(page, fits, bias, self._variance(page, fits[1], "Model 2's"))
            self._recommend(page, fits)
        page.check(f"No model's expected test MSE is below the noise, {fmt.grouped(self.noise)}.")
        return page.problem()

    def _stem(self, page: Page, fits: list[Fits]) -> None:
        n, deviation = len(fits[0].predictions), exact.settled(exact.sqrt(self.noise))
        noise = f"a variance of {fmt.grouped(self.noise)}"
        if self._states_deviation:
            noise = f"a standard deviation of {fmt.grouped(deviation)}"
        page.add(f"""In a simulation, one {self.context.case} has a true mean of
            {fmt.grouped(fits[0].truth)}, and noise with {noise}. The table has predictions for it
            from the {n} possible training sets, which are equally likely, so a variance divides by
            {n}.""")
        names = ["Prediction"] if len(fits) == 1 else ["Model 1", "Model 2"]
        rows = [
            [name, *map(fmt.grouped, f.predictions)] for name, f in zip(names, fits, strict=True)
        ]
        page.say(table(["Training set", *map(str, range(1, n + 1))], rows))

    def _bias(self, page: Page, fit: Fits, model: str) -> Worked:
        part = self._error(page, "bias", fit.bias**2)
        part.ask(f"What is the squared bias of {model} for this {self.context.case}?")
        part.called("squared bias", "bias squared", "bias^2")
        part.hint("Bias is about where the predictions fall on average.")
        part.step(f"The mean prediction is ${fit.mean:=2}$.")
        part.step(f"Square its distance from the true mean: ${fit.bias**2:=2}$.")
        part.trap(UNSQUARED, abs(fit.bias), "That is the size of the bias. Square it.")
        part.trap(ABOUT_TRUTH, fit.reducible, "That has the variance in it too. Average first.")
        part.trap(SWAPPED_BIAS_VARIANCE, fit.variance, "That is the predictions' variance.")
        return part.answer

    def _variance(self, page: Page, fit: Fits, whose: str) -> Worked:
        n, part = len(fit.predictions), self._error(page, "variance", fit.variance)
        part.ask(f"What is the variance of {whose} predictions?")
        part.called("variance", "var")
        part.hint("Variance is the predictions' spread about their own mean.")
        part.step(f"""Their mean is {fit.mean}. Average the squared distances from it:
            ${fit.variance:=2}$.""")
        part.trap(ABOUT_TRUTH, fit.reducible)
        part.why(f"That measures from the true mean. Use the predictions' own, {fit.mean}.")
        part.trap(SAMPLE_VARIANCE, fit.variance * n / (n - 1))
        part.why(f"That suits a sample. Here the {n} sets are all there are, so divide by {n}.")
        return part.answer

    def _total(self, page: Page, fit: Fits, bias: Worked, variance: Worked) -> None:
        total = bias + variance + self.noise
        part = self._error(page, "mse", total)
        part.ask(f"What is the expected test MSE for this {self.context.case}?")
        part.hint("A prediction can miss for three reasons.")
        part.step(f"Add the squared bias, the variance and the noise: ${total:=2}$.")
        self._total_traps(part, fit)

    def _lower(self, page: Page, fits: list[Fits], bias: Worked, variance: Worked) -> None:
        """`bias` is the answer for Model 1's squared bias, and `variance` that for Model 2's."""
        sources = (bias, fits[0].variance.result()), ((fits[1].bias ** 2).result(), variance)
        totals = [squared + spread + self.noise for squared, spread in sources]
        best = int(fits[1].reducible < fits[0].reducible)
        part = self._error(page, "mse", totals[best], marks=2)
        part.ask(f"For this {self.context.case}, what is the lower of the two expected test MSEs?")
        part.hint("A prediction can miss for three reasons. Find all three for each model.")
        part.work(3)
        for number, (fit, total) in enumerate(zip(fits, totals, strict=True), 1):
            part.step(f"""Model {number} has a mean of {fit.mean}. Its squared bias, its variance
                and the noise's variance add to ${total:=2}$.""")
        self._total_traps(part, fits[best])
        if self._states_deviation:
            part.trap(DEVIATION_FOR_VARIANCE, fits[best].reducible + exact.sqrt(self.noise))
            part.why(f"The noise counts by its variance, {fmt.grouped(self.noise)}.")
        part.trap(ONE_SOURCE, totals[1 - best], f"That is Model {2 - best}'s, which is the higher.")

    def _total_traps(self, part: NumberDraft, fit: Fits) -> None:
        part.called("MSE", "test MSE", "expected test MSE")
        part.trap(
            NO_NOISE, fit.reducible, f"A new case also has noise: add {fmt.grouped(self.noise)}."
        )
        part.trap(UNSQUARED, abs(fit.bias) + fit.variance + self.noise)
        part.why(f"The bias, {fit.bias}, counts by its square.")

    def _advise(self, page: Page, fit: Fits) -> None:
        is_biased = (fit.bias**2).value > fit.variance.value
        main, other = ("bias", "variance") if is_biased else ("variance", "bias")
        more = "more" if is_biased else "less"
        part = page.written("advice")
        part.ask(f"""Suppose that other {self.context.cases} give like results. Tell a colleague
            whether to try a more flexible model or a less flexible one, and why.""")
        part.hint("Which of the errors that a model can change is the larger?")
        part.model(f"""The squared bias is {fit.bias**2:1} and the variance {fit.variance:1}, so the
            main trouble is {main}: the model {FAULTS[is_biased]}. I would try a {more} flexible
            one. That should cut the {main}, at the price of some more {other}.""")
        part.point(f"Names {main} as the larger source of error, from the figures.")
        part.point(f"Advises a {more} flexible model, which trades {main} for {other}.")
        part.weak("We should choose a model that balances bias and variance.")
        part.why(
            "That is true of every model. It uses no figure, and does not say which way to go."
        )

    def _recommend(self, page: Page, fits: list[Fits]) -> None:
        s, best = self.context, int(fits[1].reducible < fits[0].reducible)
        part = page.written("advice", marks=3)
        part.work(5)
        part.ask(f"""Suppose that other {s.cases} give like results. Without jargon, tell {s.reader}
            how the two models' errors differ, and which model to use.""")
        part.hint(
            "One kind of miss is the same every time. The other depends on the training data."
        )
        for number, fit in enumerate(fits, 1):
            cause = ", depending on which data it learns from" if number == 1 else ""
            low, high, off = map(
                s.target.spoken, (min(fit.predictions), max(fit.predictions), abs(fit.bias).value)
            )
            part.model(f"""Model {number} averages {off} too
                {"high" if fit.bias.value > 0 else "low"}, and gives from {low} to
                {high}{cause}.""")
        part.model(f"""Counting both kinds of miss, Model {best + 1} has the smaller error, so I
            would use it. Some error is pure chance, which no model can remove.""")
        part.point("Compares, in plain words, how far off each model is on average.")
        part.point("Compares, in plain words, how much each changes with its training data.")
        part.point(f"Recommends Model {best + 1}, for its smaller error overall.")
        truer = 1 + (abs(fits[1].bias).value < abs(fits[0].bias).value)
        part.weak(f"Use Model {truer}, because it has the lower bias.")
        part.why("It leaves “bias” unexplained, and ignores the variance, which could outweigh it.")

    def _error(self, page: Page, name: str, key: Operand, marks: int = 1) -> NumberDraft:
        unit = self.context.target.unit
        squared = (f"{unit.name} squared", f"squared {unit.name}") if unit.scale == 1 else ()
        return page.number(
            name, key, places=2, unit=Unit("", also=squared), within=(0, None), marks=marks
        )

    @property
    def _states_deviation(self) -> bool:
        is_round = (100 * exact.settled(exact.sqrt(self.noise))).denominator == 1
        return is_round and len(self.predictions or ()) == 2
