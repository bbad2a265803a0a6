from decimal import Decimal
from fractions import Fraction
from random import Random
from typing import Literal, NamedTuple, Self

from examdrill.author import Bullets, Level, Misconception, Page, Problem, Question, Worked
from examdrill.author import exact, fmt, given, mock_step, pick, require, table, worked
from examdrill_bank.common.businesses import general, health, home, motor, workers
from examdrill_bank.common.businesses.setting import Setting, draw_setting, setting_field
from examdrill_bank.common.businesses.targets import Amount
from examdrill_bank.common.mistakes import BASE_TEN_LOG, LEFT_ON_LINK_SCALE
from examdrill_bank.common.scenarios.fitted_glm import OMITTED_INTERCEPT
from examdrill_bank.common.wording import WINNER_WORDINGS
from examdrill_bank.features._tree_changes import CHANGES, ChangeName, draw_changes

ACROSS_SCALES = Misconception("rmse-across-scales", "Comparing errors on different scales")
MISSED_SCALE = Misconception("missed-common-scale", "Overlooking errors on a common scale")
PLAIN_WINS = Misconception("untransformed-always-wins", "Assuming that the plain target fits best")
MEDIAN_AS_MEAN = Misconception("exp-mean-log-as-mean", "Taking exp of the mean log for the mean")
MEAN_AS_MEDIAN = Misconception("mean-for-median", "Giving the mean where the median is wanted")
BAD_CORRECTION = Misconception("wrong-lognormal-correction", "Misremembering the correction")
UNLOGGED = Misconception("predictor-not-logged", "Not taking the predictor's log")
AS_ELASTICITY = Misconception("elasticity-as-exact", "Scaling up an elasticity in a straight line")
MOVES_SPLITS = Misconception("monotone-moves-splits", "Thinking that a monotone predictor resplits")
TARGET_IS_FREE = Misconception(
    "tree-ignores-target-scale", "Thinking that no transform moves a tree"
)

SettingName = Literal["general", "repairs", "storms", "injuries", "members"]
SETTINGS: dict[SettingName, Setting[Amount]] = {
    "general": Setting(general.CASES, general.ANNUAL_COST, (general.X,)),
    "repairs": Setting(motor.CLAIMS, motor.REPAIR_COST, (motor.SPEED,)),
    "storms": Setting(home.CLAIMS, home.STORM_DAMAGE, (home.WIND,)),
    "injuries": Setting(workers.CLAIMS, workers.MEDICAL_COST, (workers.DELAY,)),
    "members": Setting(health.MEMBERS, health.ANNUAL_COST, (health.AGE,)),
}


class Errors(NamedTuple):
    plain: Decimal
    logged: Decimal
    restored: Decimal | None = None

    @property
    def winner(self) -> str:
        if self.restored is None:
            return "unknown"
        return "first" if self.plain < self.restored else "second"


class TransformTarget(Question):
    """Undo a logged target, compare fits on one scale, and say which transforms change a tree."""

    title = "A model of the target's log"
    serves = ("pa.3.1", "pa.4.1", "srm.2.5")
    mock_steps = (
        mock_step("doubled", "hard", omit=("regression tree", "These changes", "**A.**")),
        mock_step("amount", "hard", omit=("regression tree", "These changes", "**A.**")),
    )
    catches = (LEFT_ON_LINK_SCALE, MEDIAN_AS_MEAN)

    intercept: Decimal = given("The intercept of the model of the target's natural log.")
    slope: Decimal = given("Its slope. The fitted log must be from 0 to 20.")
    value: int = given("The predictor's value to predict at, above 0.")
    sigma: Decimal | None = given(
        "The errors' standard deviation, from 0.01 to 3. It adds the lognormal mean.", default=None
    )
    rmse: tuple[Decimal, ...] | None = given(
        "Test RMSEs to compare: of a model of the target itself, of this one on the log scale and, "
        "if known, of this one in dollars.",
        default=None,
    )
    changes: tuple[ChangeName, ...] | None = given(
        "Ask which of these 2 to 6 changes can alter a tree.", default=None
    )
    purpose: Literal["total", "typical"] | None = given(
        "Logs the predictor too, and leaves the learner to choose the mean or the median for this "
        "purpose. It needs sigma.",
        default=None,
    )
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        name = draw_setting(rng, SETTINGS)
        s, sigma = SETTINGS[name], rng.choice(pick.grid("0.50", "0.90", "0.02"))
        (low, high), mean = s.numeric.span, rng.randint(*map(int, s.target.typical))
        slope = exact.rounded(Fraction(rng.randint(50, 110), 100 * (high - low)), 3)
        middle = exact.fraction(slope * s.numeric.mean)
        if level == "hard":
            slope = rng.choice(pick.grid("0.25", "0.75", "0.01"))
            middle = exact.fraction(slope) * exact.ln(s.numeric.mean)
        spread = exact.rounded(mean * exact.sqrt(exact.exp(sigma**2) - 1), 0)
        worse = exact.rounded(spread * rng.randint(107, 116) / 100, 0)
        logged = sigma + rng.choice(pick.decimals("-0.01 0.01 0.02"))
        rmse = rng.choice([(spread, logged, worse), (worse, logged, spread), (spread, logged)])
        return cls(
            intercept=exact.rounded(exact.ln(mean) - exact.fraction(sigma**2) / 2 - middle, 2),
            slope=slope,
            value=rng.choice(s.numeric.values[1:]),
            sigma=None if level == "easy" else sigma,
            rmse=None if level == "hard" else rmse,
            changes=None if level == "easy" else draw_changes(rng, is_hard=level == "hard"),
            purpose=rng.choice(("total", "typical")) if level == "hard" else None,
            setting=name,
        )

    @property
    def context(self) -> Setting[Amount]:
        return SETTINGS[self.setting]

    def validate(self) -> None:
        require(self.value > 0, "value", "must be positive")
        require(0 <= self._eta.value <= 20, "intercept", "must give a fitted log from 0 to 20")
        fit = self.sigma is None or Decimal("0.01") <= self.sigma <= 3
        require(fit, "sigma", "must be from 0.01 to 3")
        if self.purpose:
            require(self.sigma, "sigma", "is needed with a purpose")
            require(0 < abs(self.slope) <= 5, "slope", "must be from -5 to 5, and not 0")
        else:
            require(self.rmse, "rmse", "is needed without a purpose")
        if self.rmse:
            fit = (
                len(self.rmse) in (2, 3)
                and min(self.rmse) > 0
                and self.rmse[0] not in self.rmse[1:]
            )
            require(fit, "rmse", "needs 2 or 3 positive errors, the first unlike the others")
        if self.changes:
            fit = 2 <= len(set(self.changes)) == len(self.changes) <= 6
            require(fit, "changes", "needs 2 to 6, all different")

    def pose(self) -> Problem:
        page, s = Page(), self.context
        term = r"\ln x" if self.purpose else "x"
        page.say(f"""{s.owner} uses least squares to model $y$, the {s.target.words} in dollars,
            from $x$, {s.numeric.meaning}.""")
        page.add("Model 1 is fitted to $y$ itself. Model 2" if self.rmse else "The model")
        page.add(f"""is fitted to the natural log of $y$, and its fitted value is
            ${fmt.num(self.intercept)} {fmt.signed(self.slope)} {term}$.""")
        if self.sigma:
            page.add(rf"Take its errors to be normal, with $\sigma = {fmt.num(self.sigma)}$.")
        if self.rmse:
            self._compare(page, Errors(*self.rmse))
        if self.changes:
            self._tree(page, self.changes)
        if self.purpose:
            self._double(page)
        if self.sigma:
            self._predict(page, self.sigma)
        else:
            self._undo(page)
        if self.rmse:
            self._explain_errors(page, Errors(*self.rmse))
        elif self.sigma:
            self._explain_purpose(page, self.sigma)
        page.check(f"""The log of an answer in dollars should be at or a little above the fitted
            value, {self._eta:2}.""")
        return page.problem()

    def _compare(self, page: Page, errors: Errors) -> None:
        page.add("Both models are scored on the same large test set.")
        rows = [["Model 1", "$y$", fmt.grouped(errors.plain)]]
        rows.append(["Model 2", r"$\ln y$", fmt.grouped(errors.logged)])
        if errors.restored:
            rows.append(["Model 2, transformed back", "$y$", fmt.grouped(errors.restored)])
        page.say(table(["Predictions", "Compared with", "Test RMSE"], rows))
        options = {"first": "Model 1", "second": "Model 2", "unknown": "There is no telling"}
        part = page.choice("better", errors.winner, options)
        part.ask(f"""By these figures, which model has the lower RMSE when it predicts the
            {self.context.target.words}?""")
        for name in ("first", "second"):
            part.wording(name, *WINNER_WORDINGS[name])
        part.wording(
            "unknown", "cannot tell", "can't tell", "not comparable", "cannot be determined"
        )
        part.hint("What are the units of each RMSE?")
        part.step(self._comparison(errors))
        part.trap(ACROSS_SCALES, "second", self._comparison(errors))
        part.trap(MISSED_SCALE, "unknown", self._comparison(errors))
        part.trap(PLAIN_WINS, "first", self._comparison(errors))

    def _tree(self, page: Page, names: tuple[ChangeName, ...]) -> None:
        changes = {letter: CHANGES[name] for letter, name in zip("ABCDEF", names, strict=False)}
        page.say("A regression tree is also grown for $y$ from $x$. These changes are suggested:")
        page.say(Bullets(tuple(f"**{letter}.** {c.text}" for letter, c in changes.items())))
        key = [letter for letter, change in changes.items() if change.matters]
        part = page.cases("tree", key, changes, unit="changes")
        part.ask("""Which of the changes, each made alone, could alter which training rows share a
            leaf of the tree?""")
        part.hint(
            "A split puts the rows in order of the predictor, and is scored by squared error."
        )
        for letter, change in changes.items():
            part.step(f"{letter}: {change.reason}")
        kept = [letter for letter, c in changes.items() if not (c.matters or c.is_of_target)]
        part.trap(MOVES_SPLITS, key + kept)
        part.why(f"""With {fmt.listing(kept, last="or")}, the same rows are neighbors in $x$. The
            cut points get new values, but divide the rows as before.""")
        bent = [letter for letter in key if changes[letter].is_of_target]
        part.trap(TARGET_IS_FREE, [letter for letter in key if letter not in bent])
        part.why(f"""With {fmt.listing(bent, last="or")}, the largest values of $y$ count for less
            in the squared error, so another split can win.""")

    def _undo(self, page: Page) -> None:
        part = page.number("fitted", self._eta, unit="")
        part.ask(f"What is Model 2's fitted value when $x$ is {self.value:,}?")
        part.called("fitted value", "ln y", "log y", "ln(y)", "log(y)")
        part.hint("Put the value into the fitted equation.")
        part.step(f"The fitted log is ${self._eta:=}$.")
        part.trap(OMITTED_INTERCEPT, self.slope * self.value)
        part.why(f"Every fitted value starts from the intercept, {fmt.num(self.intercept)}.")
        eta, target = part.answer, self.context.target
        part = page.number("median", eta.exp(), places=0, unit=target.unit, within=(0, None))
        part.ask("What is that value in dollars, transformed back with no further correction?")
        part.called(target.name, "y", "median", "prediction")
        part.hint("Which function undoes a natural log?")
        part.step(f"Undo the log: ${eta.exp():=0}$. This estimates the median, not the mean.")
        part.trap(LEFT_ON_LINK_SCALE, eta, f"{eta} is a log, and not an amount in dollars.")
        part.trap(BASE_TEN_LOG, worked(10) ** eta if eta.value < 9 else None)
        part.why("The log is natural, so its inverse is a power of $e$.")

    def _double(self, page: Page) -> None:
        change = 100 * (worked(2) ** self.slope - 1)
        part = page.number("doubled", change, places=1, percent=True, change="signed")
        part.ask("By what percentage does the model's prediction of $y$ change when $x$ doubles?")
        part.hint("Find what doubling the predictor adds to the log of the target.")
        part.step(rf"""Doubling adds ${fmt.num(self.slope)} \ln 2$ to the log, which multiplies $y$
            by $2^{{{fmt.num(self.slope)}}}$. In percent the change is ${change:=1}$.""")
        part.route(100 * ((self.slope * worked(2).ln()).exp() - 1))
        part.trap(AS_ELASTICITY, 100 * self.slope, "That rule of thumb suits only small changes.")
        part.trap(
            UNLOGGED, 100 * (exact.exp(self.slope) - 1), r"That adds 1 to $\ln x$, not $\ln 2$."
        )

    def _predict(self, page: Page, sigma: Decimal) -> None:
        s, eta, half = self.context, self._eta, worked(sigma) ** 2 / 2
        median, mean = eta.result(4).exp(), (eta.result(4) + half).exp()
        is_median, those = self.purpose == "typical", f"{s.cases} whose $x$ is {self.value:,}"
        key = median if is_median else mean
        part = page.number("amount", key, places=0, unit=s.target.unit, within=(0, None), marks=2)
        if is_median:
            part.ask(f"A guide will quote the {s.target.words} that half of {those} exceed.")
        elif self.purpose:
            part.ask(f"A budget must cover the total {s.target.words} of many {those}.")
        else:
            part.ask(r"A lognormal variable has the mean $e^{\mu + \sigma^2 / 2}$.")
            part.ask(f"By Model 2, what is the {s.target.outcome}, in dollars, for {those}?")
        if self.purpose:
            part.ask(f"By the model of the log, what figure for one {s.case} should it use?")
        part.called(s.target.name, "y", "prediction", "median" if is_median else "mean")
        part.hint("The fitted value is the mean of the log. Is a mean or a median of $y$ wanted?")
        part.step(f"The fitted log is ${eta:=4}$.")
        if is_median:
            part.step(f"Half the logs exceed that, so half the amounts exceed ${median:=0}$.")
            part.trap(MEAN_AS_MEDIAN, mean, "That is the mean, which fewer than half exceed.")
        else:
            part.step(rf"For the mean, add $\sigma^2 / 2$ before undoing the log: ${mean:=0}$.")
            part.route(median * half.exp())
            part.trap(MEDIAN_AS_MEAN, median)
            part.why("That is the median. The long right tail pulls the mean above it.")
            part.trap(
                BAD_CORRECTION, (eta + sigma**2).exp(), "Add half the variance, not all of it."
            )
        part.trap(LEFT_ON_LINK_SCALE, eta, f"{eta:4} is a log, and not an amount in dollars.")

    def _explain_errors(self, page: Page, errors: Errors) -> None:
        s = self.context
        part = page.written("explain", marks=3 if self.sigma else 2)
        part.work(5 if self.sigma else 3)
        part.ask(f"""An assistant reports: “Model 2 is far more accurate, with an RMSE of
            {fmt.grouped(errors.logged)} against {fmt.grouped(errors.plain)}.” Reply, and say what
            should be done.""")
        part.hint("Say what each figure measures, and what a fair comparison needs.")
        part.model(self._comparison(errors))
        part.point("Says that the two quoted RMSEs are on different scales, so do not compare.")
        if errors.restored is None:
            part.model("Turn Model 2's predictions into dollars, and work out its RMSE from those.")
            part.point("Says to transform Model 2's predictions back and then recompute its RMSE.")
        else:
            best = "Model 1" if errors.winner == "first" else "Model 2"
            part.model(f"On accuracy, we should use {best}.")
            part.point(f"Prefers {best}, by the two RMSEs in dollars.")
        if self.sigma:
            part.ask("Say also what to beware of in turning Model 2's predictions into dollars.")
            part.model(f"""Just undoing the log gives the median {s.target.words}, so totals would
                come out too low unless we correct it upward.""")
            part.point("Says that undoing the log alone gives a median, or understates the mean.")
        part.weak(f"I agree: the {s.target.words} is skewed, so Model 2 is bound to be better.")
        part.why("Skew is a reason to try a log, and no proof. It misses that the scales differ.")

    def _explain_purpose(self, page: Page, sigma: Decimal) -> None:
        s, median = self.context, exact.exp(self._eta.value)
        mean, is_total = median * exact.exp(sigma**2 / 2), self.purpose == "total"
        use = "budget" if is_total else "guide"
        part = page.written("explain", marks=3)
        part.work(4)
        part.ask(f"""An assistant would just undo the log of the fitted value. Tell {s.reader} what
            that figure means, how it compares with the average, and whether it suits the {use}.""")
        part.hint("What does a log do to the few very large values?")
        part.model(f"""Undoing the log gives about {s.target.spoken(median)}, the middle figure:
            half of such {s.cases} come in above it and half below. A few very large amounts pull
            the average higher, to about {s.target.spoken(mean)}.""")
        part.point("Says that it is the median, or middle figure.")
        part.point("Says that the average is higher, because of a few large amounts.")
        if is_total:
            short = fmt.percent(1 - exact.exp(-(sigma**2) / 2), 0)
            part.model(f"A budget needs the average, or it will fall about {short} short.")
            part.point("Says that it does not suit a budget, which would come out too low.")
        else:
            part.model("The guide asks for the middle figure, so the assistant is right.")
            part.point("Says that it suits the guide, which needs no correction.")
        part.weak(
            "Exponentiating is biased by Jensen's inequality, so it must always be corrected."
        )
        part.why(f"It is jargon, gives no direction, and never asks what the {use} needs.")

    @property
    def _eta(self) -> Worked:
        x = worked(self.value)
        return self.intercept + self.slope * (x.ln() if self.purpose else x)

    def _comparison(self, errors: Errors) -> str:
        start = f"""Model 2's {fmt.grouped(errors.logged)} is an error in logs and Model 1's
            {fmt.grouped(errors.plain)} is in dollars, so those two cannot be compared."""
        if errors.restored is None:
            return f"{start} Nothing here gives Model 2's error in dollars."
        side = "higher" if errors.winner == "first" else "lower"
        return f"{start} In dollars, Model 2's is {fmt.grouped(errors.restored)}, which is {side}."
