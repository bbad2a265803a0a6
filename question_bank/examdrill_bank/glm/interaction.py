from decimal import Decimal
from fractions import Fraction
from random import Random
from typing import Literal

from examdrill.author import (
    AnyPart,
    Level,
    Misconception,
    Plot,
    Problem,
    Unit,
    ask,
    axis_over,
    chart,
    counted,
    dots,
    draw_until,
    equals,
    exp,
    frac,
    fraction,
    given,
    line,
    ln,
    mean,
    num,
    paren,
    ratio,
    require,
    rounded,
    signed,
)
from examdrill_bank.common.businesses.setting import Setting, setting_field
from examdrill_bank.common.businesses.targets import Quantity
from examdrill_bank.common.mistakes import LEFT_ON_LINK_SCALE
from examdrill_bank.common.scenarios.fitted_glm import (
    OMITTED_LEVEL,
    PLACES,
    FittedModel,
    Slip,
    draw_between,
    draw_errors,
    draw_value,
    require_modest,
)
from examdrill_bank.common.scenarios.glm_settings import MEANS, MeanName
from examdrill_bank.common.statistics.multipliers import (
    Term,
    multiplier_routes,
    percent_change,
    ratio_routes,
)
from examdrill_bank.glm._log_link import change_part, higher_or_lower, power
from examdrill_bank.glm._misconceptions import ONE_UNIT, REVERSED

IGNORED = Misconception("ignored-interaction", "Ignoring the interaction")
ALONE = Misconception("interaction-as-slope", "Taking the interaction for the whole slope")
AS_SHIFT = Misconception("interaction-as-shift", "Not multiplying the interaction by the predictor")
EFFECT_AS_SLOPE = Misconception(
    "level-effect-as-slope", "Adding a level's coefficient to the slope"
)
BASELINE_SLOPE = Misconception("interaction-for-baseline", "Giving the baseline an interaction")
SIGN_SLIP = Misconception("sign-slip", "Losing a sign in solving")

Link = Literal["identity", "log"]


class Interaction(FittedModel):
    """Find each group's slope and prediction when a numeric predictor interacts with a factor."""

    title = "A model with an interaction"
    catches = (IGNORED,)

    interactions: dict[str, Decimal] = given(
        'The interaction coefficient of each level in effects, as in {"Urban": -0.02}.'
    )
    increase: int = given(
        "With a log link, ask about a rise of this many units in the numeric predictor.", default=1
    )
    link: Link = given("The link function.", default="identity")
    task: Literal["slopes", "gap", "crossing"] = given(
        "Also ask for the baseline's slope ('slopes'), the gap from the baseline ('gap'), or where "
        "the two lines meet ('crossing').",
        default="slopes",
    )
    setting: MeanName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> "Interaction":
        link: Link = "log" if level == "hard" else "identity"
        names = [
            n
            for n, s in MEANS.items()
            if n != "general" and (s.target.unit.is_money or link == "log")
        ]
        name = rng.choice(names)
        setting, places = MEANS[name], PLACES if link == "log" else 2
        baseline, *others = rng.sample(setting.factor.levels, 2 if level == "easy" else 3)
        low, high = setting.numeric.span
        # Over a single unit, a small coefficient is all but equal to its percentage change.
        increase = rng.randint((high - low) // 3, (high - low) // 2) if link == "log" else 1

        def model() -> Interaction:
            typical = fraction(draw_between(rng, setting.target.typical, "0.01"))
            centre, size = (ln(typical), Fraction(1)) if link == "log" else (typical, typical)
            slope = size * fraction(draw_between(rng, setting.target.slopes[setting.numeric]))
            # Each line has a clearly different slope, and crosses the baseline's within the data.
            extra = {
                other: rounded(slope * rng.choice([-1, 1]) * rng.randint(35, 80) / 100, places)
                for other in sorted(others)
            }
            meets = {k: low + Fraction(rng.randint(200, 800), 1000) * (high - low) for k in extra}
            rows = ["intercept", "slope", *["effect"] * len(extra), *["interaction"] * len(extra)]
            least = {"interaction": min(map(abs, extra.values()))}
            return cls(
                intercept=rounded(centre - slope * mean([low, high]), places),
                slope=rounded(slope, places),
                value=draw_value(rng, setting),
                effects={k: rounded(-fraction(extra[k]) * meets[k], places) for k in extra},
                interactions=extra,
                baseline=baseline,
                group=others[0],
                errors=draw_errors(rng, setting, rows, least, places),
                increase=increase,
                link=link,
                task="slopes" if level == "easy" else "gap" if level == "medium" else "crossing",
                setting=name,
            )

        def is_clear(drawn: Interaction) -> bool:
            ends = [drawn._eta_at(x, k) for x in (low, high) for k in drawn.shifts]
            apart = 10 * abs(fraction(drawn.value) - drawn._crossing()) > high - low
            return apart and (link == "log" or min(ends) > 100)

        return draw_until(model, is_clear)

    @property
    def context(self) -> Setting[Quantity]:
        return MEANS[self.setting]

    @property
    def estimates(self) -> dict[str, Decimal]:
        extra = {self._term(level): self.interactions[level] for level in self.effects or ()}
        return super().estimates | extra

    @property
    def extra_slope(self) -> Decimal:
        return self.interactions[self.level]

    @property
    def eta(self) -> Decimal:
        return self._eta_at(self.value, self.level)

    @property
    def eta_terms(self) -> list[Term]:
        return [*super().eta_terms, (self.extra_slope, self.value)]

    def validate(self) -> None:
        same = self.interactions.keys() == (self.effects or {}).keys()
        require(same, "effects", "must have the same levels as interactions")
        super().validate()
        require(self.level != self.baseline, "group", "must not be the baseline")
        require(self.extra_slope, "interactions", f"must not be 0 for {self.level}")
        if self.link == "log":
            self.require_log_scale(self.increase)
            require_modest("increase", self.extra_slope * self.increase)
            require_modest("interactions", self.extra_slope, self.extra_slope * self.value)
            require(self.task != "gap", "task", "can be 'gap' only with the identity link")
        else:
            require(self.increase == 1, "increase", "needs the log link")

    def pose(self) -> Problem:
        setting, x = self.context, self.value
        parts = [self._slope_part(self.level), self._prediction_part()]
        if self.task == "slopes":
            parts.insert(0, self._slope_part(self.baseline))
        elif self.task == "gap":
            parts.append(self._gap_part())
        else:
            parts += [self._crossing_part(), self._written_part()]
        family = setting.target.family if self.link == "log" else "gaussian"
        start, slope = self._line(self.level)
        return Problem(
            stem=[f"{setting.story} {self.predictors()}", self.summary(family, self.link, "*")],
            parts=parts,
            review=[self._plot()],
            check=f"{self.level} has a line of its own, with intercept {num(start)} and slope "
            rf"{num(slope)}. It gives the same linear predictor: ${num(start)} {signed(slope)} "
            rf"\times {paren(x)} = {num(self.eta)}$.",
        )

    def _term(self, level: str) -> str:
        return f"{self.context.numeric.name}:{self.dummy(level)}"

    def _line(self, level: str) -> tuple[Decimal, Decimal]:
        """A level's own intercept and slope."""
        return self.intercept + self.shifts[level], self.slope + self.interactions.get(level, 0)

    def _eta_at(self, x: int | Decimal, level: str) -> Decimal:
        start, slope = self._line(level)
        return start + slope * x

    def _crossing(self) -> Fraction:
        return -fraction(self.shifts[self.level]) / fraction(self.extra_slope)

    def eta_working(self, value: Decimal, level: str) -> str:
        extra = rf"{signed(self.interactions[level])} \times {paren(value)}"
        return f"{super().eta_working(value, level)} {extra}"

    def slips(self) -> list[Slip]:
        d, term, x = self.extra_slope, self._term(self.level), num(self.value)
        return [
            Slip(IGNORED, self.eta - d * self.value, f"The row `{term}` applies here too."),
            Slip(
                AS_SHIFT, self.eta - d * self.value + d, f"`{term}` is a slope: multiply it by {x}."
            ),
            Slip(
                OMITTED_LEVEL,
                self.eta - self.shifts[self.level],
                f"{self.level} has its own intercept too: add `{self.dummy(self.level)}`.",
            ),
        ]

    def _slope_part(self, level: str) -> AnyPart:
        target, numeric = self.context.target, self.context.numeric
        b, d, term = self.slope, self.extra_slope, self._term(self.level)
        slope = self._line(level)[1]
        if level == self.baseline:
            name = "baseline-slope"
            step = f"{level} is the baseline, so its slope is that of `{numeric.name}`: {num(b)}."
            slips = [(BASELINE_SLOPE, b + d, f"`{term}` applies only to {self.level}.")]
        else:
            name = "slope"
            step = f"Add `{term}` to the baseline's slope: ${num(b)} {signed(d)} = {num(slope)}$."
            slips = [
                (IGNORED, b, f"That is for {self.baseline}, the baseline. Each level has its own."),
                (ALONE, d, f"`{term}` is only the difference from the slope for {self.baseline}."),
                (
                    EFFECT_AS_SLOPE,
                    b + self.shifts[level],
                    f"`{self.dummy(level)}` moves the line up or down; it does not tilt it.",
                ),
            ]
        hint = f"Collect every coefficient that multiplies `{numeric.name}` for this level."
        if self.link == "log":
            k, rise = self.increase, counted(self.increase, numeric.one_unit)
            if k > 1:
                product = rf"{k} \times {paren(slope)} = {num(k * slope)}"
                step += f" Over {rise}, the log mean changes by ${product}$."
            before = self._eta_at(self.value, level)
            return change_part(
                name,
                f"For {self.those(level)}, by what percentage does the {target.outcome} change "
                f"when `{numeric.name}` rises by {rise}?",
                k * slope,
                routes=[
                    *multiplier_routes([(slope, k)]),
                    *(multiplier_routes([(b, k), (d, k)]) if level == self.level else []),
                    *ratio_routes(before, before + k * slope),
                ],
                hint=hint,
                step=step,
                traps=[
                    # Several units of a level's coefficient would be an absurd percentage.
                    *(
                        m.gives(percent_change(k * v), why)
                        for m, v, why in slips
                        if k == 1 or m != EFFECT_AS_SLOPE
                    ),
                    ONE_UNIT.gives(
                        percent_change(slope), f"That is for one {numeric.one_unit}, not {rise}."
                    ),
                ],
            )
        return ask.number(
            name,
            f"For {self.those(level)}, by how much does the {target.outcome} change{target.in_unit}"
            f"{',' if target.in_unit else ''} when `{numeric.name}` rises by 1 {numeric.one_unit}? "
            "A fall is negative.",
            answer=slope,
            unit=Unit(target.unit.name, also=(f"per {numeric.one_unit}",)),
            called=("slope",),
            change="signed",
            traps=[mistake.gives(value, why) for mistake, value, why in slips],
            hints=[hint],
            steps=[step],
        )

    def _prediction_part(self) -> AnyPart:
        target, logged = self.context.target, self.link == "log"
        steps, traps = [self.eta_step()], self.slip_traps(exp if logged else fraction)
        if logged:
            steps.append(rf"Undo the log link: $\mu = {power(self.eta, target.places)}$.")
            traps.append(
                LEFT_ON_LINK_SCALE.gives(self.eta, f"{num(self.eta)} is the log of the mean.")
            )
        else:
            steps.append("With the identity link, that is the prediction itself.")
        rest = f"{num(self._line(self.level)[0])} + {paren(self.value)} * [slope]"
        return ask.number(
            "prediction",
            f"What is the {target.outcome} for {self.case()}{target.in_unit}?",
            answer=exp(self.eta) if logged else self.eta,
            places=target.places if logged else None,
            unit=target.unit,
            called=target.called,
            routes=multiplier_routes(self.eta_terms) if logged else (),
            within=(0 if logged or self.eta > 0 else None, None),
            carry="" if logged else rest,
            traps=traps,
            hints=["Four rows apply. Two of them are multiplied by the numeric predictor."],
            steps=steps,
        )

    def _gap_part(self) -> AnyPart:
        setting, x = self.context, self.value
        g, d, dummy = self.shifts[self.level], self.extra_slope, self.dummy(self.level)
        return ask.number(
            "gap",
            f"At that same `{setting.numeric.name}`, what is the {setting.target.outcome} for "
            f"{self.level} minus that for {self.baseline}{setting.target.in_unit}?",
            answer=g + d * x,
            unit=setting.target.unit,
            called=("gap",),
            change="signed",
            carry=f"[prediction] - {paren(self._eta_at(x, self.baseline))}",
            traps=[
                IGNORED.gives(g, f"`{dummy}` is the gap only where `{setting.numeric.name}` is 0."),
                AS_SHIFT.gives(g + d, f"The interaction is a slope: multiply it by {num(x)}."),
                OMITTED_LEVEL.gives(d * x, f"The lines also start apart, by `{dummy}`."),
                REVERSED.gives(-g - d * x, f"That is {self.baseline} minus {self.level}."),
            ],
            hints=["The terms that the two levels share cancel. Which are left?"],
            steps=[
                f"Only the two rows for {self.level} do not cancel: "
                rf"${num(g)} {signed(d)} \times {paren(x)} = {num(g + d * x)}$."
            ],
        )

    def _crossing_part(self) -> AnyPart:
        setting, g, d = self.context, self.shifts[self.level], self.extra_slope
        crossing = self._crossing()
        return ask.number(
            "crossing",
            f"At what value of `{setting.numeric.name}` do {self.level} and {self.baseline} have "
            f"the same {setting.target.outcome}?",
            answer=crossing,
            places=1,
            unit=f"{setting.numeric.one_unit}s",
            called=setting.numeric.called,
            within=(0 if crossing > 0 else None, None),
            traps=[
                IGNORED.gives(
                    ratio(-g, self.slope),
                    f"The {num(self.slope)} is part of both slopes, so it cancels. It is the "
                    "interaction that closes the gap.",
                ),
                SIGN_SLIP.gives(-crossing, f"{num(g)} changes sign as it crosses the equals sign."),
            ],
            hints=[
                "The means are equal where the linear predictors are. Which terms do not cancel?"
            ],
            steps=[
                f"At a value $x$, the linear predictors differ by ${num(g)} {signed(d)}x$.",
                f"That is 0 at $x = {frac(-g, d)} {equals(crossing, 1)}$.",
            ],
        )

    def _written_part(self) -> AnyPart:
        numeric, level, base = self.context.numeric, self.level, self.baseline
        outcome, g = self.context.target.outcome, self.shifts[level]
        below, above = ("lower", "higher") if self.extra_slope > 0 else ("higher", "lower")
        crossing = f"about {num(self._crossing(), 1)} {numeric.one_unit}s"

        def moved(by: Decimal, places: int) -> str:
            if self.link == "log":
                return higher_or_lower(by, places)
            return f"{num(abs(by))} {'lower' if by < 0 else 'higher'}"

        return ask.written(
            "explain",
            f"A manager concludes from `{self.dummy(level)}` that the {outcome} is always "
            f"{moved(g, 0)} for {level} than for {base}. Reply in plain words.",
            answer=f"That gap holds only when {numeric.subject} is zero, because the two groups "
            f"follow different trends. With each extra {numeric.one_unit}, the {outcome} is "
            f"{moved(self._line(level)[1], 1)} for {self.those(level)} and {moved(self.slope, 1)} "
            f"for {self.those(base)}. The two meet at {crossing}: {level} is {below} before that "
            f"and {above} after it. No single figure describes the gap.",
            checklist=[
                f"Says that the manager's figure holds only when `{numeric.name}` is 0.",
                "Says that the two groups have different trends, and gives them.",
                f"Says that {level} is {below} up to {crossing}, and {above} beyond.",
            ],
            hints=[f"Work out the gap at a low value of `{numeric.name}` and at a high one."],
            marks=3,
        )

    def _plot(self) -> Plot:
        numeric = self.context.numeric
        ends: list[int | Decimal] = [*numeric.span, self.value]
        own, base = (
            [(x, self._eta_at(x, level)) for x in (min(ends), max(ends))]
            for level in (self.level, self.baseline)
        )
        heights = [y for _, y in own + base]
        return chart(
            "The interaction gives each level its own slope. The dot marks the prediction.",
            axis_over(numeric.name, ends),
            axis_over("Log of the mean" if self.link == "log" else "Mean", heights),
            [
                line(own, "solid", self.level),
                line(base, "dashed", self.baseline),
                dots([(self.value, self.eta)]),
            ],
        )
