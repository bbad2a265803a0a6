from decimal import Decimal
from random import Random
from typing import Literal, NamedTuple, Self

from examdrill.author import ChoiceDraft, Level, Math, Misconception, Page, Problem, Unit, Worked
from examdrill.author import exact, fmt, given, mock_step, require, table, worked
from examdrill_bank.common.businesses import general, health, motor, workers
from examdrill_bank.common.businesses.records import Records
from examdrill_bank.common.businesses.setting import Setting, setting_field
from examdrill_bank.common.businesses.targets import Count, Quantity
from examdrill_bank.common.mistakes import LEFT_ON_LINK_SCALE
from examdrill_bank.common.printouts.glm import estimate_listing
from examdrill_bank.common.scenarios import fitted_glm as glm
from examdrill_bank.common.scenarios.glm_settings import MEANS
from examdrill_bank.common.statistics.multipliers import multiplier_routes

OFFSET_FOR_AVERAGE = Misconception("offset-for-average", "Scaling an average by its exposure")
WEIGHT_FOR_TOTAL = Misconception("weight-for-total", "Not scaling a total by its exposure")
UNLOGGED = Misconception("unlogged-offset", "Using the exposure itself as the offset")
LOGGED_WEIGHT = Misconception("logged-weight", "Taking the log of a weight")
SQUARED = Misconception("pooling-as-scaling", "Treating more units as one unit scaled up")
NOISIER = Misconception("larger-as-noisier", "Taking a larger row's average as noisier")
TOTAL_FOR_RATE = Misconception("total-for-rate", "Giving a total where a rate is asked for")
UNWEIGHTED = Misconception("unweighted-rates", "Averaging rates without their exposures")

Recorded = Literal["total", "average"]
StoryName = Literal["general", "motor", "visits", "injuries", "repairs"]


class Pooling(NamedTuple):
    """How a setting's cases are pooled into rows. `targets` has a name and a meaning for each."""

    pooled: str
    exposure: str
    unit: str
    targets: dict[Recorded, tuple[str, str]]

    def unit_of(self, recorded: Recorded) -> Unit:
        amount = self.targets["total"][0] if "total" in self.targets else "dollars"
        if recorded == "total":
            return Unit(amount)
        return Unit(f"{amount} per {self.unit}", also=(f"per {self.unit.replace('-', ' ')}",))

    def names_of(self, recorded: Recorded) -> tuple[str, ...]:
        rate = ("rate", "average") if recorded == "average" else ()
        return (self.targets[recorded][0], *rate, "prediction", "mean", "mu")


def _counts(records: Records, count: Count) -> Pooling:
    unit, words = count.exposure, f"the {count.words}"
    total, average = (count.name, words), (count.rate_name, f"{words} per {unit}")
    exposure = f"{unit.replace('-', '_')}s"
    return Pooling(records.cases, exposure, unit, {"total": total, "average": average})


POOLINGS: dict[StoryName, Pooling] = {
    "general": _counts(general.CASES, general.EVENTS),
    "motor": _counts(motor.POLICIES, motor.CLAIM_COUNT),
    "visits": _counts(health.MEMBERS, health.VISITS),
    "injuries": _counts(workers.FIRMS, workers.INJURIES),
    # A total of gamma costs would need an offset and a weight at once, so it is not posed.
    "repairs": Pooling(
        "claims",
        "claims",
        "claim",
        {"average": ("severity", "the average cost per claim, in dollars")},
    ),
}


class OffsetOrWeight(glm.FittedModel):
    """Choose between an offset and a weight for an exposure, and predict."""

    title = "Rows of different sizes"
    catches = (OFFSET_FOR_AVERAGE, WEIGHT_FOR_TOTAL)
    serves = ("pa.4.2", "srm.2.6")
    mock_steps = (mock_step("prediction"),)

    recorded: Recorded = given(
        "Whether the target is a row's total or its average per unit. 'repairs' has no total."
    )
    exposure: Decimal = given("The exposure of the row to predict.")
    multiple: int | None = given("Ask about a row with this many times the exposure.", default=None)
    second: tuple[Decimal, Decimal] | None = given(
        "[value, exposure] of a second row, at the baseline: ask for the two rows' pooled rate.",
        default=None,
    )
    setting: StoryName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        recorded: Recorded = rng.choice(["total", "average"])
        names = [n for n, p in POOLINGS.items() if n != "general" and recorded in p.targets]
        name = rng.choice(names)
        exposure, other = rng.sample([rng.randint(3, 8), rng.randint(12, 24)], 2)
        return cls(
            **glm.draw_fit(rng, MEANS[name], exact.ln, at_baseline=0.3 if level == "medium" else 0),
            recorded=recorded,
            exposure=Decimal(exposure),
            multiple=rng.randint(2, 5) if level == "medium" else None,
            second=(glm.draw_value(rng, MEANS[name]), Decimal(other)) if level == "hard" else None,
            setting=name,
        )

    @property
    def context(self) -> Setting[Quantity]:
        return MEANS[self.setting]

    @property
    def pooling(self) -> Pooling:
        return POOLINGS[self.setting]

    @property
    def target(self) -> str:
        return f"`{self.pooling.targets[self.recorded][0]}`"

    @property
    def is_total(self) -> bool:
        return self.recorded == "total"

    def validate(self) -> None:
        super().validate()
        self.require_log_scale()
        is_told = self.recorded in self.pooling.targets
        require(is_told, "recorded", "must be 'average' in this story")
        require(self.exposure > 0, "exposure", "must be positive")
        require(self.multiple is None or self.multiple > 1, "multiple", "must be 2 or more")
        if self.second:
            require(self.second[1] > 0, "second", "must end with a positive exposure")
            glm.require_modest("second", self.slope * self.second[0])

    def pose(self) -> Problem:
        pooling = self.pooling
        family = "Poisson" if "total" in pooling.targets else "gamma"
        page = Page()
        page.say(f"""{self.context.story} Each row of the data pools {pooling.pooled} with the same
            predictor values, and `{pooling.exposure}` is its number of {pooling.unit}s. Treat the
            {pooling.unit}s as independent. The target, {self.target}, is
            {pooling.targets[self.recorded][1]}. {self.predictors()}""")
        page.say(f"""A {family} GLM with a log link is fitted, taking proper account of
            `{pooling.exposure}`.""")
        page.say(estimate_listing(self.estimates, self.errors))
        prediction = self._predict(page, self._argument(page))
        if self.multiple:
            self._variance(page, self.multiple)
        if self.second:
            self._pool(page, prediction, *self.second)
        if self.second or self.multiple:
            self._explain(page)
        else:
            self._compare_rows(page)
        self._review(page)
        return page.problem()

    def _argument(self, page: Page) -> ChoiceDraft:
        name, unit = self.pooling.exposure, self.pooling.unit
        options = {
            "offset": f"`offset = {name}`",
            "log-offset": f"`offset = log({name})`",
            "weight": f"`weights = {name}`",
            "log-weight": f"`weights = log({name})`",
        }
        part = page.choice("argument", "log-offset" if self.is_total else "weight", options)
        part.ask(f"""With {self.target} as the target, which argument of `glm` takes proper account
            of `{name}`?""")
        part.wording("offset", f"{name} as offset", "unlogged offset")
        part.wording("log-offset", "log offset", f"offset(log({name}))", f"offset = ln({name})")
        part.wording("log-offset", f"log({name}) as offset")
        part.wording("weight", f"{name} as weight", f"weight by {name}", "unlogged weight")
        part.wording("log-weight", "log weight", f"weights = ln({name})", f"log({name}) as weight")
        part.hint("If a row were twice the size, would you expect its target to double?")
        if self.is_total:
            part.step(rf"""{self.target} is a total, so its mean is proportional to the exposure
                $E$: $\mu = E e^\eta$. Then $\ln \mu = \ln E + \eta$, and $\ln E$ is an offset.""")
            why = (
                f"A weight leaves the mean alone, but more {unit}s should bring more {self.target}."
            )
            part.trap(WEIGHT_FOR_TOTAL, "weight", why)
            part.trap(UNLOGGED, "offset")
            part.why("An offset is added to the log of the mean, so it must be a log too.")
            part.trap(LOGGED_WEIGHT, "log-weight", why)
        else:
            part.step(f"""{self.target} is already per {unit}, so its mean does not depend on the
                exposure $E$. Its variance is proportional to $1/E$, which is what a weight of $E$
                says.""")
            why = f"{self.target} is already per {unit}, so its mean must not grow with `{name}`."
            part.trap(OFFSET_FOR_AVERAGE, "log-offset", why)
            part.trap(UNLOGGED, "offset", why)
            part.trap(LOGGED_WEIGHT, "log-weight")
            part.why("A weight acts on the variance, not through the link, so it needs no log.")
        return part

    def _predict(self, page: Page, argument: ChoiceDraft) -> Worked:
        pooling, e, rate = self.pooling, worked(self.exposure), self.eta.result().exp()
        # Whoever chose an offset scales by the exposure, and whoever chose a weight does not.
        size = 1 + (e - 1) * (argument.chose("log-offset") + argument.chose("offset"))
        # A total has more digits before the point, so it is asked to fewer after it.
        places, unit = self.context.target.places - self.is_total, pooling.unit_of(self.recorded)
        part = page.number("prediction", size * rate, places=places, unit=unit, within=(0, None))
        part.work(2)
        part.ask(f"""A row with {self.profile(self.value, self.level)} has `{pooling.exposure}` =
            {e}. What is its predicted value of {self.target}?""")
        part.called(*pooling.names_of(self.recorded))
        part.route(*[size.value * route for route in multiplier_routes(self.eta_terms)])
        part.hint(f"The coefficients give the log of the mean for one {pooling.unit}.")
        part.hint("Does the target grow with the size of the row?")
        part.step(self.eta_step())
        if self.is_total:
            part.route((e.ln() + self.eta.value).exp())
            part.step(rf"Add the offset and undo the log: $\mu = {e * rate:={places}}$.")
            part.trap(WEIGHT_FOR_TOTAL, rate)
            part.why(f"That is for one {pooling.unit}, and the row has {e}.")
        else:
            part.step(rf"A weight plays no part in a prediction: $\mu = {rate:={places}}$.")
            part.trap(OFFSET_FOR_AVERAGE, e * rate)
            part.why(f"That is the row's total, but {self.target} is per {pooling.unit}.")
        for mistake, eta, why in self.slips():
            part.trap(mistake, size * eta.exp(), why)
        part.trap(LEFT_ON_LINK_SCALE, self.eta, f"{self.eta} is on the log scale.")
        return part.answer

    def _variance(self, page: Page, k: int) -> None:
        unit, more = self.pooling.unit, "twice" if k == 2 else f"{k} times"
        factors = {
            "both": (k, k),
            "squared": (k, k * k),
            "steadier": (1, f"1/{k}"),
            "noisier": (1, k),
            "much-steadier": (1, f"1/{k * k}"),
        }
        options = {name: f"Mean by {m}, variance by {v}" for name, (m, v) in factors.items()}
        key = "both" if self.is_total else "steadier"
        part = page.choice("variance", key, self.shuffled(options))
        part.ask(f"""Suppose that the row had {more} as many {unit}s. By what factors would the mean
            and the variance of {self.target} be multiplied?""")
        for name, (mean, variance) in factors.items():
            part.wording(name, *_factor_wordings(mean, variance))
        part.hint(f"Think of the large row as {k} independent rows like the small one.")
        if self.is_total:
            part.step(f"""The total is the sum of {k} independent totals like the first. Means add
                and so do variances, so both are multiplied by {k}.""")
            part.trap(SQUARED, "squared", f"The {unit}s are independent, so their variances add.")
            part.trap(WEIGHT_FOR_TOTAL, "steadier", f"That is true of an average per {unit}.")
        else:
            part.step(f"""The target is the mean of {k} independent averages like the first. It has
                the same mean, and its variance is divided by {k}.""")
            part.trap(OFFSET_FOR_AVERAGE, "both", "That is true of the row's total.")
            part.trap(NOISIER, "noisier", f"An average over more {unit}s varies less, not more.")

    def _pool(self, page: Page, prediction: Worked, value: Decimal, exposure: Decimal) -> None:
        pooling, target = self.pooling, self.context.target
        e, other, eta = worked(self.exposure), worked(exposure), self.eta_at(value, self.baseline)
        first, second, whole = self.eta.result().exp(), eta.result().exp(), e + other
        own_total = prediction if self.is_total else e * prediction
        pooled = (own_total.shown(f"{e * first:tex}") + other * second) / whole
        places, unit = target.places, pooling.unit_of("average")
        part = page.number("pooled", pooled, places=places, unit=unit, within=(0, None))
        part.work(3)
        amount = (
            f"number of {pooling.targets['total'][0]}" if "total" in pooling.targets else "cost"
        )
        part.ask(f"""A second row, with {self.profile(value, self.baseline)}, has
            `{pooling.exposure}` = {other}. Over the two rows together, what is the expected
            {amount} per {pooling.unit}{target.in_unit}?""")
        part.called(*pooling.names_of("average"), "pooled rate")
        part.route(e / whole * first + other / whole * second)
        part.hint("Find each row's expected total, and divide their sum by the whole exposure.")
        part.step(rf"For the second row, $\eta = {eta:=}$.")
        part.step("Divide the sum of the two totals by the whole exposure:")
        part.step(Math(f"{pooled:={places}}"))
        part.trap(UNWEIGHTED, (first + second) / 2)
        part.why(f"The rows have {e} and {other} {pooling.unit}s, so they do not count equally.")
        part.trap(TOTAL_FOR_RATE, pooled * whole)
        part.why(f"That is the total. Divide by the number of {pooling.unit}s.")

    def _explain(self, page: Page) -> None:
        unit, e = self.pooling.unit, worked(self.exposure)
        part = page.written("explain", marks=3 if self.second else 2)
        part.work(5)
        part.ask("""Tell a manager with no statistical training how the model takes account of the
            size of a row, and what would go wrong if it did not.""")
        part.hint("Compare a tiny row with a huge one that has the same risk.")
        if self.is_total:
            events = self.pooling.targets["total"][0]
            part.model(f"""A row with {10 * e} {unit}s should have about ten times as many {events}
                as one with {e}, even if it is no riskier. So the model estimates {events} per
                {unit} and scales that up to the size of each row. Without this, it would mistake
                large rows for risky ones.""")
            part.point(f"Says that a larger row has more {events} at the same risk.")
            part.point(f"""Says that the model estimates a rate per {unit} and scales it by the
                row's size.""")
            part.point("Says that size would otherwise be mistaken for risk.")
            part.weak(f"""The log of `{self.pooling.exposure}` is an offset, with a coefficient of
                1.""")
        else:
            part.model(f"""A row's figure is already per {unit}, so the model does not scale it by
                the row's size. But an average over {10 * e} {unit}s is more reliable than one over
                {e}, so the model gives it ten times the say. Without this, luck in a few small rows
                could sway the results.""")
            part.point(f"Says that the figure is per {unit}, and so is not scaled by the size.")
            part.point("Says that larger rows are more reliable, and so count for more.")
            part.point("Says that small, noisy rows would otherwise have too much influence.")
            part.weak(f"""`{self.pooling.exposure}` is a weight in the likelihood, which corrects
                for it.""")
        part.why("""It names the device in terms that a manager cannot follow, and says neither why
            a row's size matters nor what would go wrong.""")

    def _compare_rows(self, page: Page) -> None:
        unit = self.pooling.unit
        part = page.written("rows", marks=1)
        part.work(3)
        part.ask(f"""Two rows have the same predictor values, but one has ten times as many {unit}s.
            In two plain sentences, tell {self.context.reader} how their expected values of
            {self.target} compare, and why.""")
        part.hint("Is the target a total, or is it already per unit?")
        if self.is_total:
            part.model(f"""We expect ten times as many {self.target} in the larger row. It is no
                riskier: it has the same rate per {unit}, over ten times as many of them.""")
            part.point("Says that the larger row is expected to have ten times as many.")
            part.point(f"Says that this comes from its size, and the risk per {unit} is the same.")
            part.weak("The larger row has a higher prediction, so it is the worse risk.")
            part.why("It mistakes size for risk, and does not say how much higher the figure is.")
        else:
            part.model(f"""We expect the same {self.target} in both, since it is a figure per {unit}
                and the risk is the same. The larger row's figure is only more reliable.""")
            part.point("Says that the two expected values are the same.")
            part.point(f"Gives the reason: the target is already per {unit}.")
            part.weak("The larger row has more weight, so its prediction is higher.")
            part.why("""A weight sets how much a row counts in the fit. It does not scale a
                prediction.""")

    def _review(self, page: Page) -> None:
        header = ["Target", "Exposure enters as", "Mean", "Variance"]
        rows = [
            ["A total count", r"Offset, $\ln E$", r"$E e^\eta$", "Grows with $E$"],
            ["An average", "Weight, $E$", r"$e^\eta$", "Falls with $E$"],
        ]
        page.review(table(header, rows, caption="The two uses of an exposure $E$."))
        page.check(f"""For the row in part (b), one {self.pooling.unit} has a mean of
            ${self.eta.result().exp():={self.context.target.places}}$. The row's average must be the
            same, and its total {fmt.num(self.exposure)} times as much.""")


def _factor_wordings(mean: int, variance: object) -> list[str]:
    said = [f"{mean}, {variance}", f"{mean} and {variance}", f"mean {mean}, variance {variance}"]
    said += [f"mean {times}{mean}, variance {times}{variance}" for times in "x*"]
    if mean == variance:
        said += [f"both {times}{mean}" for times in ("", "by ", "x", "*", "times ")]
        if verb := {2: "double", 3: "triple", 4: "quadruple"}.get(mean):
            said += [f"both {verb}", f"both {verb}d"]
    return said
