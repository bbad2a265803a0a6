from decimal import Decimal
from random import Random
from typing import Literal, NamedTuple, Self

from examdrill.author import (
    AnyPart,
    Code,
    Level,
    Math,
    Misconception,
    Problem,
    Unit,
    ask,
    equals,
    exp,
    frac,
    fraction,
    given,
    ln,
    num,
    require,
    table,
    worked,
)
from examdrill_bank.common.businesses import general, health, motor, workers
from examdrill_bank.common.businesses.records import Records
from examdrill_bank.common.businesses.setting import Setting, setting_field
from examdrill_bank.common.businesses.targets import Count, Family, Quantity
from examdrill_bank.common.mistakes import LEFT_ON_LINK_SCALE
from examdrill_bank.common.scenarios.fitted_glm import (
    FittedModel,
    draw_fit,
    draw_value,
    require_modest,
)
from examdrill_bank.common.scenarios.glm_settings import MEANS
from examdrill_bank.common.statistics.multipliers import multiplier_routes
from examdrill_bank.glm._log_link import power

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


class OffsetOrWeight(FittedModel):
    """Choose between an offset and a weight for an exposure, and predict."""

    title = "Rows of different sizes"
    catches = (OFFSET_FOR_AVERAGE, WEIGHT_FOR_TOTAL)

    recorded: Recorded = given("Whether the target is a row's total or its average per unit.")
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
        name = rng.choice(
            [n for n, p in POOLINGS.items() if n != "general" and recorded in p.targets]
        )
        exposure, other = rng.sample([rng.randint(3, 8), rng.randint(12, 24)], 2)
        return cls(
            **draw_fit(rng, MEANS[name], ln, at_baseline=0.3 if level == "medium" else 0),
            recorded=recorded,
            exposure=Decimal(exposure),
            multiple=rng.randint(2, 5) if level == "medium" else None,
            second=(draw_value(rng, MEANS[name]), Decimal(other)) if level == "hard" else None,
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

    def validate(self) -> None:
        super().validate()
        self.require_log_scale()
        require(
            self.recorded in self.pooling.targets, "recorded", "must be 'average' in this story"
        )
        require(self.exposure > 0, "exposure", "must be positive")
        require(self.multiple is None or self.multiple > 1, "multiple", "must be 2 or more")
        if self.second:
            require(self.second[1] > 0, "second", "must end with a positive exposure")
            require_modest("second", self.slope * self.second[0])

    def pose(self) -> Problem:
        setting, pooling = self.context, self.pooling
        family: Family = "poisson" if "total" in pooling.targets else "Gamma"
        parts = [self._choice_part(), self._prediction_part()]
        if self.multiple:
            parts.append(self._variance_part(self.multiple))
        if self.second:
            parts += [self._pooled_part(*self.second), self._written_part()]
        return Problem(
            stem=[
                f"{setting.story} Each row of the data pools {pooling.pooled} with the same "
                f"predictor values, and `{pooling.exposure}` is its number of {pooling.unit}s. "
                f"Treat the {pooling.unit}s as independent. The target, {self.target}, is "
                f"{pooling.targets[self.recorded][1]}. {self.predictors()}",
                f"A {'Poisson' if family == 'poisson' else 'gamma'} GLM with a log link is "
                f"fitted, taking proper account of `{pooling.exposure}`.",
                Code(self.coefficients(family)),
            ],
            parts=parts,
            review=[
                table(
                    ["Target", "Exposure enters as", "Mean", "Variance"],
                    [
                        ["A total count", r"Offset, $\ln E$", r"$E e^\eta$", "Grows with $E$"],
                        ["An average", "Weight, $E$", r"$e^\eta$", "Falls with $E$"],
                    ],
                    caption="The two uses of an exposure $E$.",
                )
            ],
            check=f"For the row in part (b), one {pooling.unit} has a mean of "
            f"${power(self.eta, setting.target.places)}$. The row's average must be the same, and "
            f"its total {num(self.exposure)} times as much.",
        )

    def _choice_part(self) -> AnyPart:
        name, unit, total = self.pooling.exposure, self.pooling.unit, self.recorded == "total"
        if total:
            step = (
                f"{self.target} is a total, so its mean is proportional to the exposure $E$: "
                rf"$\mu = E e^\eta$. Then $\ln \mu = \ln E + \eta$, and $\ln E$ is an offset."
            )
            why = (
                f"A weight leaves the mean alone, but more {unit}s should bring more {self.target}."
            )
            traps = [
                WEIGHT_FOR_TOTAL.gives("weight", why),
                UNLOGGED.gives(
                    "offset", "An offset is added to the log of the mean, so it must be a log too."
                ),
                LOGGED_WEIGHT.gives("log-weight", why),
            ]
        else:
            step = (
                f"{self.target} is already per {unit}, so its mean does not depend on the exposure "
                "$E$. Its variance is proportional to $1/E$, which is what a weight of $E$ says."
            )
            why = f"{self.target} is already per {unit}, so its mean must not grow with `{name}`."
            traps = [
                OFFSET_FOR_AVERAGE.gives("log-offset", why),
                UNLOGGED.gives("offset", why),
                LOGGED_WEIGHT.gives(
                    "log-weight",
                    "A weight acts on the variance, not through the link, so it needs no log.",
                ),
            ]
        return ask.choice(
            "argument",
            f"With {self.target} as the target, which argument of `glm` takes proper account "
            f"of `{name}`?",
            options={
                "offset": f"`offset = {name}`",
                "log-offset": f"`offset = log({name})`",
                "weight": f"`weights = {name}`",
                "log-weight": f"`weights = log({name})`",
            },
            answer="log-offset" if total else "weight",
            wordings={
                "offset": (f"{name} as offset", "unlogged offset"),
                "log-offset": (
                    "log offset",
                    f"offset(log({name}))",
                    f"offset = ln({name})",
                    f"log({name}) as offset",
                ),
                "weight": (f"{name} as weight", f"weight by {name}", "unlogged weight"),
                "log-weight": ("log weight", f"weights = ln({name})", f"log({name}) as weight"),
            },
            traps=traps,
            hints=["If a row were twice the size, would you expect its target to double?"],
            steps=[step],
        )

    def _prediction_part(self) -> AnyPart:
        pooling, e, rate = self.pooling, self.exposure, exp(self.eta)
        total, per_unit = self.recorded == "total", f"e^{{{num(self.eta)}}}"
        size = fraction(e if total else 1)
        # A total has more digits before the point, so it is asked to fewer after it.
        places = self.context.target.places - total
        routes = multiplier_routes(self.eta_terms)
        if total:
            routes = [*(e * route for route in routes), (worked(e).ln() + self.eta).exp()]
            step = rf"Add the offset and undo the log: $\mu = {num(e)} \times {per_unit}"
            why = f"That is for one {pooling.unit}, and the row has {num(e)}."
            trap = WEIGHT_FOR_TOTAL.gives(rate, why)
        else:
            step = rf"A weight plays no part in a prediction: $\mu = {per_unit}"
            why = f"That is the row's total, but {self.target} is per {pooling.unit}."
            trap = OFFSET_FOR_AVERAGE.gives(rate * fraction(e), why)
        return ask.number(
            "prediction",
            f"A row with {self.profile(self.value, self.level)} has `{pooling.exposure}` = "
            f"{num(e)}. What is its predicted value of "
            f"{self.target}?",
            answer=size * rate,
            places=places,
            unit=pooling.unit_of(self.recorded),
            called=pooling.names_of(self.recorded),
            routes=routes,
            within=(0, None),
            traps=[
                trap,
                *self.slip_traps(lambda eta: size * exp(eta)),
                LEFT_ON_LINK_SCALE.gives(self.eta, f"{num(self.eta)} is on the log scale."),
            ],
            hints=[
                f"The coefficients give the log of the mean for one {pooling.unit}.",
                "Does the target grow with the size of the row?",
            ],
            steps=[self.eta_step(), f"{step} {equals(size * rate, places)}$."],
        )

    def _variance_part(self, k: int) -> AnyPart:
        unit, total = self.pooling.unit, self.recorded == "total"
        if total:
            step = (
                f"The total is the sum of {k} independent totals like the first. Means add and so "
                f"do variances, so both are multiplied by {k}."
            )
            traps = [
                SQUARED.gives("squared", f"The {unit}s are independent, so their variances add."),
                WEIGHT_FOR_TOTAL.gives("steadier", f"That is true of an average per {unit}."),
            ]
        else:
            step = (
                f"The target is the mean of {k} independent averages like the first. It has the "
                f"same mean, and its variance is divided by {k}."
            )
            traps = [
                OFFSET_FOR_AVERAGE.gives("both", "That is true of the row's total."),
                NOISIER.gives("noisier", f"An average over more {unit}s varies less, not more."),
            ]
        more = "twice" if k == 2 else f"{k} times"
        multipliers = {
            "both": (k, k),
            "squared": (k, k * k),
            "steadier": (1, f"1/{k}"),
            "noisier": (1, k),
            "much-steadier": (1, f"1/{k * k}"),
        }
        return ask.choice(
            "variance",
            f"Another row has the same predictor values and {more} as many {unit}s. By what "
            f"factors are the mean and the variance of {self.target} multiplied?",
            options=self.shuffled(
                {n: f"Mean by {m}, variance by {v}" for n, (m, v) in multipliers.items()}
            ),
            answer="both" if total else "steadier",
            wordings={n: _factor_wordings(m, v) for n, (m, v) in multipliers.items()},
            traps=traps,
            hints=[f"Think of the large row as {k} independent rows like the small one."],
            steps=[step],
        )

    def _pooled_part(self, value: Decimal, other: Decimal) -> AnyPart:
        pooling, e, places = self.pooling, self.exposure, self.context.target.places
        eta = self.intercept + self.slope * value
        first, second, size = exp(self.eta), exp(eta), fraction(e + other)
        rates = worked(self.eta).exp(), worked(eta).exp()
        routes = [
            (e * rates[0] + other * rates[1]) / size,
            worked(e) / size * rates[0] + worked(other) / size * rates[1],
        ]
        answer = fraction(routes[0].value)
        known = "[prediction]" if self.recorded == "total" else f"{num(e)} * [prediction]"
        totals = rf"{num(e)} \times e^{{{num(self.eta)}}} + {num(other)} \times e^{{{num(eta)}}}"
        counted = "number of " + pooling.targets["total"][0] if "total" in pooling.targets else ""
        return ask.number(
            "pooled",
            f"A second row, with {self.profile(value, self.baseline)}, has "
            f"`{pooling.exposure}` = {num(other)}. Over the two rows together, what is the "
            f"expected {counted or 'cost'} per {pooling.unit}{self.context.target.in_unit}?",
            answer=answer,
            places=places,
            unit=pooling.unit_of("average"),
            called=(*pooling.names_of("average"), "pooled rate"),
            routes=routes,
            within=(0, None),
            carry=f"({known} + {num(other)} * exp({num(eta)})) / {num(e + other)}",
            traps=[
                UNWEIGHTED.gives(
                    (first + second) / 2,
                    f"The rows have {num(e)} and {num(other)} {pooling.unit}s, so they do not "
                    "count equally.",
                ),
                TOTAL_FOR_RATE.gives(
                    answer * size, f"That is the total. Divide by the number of {pooling.unit}s."
                ),
            ],
            hints=["Find each row's expected total, and divide their sum by the whole exposure."],
            steps=[
                rf"For the second row, $\eta = {self.eta_working(value, self.baseline)} = "
                f"{num(eta)}$.",
                "Divide the sum of the two totals by the whole exposure:",
                Math(f"{frac(totals, f'{num(e)} + {num(other)}')} {equals(answer, places)}"),
            ],
        )

    def _written_part(self) -> AnyPart:
        unit = self.pooling.unit
        if self.recorded == "total":
            events = self.pooling.targets["total"][0]
            answer = (
                f"A row with twice the {unit}s should have about twice the {events}, even if it is "
                f"no riskier. So the model estimates {events} per {unit} and scales that up to the "
                "size of each row. Without this, it would mistake large rows for risky ones."
            )
            checklist = [
                "Says that a larger row has a larger total at the same risk.",
                f"Says that the model estimates a rate per {unit} and scales it by the row's size.",
                "Says that size would otherwise be mistaken for risk.",
            ]
        else:
            answer = (
                f"Each row's figure is already per {unit}, so a large row should be no higher than "
                f"a small one. But an average over many {unit}s is more reliable, so the model "
                "gives it more say. Without this, luck in a few small rows could sway the results."
            )
            checklist = [
                "Says that a row's size does not change its expected average.",
                "Says that larger rows are more reliable, and so count for more.",
                "Says that small, noisy rows would otherwise have too much influence.",
            ]
        return ask.written(
            "explain",
            "Tell a manager with no statistical training how the model takes account of the size "
            "of a row, and what would go wrong if it did not.",
            answer=answer,
            checklist=checklist,
            hints=["Compare a tiny row with a huge one that has the same risk."],
            marks=3,
        )


def _factor_wordings(mean: int, variance: object) -> list[str]:
    said = [f"{mean}, {variance}", f"{mean} and {variance}", f"mean {mean}, variance {variance}"]
    said += [f"mean {times}{mean}, variance {times}{variance}" for times in "x*"]
    if mean == variance:
        said += [f"both {mean}", f"both by {mean}"]
    return said
