from collections.abc import Sequence
from decimal import Decimal
from functools import cached_property
from itertools import product
from random import Random
from typing import Literal, Self

from examdrill.author import ChoiceDraft, Code, Level, Misconception, Page, Problem, Question
from examdrill.author import Worked
from examdrill.author import added, exact, fmt, given, mock_step, pick, require, table, worked
from examdrill_bank.common.businesses.setting import Setting, draw_setting, setting_field
from examdrill_bank.common.businesses.targets import Amount
from examdrill_bank.common.businesses.variables import Variable
from examdrill_bank.common.mistakes import BEST_FIT_WINS, SWAPPED_BIAS_VARIANCE
from examdrill_bank.common.printouts.tables import named_vector, sparse_matrix
from examdrill_bank.common.scenarios import penalised_fits
from examdrill_bank.common.scenarios.penalised_fits import Slopes
from examdrill_bank.common.scenarios.regression import SETTINGS, SettingName, features
from examdrill_bank.common.statistics.penalties import elastic_net, penalty_route
from examdrill_bank.common.wording import capitalised

SWAPPED = Misconception("swapped-penalties", "Swapping the ridge and lasso penalties")
KEPT_SIGNS = Misconception("signed-penalty", "Letting negative slopes reduce the penalty")
INTERCEPT = Misconception("penalised-intercept", "Penalizing the intercept")
NO_WEIGHT = Misconception("penalty-without-lambda", "Leaving out the penalty's weight")
PENALTY_ALONE = Misconception("smallest-penalty-wins", "Choosing by the penalty alone")
WRONG_WAY = Misconception("penalty-backwards", "Thinking that a larger penalty frees the model")
UNSHRUNK = Misconception("shrunk-or-unshrunk", "Confusing ridge with least squares")

Method = Literal["least-squares", "ridge", "lasso"]

METHODS: dict[Method, str] = {
    "least-squares": "least squares",
    "ridge": "ridge regression",
    "lasso": "the lasso",
}
# What happens to the slopes, to the bias and to the variance.
EFFECTS = {
    "stiffer": ("shrink", "rises", "falls"),
    "stiffer-swapped": ("shrink", "falls", "rises"),
    "freer": ("grow", "falls", "rises"),
    "freer-swapped": ("grow", "rises", "falls"),
}
# Other ways to say what happens to the slopes, and to the bias with the variance.
WORDINGS = {
    "shrink": ("shrink", "slopes shrink", "smaller slopes"),
    "grow": ("grow", "slopes grow", "larger slopes"),
    "rises": ("bias up, variance down", "more bias, less variance", "bias rises, variance falls"),
    "falls": ("bias down, variance up", "less bias, more variance", "bias falls, variance rises"),
}


class RidgeLasso(Question):
    """Compute penalized objectives, and say what a larger penalty does."""

    title = "Penalized regression"
    catches = (SWAPPED,)
    serves = ("pa.4.4", "srm.2.7")
    mock_steps = (mock_step("objective"), mock_step("break-even", "medium", after="preferred"))

    slopes: tuple[Slopes, ...] = given("For each of 1 to 4 models, its list of 1 to 12 slopes.")
    rss: tuple[Decimal, ...] = given("Each model's residual sum of squares.")
    weight: Decimal = given("Lambda, the weight of the penalty.")
    intercept: Decimal = given("The intercept, which is not penalized.", default=Decimal(0))
    alpha: Decimal = given(
        "The lasso's share of the penalty: 1 is the lasso, 0 is ridge, and a value between is an "
        "elastic net. A single model is always asked about under both ridge and the lasso.",
        default=Decimal(1),
    )
    change: Literal["raised", "lowered"] = given(
        "Ask what follows when lambda is changed so.", default="raised"
    )
    identify: Method | None = given(
        "Ask which of three models (least squares, ridge and lasso) is this one. Only the lasso "
        "may have a zero slope, and least squares must have the lowest RSS.",
        default=None,
    )
    suited: Method | None = given(
        "With `identify`: the method that the manager needs, if not the lasso.",
        default=None,
        later=True,
    )
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        weight = Decimal(rng.choice([2, 3, 4, 5, 6, 8, 10]))
        signs = penalised_fits.draw_signs(rng)[: 4 if level == "hard" else 3]
        floor, alpha, identify = rng.randrange(120, 480), Decimal(rng.randint(0, 1)), None
        if level == "easy":
            fits = [(penalised_fits.draw_slopes(rng, signs), Decimal(floor))]
        elif level == "medium":
            fits = penalised_fits.draw_rivals(rng, signs, floor, weight, alpha)
        else:
            fits = penalised_fits.draw_three_methods(rng, signs, floor)
            alpha = rng.choice(pick.decimals("0.2 0.3 0.4 0.6 0.7 0.8"))
            identify = rng.choice(list(METHODS))
        slopes, rss = zip(*fits, strict=True)
        return cls(
            slopes=slopes,
            rss=rss,
            weight=weight,
            intercept=Decimal(rng.randint(12, 30)),
            alpha=alpha,
            change="raised" if rng.random() < 0.5 else "lowered",
            identify=identify,
            setting=draw_setting(rng, SETTINGS),
            suited=rng.choice(list(METHODS)) if identify else None,
        )

    @property
    def context(self) -> Setting[Amount]:
        return SETTINGS[self.setting]

    def validate(self) -> None:
        count, sizes = len(self.slopes), set(map(len, self.slopes))
        fit = 1 <= count <= 4 and len(sizes) == 1 and 1 <= min(sizes) <= 12
        require(fit, "slopes", "needs 1 to 4 lists of one length, from 1 to 12")
        fit = len(self.rss) == count and min(self.rss) >= 0
        require(fit, "rss", "needs an entry for each model, and none negative")
        require(self.weight > 0, "weight", "must be positive")
        require(0 <= self.alpha <= 1, "alpha", "must be from 0 to 1")
        needs = "one alone with a zero slope, and another alone with the lowest RSS"
        require(not self.identify or self._numbers, "identify", f"needs three models: {needs}")

    def pose(self) -> Problem:
        page = Page()
        self._stem(page)
        if len(self.slopes) == 1:
            ridge = self._objective(page, "ridge", Decimal(0))
            lasso = self._objective(page, "lasso", Decimal(1))
            if 0 < self.alpha < 1:
                mixed = self.alpha * lasso + (1 - self.alpha) * ridge
                self._objective(page, "objective", self.alpha, mixed)
        elif self.identify:
            self._identify(page, self.identify)
            self._objective(page, "objective", self.alpha)
        else:
            first = self._objective(page, "objective", self.alpha)
            self._prefer(page, first)
            self._break_even(page, first)
        self._effect(page)
        if self.identify:
            self._advise(page, self.suited or "lasso")
        elif len(self.slopes) == 1:
            self._choose_penalty(page)
        else:
            self._retune(page)
        objective = self._objectives(self.alpha if self.slopes[1:] else 1)[0]
        page.check(rf"""A penalty is never negative, so an objective is never below its RSS:
            ${fmt.trimmed(objective)} \ge {fmt.num(self.rss[0])}$.""")
        return page.problem()

    def _stem(self, page: Page) -> None:
        page.say(rf"""{self.context.story} The features are standardized. A penalized regression
            minimizes the objective RSS + $\lambda \times$ penalty, where RSS is the residual sum of
            squares on the training data. No other factor, such as 1/2, is used, and the intercept
            is not penalized.""")
        if self.identify:
            page.say("""Least squares, ridge regression and the lasso are each fitted to the same
                data. Their rounded results follow, in no particular order. R prints an exact zero
                as a dot.""")
            fits = {f"model{n}": [self.intercept, *bs] for n, bs in enumerate(self.slopes, 1)}
            coefs = sparse_matrix(fits, ["(Intercept)", *(v.name for v in self._features)])
            rss = named_vector(dict(zip(fits, self.rss, strict=True)))
            page.say(Code(f"> coefs\n{coefs}\n> rss\n{rss}"))
            return
        if len(self.slopes) == 1:
            page.say("One candidate set of coefficients follows, with its RSS.")
            header = ["Value"]
        else:
            page.say("Some candidate sets of coefficients follow, each with its RSS.")
            header = [f"Model {n + 1}" for n in range(len(self.slopes))]
        terms = ["Intercept", *(f"`{v.name}`" for v in self._features), "**RSS**"]
        columns = [
            [self.intercept, *bs, rss] for bs, rss in zip(self.slopes, self.rss, strict=True)
        ]
        page.say(table(["Term", *header], zip(terms, *columns, strict=True)))

    def _objective(
        self, page: Page, name: str, alpha: Decimal, earlier: Worked | None = None
    ) -> Worked:
        """For the first model. `earlier` is the same number, from earlier answers."""
        slopes, rss, weight = self.slopes[0], worked(self.rss[0]), worked(self.weight)
        penalty, sizes, squares = (_tidy(elastic_net(slopes, share)) for share in (alpha, 1, 0))
        key, is_mixed = rss + weight * penalty, 0 < alpha < 1
        places = 2 if is_mixed else None
        part = page.number(name, earlier or key, places=places, unit="", within=(0, None))
        part.work(3 if is_mixed and not earlier else 1 + (alpha == 0))
        if is_mixed:
            part.ask(f"""An elastic net's penalty is {fmt.num(alpha)} times the lasso's plus
                {fmt.num(1 - alpha)} times ridge's.""")
        whose = "Model 1's" if self.slopes[1:] else "these"
        part.ask(rf"""With $\lambda = {weight}$, what is the {_kind(alpha)} objective at {whose}
            coefficients?""")
        part.called("objective", _kind(alpha), "penalized RSS")
        part.route(rss + weight * penalty_route(slopes, alpha))
        part.hint("Which penalty squares the slopes, and which takes their absolute values?")
        if alpha > 0:
            part.step(f"""The lasso penalty adds the slopes' sizes:
                ${added(map(abs, slopes)):tex} = {sizes}$.""")
        if alpha < 1:
            part.step(f"""The ridge penalty adds the squared slopes:
                ${added(worked(b) ** 2 for b in slopes):tex} = {squares}$.""")
        if is_mixed:
            part.step(f"Mix them: ${alpha * sizes + (1 - alpha) * squares:tex} = {penalty}$.")
            part.step(f"The objective is ${key:=2}$.")
        else:
            part.step(f"The objective is ${key:=}$.")
        part.trap(SWAPPED, self._objectives(1 - alpha)[0])
        part.why("Ridge squares the slopes, and the lasso takes their absolute values.")
        if alpha > 0:
            part.trap(KEPT_SIGNS, key + weight * alpha * (sum(slopes) - sizes))
            part.why(f"""A slope of {fmt.num(min(slopes))} is penalized by its size, like a positive
                one.""")
        part.trap(INTERCEPT, key + weight * elastic_net([self.intercept], alpha))
        part.why(f"""The intercept, {fmt.num(self.intercept)}, only sets the overall level, so it is
            left out.""")
        part.trap(NO_WEIGHT, rss + penalty, rf"The penalty is multiplied by $\lambda = {weight}$.")
        return part.answer

    def _prefer(self, page: Page, first: Worked) -> None:
        penalties, objectives = self._penalties(self.alpha), self._objectives(self.alpha)
        if objectives.count(min(objectives)) > 1:
            return
        part = self._model_choice(page, "preferred", _lowest(objectives))
        part.work(len(self.slopes) - 1)
        part.ask(rf"""With $\lambda = {fmt.num(self.weight)}$, which model does the
            {_kind(self.alpha)} objective prefer?""")
        merits = {f"model-{n}": -worked(objective) for n, objective in enumerate(objectives, 1)}
        part.follows(merits | {"model-1": -first})
        part.hint("Work out the objective for each. The method minimizes it.")
        figures = enumerate(zip(self.rss, penalties, objectives, strict=True), 1)
        rows = [[str(n), *map(fmt.trimmed, row)] for n, row in figures]
        part.step("Work out every objective, and take the lowest.")
        part.step(table(["Model", "RSS", "Penalty", "Objective"], rows))
        part.trap(BEST_FIT_WINS, _lowest(self.rss))
        part.why(f"Its RSS of {fmt.num(min(self.rss))} is the lowest, but the penalty counts too.")
        part.trap(PENALTY_ALONE, _lowest(penalties))
        part.why("Its penalty is the lowest, but the RSS counts too.")

    def _break_even(self, page: Page, objective: Worked) -> None:
        rss1, rss2 = map(worked, self.rss[:2])
        p1 = ((objective - rss1) / self.weight).result()
        p2 = _tidy(self._penalties(self.alpha)[1])
        gain = rss2 - rss1
        if (gain * (p1 - p2)).value <= 0:
            return
        even = gain / (p1 - p2)
        part = page.number("break-even", even, places=2, unit="", within=(0, None))
        part.work(2)
        part.ask(rf"""At what $\lambda$ would Model 1 and Model 2 have the same {_kind(self.alpha)}
            objective?""")
        part.called("lambda", "break-even")
        one, other = (penalty_route(slopes, self.alpha) for slopes in self.slopes[:2])
        part.route(gain / (one - other))
        part.hint(r"Write both objectives with $\lambda$ unknown, and set them equal.")
        part.step(rf"Set ${rss1} + {p1}\lambda = {rss2} + {p2}\lambda$.")
        part.step(rf"Then $\lambda = {even:=2}$.")
        part.add("Above that, the model with the smaller penalty wins.")
        first, second = self._penalties(1 - self.alpha)[:2]
        if (gain * (first - second)).value > 0:
            part.trap(SWAPPED, gain / (first - second))
            part.why("That is where they tie under the other penalty.")

    def _identify(self, page: Page, method: Method) -> None:
        number = self._numbers
        part = self._model_choice(page, "method", f"model-{number[method]}")
        part.ask(f"Which model was fitted by {METHODS[method]}?")
        part.hint("Which method can drop a feature? Which must fit the training data best?")
        part.step(f"Model {number['lasso']} has a slope of exactly zero, which marks the lasso.")
        part.step(f"""Model {number["least-squares"]} has the lowest RSS, so it is least squares.
            That leaves Model {number["ridge"]} as ridge.""")
        if method != "least-squares":
            part.trap(SWAPPED, f"model-{number['ridge' if method == 'lasso' else 'lasso']}")
            part.why("""Ridge shrinks slopes towards zero, but it is the lasso that sets some to
                exactly zero.""")
        if method != "lasso":
            other: Method = "least-squares" if method == "ridge" else "ridge"
            part.trap(UNSHRUNK, f"model-{number[other]}")
            part.why("Least squares minimizes RSS alone, so no penalized fit can have a lower RSS.")

    def _effect(self, page: Page) -> None:
        is_raised, weight = self.change == "raised", worked(self.weight)
        key, opposite = ("stiffer", "freer") if is_raised else ("freer", "stiffer")
        claim = "The slopes {}, bias {} and variance {}"
        options = {name: claim.format(*effect) for name, effect in EFFECTS.items()}
        part = page.choice("effect", key, self.shuffled(options))
        part.ask(rf"""A penalized regression is refitted with $\lambda$ {self.change} from {weight}
            to {_tidy(4 * self.weight) if is_raised else weight / 4}. What usually happens to the
            slopes' overall size, and to the squared bias and the variance of the predictions?""")
        for name, (slopes, bias, _) in EFFECTS.items():
            part.wording(name, *map(", ".join, product(WORDINGS[slopes], WORDINGS[bias])))
        part.hint(r"""Think of the two extremes: $\lambda = 0$, and a $\lambda$ so large that only
            the intercept is left.""")
        if is_raised:
            part.step("Large slopes now cost more, so the fit pulls them towards zero.")
            part.step("""The model follows its training sample less closely. That lowers the
                variance, and raises the bias.""")
        else:
            part.step("Large slopes now cost less, so the fit moves towards least squares.")
            part.step("""The model follows its training sample more closely. That raises the
                variance, and lowers the bias.""")
        part.trap(WRONG_WAY, opposite, r"The larger $\lambda$ is, the more a large slope costs.")
        part.trap(SWAPPED_BIAS_VARIANCE, f"{key}-swapped")
        part.why("""Slopes that are held near zero change less from sample to sample, but lie
            further from the truth on average.""")

    def _advise(self, page: Page, method: Method) -> None:
        s, number, reader = self.context, self._numbers[method], capitalised(self.context.reader)
        slopes = zip(self._features, self.slopes[self._numbers["lasso"] - 1], strict=True)
        dropped = fmt.listing(variable.subject for variable, slope in slopes if not slope)
        part = page.written("advice", marks=3)
        part.work(7)
        if method == "lasso":
            part.ask(f"{reader} would like to collect fewer features, as each one costs money.")
            reason = f"it alone lets us stop collecting data on {dropped}"
        elif method == "ridge":
            part.ask(f"""{reader} wants every feature to keep a part in the model, and predictions
                that change less each time that it is refitted.""")
            reason = "it keeps every input, and steadies the predictions by scaling effects down"
        else:
            part.ask(f"""{reader} wants to quote the effect of each feature, with none of them
                deliberately understated.""")
            reason = "it alone does not pull the estimated effects towards zero"
        part.ask("""In four or five sentences, recommend one of the three models, and say what is
            given up and how much weight its RSS deserves.""")
        part.hint("What does each method do to the slopes? What data was the RSS measured on?")
        part.model(f"Model {number} suits this best, since {reason}.")
        part.point(f"Recommends Model {number}, because {reason}.")
        if method == "least-squares":
            part.model(f"""The price is that its figures will move more from one set of {s.cases} to
                the next than the other models' would. It has the lowest error score (RSS) on our
                past data, {fmt.num(min(self.rss))}, but this method always does.""")
            part.point("Says what is given up: its estimates vary more from sample to sample.")
        else:
            part.model(f"""The price is that it understates the effects, and fits our past data less
                closely: its error score (RSS) is {fmt.num(self.rss[number - 1])}, against
                {fmt.num(min(self.rss))} for the closest fit.""")
            part.point("Says what is given up: understated effects, or a looser fit to past data.")
        part.model(f"""A close fit to the past can be a fit to chance, so that score does not show
            which model predicts best. To learn that, we should test them on {s.cases} that they
            have not seen.""")
        part.point("Says that predictions must be judged on unseen data, not by the training RSS.")
        part.weak(f"""Model {self._numbers["least-squares"]} has the lowest RSS, so it is the most
            accurate and we should use it.""")
        part.why("""Least squares always has the lowest RSS on its own training data, so that shows
            nothing about accuracy. It ignores what the reader wants, and what is given up.""")

    def _choose_penalty(self, page: Page) -> None:
        s = self.context
        aims = {
            "lasso": "would like to stop collecting any feature that adds little",
            "ridge": "believes that every feature matters a little, and wants all of them kept",
        }
        method, aim = self.one_of(aims.items())
        part = page.written("penalty")
        part.ask(f"""{capitalised(s.reader)} {aim}. In three plain sentences, say what a penalty is
            for, and recommend ridge regression or the lasso.""")
        part.hint("Which of the two can set a slope to exactly zero?")
        part.model(f"""A penalty holds the estimated effects down, so that the model does not chase
            chance patterns in past {s.cases}.""")
        part.point("Says that a penalty holds effects down, so that the model follows less noise.")
        if method == "lasso":
            part.model("""I recommend the lasso, which can cut a weak effect to exactly zero, so
                that we no longer need that input. Ridge regression would keep every one.""")
            part.point("Recommends the lasso, because it can remove a feature altogether.")
        else:
            part.model("""I recommend ridge regression, which scales the effects down but keeps
                every input. The lasso might drop some altogether.""")
            part.point("Recommends ridge, because it shrinks the effects without removing any.")
        lower = "the lasso" if self._objectives(1) < self._objectives(0) else "ridge"
        part.weak(f"Use {lower}, because its objective is the lower one.")
        part.why("""The two objectives use different penalties, so they cannot be compared. The
            choice must come from what the reader wants.""")

    def _retune(self, page: Page) -> None:
        s = self.context
        signs = {
            "raise": f"predicts the {s.cases} that it was built on far better than new ones",
            "lower": f"""predicts almost the same for every {s.case}, and does worse than least
                squares on both old and new ones""",
        }
        way, sign = self.one_of(signs.items())
        fault = "is following chance patterns" if way == "raise" else "is missing real patterns"
        part = page.written("retune", marks=3)
        part.work(5)
        part.ask(rf"""Later, {s.reader} notices that the penalized model in use {sign}. In three or
            four plain sentences, say what is wrong, which way to move $\lambda$, and how to choose
            its new value.""")
        part.hint("Is the model too free or too constrained? On what data can you tell?")
        part.model(f"""The model {fault} in our past data. We should {way} the penalty, which holds
            the estimated effects {"more" if way == "raise" else "less"} tightly towards zero. To
            choose how far, we should try several values and keep the one that best predicts
            {s.cases} held back from the fitting.""")
        part.point(f"Says that the model {fault}.")
        part.point(f"Says that we should {way} the penalty, and what that does to the effects.")
        part.point("Chooses the value on held-back data, as cross-validation does.")
        part.weak(r"We should tune $\lambda$, and take the value with the lowest objective.")
        part.why(r"""It gives no diagnosis and no direction. The objective is always lowest at
            $\lambda = 0$, so it cannot choose the penalty.""")

    @property
    def _features(self) -> list[Variable]:
        return features(self.context, len(self.slopes[0]))

    @cached_property
    def _numbers(self) -> dict[Method, int]:
        """The number of each method's model, or nothing if the three cannot be told apart."""
        sparse = [n for n, slopes in enumerate(self.slopes, 1) if not all(slopes)]
        closest = [n for n, rss in enumerate(self.rss, 1) if rss == min(self.rss)]
        if len(self.slopes) != 3 or len(sparse) != 1 or len(closest) != 1 or sparse == closest:
            return {}
        [ridge] = {1, 2, 3} - {*sparse, *closest}
        return {"least-squares": closest[0], "ridge": ridge, "lasso": sparse[0]}

    def _penalties(self, alpha: Decimal | int) -> list[Decimal]:
        return [elastic_net(slopes, alpha) for slopes in self.slopes]

    def _objectives(self, alpha: Decimal | int) -> list[Decimal]:
        fits = zip(self.rss, self._penalties(alpha), strict=True)
        return [rss + self.weight * penalty for rss, penalty in fits]

    def _model_choice(self, page: Page, name: str, key: str) -> ChoiceDraft:
        nths = dict(enumerate(("first", "second", "third", "fourth")[: len(self.slopes)], 1))
        part = page.choice(name, key, {f"model-{n}": f"Model {n}" for n in nths})
        for n, nth in nths.items():
            part.wording(f"model-{n}", nth, f"{nth} model")
        return part


def _kind(alpha: Decimal) -> str:
    return {Decimal(0): "ridge", Decimal(1): "lasso"}.get(alpha, "elastic net")


def _lowest(values: Sequence[Decimal]) -> str:
    return f"model-{values.index(min(values)) + 1}"


def _tidy(value: Decimal) -> Worked:
    """A Fraction prints without the zeros that multiplying decimals leaves at the end."""
    return worked(exact.fraction(value))
