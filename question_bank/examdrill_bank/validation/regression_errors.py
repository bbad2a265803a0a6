from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from itertools import compress, permutations
from random import Random
from typing import Literal, Self

from examdrill.author import Code, Level, Misconception, NumberDraft, Page, Problem, Question, Table
from examdrill.author import Worked
from examdrill.author import added, exact, fmt, given, mock_step, pick, require, table, worked
from examdrill_bank.common.businesses.setting import Setting, draw_setting, setting_field
from examdrill_bank.common.businesses.targets import Amount
from examdrill_bank.common.mistakes import ERRORS_CANCELLED, NOT_AVERAGED, UNEXPLAINED_SHARE
from examdrill_bank.common.mistakes import NO_ROOT
from examdrill_bank.common.scenarios.regression import SETTINGS, SettingName, draw_predictions
from examdrill_bank.common.statistics.squared_error import Pair, Sums, from_sums, worsened

MIXED_UP = Misconception("mae-for-rmse", "Confusing MAE with RMSE")
MIXED_SCALES = Misconception("mse-over-tss", "Setting a mean against a sum")
OLD_BASE = Misconception("kept-the-old-base", "Changing the errors but not the divisor")
HARMS_ALL = Misconception("outlier-harms-all", "Assuming that an outlier harms every measure")
R_SQUARED_AS_ERROR = Misconception("r-squared-as-error", "Reading R squared as an error")

MEASURES = ("MAE", "RMSE", "$R^2$")
# Which of the measures a new case makes worse. The first five are always among the options.
EFFECTS = {
    (True, True, True): "all",
    (True, True, False): "mae-rmse",
    (True, False, False): "mae",
    (False, False, False): "none",
    (False, False, True): "r-squared",
    (False, True, True): "rmse-r-squared",
    (False, True, False): "rmse",
    (True, False, True): "mae-r-squared",
}
MOST_LISTED = 8


class RegressionErrors(Question):
    """Compute RMSE, MAE and R squared, and see what an outlier does to each."""

    title = "Errors of a regression"
    catches = (NO_ROOT,)
    serves = ("pa.4.1", "pa.5.1", "srm.1.2")
    mock_steps = (
        mock_step("rmse-with", "medium", omit=("Take $R^2", "MAE is")),
        mock_step("rmse-without", "hard", omit=("Take $R^2", "MAE is")),
    )

    actual: tuple[Decimal, ...] = given(
        "Each test case's actual value, not all the same. "
        f"More than {MOST_LISTED} are shown only as sums, in R."
    )
    predicted: tuple[Decimal, ...] = given("Each test case's predicted value.")
    outlier: Pair | None = given("One more case, as [actual, predicted].", default=None)
    finding: Literal["genuine", "mistyped"] | None = given(
        f"What a check of the outlier's record found. It is used with over {MOST_LISTED} cases.",
        default=None,
    )
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        if level == "hard":
            n = rng.choice([19, 24, 29, 39])
        else:
            n = rng.randint(4, 6 if level == "easy" else 5)
        centre, spread = rng.randint(18, 40), rng.randint(4, 12)
        pairs, outlier = draw_predictions(rng, n, centre, spread), None
        if level == "medium":
            pairs, outlier = _draw_with_extra(rng, n, centre, spread)
        elif level == "hard":
            far = centre + (n + 1) * ((2 if n < 25 else 1) + rng.randint(0, 1))
            outlier = Decimal(far), Decimal(centre + rng.randint(0, spread))
        actual, predicted = zip(*pairs, strict=True)
        return cls(
            actual=actual,
            predicted=predicted,
            outlier=outlier,
            setting=draw_setting(rng, SETTINGS),
            finding=rng.choice(["genuine", "mistyped"]) if level == "hard" else None,
        )

    @property
    def context(self) -> Setting[Amount]:
        return SETTINGS[self.setting]

    def validate(self) -> None:
        differ = len(set(self.actual)) > 1
        require(differ, "actual", "needs values that differ, or R squared is undefined")
        require(len(self.predicted) == len(self.actual), "predicted", "must be as long as 'actual'")

    def pose(self) -> Problem:
        page, cases, full = Page(), self.context.cases, self._full
        self._stem(page)
        if self.outlier and not self._is_listed:
            self._rmse(page, full)
            self._r_squared_without(page, self.outlier, self._rmse_without(page, self.outlier))
            self._explain(page, self.outlier)
            page.review(self._comparison())
        else:
            mae = self._mae(page)
            rmse = self._rmse(page, self._usual)
            r_squared = self._r_squared(page, rmse)
            if self.outlier:
                new_rmse = self._rmse_with(page, self.outlier, rmse)
                verdicts = worked(full.mae).above(mae), new_rmse.above(rmse)
                self._worse(page, self.outlier, [*verdicts, r_squared.above(full.r_squared)])
        page.check(f"""RMSE is never below MAE, since squaring gives large errors more weight. On
            all {full.n} {cases} they are {fmt.grouped(full.rmse, 2)} and
            {fmt.grouped(full.mae, 2)}.""")
        return page.problem()

    def _stem(self, page: Page) -> None:
        s, shown = self.context, self._usual if self._is_listed else self._full
        page.say(rf"""{s.story} The model is tested on {shown.n} {s.cases}. MAE is the mean absolute
            error and RMSE the root mean squared error. Take $R^2 = 1 - \text{{SSE}} /
            \text{{TSS}}$, where SSE is the sum of the squared errors, and TSS is the sum of the
            squared deviations of the actual values from their own mean.""")
        if self._is_listed:
            header = [s.case.capitalize(), *map(str, range(1, shown.n + 1))]
            page.say(table(header, [["Actual", *self.actual], ["Predicted", *self.predicted]]))
        else:
            page.say("In R, `y` holds the actual values and `pred` the predictions.", _in_r(shown))

    def _mae(self, page: Page) -> Worked:
        s, sums, errors = self.context, self._usual, self._errors
        mae = worked(sums.absolute) / sums.n
        part = page.number("mae", mae, places=2, unit=s.target.unit, within=(0, None))
        part.work(1 + self._is_listed)
        part.ask(f"What is the MAE on these {sums.n} {s.cases}{s.target.in_unit}?")
        part.called("MAE", "mean absolute error")
        part.hint("Average the sizes of the errors, ignoring their signs.")
        if self._is_listed:
            part.step(f"""The errors, actual minus predicted, are
                {fmt.listing(map(fmt.num, errors))}. Their sizes add up to
                ${added(map(abs, errors)):=}$.""")
        else:
            part.step(f"The sizes of the errors add up to {fmt.grouped(sums.absolute)}.")
        part.step(f"So MAE is ${mae:=2}$.")
        part.trap(ERRORS_CANCELLED, abs(exact.mean(errors)))
        part.why("""A prediction that is too high does not make up for one that is too low. Drop the
            signs before adding.""")
        part.trap(NOT_AVERAGED, sums.absolute, f"That is the total over the {sums.n} errors.")
        part.trap(MIXED_UP, sums.rmse, "That is the RMSE. MAE squares nothing.")
        return part.answer

    def _rmse(self, page: Page, sums: Sums) -> Worked:
        s, sse = self.context, worked(sums.sse)
        squares = f"{added(error**2 for error in self._errors):=}" if self._is_listed else sse
        step = rf"The squared errors add up to $\text{{SSE}} = {squares}$."
        part = self._rmse_part(page, "rmse", sums, sse, step)
        part.ask(f"What is the RMSE on these {sums.n} {s.cases}{s.target.in_unit}?")
        return part.answer

    def _r_squared(self, page: Page, rmse: Worked) -> Worked:
        part = self._r_squared_part(page, "r-squared", rmse)
        part.ask(f"What is $R^2$ on these {self._usual.n} {self.context.cases}?")
        return part.answer

    def _rmse_with(self, page: Page, outlier: Pair, rmse: Worked) -> Worked:
        s, (y, guess) = self.context, map(worked, outlier)
        error = (y - guess).result()
        sse = self._sse_behind(rmse) + error**2
        step = f"Its error is {error}, so SSE becomes ${sse:tex} = {fmt.grouped(self._full.sse)}$."
        part = self._rmse_part(page, "rmse-with", self._full, sse, step, old_n=self._usual.n)
        part.work(2)
        part.called("new RMSE")
        part.ask(f"""One more {s.case} joins the test set, with an actual value of {y} and a
            prediction of {guess}. What is the RMSE now{s.target.in_unit}?""")
        return part.answer

    def _worse(self, page: Page, outlier: Pair, verdicts: Sequence[Worked]) -> None:
        """`verdicts` has a 1 for each measure that is worse by the earlier answers."""
        new, worse = self._full, worsened(self._usual, self._full)
        effects = {EFFECTS[effect]: effect for effect in [*list(EFFECTS)[:5], worse]}
        options = {name: _option(effect) for name, effect in effects.items()}
        part = page.choice("worse", EFFECTS[worse], options)
        part.work(3)
        part.ask(f"Which of MAE, RMSE and $R^2$ does that extra {self.context.case} make worse?")
        part.follows({name: _agreement(effect, verdicts) for name, effect in effects.items()})
        for name, effect in effects.items():
            part.wording(name, *_wordings(effect))
        part.hint("Work out all three again. The new actual value changes TSS as well as SSE.")
        part.step(f"""The absolute errors now total {fmt.grouped(new.absolute)}. About the new mean,
            {fmt.grouped(new.mean)}, TSS is {fmt.grouped(new.tss)}.""")
        part.step("Worse means a higher MAE or RMSE, or a lower $R^2$.", self._comparison())
        part.trap(HARMS_ALL, "all")
        part.why(f"""$R^2$ sets the errors against the spread of the actual values, and a value of
            {fmt.grouped(outlier[0])} changes that spread too. Work out each measure.""")
        misread = EFFECTS[worse[0], worse[1], not worse[2]]
        part.trap(R_SQUARED_AS_ERROR, misread if misread in options else None)
        part.why("Lower is better for MAE and RMSE, but higher is better for $R^2$.")

    def _rmse_without(self, page: Page, outlier: Pair) -> Worked:
        s, (y, guess) = self.context, map(worked, outlier)
        error = (y - guess).result()
        sse = self._full.sse - error**2
        step = f"Its error is {error}, so without it SSE is ${sse:=}$."
        part = self._rmse_part(page, "rmse-without", self._usual, sse, step, old_n=self._full.n)
        part.work(2)
        part.ask(f"""One of the {s.cases} has an actual value of {y} and a prediction of {guess}.
            What is the RMSE on the other {self._usual.n}{s.target.in_unit}?""")
        return part.answer

    def _r_squared_without(self, page: Page, outlier: Pair, rmse: Worked) -> None:
        full, y = self._full, worked(outlier[0])
        step = rf"""Take it out of the other sums too: $\sum y = {full.actual - y:=}$ and
            $\sum y^2 = {full.actual_squared - y**2:=}$."""
        part = self._r_squared_part(page, "r-squared-without", rmse, step, old_tss=full.tss)
        part.ask(f"What is $R^2$ on those other {self._usual.n}?")

    def _explain(self, page: Page, outlier: Pair) -> None:
        s, usual, full, said = self.context, self._usual, self._full, self.context.target.spoken
        maes = f"from {said(usual.mae)} to {said(full.mae)}"
        rmses = f"from {said(usual.rmse)} to {said(full.rmse)}"
        y, guess = outlier
        part = page.written("meaning", marks=3)
        part.work(7)
        if self.finding == "genuine":
            part.ask(f"A check shows that the record of that one {s.case} is right.")
        elif self.finding == "mistyped":
            part.ask(f"""A check shows that the actual value for that one {s.case} was mistyped, and
                the true one cannot be found.""")
        part.ask(f"""In four or five sentences for {s.reader}, say how much that {s.case} changes
            MAE and RMSE, why they react differently, and whether to leave it out of the report.""")
        part.hint("Work out the MAE with and without it too. Is an unusual value a wrong one?")
        part.model(f"""For one {s.case} the recorded {s.target.words} is {said(y)}, and the model
            predicted {said(guess)}. Including it takes the average miss (MAE) {maes}, and our other
            measure of error (RMSE) {rmses}. RMSE squares each miss before averaging, so a large
            one counts for far more in it.""")
        part.point(f"Gives the effect on both, to any sensible rounding: MAE {maes}, RMSE {rmses}.")
        part.point("Explains that squaring gives a large miss more weight in RMSE.")
        if self.finding == "genuine":
            part.model(f"""The record is right and such {s.cases} may come again, so we should keep
                it in the report, with a note of how much it moves the figures.""")
            part.point("Advises keeping it, because it is real.")
        elif self.finding == "mistyped":
            part.model("""The record is wrong and says nothing about the model, so we should leave
                it out, and say in the report that we did and why.""")
            part.point("Advises leaving it out, because the record is wrong.")
        else:
            part.model("""We should check the record, and leave it out only if it is an error or
                lies outside the model's purpose.""")
            part.point("Advises checking the record before deciding.")
        part.weak(f"That {s.case} is an outlier and inflates the RMSE, so it should be removed.")
        part.why("""Being unusual is no reason to remove a record: only being wrong is. It gives no
            figures, and does not say why RMSE reacts more than MAE.""")

    def _rmse_part(
        self, page: Page, name: str, sums: Sums, sse: Worked, step: str, old_n: int = 0
    ) -> NumberDraft:
        """All but the prompt. `step` finds the SSE."""
        rmse = (sse.shown(fmt.grouped(sums.sse)) / sums.n).sqrt()
        part = page.number(name, rmse, places=2, unit=self.context.target.unit, within=(0, None))
        part.called("RMSE", "root mean squared error", "root mean square error", "root MSE")
        part.hint("Square the errors, take their mean, and then take its square root.")
        part.step(step, f"So RMSE is ${rmse:=2}$.")
        part.trap(NO_ROOT, sums.mse, "That is the mean squared error, which is in squared units.")
        if old_n:
            part.trap(OLD_BASE, (worked(sums.sse) / old_n).sqrt())
            part.why(f"That divides by {old_n}, but there are now {sums.n} errors.")
        part.trap(NOT_AVERAGED, exact.sqrt(sums.sse))
        part.why(f"Divide the sum of squares by {sums.n} before taking the root.")
        part.trap(MIXED_UP, sums.mae, "That is the MAE. RMSE squares each error before averaging.")
        return part

    def _r_squared_part(
        self, page: Page, name: str, rmse: Worked, *steps: str, old_tss: Fraction | None = None
    ) -> NumberDraft:
        """All but the prompt, for the cases other than the outlier."""
        sums = self._usual
        key = 1 - self._sse_behind(rmse) / sums.tss
        least = None if sums.r_squared < 0 else 0
        part = page.number(name, key, places=2, unit="", within=(least, 1))
        part.work(3)
        part.called("R^2", "R2", "R-squared", "Rsq", "coefficient of determination")
        part.route(1 - worked(sums.mse) / (sums.tss / sums.n))
        part.route(*[1 - sums.sse / t for t in from_sums(sums.actual, sums.actual_squared, sums.n)])
        part.hint("Compare the model's squared errors with those of always predicting the mean.")
        part.hint(r"From sums, $\text{TSS} = \sum y^2 - (\sum y)^2 / n$.")
        part.step(*steps)
        if self._is_listed and "/" not in fmt.grouped(sums.mean):
            squares = added((exact.fraction(y) - sums.mean) ** 2 for y in self.actual)
            part.step(rf"""The mean actual value is {fmt.grouped(sums.mean)}. The squared deviations
                from it add up to $\text{{TSS}} = {squares:=}$.""")
        else:
            part.step(rf"""$\text{{TSS}} = \sum y^2 - (\sum y)^2 / n =
                {fmt.grouped(sums.actual_squared)} - {fmt.paren(fmt.grouped(sums.actual))}^2 /
                {sums.n} = {fmt.grouped(sums.tss)}$.""")
        part.step(f"So $R^2 = {key:=2}$.")
        part.trap(UNEXPLAINED_SHARE, 1 - sums.r_squared)
        part.why("""That is SSE over TSS, the share of the variation that the model leaves
            unexplained.""")
        if old_tss:
            part.trap(OLD_BASE, 1 - worked(sums.sse) / old_tss)
            part.why("""That keeps the old TSS. Removing a case changes the spread of the actual
                values too.""")
        part.trap(MIXED_SCALES, 1 - sums.mse / sums.tss)
        part.why("That divides a mean of squares by a sum of squares. Use sums for both.")
        return part

    @property
    def _is_listed(self) -> bool:
        return len(self.actual) <= MOST_LISTED

    @property
    def _pairs(self) -> list[Pair]:
        return list(zip(self.actual, self.predicted, strict=True))

    @property
    def _errors(self) -> list[Decimal]:
        return [y - guess for y, guess in self._pairs]

    @cached_property
    def _usual(self) -> Sums:
        return Sums.of(self._pairs)

    @cached_property
    def _full(self) -> Sums:
        return Sums.of([*self._pairs, self.outlier]) if self.outlier else self._usual

    def _sse_behind(self, rmse: Worked) -> Worked:
        """The SSE of the cases other than the outlier, from the answer for their RMSE."""
        return (self._usual.n * rmse**2).shown(fmt.grouped(self._usual.sse))

    def _comparison(self) -> Table:
        rows = [
            [str(s.n), *(fmt.grouped(measure, 2) for measure in (s.mae, s.rmse, s.r_squared))]
            for s in (self._usual, self._full)
        ]
        return table([self.context.cases.capitalize(), *MEASURES], rows)


def _draw_with_extra(rng: Random, n: int, centre: int, spread: int) -> tuple[list[Pair], Pair]:
    """Some cases, and one far above them whose effect on each measure is clear."""
    effect = rng.choice(["all", "all", "mae-rmse", "mae-rmse", "none"])
    least, most = {"all": (14, 30), "mae-rmse": (7, 14), "none": (0, 1)}[effect]

    def make() -> tuple[list[Pair], Pair]:
        far, miss = Decimal(centre + (n + 1) * rng.randint(4, 9)), rng.randint(least, most)
        return draw_predictions(rng, n, centre, spread), (far, far - miss)

    def has_effect(drawn: tuple[list[Pair], Pair]) -> bool:
        old, new = Sums.of(drawn[0]), Sums.of([*drawn[0], drawn[1]])
        change = min(abs(old.r_squared - new.r_squared), abs(old.mae - new.mae) / 3)
        return change > Fraction(3, 100) and EFFECTS[worsened(old, new)] == effect

    return pick.draw_until(make, has_effect)


def _in_r(sums: Sums) -> Code:
    results: dict[str, int | Decimal] = {
        "length(y)": sums.n,
        "sum(y)": sums.actual,
        "sum(y^2)": sums.actual_squared,
        "sum(abs(y - pred))": sums.absolute,
        "sum((y - pred)^2)": sums.sse,
    }
    lines = [f"> {call}\n[1] {fmt.trimmed(value)}" for call, value in results.items()]
    # By default R keeps seven digits, and writes 100000 as 1e+05.
    shown = [fmt.trimmed(value) for value in results.values()]
    if any(sum(map(str.isdigit, text)) > 7 or "00000" in text for text in shown):
        lines.insert(0, "> options(digits = 15, scipen = 99)")
    return Code("\n".join(lines))


def _agreement(worse: Sequence[bool], verdicts: Sequence[Worked]) -> Worked:
    """1 if every verdict is as `worse` says, and 0 if not."""
    agreed = added(v if is_worse else 1 - v for is_worse, v in zip(worse, verdicts, strict=True))
    return agreed.at_least(len(worse))


def _option(worse: Sequence[bool]) -> str:
    if not any(worse):
        return "None of the three"
    return "All three" if all(worse) else f"{fmt.listing(compress(MEASURES, worse))} only"


def _wordings(worse: Sequence[bool]) -> list[str]:
    """The measures in any order."""
    if not any(worse):
        return ["none of them"]
    orders = permutations(compress(("MAE", "RMSE", "R squared"), worse))
    lists = [text for order in orders for text in (fmt.listing(order), ", ".join(order))]
    return ["all of them", "all 3", *lists] if all(worse) else lists
