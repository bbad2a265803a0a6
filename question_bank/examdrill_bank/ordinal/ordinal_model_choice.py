from decimal import Decimal
from random import Random
from typing import Literal, Self

from examdrill.author import (
    AnyPart,
    Block,
    Code,
    Level,
    Misconception,
    Problem,
    Question,
    Unit,
    ask,
    counted,
    given,
    grid,
    listing,
    num,
    require,
    table,
    trimmed,
)
from examdrill_bank.common.businesses.setting import draw_setting, setting_field
from examdrill_bank.common.mistakes import BEST_FIT_WINS, COUNTED_EVERY_LEVEL, ONE_PER_TERM
from examdrill_bank.common.scenarios.ordered_levels import SETTINGS, SettingName, introduction
from examdrill_bank.common.statistics import ordinal
from examdrill_bank.ordinal._misconceptions import SLOPE_SHARING
from examdrill_bank.ordinal._projects import MODELS, ModelName, project_part

ONE_INTERCEPT = Misconception("miscounted-intercepts", "Miscounting the intercepts")
HALF_CHARGE = Misconception("one-per-parameter", "Charging 1 for a parameter, not 2")
Rival = Literal["multinomial", "above-k"]
RIVALS: tuple[Rival, ...] = ("multinomial", "above-k")
PARAMETERS = Unit("parameters", also=("coefficients", "params"))


class OrdinalModelChoice(Question):
    """Count the parameters of models for an ordered target, and choose between them."""

    title = "Models for a target with several levels"
    catches = (COUNTED_EVERY_LEVEL,)

    levels: int = given("How many levels the target has.")
    numeric: int = given("How many numeric features there are.")
    factors: tuple[int, ...] = given(
        "The number of categories of each categorical feature.", default=()
    )
    rival: Rival = given("The model to count beside the ordered logit.", default="multinomial")
    deviances: tuple[Decimal, Decimal] | None = given(
        "The deviances (-2 x log-likelihood) of the ordered and the multinomial logit, for AIC.",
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
                rival=rng.choice(RIVALS),
                project=(rng.choice(list(MODELS)), rng.choice((3, 4) if factors else (1, 2))),
                setting=setting,
            )
        extra = (levels - 2) * (numeric + sum(factors) - len(factors))
        # The larger model always fits better; whether by enough is a coin toss.
        gain = extra * rng.choice(
            grid("0.6", "1.3", "0.1") if rng.random() < 0.5 else grid("2.8", "4.5", "0.1")
        )
        deviance = Decimal(rng.randint(9000, 30000)).scaleb(-1)
        return cls(
            levels=levels,
            numeric=numeric,
            factors=factors,
            deviances=(deviance, deviance - gain),
            setting=setting,
        )

    def validate(self) -> None:
        require(3 <= self.levels <= 20, "levels", "must be from 3 to 20")
        require(0 <= self.numeric <= 1000, "numeric", "must be from 0 to 1,000")
        require(
            len(self.factors) <= 8 and all(2 <= size <= 100 for size in self.factors),
            "factors",
            "may hold up to 8 entries, each from 2 to 100",
        )
        require(self._columns(), "numeric", "must be positive when there are no factors")
        if self.deviances:
            require(min(self.deviances) > 0, "deviances", "must be positive")
            require(
                self.rival == "multinomial", "rival", "must be multinomial to compare deviances"
            )
        require(
            not self.project or 1 <= self.project[1] <= 4, "project", "needs a brief from 1 to 4"
        )

    def pose(self) -> Problem:
        k, p = self.levels, self._columns()
        shared, own = ordinal.shared_slope_parameters(k, p), ordinal.own_slope_parameters(k, p)
        features = [counted(self.numeric, "numeric feature")] if self.numeric else []
        if self.factors:
            categorical = counted(len(self.factors), "categorical feature")
            features.append(f"{categorical} (with {listing(map(str, self.factors))} categories)")
        coding = (
            " Each categorical feature is coded against a baseline category."
            if self.factors
            else ""
        )
        stem: list[Block] = [
            f"{introduction(SETTINGS[self.setting], k)} An analyst will predict it from "
            f"{listing(features)}, with no interactions or transformations.{coding} Count every "
            "freely estimated slope, intercept and threshold as a parameter."
        ]
        parts = self._count_parts()
        if self.deviances:
            ordered, multinomial = map(trimmed, self.deviances)
            stem += [
                "An ordered logit and a multinomial logit are fitted to the same data. Here the "
                "deviance is $-2$ times the log-likelihood.",
                Code(
                    f"> deviance(ordered_fit)\n[1] {ordered}\n> deviance(multinomial_fit)\n[1] "
                    f"{multinomial}"
                ),
            ]
            parts += self._aic_parts(*self.deviances, shared, own)
        if self.project:
            parts.append(project_part(*self.project, self.shuffled))
        sizes = [(k - 1, p), (k - 1, (k - 1) * p), (k - 1, (k - 1) * p), (1, p)]
        return Problem(
            stem=stem,
            parts=parts,
            review=[
                table(
                    ["Model", "Intercepts", "Slopes", "Total"],
                    [
                        [name, a, b, a + b]
                        for name, (a, b) in zip(MODELS.values(), sizes, strict=True)
                    ],
                    caption="Coefficients for part (a)'s target. Thresholds count as intercepts.",
                )
            ],
            check=(
                f"The two counts differ only by the extra sets of slopes: ${own} - {shared} = "
                f"{k - 2} \\times {p}$."
            ),
        )

    def _columns(self) -> int:
        return self.numeric + sum(size - 1 for size in self.factors)

    def _count_parts(self) -> list[AnyPart]:
        k, p, features = self.levels, self._columns(), self.numeric + len(self.factors)
        shared, own = ordinal.shared_slope_parameters(k, p), ordinal.own_slope_parameters(k, p)
        dummies = " ".join(f"+ ({size} - 1)" for size in self.factors)
        one_each = "A categorical feature needs a slope for every category but its baseline."
        if self.rival == "multinomial":
            rival = "does a multinomial logit model have"
            equations = (
                f"One level is the baseline, and each of the other {k - 1} has an equation of its "
                "own."
            )
        else:
            rival = (
                "are there in all if a separate logistic regression is fitted to $Y > k$ at each "
                "split between levels"
            )
            equations = f"The {k} levels have {k - 1} splits, and each has an equation of its own."
        return [
            ask.count(
                "ordered",
                "How many parameters does an ordered logit (proportional odds) model have?",
                answer=shared,
                unit=PARAMETERS,
                within=(1, None),
                traps=[
                    COUNTED_EVERY_LEVEL.gives(
                        p + k,
                        f"Thresholds lie between the {k} levels, and there is no intercept besides "
                        "them.",
                    ),
                    ONE_PER_TERM.gives(
                        ordinal.shared_slope_parameters(k, features) if self.factors else None,
                        one_each,
                    ),
                    SLOPE_SHARING.gives(
                        own, "An ordered logit uses the same slopes at every split."
                    ),
                    ONE_INTERCEPT.gives(
                        p + 1,
                        f"One intercept cannot divide {k} levels; each split needs a threshold.",
                    ),
                ],
                hints=[
                    "Count the slopes and the thresholds separately. Which do the splits share?"
                ],
                steps=[
                    f"{one_each} So there are ${self.numeric} {dummies} = {p}$ slopes."
                    if self.factors
                    else f"Each feature has one slope, shared by all the splits: {p} in all.",
                    f"The {k} levels need {k - 1} thresholds, which makes ${p} + {k - 1} = "
                    f"{shared}$.",
                ],
            ),
            ask.count(
                "rival",
                f"How many parameters {rival}?",
                answer=own,
                unit=PARAMETERS,
                within=(1, None),
                carry=f"{k - 1} * ([ordered] - {k - 1} + 1)",
                traps=[
                    COUNTED_EVERY_LEVEL.gives(
                        k * (p + 1),
                        f"That is {k} equations, but the last level's probability is whatever the "
                        "others leave.",
                    ),
                    ONE_INTERCEPT.gives(
                        (k - 1) * p, "Each equation has an intercept as well as its slopes."
                    ),
                    ONE_PER_TERM.gives(
                        ordinal.own_slope_parameters(k, features) if self.factors else None,
                        one_each,
                    ),
                    SLOPE_SHARING.gives(shared, "Here the equations do not share their slopes."),
                ],
                hints=["How many equations are there, and how many parameters has each?"],
                steps=[
                    equations,
                    f"Each has an intercept and {counted(p, 'slope')}: ${k - 1} \\times (1 + {p}) "
                    f"= {own}$.",
                ],
            ),
        ]

    def _aic_parts(
        self, ordered: Decimal, multinomial: Decimal, shared: int, own: int
    ) -> list[AnyPart]:
        small, large, extra = ordered + 2 * shared, multinomial + 2 * own, own - shared
        gap = ask.number(
            "aic-gap",
            "What is the multinomial model's AIC minus the ordered logit's AIC?",
            answer=large - small,
            unit="",
            called=("gap", "AIC difference", "difference in AIC", "delta AIC", "ΔAIC"),
            change="signed",
            carry=f"{num(multinomial - ordered)} + 2 * ([rival] - [ordered])",
            traps=[
                BEST_FIT_WINS.gives(
                    multinomial - ordered,
                    "That is the gap in deviance. AIC also charges each model for its parameters.",
                ),
                HALF_CHARGE.gives(
                    multinomial - ordered + extra,
                    f"AIC adds 2 for each of the {extra} extra parameters.",
                ),
            ],
            hints=["AIC is the deviance plus twice the number of parameters."],
            steps=[
                rf"For the ordered logit, AIC is ${num(ordered)} + 2 \times {shared} = "
                rf"{num(small)}$.",
                rf"For the multinomial, it is ${num(multinomial)} + 2 \times {own} = "
                rf"{num(large)}$.",
                f"The difference is ${num(large)} - {num(small)} = {num(large - small)}$. The "
                "lower AIC is the better.",
            ],
        )
        if small <= large:
            model, verdict = "ordered logit", "too small to justify them"
            trade = (
                "The ordered model is also easier to explain, since each feature has one effect up "
                "and down the scale, though that is an assumption to keep checking."
            )
        else:
            model, verdict = "multinomial model", "large enough to justify them"
            trade = (
                "That suggests that some feature does not act alike up and down the scale. The "
                "price is a model that is harder to explain and makes no use of the levels' order."
            )
        written = ask.written(
            "advice",
            f"In four or five sentences for {SETTINGS[self.setting].reader}, recommend one of the "
            "two models on this evidence. Say also why you would not just fit a linear regression "
            f"to the codes 1 to {self.levels}.",
            answer=(
                f"Use the {model}. The multinomial model has {extra} more numbers to estimate, and "
                f"its gain in fit is {verdict}. {trade} A regression on the codes would treat "
                "every step between levels as the same size, and would give an average code "
                "instead of the chance of each level."
            ),
            checklist=[
                f"Recommends the {model}.",
                "Weighs the gain in fit against the extra parameters, in everyday words.",
                "Names what the chosen model assumes or gives up.",
                "Says that regression on the codes assumes equal steps, or gives no level "
                "probabilities.",
            ],
            hints=[
                "Start from the sign of the difference in AIC, and say what it means without the "
                "term."
            ],
            marks=3,
        )
        return [gap, written]
