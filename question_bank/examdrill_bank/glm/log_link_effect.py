from decimal import Decimal
from random import Random
from typing import Literal, Self

from examdrill.author import (
    AnyPart,
    Level,
    Misconception,
    Problem,
    Worked,
    ask,
    counted,
    exp,
    fraction,
    given,
    ln,
    num,
    paren,
    require,
    signed,
    table,
)
from examdrill_bank.common.businesses.setting import Setting, draw_setting, setting_field
from examdrill_bank.common.businesses.targets import Quantity
from examdrill_bank.common.mistakes import LEFT_ON_LINK_SCALE
from examdrill_bank.common.scenarios.fitted_glm import FittedModel, draw_fit
from examdrill_bank.common.scenarios.glm_settings import MEANS, MeanName
from examdrill_bank.common.statistics.multipliers import (
    multiplier_routes,
    percent_change,
    ratio_routes,
)
from examdrill_bank.glm._log_link import AS_PERCENT, change_part, higher_or_lower, power
from examdrill_bank.glm._misconceptions import NOT_COMPOUNDED, ONE_UNIT, REVERSED, WRONG_BASELINE

KEPT_COEFFICIENT = Misconception(
    "kept-coefficient", "Keeping a coefficient when the baseline moves"
)


class LogLinkEffect(FittedModel):
    """Predict from a log-link GLM, and turn its coefficients into percentage changes."""

    title = "Reading a GLM with a log link"
    catches = (AS_PERCENT,)

    increase: int | None = given(
        "Ask about a rise of this many units in the numeric predictor.", default=None
    )
    task: Literal["baseline", "contrast", "relevel"] = given(
        "'baseline' compares a level with the baseline, 'contrast' compares two other levels, "
        "and 'relevel' moves the baseline.",
        default="baseline",
    )
    setting: MeanName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        name = draw_setting(rng, MEANS)
        low, high = MEANS[name].numeric.span
        return cls(
            **draw_fit(rng, MEANS[name], ln, at_baseline=0.4 if level == "medium" else 0),
            increase=None if level == "easy" else rng.randint((high - low) // 4, (high - low) // 2),
            task="baseline" if level == "easy" else "contrast" if level == "medium" else "relevel",
            setting=name,
        )

    @property
    def context(self) -> Setting[Quantity]:
        return MEANS[self.setting]

    def validate(self) -> None:
        super().validate()
        self.require_log_scale(self.increase)
        enough = self.task == "baseline" or len(self.contrasted) >= 2
        require(enough, "effects", f"needs two levels or more for the task '{self.task}'")

    def pose(self) -> Problem:
        increase = self.increase or 1
        if self.task == "relevel":
            parts = [self._relevel_part(), self._combined_part(increase), self._written_part()]
        elif self.task == "contrast":
            first, second = self.contrasted[:2]
            parts = [
                self._prediction_part(),
                self._slope_part(increase),
                self._level_part(first, second),
            ]
        else:
            parts = [self._eta_part(), self._prediction_part()]
            if self.effects:
                parts.append(self._level_part(self.baseline, self.contrasted[0]))
            if self.increase or not self.effects:
                parts.append(self._slope_part(increase))
        rows = [
            [f"`{name}`", num(b), num(exp(b), 3), f"{num(percent_change(b), 1)}%"]
            for name, b in list(self.estimates.items())[1:]
        ]
        return Problem(
            stem=[
                f"{self.context.story} {self.predictors()}",
                self.summary(self.context.target.family, "log"),
            ],
            parts=parts,
            review=[
                table(
                    ["Term", "Coefficient", "Multiplier", "Change"],
                    rows,
                    caption="What each term does to the mean.",
                )
            ],
            check=self._check(),
        )

    def _check(self) -> str:
        b = max(list(self.estimates.values())[1:], key=abs)
        return (
            "A rise is always larger than its coefficient suggests, and a fall smaller. Here "
            f"{num(b)} suggests {num(100 * b, 1)}%, and the true change is "
            f"{num(percent_change(b), 1)}%."
        )

    def _eta_part(self) -> AnyPart:
        return ask.number(
            "linear-predictor",
            f"What is the linear predictor for {self.case()}?",
            answer=self.eta,
            unit="",
            called=("linear predictor", "eta", "log mean", "log(mu)", "ln(mu)"),
            traps=self.slip_traps(fraction),
            hints=["Start from the intercept, and add each term that applies to this case."],
            steps=[self.eta_step()],
        )

    def _prediction_part(self) -> AnyPart:
        target, follows = self.context.target, self.task == "baseline"
        case = f"that {self.context.case}" if follows else self.case()
        return ask.number(
            "prediction",
            f"What is the {target.outcome} for {case}{target.in_unit}?",
            answer=exp(self.eta),
            places=target.places,
            unit=target.unit,
            called=target.called,
            routes=multiplier_routes([(self.eta, 1)] if follows else self.eta_terms),
            within=(0, None),
            carry="exp([linear-predictor])" if follows else "",
            traps=[
                LEFT_ON_LINK_SCALE.gives(self.eta, f"{num(self.eta)} is the log of the mean."),
                *self.slip_traps(exp),
            ],
            hints=["With a log link, the linear predictor is the natural log of the mean."],
            steps=[
                *([] if follows else [self.eta_step()]),
                rf"Undo the log link: $\mu = {power(self.eta, target.places)}$.",
            ],
        )

    def _level_part(self, old: str, new: str) -> AnyPart:
        setting, gap = self.context, self.shifts[new] - self.shifts[old]
        if old == self.baseline:
            step = (
                f"{old} has no row, so it is the baseline. {new} adds {num(gap)} to the log mean."
            )
        else:
            step = (
                f"Both coefficients are measured from {self.baseline}, so the log mean changes by "
                f"their difference: ${self._gap_working(old, new)} = {num(gap)}$."
            )
        return change_part(
            "level-change",
            f"By what percentage does the {setting.target.outcome} change when "
            f"`{setting.factor.name}` goes from {old} to {new}, with `{setting.numeric.name}` "
            "fixed?",
            gap,
            routes=[
                *multiplier_routes([(self.shifts[new], 1), (self.shifts[old], -1)]),
                *self._by_predictions(old, gap),
            ],
            hint="A level's coefficient is measured from the baseline, the level that has no row.",
            step=step,
            traps=[
                WRONG_BASELINE.gives(
                    percent_change(self.shifts[new]),
                    f"`{self.dummy(new)}` compares {new} with {self.baseline}, not with {old}.",
                ),
                NOT_COMPOUNDED.gives(
                    percent_change(self.shifts[new]) - percent_change(self.shifts[old]),
                    f"Both those percentages are of the {self.baseline} mean. Divide the "
                    "multipliers, or subtract the coefficients.",
                ),
                REVERSED.gives(percent_change(-gap), f"That is the change from {new} to {old}."),
            ],
        )

    def _by_predictions(self, level: str, log_change: Decimal) -> list[Worked]:
        """Predict for the case at this level, before the change and after it."""
        before = self.intercept + self.slope * self.value + self.shifts[level]
        return ratio_routes(before, before + log_change)

    def _gap_working(self, old: str, new: str) -> str:
        return f"{num(self.shifts[new])} - {paren(self.shifts[old])}"

    def _slope_part(self, increase: int) -> AnyPart:
        numeric, b = self.context.numeric, self.slope
        rise = counted(increase, numeric.one_unit)
        return change_part(
            "slope-change",
            f"By what percentage does the {self.context.target.outcome} change when "
            f"`{numeric.name}` rises by {rise} and nothing else changes?",
            b * increase,
            routes=[
                *multiplier_routes([(b, increase)]),
                *self._by_predictions(self.level, b * increase),
            ],
            hint=f"Each {numeric.one_unit} adds the same amount to the log of the mean.",
            step=rf"The log mean changes by ${increase} \times {paren(b)} = {num(b * increase)}$.",
            traps=[
                NOT_COMPOUNDED.gives(
                    increase * percent_change(b),
                    f"Each {numeric.one_unit} multiplies the mean, so the changes over {rise} "
                    "compound.",
                ),
                ONE_UNIT.gives(
                    percent_change(b), f"That is for one {numeric.one_unit}, not {rise}."
                ),
            ],
        )

    def _relevel_part(self) -> AnyPart:
        new_baseline, other = self.contrasted[:2]
        gap = self.shifts[other] - self.shifts[new_baseline]
        return ask.number(
            "relevelled",
            f"Suppose that the model is refitted with {new_baseline} as the baseline. What is the "
            f"coefficient of `{self.dummy(other)}` then?",
            answer=gap,
            unit="",
            called=("coefficient", "estimate", "beta", self.dummy(other)),
            traps=[
                KEPT_COEFFICIENT.gives(
                    self.shifts[other],
                    f"That compares {other} with {self.baseline}. It must now be compared with "
                    f"{new_baseline}.",
                ),
                REVERSED.gives(-gap, f"That measures {new_baseline} from {other}."),
            ],
            hints=["The predictions do not change, so neither does the gap between two levels."],
            steps=[
                "A level's coefficient is its gap from the baseline on the log scale, and "
                "refitting changes no prediction.",
                f"The gap from {new_baseline} to {other} is "
                f"${self._gap_working(new_baseline, other)} = {num(gap)}$.",
            ],
        )

    def _combined_part(self, increase: int) -> AnyPart:
        setting, old = self.context, self.contrasted[0]
        across, along = -self.shifts[old], self.slope * increase
        return change_part(
            "combined-change",
            f"By what percentage does the {setting.target.outcome} change when "
            f"`{setting.factor.name}` goes from {old} to {self.baseline} and "
            f"`{setting.numeric.name}` also rises by "
            f"{counted(increase, setting.numeric.one_unit)}?",
            across + along,
            routes=[
                *multiplier_routes([(self.slope, increase), (self.shifts[old], -1)]),
                *self._by_predictions(old, across + along),
            ],
            hint="Find what each of the two changes adds to the log of the mean.",
            step=f"In the printed model {self.baseline} is the baseline, so the move takes away "
            f"`{self.dummy(old)}`. The log mean changes by "
            rf"${num(across)} {signed(self.slope)} \times {increase} = {num(across + along)}$.",
            traps=[
                NOT_COMPOUNDED.gives(
                    percent_change(across) + percent_change(along),
                    "Percentages do not add. Add the two changes on the log scale.",
                ),
                REVERSED.gives(
                    percent_change(along - across),
                    f"`{self.dummy(old)}` is for a move to {old}, and this move is away from it.",
                ),
                ONE_UNIT.gives(
                    percent_change(across + self.slope),
                    f"The slope is for one {setting.numeric.one_unit}, and the rise is {increase}.",
                ),
            ],
        )

    def _written_part(self) -> AnyPart:
        setting, level = self.context, self.contrasted[1]
        numeric = setting.numeric
        by_level, by_unit = higher_or_lower(self.shifts[level]), higher_or_lower(self.slope, 1)
        return ask.written(
            "explain",
            f"Tell a manager with no statistical training what the printed coefficients of "
            f"`{self.dummy(level)}` and `{numeric.name}` mean.",
            answer=f"Other things being equal, the {setting.target.outcome} is {by_level} for "
            f"{self.those(level)} than for {self.those(self.baseline)}. It is {by_unit} for each "
            f"extra {numeric.one_unit} of {numeric.subject}, and these changes compound like "
            "interest. They are patterns in our data, and need not be causes.",
            checklist=[
                f"Says that {level} is {by_level}, and names {self.baseline} as the comparison.",
                f"Says that the mean is {by_unit} for each extra {numeric.one_unit}.",
                "Says that the other predictor is held fixed.",
                "Uses no jargon, such as log link or coefficient.",
            ],
            hints=["Turn each coefficient into a percentage, and say what it is compared with."],
            marks=3,
        )
