from decimal import Decimal
from itertools import pairwise
from random import Random
from typing import Literal

from examdrill.author import Level, Misconception, Page, Problem, Question
from examdrill.author import exact, fmt, given, pick, require, require_names, table, worked
from examdrill.author import mock_step
from examdrill_bank.common.businesses.setting import Setting, draw_setting, setting_field
from examdrill_bank.common.businesses.targets import Response
from examdrill_bank.common.mistakes import BASE_TEN_LOG
from examdrill_bank.glm._lasso import SETTINGS, Path, Point, SettingName
from examdrill_bank.glm._lasso import draw_curve, draw_path, error_plot, path_plot

WRONG_SIDE = Misconception("one-se-wrong-side", "Taking the smallest penalty within the limit")
SWAPPED = Misconception("swapped-min-and-1se", "Confusing lambda.min with lambda.1se")
PAST_LIMIT = Misconception("one-se-past-limit", "Going past the one-standard-error limit")
LOG_AS_LAMBDA = Misconception("log-lambda-as-lambda", "Giving the log of lambda for lambda")
LEAST_PENALTY = Misconception("least-lambda-as-min", "Reading lambda.min as the smallest lambda")
REMOVED = Misconception("removed-for-kept", "Listing the predictors that are removed")
RIDGE_SELECTS = Misconception("ridge-selects", "Thinking that an alpha of 0 removes predictors")
NOT_RIDGE = Misconception("ridge-misjudged", "Misjudging what an alpha of 0 offers")
NOT_LASSO = Misconception("lasso-misjudged", "Misjudging what an alpha of 1 offers")
NOT_MIXTURE = Misconception("mixture-misjudged", "Misjudging what an alpha of 0.5 offers")

Goal = Literal["simplicity", "accuracy"]
Method = Literal["ridge", "mixture", "lasso"]

_ALPHAS: dict[Method, str] = {"ridge": "0", "mixture": "0.5", "lasso": "1"}
_NAMES = {"ridge": "ridge", "mixture": "elastic net", "lasso": "lasso"}
_NEEDS = {
    "ridge": "be sure to keep every predictor, while shrinking the coefficients",
    "mixture": "remove weak predictors, but tend to keep a correlated group together",
    "lasso": "remove as many predictors as it can, even from a correlated group",
}
_DOES = {
    "ridge": "is ridge, which shrinks coefficients but sets none to 0",
    "mixture": "is an elastic net, which removes predictors but tends to keep correlated ones",
    "lasso": "is the lasso, which removes the most, and often keeps one of a correlated group",
}
_GOALS = {
    "simplicity": "as simple a model as the data allow",
    "accuracy": "the lowest expected error, however many predictors that takes",
}


class RegularizationPath(Question):
    """Choose alpha, lambda.min and lambda.1se, and list the predictors that survive."""

    title = "Tuning a penalty"
    serves = ("pa.4.4", "srm.2.7")
    mock_steps = (mock_step("survivors", "medium", conceptual=True, after=("log-min", "one-se")),)
    catches = (LOG_AS_LAMBDA,)

    curve: tuple[Point, ...] = given(
        "[log lambda, cross-validation error, its standard error] at 3 to 20 rising values of log "
        "lambda, from -9 to 9. One error must be the lowest."
    )
    path: Path = given(
        'Up to 8 predictors\' coefficients at each of those values: {"age": [0.4, 0.2, 0]}.'
    )
    plotted: bool = given(
        "Show plots in place of a table: up to 7 evenly spaced values and 4 predictors.",
        default=False,
    )
    need: Method | None = given("Ask which alpha suits a need for this method.", default=None)
    rivals: tuple[Decimal, Decimal] | None = given(
        "In place of need, the lowest errors with alpha 0 and alpha 0.5. All three must differ.",
        default=None,
    )
    goal: Goal = given("What the manager wants.", default="simplicity")
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> "RegularizationPath":
        name, goals = draw_setting(rng, SETTINGS), list[Goal](["simplicity", "accuracy"])

        def question() -> RegularizationPath:
            lowest = rng.randint(1, 3)
            curve = draw_curve(
                rng, SETTINGS[name], lowest, rng.randint(lowest + 1, min(5, lowest + 2))
            )
            gaps = rng.choice([(-9, -4), (-7, 4), (-9, 5), (-5, 7), (4, -5), (-4, -9), (9, 4)])
            ridge, mixture = (curve[lowest][1] + Decimal(gap).scaleb(-3) for gap in gaps)
            return cls(
                curve=curve,
                path=draw_path(rng, SETTINGS[name], len(curve)),
                plotted=level != "easy",
                need=rng.choice(list(_ALPHAS)) if level == "easy" else None,
                rivals=(ridge, mixture) if level == "hard" else None,
                goal=rng.choice(goals),
                setting=name,
            )

        def selects(drawn: RegularizationPath) -> bool:
            at_lowest, at_simplest = (
                len(drawn.kept(at)) for at in (drawn.lowest, drawn.within[-1])
            )
            return 1 < at_simplest < at_lowest <= len(drawn.path) - (level == "hard")

        return pick.draw_until(question, selects)

    @property
    def context(self) -> Setting[Response]:
        return SETTINGS[self.setting]

    @property
    def lowest(self) -> int:
        """The place on the curve of the lowest error."""
        return min(range(len(self.curve)), key=lambda at: self.curve[at][1])

    @property
    def within(self) -> list[int]:
        """The places whose error is within one standard error of the lowest."""
        _, least, spread = self.curve[self.lowest]
        return [at for at, (_, error, _) in enumerate(self.curve) if error <= least + spread]

    def kept(self, at: int) -> list[str]:
        return [name for name, coefficients in self.path.items() if coefficients[at]]

    def validate(self) -> None:
        require(3 <= len(self.curve) <= 20, "curve", "must have 3 to 20 entries")
        logs, errors, spreads = zip(*self.curve, strict=True)
        steps = {b - a for a, b in pairwise(logs)}
        in_order = min(steps) > 0 and max(map(abs, logs)) <= 9
        require(in_order, "curve", "needs rising values of log lambda, from -9 to 9")
        require(min(errors + spreads) > 0, "curve", "needs positive errors and standard errors")
        require(errors.count(min(errors)) == 1, "curve", "has two errors tied for the lowest")
        require(len(self.path) <= 8, "path", "may have at most 8 predictors")
        require_names("path", self.path)
        is_whole = all(len(row) == len(logs) for row in self.path.values())
        require(is_whole, "path", f"needs {len(logs)} coefficients for each predictor")
        fits = len(steps) == 1 and len(logs) <= 7 and len(self.path) <= 4
        require(fits or not self.plotted, "plotted", "takes up to 7 even steps and 4 predictors")
        if self.rivals:
            require(not self.need, "rivals", "cannot be given with need")
            is_clear = len({*self.rivals, min(errors)}) == 3 and min(self.rivals) > 0
            require(
                is_clear, "rivals", "must be positive, and differ from each other and the curve"
            )
            selects = self.goal == "accuracy" or len(self.kept(self.lowest)) < len(self.path)
            require(selects, "path", "must lose a predictor at the lowest error, for this goal")

    def pose(self) -> Problem:
        page = Page()
        page.say(
            f"{self.context.story} It tunes a lasso by cross-validation (CV), with `cv.glmnet`."
        )
        if not self.rivals:
            page.add(r"""`lambda.min` has the lowest CV error, and `lambda.1se` is the strongest
                penalty whose error is within one standard error (SE) of that.""")
        if self.plotted:
            page.say(error_plot(self.curve, self.lowest), path_plot(self.curve, self.path))
        else:
            page.say(
                table(
                    [r"$\ln \lambda$", "CV error", "SE", "Predictors kept"],
                    [
                        (*point, ", ".join(self.kept(at)) or "none")
                        for at, point in enumerate(self.curve)
                    ],
                    align="rrrl",
                )
            )
        if self.rivals:
            best = self._tuned_alpha(page, *self.rivals)
        else:
            self._least(page)
        self._simplest(page)
        if self.need:
            self._alpha(page, self.need)
        else:
            self._survivors(page)
        if self.rivals:
            self._explain_alpha(page, best)
        else:
            self._explain_lambda(page)
        page.check(
            "`lambda.1se` is never below `lambda.min`, so it shrinks the model at least as much."
        )
        return page.problem()

    def _least(self, page: Page) -> None:
        log, error, _ = self.curve[self.lowest]
        part = page.number("log-min", log, unit="")
        part.ask(r"What is $\ln \lambda$ at `lambda.min`?")
        part.called("log lambda", "ln lambda", "log(lambda)", "ln(lambda)")
        part.hint("It is the error that is least, not the penalty.")
        part.step(rf"The lowest CV error, {fmt.num(error)}, is at $\ln \lambda = {fmt.num(log)}$.")
        part.trap(SWAPPED, self.curve[self.within[-1]][0], "That is where `lambda.1se` is.")
        part.trap(
            LEAST_PENALTY, self.curve[0][0], "That is the least penalty, not the least error."
        )

    def _rule(self) -> str:
        _, least, spread = self.curve[self.lowest]
        log, error, _ = self.curve[self.within[-1]]
        return rf"""The limit is ${worked(least) + spread:=}$. The largest $\ln \lambda$ within it
            is {fmt.num(log)}, where the error is {fmt.num(error)}."""

    def _simplest(self, page: Page) -> None:
        logs, (first, *_, last) = [worked(log) for log, _, _ in self.curve], self.within * 2
        penalty = logs[last].exp()
        part = page.number("one-se", penalty, places=4, unit="", within=(0, None))
        part.ask(r"Which of the lasso's values of $\lambda$ is `lambda.1se`?")
        part.called("lambda", "lambda.1se")
        part.hint("Add the standard error to the lowest error. Which penalties stay within that?")
        part.step(self._rule())
        part.step(rf"Undo the log: $\lambda = {penalty:=4}$.")
        part.trap(LOG_AS_LAMBDA, logs[last], rf"That is $\ln \lambda$. Find ${penalty:tex}$.")
        part.trap(SWAPPED, logs[self.lowest].exp(), "That is `lambda.min`, with the lowest error.")
        part.trap(WRONG_SIDE, logs[first].exp())
        part.why(
            "That is the weakest penalty within the limit. A simpler model needs a stronger one."
        )
        if last + 1 < len(logs):
            part.trap(PAST_LIMIT, logs[last + 1].exp())
            part.why(f"Its error, {fmt.num(self.curve[last + 1][1])}, is over the limit.")
        part.trap(BASE_TEN_LOG, exact.exp((logs[last] * exact.ln(10)).value), "The log is natural.")

    def _survivors(self, page: Page) -> None:
        first, last = self.within[0], self.within[-1]
        kept = self.kept(last)
        part = page.cases("survivors", kept, self.path, unit="predictors")
        part.ask("Which predictors does the lasso keep at `lambda.1se`?")
        part.hint(r"Find that penalty's $\ln \lambda$, and read the coefficients there.")
        part.step(rf"""At $\ln \lambda = {fmt.num(self.curve[last][0])}$, the coefficients that are
            not 0 are: {fmt.listing(f"`{name}`" for name in kept)}.""")
        part.trap(SWAPPED, self.kept(self.lowest), "Those are kept at `lambda.min`.")
        part.trap(
            WRONG_SIDE, self.kept(first), "Those are kept at the weakest penalty in the limit."
        )
        part.trap(REMOVED, [name for name in self.path if name not in kept])
        part.why("Those have a coefficient of 0 there, so they are out of the model.")
        if last + 1 < len(self.curve):
            part.trap(PAST_LIMIT, self.kept(last + 1), "Those are kept one step past the limit.")

    def _alpha(
        self, page: Page, key: Method, ask: str = "", reasons: dict[Method, str] | None = None
    ) -> None:
        part = page.choice("alpha", key, {m: f"`alpha = {alpha}`" for m, alpha in _ALPHAS.items()})
        part.ask(ask or f"Another model must {_NEEDS[key]}. Which value of `alpha` suits it best?")
        part.hint("In `glmnet`, `alpha` is the share of the penalty that is on absolute values.")
        reasons = reasons or {m: f"An `alpha` of {a} {_DOES[m]}." for m, a in _ALPHAS.items()}
        for method, mistake in zip(_ALPHAS, (RIDGE_SELECTS, NOT_MIXTURE, NOT_LASSO), strict=True):
            is_by_error = method == "ridge" and self.rivals and self.goal == "accuracy"
            part.wording(method, _ALPHAS[method], _NAMES[method])
            part.trap(NOT_RIDGE if is_by_error else mistake, method, reasons[method])
            part.step(reasons[method])

    def _tuned_alpha(self, page: Page, ridge: Decimal, mixture: Decimal) -> Method:
        errors = dict(zip(_ALPHAS, (ridge, mixture, self.curve[self.lowest][1]), strict=True))
        reasons = {
            m: f"The {_NAMES[m]} model's lowest error is {fmt.num(e)}." for m, e in errors.items()
        }
        ask = f"""On the same folds, the lowest CV error is {fmt.num(ridge)} with `alpha = 0`, and
            {fmt.num(mixture)} with `alpha = 0.5`, which then omits one predictor."""
        if self.goal == "simplicity":
            ask += " We want the lowest CV error among models that omit a predictor."
            reasons["ridge"] = f"An `alpha` of 0 {_DOES['ridge']}, so it is ruled out."
            del errors["ridge"]
        else:
            ask += " We want the lowest CV error, whatever the model's size."
        best = min(errors, key=errors.__getitem__)
        reasons[best] += " That is the best on offer."
        self._alpha(page, best, f"{ask} Which `alpha` is best?", reasons)
        return best

    def _explain_lambda(self, page: Page) -> None:
        s, places = self.context, (self.lowest, self.within[-1])
        least, more = (fmt.num(self.curve[at][1]) for at in places)
        many, few = (len(self.kept(at)) for at in places)
        cost = "a slightly higher error" if self.goal == "simplicity" else "a larger model"
        choice = "`lambda.1se`" if self.goal == "simplicity" else "`lambda.min`"
        part = page.written("explain", marks=2)
        part.ask(f"""For the lasso above, {s.reader} wants {_GOALS[self.goal]}. Explain what the
            penalty does, and recommend `lambda.min` or `lambda.1se`, with its cost.""")
        part.hint("Compare the two by their errors, and by the predictors that they keep.")
        part.model(f"""The penalty shrinks each predictor's effect and removes the weakest, so that
            the model does not chase noise. I recommend {choice}.""")
        if self.goal == "simplicity":
            part.model(f"""It keeps {fmt.counted(few, "predictor")}, against {many} for the other
                choice. The cost is an error on unseen data of {more} in place of {least}, a gap
                within the noise of our test.""")
        else:
            part.model(f"""Its error on unseen data is the lowest that we found, {least} against
                {more}, though that gap is within the noise of our test. The cost is that it keeps
                {fmt.counted(many, "predictor")}, where the other choice keeps {few}.""")
        part.point("Says that the penalty shrinks coefficients, and sets some to 0.")
        part.point(f"Recommends {choice}, and ties that to the wish for {self.goal}.")
        part.point(f"Names the cost: {cost}.")
        part.weak(f"Use {choice}, since that is the usual choice.")
        part.why(
            "It does not say what the penalty does, or weigh the errors against the models' sizes."
        )

    def _explain_alpha(self, page: Page, best: Method) -> None:
        s, (_, least, spread) = self.context, self.curve[self.lowest]
        errors = [least, *(self.rivals or ())]
        gap = max(errors) - min(errors)
        why = "of those that can drop a predictor" if self.goal == "simplicity" else "of the three"
        part = page.written("explain", marks=2)
        part.ask(f"""Explain to {s.reader} what `alpha` and `lambda` each control, how their values
            are chosen, and why you chose your `alpha`.""")
        part.hint(
            "One sets the kind of penalty, and the other its strength. What data judges them?"
        )
        part.model(f"""Lambda sets how hard the effects are shrunk, so that we do not chase
            noise. Alpha sets how: at 0 every predictor stays, and above 0 weak ones can be dropped.
            We tried each pair of values, and measured the error on {s.cases} held out from the
            fitting. I chose an alpha of {_ALPHAS[best]}, whose error is the lowest {why}.""")
        if gap <= spread:
            part.model(
                f"The three differ by only {fmt.num(gap)}, so little accuracy rests on this."
            )
        part.point("Says that lambda sets the penalty's strength, and alpha whether it can select.")
        part.point("Says that both are chosen by the error on held-out data.")
        part.point(f"Justifies an alpha of {_ALPHAS[best]}: its error is the lowest {why}.")
        part.weak(
            "Alpha and lambda are hyperparameters, and I took the ones that fit the data best."
        )
        part.why(
            "It explains neither. The best fit to the training data would have no penalty at all."
        )
