from decimal import Decimal
from fractions import Fraction
from functools import cache
from random import Random
from typing import Literal, Self, get_args

import msgspec

from examdrill.author import Code, Level, Misconception, Page, Problem, Question, Unit
from examdrill.author import Worked, added, exact, fmt, given, pick, require, table, worked
from examdrill_bank.common.businesses.setting import draw_setting, setting_field
from examdrill_bank.common.mistakes import BEST_FIT_WINS, CODES_AS_AMOUNTS, COUNTED_EVERY_LEVEL
from examdrill_bank.common.mistakes import ONE_PER_TERM
from examdrill_bank.common.pools import read_pool
from examdrill_bank.common.scenarios.ordered_levels import SETTINGS, SettingName, introduction, noun
from examdrill_bank.common.statistics.ordinal import own_slope_parameters, shared_slope_parameters

ONE_INTERCEPT = Misconception("miscounted-intercepts", "Miscounting the intercepts")
HALF_CHARGE = Misconception("one-per-parameter", "Charging 1 for a parameter, not 2")
SLOPE_SHARING = Misconception("shared-or-own-slopes", "Confusing shared slopes with separate ones")
FALSE_ORDER = Misconception("codes-as-order", "Reading an order into mere labels")
FALSE_SPLITS = Misconception("splits-without-order", "Splitting categories that have no order")
LOST_ORDER = Misconception("ignored-the-order", "Throwing away the order of the levels")
NEEDLESS_ODDS = Misconception("odds-for-a-mean", "Modelling odds when a mean is wanted")

ModelName = Literal["ordered-logit", "above-k", "multinomial", "regression"]
Rival = Literal["multinomial", "above-k"]

PARAMETERS = Unit("parameters", also=("coefficients", "params"))
# The usual reading of a gap in AIC: up to 2 is no real evidence, and 10 or more is strong.
CLOSE_GAP, CLEAR_GAP = 2, 10
ONE_EACH = "A categorical feature needs a slope for every category but its baseline."


class OrdinalModelChoice(Question):
    """Count the parameters of models for an ordered target, and choose between them."""

    title = "Models for a target with several levels"
    catches = (COUNTED_EVERY_LEVEL,)

    levels: int = given("How many levels the target has, from 3 to 20.")
    numeric: int = given("How many numeric features there are, up to 1,000.")
    factors: tuple[int, ...] = given(
        "The number of categories, from 2 to 100, of each of up to 8 categorical features.",
        default=(),
    )
    rival: Rival = given("The model to count beside the ordered logit.", default="multinomial")
    deviances: tuple[Decimal, Decimal] | None = given(
        "The deviances (-2 x log-likelihood) of the ordered and the multinomial logit, for AIC. "
        "The rival must then be the multinomial.",
        default=None,
    )
    project: tuple[ModelName, int] | None = given(
        'Ask which model suits a brief: the model, and a brief from 1 to 4, as in ["above-k", 2].',
        default=None,
    )
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        levels, setting = rng.randint(3, 5), draw_setting(rng, SETTINGS)
        numeric = rng.randint(2, 12 if level == "easy" else 6)
        factors = () if level == "easy" else tuple(rng.sample(range(3, 8), rng.randint(1, 2)))
        if level != "hard":
            return cls(
                levels=levels,
                numeric=numeric,
                factors=factors,
                rival=rng.choice(get_args(Rival)),
                project=(
                    rng.choice(get_args(ModelName)),
                    rng.choice((3, 4) if factors else (1, 2)),
                ),
                setting=setting,
            )
        extra = (levels - 2) * (numeric + sum(factors) - len(factors))
        # The larger model fits better: by too little, by plenty, or by about what AIC charges.
        too_little = extra * rng.choice(pick.grid("0.6", "1.3", "0.1"))
        plenty = extra * rng.choice(pick.grid("2.8", "4.5", "0.1"))
        close = 2 * extra + rng.choice(pick.grid("-1.9", "1.9", "0.2"))
        gain = rng.choice([too_little, plenty, close])
        deviance = Decimal(rng.randint(9000, 30000)).scaleb(-1)
        return cls(
            levels=levels,
            numeric=numeric,
            factors=factors,
            deviances=(deviance, deviance - gain),
            setting=setting,
        )

    @property
    def columns(self) -> int:
        """How many slopes one equation has."""
        return self.numeric + sum(size - 1 for size in self.factors)

    def validate(self) -> None:
        require(3 <= self.levels <= 20, "levels", "must be from 3 to 20")
        require(0 <= self.numeric <= 1000, "numeric", "must be from 0 to 1,000")
        require(
            len(self.factors) <= 8 and all(2 <= size <= 100 for size in self.factors),
            "factors",
            "may hold up to 8 entries, each from 2 to 100",
        )
        require(self.columns, "numeric", "must be positive when there are no factors")
        if self.deviances:
            require(min(self.deviances) > 0, "deviances", "must be positive")
            require(
                self.rival == "multinomial", "rival", "must be multinomial to compare deviances"
            )
        require(
            not self.project or 1 <= self.project[1] <= 4, "project", "needs a brief from 1 to 4"
        )

    def pose(self) -> Problem:
        page = Page()
        self._describe(page)
        ordered = self._count_ordered(page)
        rival = self._count_rival(page, ordered)
        if self.deviances:
            gap = self._compare_aic(page, self.deviances, ordered, rival)
            self._advise(page, exact.fraction(gap.value), int((rival - ordered).value))
        if self.project:
            self._match_project(page, *self.project)
        self._review(page)
        page.check(rf"""The two counts differ only by the extra sets of slopes:
            ${rival - ordered:tex} = {self.levels - 2} \times {self.columns}$.""")
        return page.problem()

    def _describe(self, page: Page) -> None:
        features = []
        if self.numeric:
            features.append(fmt.counted(self.numeric, "numeric feature"))
        if self.factors:
            categorical = fmt.counted(len(self.factors), "categorical feature")
            features.append(
                f"{categorical} (with {fmt.listing(map(str, self.factors))} categories)"
            )
        page.say(f"""{introduction(SETTINGS[self.setting], self.levels)} An analyst will predict it
            from {fmt.listing(features)}, with no interactions or transformations.""")
        if self.factors:
            page.add("Each categorical feature is coded against a baseline category.")
        page.add("Count every freely estimated slope, intercept and threshold as a parameter.")

    def _count_ordered(self, page: Page) -> Worked:
        k, p = self.levels, self.columns
        count = worked(p) + (k - 1)
        part = page.count("ordered", count, unit=PARAMETERS, within=(1, None))
        part.ask("How many parameters does an ordered logit (proportional odds) model have?")
        part.hint("Count the slopes and the thresholds separately. Which do the splits share?")
        if self.factors:
            dummies = (worked(size - 1).shown(f"({size} - 1)") for size in self.factors)
            part.step(f"{ONE_EACH} So there are ${added([self.numeric, *dummies]):=}$ slopes.")
        else:
            part.step(f"Each feature has one slope, shared by all the splits: {p} in all.")
        part.step(f"The {k} levels need {k - 1} thresholds, which makes ${count:=}$.")
        part.trap(COUNTED_EVERY_LEVEL, p + k)
        part.why(f"Thresholds lie between the {k} levels, and there is no intercept besides them.")
        if self.factors:
            features = self.numeric + len(self.factors)
            part.trap(ONE_PER_TERM, shared_slope_parameters(k, features), ONE_EACH)
        part.trap(SLOPE_SHARING, own_slope_parameters(k, p))
        part.why("An ordered logit uses the same slopes at every split.")
        part.trap(ONE_INTERCEPT, p + 1)
        part.why(f"One intercept cannot divide {k} levels; each split needs a threshold.")
        return part.answer

    def _count_rival(self, page: Page, ordered: Worked) -> Worked:
        k, p = self.levels, self.columns
        count = (k - 1) * (1 + (ordered - (k - 1)).result())
        part = page.count("rival", count, unit=PARAMETERS, within=(1, None))
        if self.rival == "multinomial":
            part.ask("How many parameters does a multinomial logit model have?")
            part.step(f"""One level is the baseline, and each of the other {k - 1} has an equation
                of its own.""")
        else:
            part.ask("""How many parameters are there in all if a separate logistic regression is
                fitted to $Y > k$ at each split between levels?""")
            part.step(f"The {k} levels have {k - 1} splits, and each has an equation of its own.")
        part.hint("How many equations are there, and how many parameters has each?")
        part.step(f"Each has an intercept and {fmt.counted(p, 'slope')}: ${count:=}$.")
        part.trap(COUNTED_EVERY_LEVEL, k * (p + 1))
        part.why(f"""That is {k} equations, but the last level's probability is whatever the others
            leave.""")
        if self.rival == "multinomial":
            part.add(f"Softmax coding does write out all {k}, but one is not freely estimated.")
        part.trap(ONE_INTERCEPT, (k - 1) * p)
        part.why("Each equation has an intercept as well as its slopes.")
        if self.factors:
            features = self.numeric + len(self.factors)
            part.trap(ONE_PER_TERM, own_slope_parameters(k, features), ONE_EACH)
        part.trap(SLOPE_SHARING, ordered, "Here the equations do not share their slopes.")
        return part.answer

    def _compare_aic(
        self, page: Page, deviances: tuple[Decimal, Decimal], ordered: Worked, rival: Worked
    ) -> Worked:
        page.say("""An ordered logit and a multinomial logit are fitted to the same data. Here the
            deviance is $-2$ times the log-likelihood.""")
        fits = zip(("ordered_fit", "multinomial_fit"), map(fmt.trimmed, deviances), strict=True)
        page.say(Code("\n".join(f"> deviance({fit})\n[1] {value}" for fit, value in fits)))
        small, large = deviances[0] + 2 * ordered, deviances[1] + 2 * rival
        gap, extra = large.result() - small.result(), rival - ordered
        part = page.number("aic-gap", gap, unit=Unit("", also=("points",)), change="signed")
        part.work(2)
        part.ask("What is the multinomial model's AIC minus the ordered logit's AIC?")
        part.called(
            "AIC", "gap", "difference", "AIC difference", "difference in AIC", "delta AIC", "ΔAIC"
        )
        part.hint("AIC is the deviance plus twice the number of parameters.")
        part.step(f"For the ordered logit, AIC is ${small:=}$.")
        part.step(f"For the multinomial, it is ${large:=}$.")
        part.step(f"The difference is ${gap:=}$. The lower AIC is the better.")
        part.trap(BEST_FIT_WINS, deviances[1] - deviances[0])
        part.why("That is the gap in deviance. AIC also charges each model for its parameters.")
        part.trap(HALF_CHARGE, gap - extra)
        part.why(f"AIC adds 2 for each parameter, and the multinomial model has {extra} more.")
        return part.answer

    def _advise(self, page: Page, gap: Fraction, extra: int) -> None:
        s, gain, is_ordered = SETTINGS[self.setting], 2 * extra - gap, gap >= -CLOSE_GAP
        model = "ordered logit" if is_ordered else "multinomial model"
        part = page.written("advice", marks=3)
        part.work(8)
        part.ask(f"""In four or five sentences for {s.reader}, say which of the two models you would
            use, how strong the evidence is, and what that model assumes or gives up. Say also why
            you would not just fit a linear regression to the codes 1 to {self.levels}.""")
        part.hint("""Start from the sign and size of the difference in AIC, and say what they mean
            without the term.""")
        part.step(f"""By the usual rule of thumb, a gap in AIC of up to {CLOSE_GAP} is too close to
            call, and one of {CLEAR_GAP} or more is clear.""")
        if abs(gap) <= CLOSE_GAP:
            part.model(f"""The evidence is too close to call, so I would predict the {noun(s)} with
                the simpler model, the ordered logit.""")
            part.point("Says that it is too close to call, and chooses on other grounds.")
        else:
            how = "clearly" if abs(gap) >= CLEAR_GAP else "moderately"
            part.model(f"Predict the {noun(s)} with the {model}, which the data {how} favour.")
            part.point(f"Recommends the {model}, and rates the evidence as moderate or better.")
        part.model(f"""The multinomial model has {fmt.counted(extra, "more number")} to estimate, so
            it must improve our measure of fit by {2 * extra} points to break even,""")
        if gain > 0:
            part.add(f"and it improves it by {fmt.trimmed(gain)}.")
        else:
            part.add("and it fits no better at all.")
        if is_ordered:
            part.model("""The ordered model is easier to explain, since each feature has one effect
                up and down the scale, though that is an assumption to keep checking.""")
        else:
            part.model("""That suggests that some feature does not act alike up and down the scale.
                The price is a model that is harder to explain and makes no use of the levels'
                order.""")
        part.model("""A regression on the codes would treat every step between levels as the same
            size, and would give an average code instead of the chance of each level.""")
        part.point("Weighs the difference in fit against the extra parameters, in everyday words.")
        part.point("Names what the chosen model assumes or gives up.")
        part.point("""Says that regression on the codes assumes equal steps, or gives no level
            probabilities.""")
        part.weak("""The multinomial model has more parameters and so fits better. Linear regression
            is wrong because the target is not continuous.""")
        part.why("""It does not weigh the fit against the extra parameters, or say how strong the
            evidence is. Nor does it say what a regression on the codes would assume.""")

    def _match_project(self, page: Page, best: ModelName, brief: int) -> None:
        models = _models()
        options = self.shuffled({name: model.text for name, model in models.items()})
        part = page.choice("model", best, options)
        part.ask(f"Now take a different project. {models[best].briefs[brief - 1]}")
        part.ask("Which approach suits it best?")
        for name, model in models.items():
            part.wording(name, *model.wordings)
        part.hint("Are the levels ordered? If so, is a mean wanted, or probabilities?")
        part.hint("If probabilities are wanted, will one slope serve every split?")
        part.step(models[best].reason)
        if best == "above-k":
            part.trap(SLOPE_SHARING, "ordered-logit")
            part.why("An ordered logit forces one odds ratio on every split.")
        elif best == "multinomial":
            part.trap(FALSE_ORDER, "ordered-logit")
            part.why("""Listing these categories in another order would change an ordered logit's
                fit, though it would not change their meaning.""")
        elif best == "regression":
            part.trap(NEEDLESS_ODDS, "ordered-logit")
            part.why("""An ordered logit's slopes act on log-odds, so no one figure gives a
                feature's effect on the mean.""")
        if best != "multinomial":
            part.trap(LOST_ORDER, "multinomial")
            part.why("""A multinomial logit sets each level against a baseline, with slopes for
                each, and makes no use of their order.""")
        if best != "regression":
            part.trap(CODES_AS_AMOUNTS, "regression")
            part.why("""Regression on the codes takes them for equally spaced amounts, and gives
                neither probabilities nor odds ratios.""")
        if best == "ordered-logit":
            part.trap(SLOPE_SHARING, "above-k")
            part.why("""Separate models spend parameters on differences between splits, and there is
                no sign of any here.""")
        elif best == "multinomial":
            part.trap(FALSE_SPLITS, "above-k")
            part.why("A split into lower and higher means nothing if there is no order.")

    def _review(self, page: Page) -> None:
        splits, p = self.levels - 1, self.columns
        sizes = {
            "ordered-logit": (splits, p),
            "above-k": (splits, splits * p),
            "multinomial": (splits, splits * p),
            "regression": (1, p),
        }
        rows = [(_models()[name].text, a, b, a + b) for name, (a, b) in sizes.items()]
        caption = "Coefficients for part (a)'s target. Thresholds count as intercepts."
        page.review(table(["Model", "Intercepts", "Slopes", "Total"], rows, caption=caption))


class _Model(msgspec.Struct, frozen=True):
    text: str
    wordings: list[str]
    reason: str
    briefs: list[str]


@cache
def _models() -> dict[str, _Model]:
    return read_pool("ordinal/projects.toml", dict[str, _Model])
