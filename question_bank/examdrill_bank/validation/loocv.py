from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from random import Random
from typing import Literal, Self

from examdrill.author import Cell, Exact, Level, Misconception, Page, Problem, Question, Unit
from examdrill.author import Worked
from examdrill.author import added, exact, fmt, given, mock_step, pick, require, table, worked
from examdrill_bank.common.businesses.setting import Setting, draw_setting, setting_field
from examdrill_bank.common.businesses.targets import Amount
from examdrill_bank.common.mistakes import BY_TRAINING_ERROR, NOT_AVERAGED, NO_BASE_LEVERAGE
from examdrill_bank.common.scenarios.regression import SETTINGS, SettingName

UNSQUARED = Misconception("leverage-factor-unsquared", "Not squaring 1 − h")
MULTIPLIED = Misconception("multiplied-by-leverage-factor", "Multiplying by 1 − h")
BY_LEVERAGE = Misconception("divided-by-leverage", "Dividing by h in place of 1 − h")
ONE_MODEL = Misconception("fits-for-one-model", "Counting the fits for only one model")
ROWS_AS_FITS = Misconception("training-rows-as-fits", "Counting training rows in place of fits")
SHORTCUT = Misconception("shortcut-for-any-model", "Using the one-fit shortcut for any model")
AS_RANDOM = Misconception("loocv-as-random", "Misplacing which method splits at random")
LEAST_VARIANCE = Misconception("loocv-least-variance", "Thinking that LOOCV has the least variance")
SWAPPED_METHODS = Misconception("swapped-loocv-and-folds", "Swapping LOOCV and k-fold")
BIAS_BACKWARDS = Misconception("resampling-bias-backwards", "Reversing the methods' order of bias")

# Distances from the mean of x that give leverages of two places.
DESIGNS = (
    (-2, -1, 0, 1, 2),
    (-3, -1, 0, 1, 3),
    (-4, -3, 0, 3, 4),
    (-4, -2, -1, 2, 5),
    (-5, -2, 1, 2, 4),
    (-7, -1, 0, 1, 7),
    (-6, -3, 0, 3, 6),
)


class Loocv(Question):
    """Get the leave-one-out error from one fit, and set LOOCV beside other ways to resample."""

    title = "Leaving one out"
    serves = ("srm.1.4",)
    mock_steps = (
        mock_step(
            "bias",
            "medium",
            conceptual=True,
            stem=False,
            reword={"later ": "", "LOOCV": "leave-one-out cross-validation"},
        ),
        mock_step("loocv"),
    )
    catches = (UNSQUARED,)

    residuals: tuple[Decimal, ...] = given("A least squares fit's residuals, for 3 to 8 cases.")
    leverages: tuple[Decimal, ...] | None = given(
        "Their leverages, each at most 0.99.", default=None
    )
    x: tuple[Decimal, ...] | None = given(
        "In place of leverages, the values of a simple regression's predictor.", default=None
    )
    asked: int = given("Which case to ask about, counting from 1.", default=1)
    rows: int = given("The rows in a larger study, from 30 to 1,000,000.", default=100)
    folds: int = given("The folds in that study, from 3 to 20.", default=10)
    models: int = given("How many trees it compares, from 2 to 100.", default=3)
    compare: Literal["loocv", "folds"] | None = given(
        "Ask about bias, and how this method's variance compares with the other's.", default=None
    )
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        name, gaps = draw_setting(rng, SETTINGS), rng.choice(DESIGNS)

        def make() -> list[int]:
            """A fitted line's residuals sum to 0, and so do their products with x."""
            inner = rng.choices((-4, -3, -2, -1, 1, 2, 3, 4), k=3)
            moment = sum(e * (gap - gaps[0]) for e, gap in zip(inner, gaps[1:4], strict=True))
            last, left = divmod(-moment, gaps[-1] - gaps[0])
            return [0] if left else [-sum(inner) - last, *inner, last]

        residuals = pick.draw_until(make, all)
        low, high = SETTINGS[name].numeric.span
        centre = rng.randint(low + 7, high - 7)
        x = tuple(Decimal(centre + gap) for gap in gaps)
        return cls(
            residuals=tuple(map(Decimal, residuals)),
            leverages=None
            if level == "hard"
            else tuple(exact.rounded(h, 2) for h in _leverages(x)),
            x=x if level == "hard" else None,
            asked=rng.choice((1, 2, 4, 5)),
            rows=rng.randrange(120, 900, 20),
            folds=rng.choice((5, 10)),
            models=rng.randint(3, 8),
            compare=rng.choice(("loocv", "folds")) if level == "medium" else None,
            setting=name,
        )

    @property
    def context(self) -> Setting[Amount]:
        return SETTINGS[self.setting]

    def validate(self) -> None:
        n = len(self.residuals)
        require(3 <= n <= 8, "residuals", "needs 3 to 8 cases")
        require(bool(self.x) != bool(self.leverages), "leverages", "or x is needed, but not both")
        field = "x" if self.x else "leverages"
        require(len(self.x or self.leverages or ()) == n, field, f"needs {n} values")
        require(not self.x or len(set(self.x)) > 1, "x", "may not all be equal")
        fit = all(0 < 100 * h <= 99 for h in self._hats)
        require(fit, field, "must give leverages above 0 and at most 0.99")
        require(1 <= self.asked <= n, "asked", f"must be from 1 to {n}")
        require(30 <= self.rows <= 10**6, "rows", "must be from 30 to 1,000,000")
        require(3 <= self.folds <= 20, "folds", "must be from 3 to 20")
        require(2 <= self.models <= 100, "models", "must be from 2 to 100")

    def pose(self) -> Problem:
        page, s, n = Page(), self.context, len(self.residuals)
        model = "a simple linear regression on $x$" if self.x else "a linear model"
        page.say(f"""{s.story} A pilot study of {n} {s.cases} fits {model} by least squares. It is
            to be tested by leave-one-out cross-validation (LOOCV).""")
        known: list[Cell] = (
            ["$x$", *self.x] if self.x else ["Leverage, $h$", *(self.leverages or ())]
        )
        header = [s.case.title(), *map(str, range(1, n + 1))]
        page.say(table(header, [known, ["Residual, $e$", *self.residuals]]))
        pairs = zip(self.residuals, self._hats, strict=True)
        misses = [worked(e) / (1 - worked(h)) for e, h in pairs]
        case = self.asked - 1
        if self.compare:
            self._bias(page)
            self._variance(page)
        elif self.x:
            self._fits(page)
            misses[case] = self.residuals[case] / (1 - self._leverage(page, self.x))
        else:
            page.say("A case that is left out of the fit is missed by $e / (1 - h)$.")
            self._fits(page)
            misses[case] = self._left_out(page)
        self._error(page, misses)
        return page.problem()

    def _fits(self, page: Page) -> None:
        n, k, m = self.rows, self.folds, self.models
        each = worked(n) - k if self.x else worked(n)
        unit = Unit("fits", also=("trees", "models"))
        part = page.count("fits", m * each, unit=unit, change="signed" if self.x else None)
        part.ask(
            f"""A later study of {n:,} {self.context.cases} will score {m} depths for a regression
                tree, with no final refit."""
        )
        if self.x:
            part.ask(f"How many more fits does LOOCV take than {k}-fold cross-validation?")
        else:
            part.ask("How many fits does LOOCV take?")
        part.hint("Each round holds some rows out, and fits every candidate to the rest.")
        part.step(f"A tree has no shortcut, so LOOCV fits each depth {n:,} times.")
        if self.x:
            part.add(f"With {k} folds, each is fitted {k} times.")
        part.step(f"That makes ${m * each:=}$.")
        part.trap(ONE_MODEL, each, f"That is for one depth, and there are {m}.")
        part.trap(ROWS_AS_FITS, m * (each - 1))
        part.why(f"Each fit has {n - 1:,} rows, but all {n:,} rows take a turn at being left out.")
        part.trap(
            SHORTCUT, None if self.x else m, "Leverages save refitting only for a linear fit."
        )

    def _left_out(self, page: Page) -> Worked:
        e, h = worked(self.residuals[self.asked - 1]), self._hats[self.asked - 1]
        miss = e / (1 - worked(h))
        part = page.number("miss", miss, places=2, unit=self.context.target.unit)
        part.ask(f"""In the pilot, what is the error (actual minus predicted) for
            {self.context.case} {self.asked} when it is left out?""")
        part.called("error", "residual")
        part.hint("Use that case's own residual and leverage.")
        part.step(f"The fit no longer leans toward it, so the miss grows: ${miss:=2}$.")
        part.trap(MULTIPLIED, e * (1 - h), "Leaving a case out makes its miss larger, so divide.")
        part.trap(BY_LEVERAGE, e / h, f"Divide by {fmt.num(1 - h)}, and not by {fmt.num(h)}.")
        part.trap(BY_TRAINING_ERROR, e, "That is its residual when it is in the fit.")
        return part.answer

    def _leverage(self, page: Page, x: tuple[Decimal, ...]) -> Worked:
        centre = worked(exact.mean(x))
        spread = added((value - centre) ** 2 for value in x)
        share = (x[self.asked - 1] - centre) ** 2 / spread.result()
        leverage = worked(1) / len(x) + share
        part = page.share("leverage", leverage, places=3)
        part.ask(f"In the pilot, what is the leverage of {self.context.case} {self.asked}?")
        part.called("leverage", "h")
        part.hint("Leverage grows with the squared distance of $x$ from its mean.")
        part.step(f"The mean of $x$ is {centre}, and $S_{{xx}} = {spread:=}$.")
        part.step(rf"The leverage is $1 / n + (x - \bar{{x}})^2 / S_{{xx}}$, or ${leverage:=3}$.")
        part.trap(NO_BASE_LEVERAGE, share, f"The intercept adds 1/{len(x)} to every leverage.")
        return part.answer

    def _bias(self, page: Page) -> None:
        k, n = self.folds, self.rows
        other = 5 if k == 10 else 10
        methods = {"half": "one split into equal halves", "loocv": "LOOCV"}
        methods |= {str(folds): f"{folds}-fold cross-validation" for folds in (k, other)}
        shares = {"half": Fraction(1, 2), "loocv": Fraction(n - 1, n)}
        shares |= {str(folds): Fraction(folds - 1, folds) for folds in (k, other)}
        letters = dict(zip(self.shuffled(methods), "PQRS", strict=True))
        order = sorted(shares, key=shares.__getitem__)
        part = page.ranking("bias", [[letters[name]] for name in order], unit="methods")
        listed = fmt.listing((f"{methods[name]} ({to})" for name, to in letters.items()), last="or")
        part.ask(f"""A later study of {n:,} {self.context.cases} could estimate its test error by
            {listed}. Rank these by how much they tend to overstate it.""")
        part.hint("A model that learns from fewer rows tends to do worse.")
        trained = fmt.listing(
            f"{fmt.percent(shares[name], 1)} for {letters[name]}" for name in order
        )
        part.step(f"The share of the rows that each fit learns from is {trained}.")
        part.step("The final model learns from all of them, so the smallest share overstates most.")
        part.trap(BIAS_BACKWARDS, [[letters[name]] for name in reversed(order)])
        part.why("LOOCV trains on nearly all the rows, so it has the least bias.")

    def _variance(self, page: Page) -> None:
        folds, is_loocv = f"{self.folds}-fold cross-validation", self.compare == "loocv"
        this, that = ("LOOCV", folds) if is_loocv else (folds, "LOOCV")
        options = {
            f"{size}-{luck}": f"{size.capitalize()} variance, and {text}"
            for size in ("higher", "lower")
            for luck, text in (
                ("fixed", "the same on every run"),
                ("random", "different between runs"),
            )
        }
        size, other_size = ("higher", "lower") if is_loocv else ("lower", "higher")
        luck, other_luck = ("fixed", "random") if is_loocv else ("random", "fixed")
        part = page.choice("variance", f"{size}-{luck}", options)
        part.ask(f"""By the usual textbook account, how does the estimate from {this} compare with
            that from {that}? Variance here is over different data sets, and a run is on the same
            data.""")
        part.hint("How much do the training sets overlap, and is there any choice in making them?")
        overlap = """LOOCV averages fits to almost the same rows. Their errors are highly
            correlated, so their mean has the higher variance."""
        chance = "LOOCV leaves out every row in turn, whereas rows are dealt into folds at random."
        part.step(overlap, chance)
        part.trap(LEAST_VARIANCE, f"{other_size}-{luck}", overlap)
        part.trap(AS_RANDOM, f"{size}-{other_luck}", chance)
        part.trap(SWAPPED_METHODS, f"{other_size}-{other_luck}", f"That describes {that}.")

    def _error(self, page: Page, misses: list[Worked]) -> None:
        n, pairs = (
            len(self.residuals),
            list(zip(map(worked, self.residuals), self._hats, strict=True)),
        )
        error = added(miss.result(4) ** 2 for miss in misses) / n
        part = page.number("loocv", error, places=2, unit="", within=(0, None), marks=2)
        part.ask("What is the pilot's LOOCV estimate of the test mean squared error?")
        part.called("LOOCV", "CV", "MSE", "LOOCV error", "test MSE")
        part.hint("No refitting is needed: a leverage says how much a residual grows.")
        part.work(4 if self.x else 3)
        part.route(added(e**2 / (1 - worked(h)) ** 2 for e, h in pairs) / n)
        rows = [["$h$", *map(fmt.num, self._hats)], ["$e / (1 - h)$", *(f"{m:4}" for m in misses)]]
        part.step("Find each case's error when it is left out.")
        part.step(table([self.context.case.title(), *map(str, range(1, n + 1))], rows))
        part.step(f"Average their squares: ${error:=2}$.")
        training = added(e**2 for e, _ in pairs) / n
        part.trap(UNSQUARED, added(e**2 / (1 - h) for e, h in pairs) / n)
        part.why("That divides $e^2$ by $1 - h$. The whole of $e / (1 - h)$ is squared.")
        part.trap(BY_TRAINING_ERROR, training, "That is the training MSE, with no case left out.")
        part.trap(NOT_AVERAGED, error * n, f"That is the total. Divide it by {n}.")
        page.check(f"Every miss grows, so LOOCV is never below the training MSE, {training:2}.")

    @cached_property
    def _hats(self) -> tuple[Exact, ...]:
        return self.leverages or _leverages(self.x or ())


def _leverages(x: tuple[Decimal, ...]) -> tuple[Fraction, ...]:
    centre = exact.mean(x)
    squares = [(exact.fraction(value) - centre) ** 2 for value in x]
    spread = exact.total(squares)
    return tuple(Fraction(1, len(x)) + square / spread for square in squares)
