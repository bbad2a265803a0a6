from decimal import Decimal
from random import Random
from typing import Self

from examdrill.author import (
    AnyPart,
    Exact,
    Level,
    Misconception,
    Problem,
    ask,
    counted,
    equals,
    exp,
    frac,
    fraction,
    given,
    ln,
    num,
    paren,
    percent,
    require,
    rounded,
    signed,
    table,
    worked,
)
from examdrill_bank.common.businesses.setting import Setting, draw_setting, setting_field
from examdrill_bank.common.businesses.targets import Event
from examdrill_bank.common.mistakes import LEFT_ON_LINK_SCALE, ODDS_AS_PROBABILITY, OTHER_OUTCOME
from examdrill_bank.common.scenarios.fitted_glm import OMITTED_LEVEL, FittedModel, draw_fit
from examdrill_bank.common.scenarios.glm_settings import EVENTS, EventName
from examdrill_bank.common.statistics import odds as logodds
from examdrill_bank.common.statistics.multipliers import multiplier_routes, ratio_routes
from examdrill_bank.glm._log_link import higher_or_lower, power
from examdrill_bank.glm._misconceptions import NOT_COMPOUNDED, ONE_UNIT, REVERSED, WRONG_BASELINE

RATIO_OF_RISKS = Misconception("odds-ratio-as-risk-ratio", "Scaling a probability by an odds ratio")

_RATIO = ("odds ratio", "OR", "ratio")


class OddsRatio(FittedModel):
    """Go from logistic coefficients to odds, odds ratios and probabilities."""

    title = "Reading a logistic regression"
    catches = (LEFT_ON_LINK_SCALE,)

    increase: int | None = given(
        "Ask about a rise of this many units in the numeric predictor.", default=None
    )
    known: Decimal | None = given(
        "A baseline case's probability; ask for it at another level.", default=None
    )
    cutoff: Decimal | None = given(
        "Ask which value of the numeric predictor gives this probability.", default=None
    )
    setting: EventName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        name = draw_setting(rng, EVENTS)
        fit = draw_fit(
            rng, EVENTS[name], logodds.logit, at_baseline=0.3 if level == "medium" else 0
        )
        low, high = EVENTS[name].numeric.span
        # A stated probability is one that the model gives within the predictor's range.
        odds = exp(fit["intercept"] + fit["slope"] * rng.randint(low + 2, high - 2))
        shifted = odds * exp(fit["effects"].get(fit["group"], 0))
        return cls(
            **fit,
            increase=rng.randint(3, (high - low) // 2) if level == "medium" else None,
            known=rounded(logodds.from_odds(odds), 2) if level == "medium" else None,
            cutoff=rounded(logodds.from_odds(shifted), 2) if level == "hard" else None,
            setting=name,
        )

    @property
    def context(self) -> Setting[Event]:
        return EVENTS[self.setting]

    @property
    def event(self) -> str:
        return self.context.target.outcome

    @property
    def probability_names(self) -> tuple[str, ...]:
        return (
            "probability",
            "prob",
            "chance",
            "P(Y=1)",
            "P(Y = 1)",
            f"probability of {self.event}",
            f"P({self.context.target.name})",
        )

    def validate(self) -> None:
        super().validate()
        self.require_log_scale(self.increase)
        for field, p in (("known", self.known), ("cutoff", self.cutoff)):
            require(p is None or 0 < p < 1, field, "must lie between 0 and 1")
        require(
            self.effects or not self.known, "effects", "is needed to move the known probability"
        )
        require(self.slope or not self.cutoff, "slope", "must not be 0 if there is a cutoff")

    def pose(self) -> Problem:
        setting, levels = self.context, self.contrasted
        guided = not (self.known or self.cutoff)
        parts = [*([self._odds_part()] if guided else []), self._probability_part(guided)]
        if self.increase or not levels:
            parts.append(self._slope_part(self.increase or 1))
        if self.known:
            parts.append(self._moved_part(self.known, levels[-1]))
        elif levels and guided:
            parts.append(self._level_part(self.baseline, levels[0]))
        elif len(levels) > 1:
            parts.append(self._level_part(levels[1], levels[0]))
        if self.cutoff:
            parts.append(self._cutoff_part(self.cutoff))
            if levels:
                parts.append(self._written_part(levels[0]))
        rows = [
            [level, num(eta), num(exp(eta), 3), num(logodds.from_odds(exp(eta)), 3)]
            for level, eta in self._log_odds().items()
        ]
        review = table(
            ["Level", "Log odds", "Odds", "Probability"],
            rows,
            caption=f"Each level at `{setting.numeric.name}` = {num(self.value)}.",
        )
        side = "above" if self.eta > 0 else "below" if self.eta < 0 else "exactly"
        return Problem(
            stem=[
                f"{setting.story} The target is 1 for {self.event} and 0 otherwise. "
                f"{self.predictors()}",
                self.summary("binomial", "logit"),
            ],
            parts=parts,
            review=[review] if levels else [],
            check=f"In part (a) the log odds, {num(self.eta)}, are {side} 0. So the odds must be "
            f"{side} 1, and the probability {side} 0.5.",
        )

    def _log_odds(self) -> dict[str, Decimal]:
        start = self.intercept + self.slope * self.value
        return {level: start + shift for level, shift in self.shifts.items()}

    def _odds_part(self) -> AnyPart:
        odds = exp(self.eta)
        return ask.number(
            "odds",
            f"For {self.case()}, what are the odds of {self.event}, as a single number?",
            answer=odds,
            places=3,
            unit="times",
            called=("odds", f"odds of {self.event}"),
            routes=multiplier_routes(self.eta_terms),
            within=(0, None),
            traps=[
                LEFT_ON_LINK_SCALE.gives(self.eta, f"{num(self.eta)} is the log of the odds."),
                ODDS_AS_PROBABILITY.gives(
                    logodds.from_odds(odds),
                    "That is the probability $p$. The odds are $p/(1 - p)$.",
                ),
                *self.slip_traps(exp),
            ],
            hints=["With a logit link, the linear predictor is the natural log of the odds."],
            steps=[self.eta_step(), f"That is the log odds, so the odds are ${power(self.eta)}$."],
        )

    def _probability_part(self, follows: bool) -> AnyPart:
        odds, written = exp(self.eta), f"e^{{{num(self.eta)}}}"
        p = logodds.from_odds(odds)
        return ask.number(
            "probability",
            f"What is the probability of {self.event} for "
            f"{f'that {self.context.case}' if follows else self.case()}?",
            answer=p,
            places=3,
            unit="",
            called=self.probability_names,
            routes=logodds.logistic_routes(worked(fraction(self.eta))),
            within=(0, 1),
            carry="[odds] / (1 + [odds])" if follows else "",
            traps=[
                ODDS_AS_PROBABILITY.gives(
                    odds, f"${written}$ is the odds, $p/(1 - p)$, and not $p$."
                ),
                OTHER_OUTCOME.gives(
                    1 - p, f"That is the chance of a 0, and {self.event} is coded 1."
                ),
                *self.slip_traps(lambda eta: logodds.from_odds(exp(eta))),
                LEFT_ON_LINK_SCALE.gives(self.eta, f"{num(self.eta)} is the log of the odds."),
            ],
            hints=[
                *([] if follows else ["The linear predictor is the natural log of the odds."]),
                "The odds are $p/(1 - p)$. Solve that for $p$.",
            ],
            steps=[
                *([] if follows else [self.eta_step()]),
                "The probability is the odds over one plus the odds: "
                f"$p = {written} / (1 + {written}) {equals(p, 3)}$.",
            ],
        )

    def _level_part(self, old: str, new: str) -> AnyPart:
        gap, eta = self.shifts[new] - self.shifts[old], self._log_odds()
        if old == self.baseline:
            step = (
                f"{old} has no row, so it is the baseline. {new} adds {num(gap)} to the log odds."
            )
        else:
            step = (
                f"Neither level is the baseline, so subtract: the log odds differ by "
                f"${num(self.shifts[new])} - {paren(self.shifts[old])} = {num(gap)}$."
            )
        return ask.number(
            "level-ratio",
            f"What is the odds ratio for {new} against {old} (the odds for {new} over those for "
            f"{old}), with `{self.context.numeric.name}` fixed?",
            answer=exp(gap),
            places=2,
            unit="times",
            called=_RATIO,
            routes=[
                *multiplier_routes([(self.shifts[new], 1), (self.shifts[old], -1)]),
                *ratio_routes(eta[old], eta[new]),
            ],
            within=(0, None),
            traps=[
                LEFT_ON_LINK_SCALE.gives(gap, f"{num(gap)} is the log of the odds ratio."),
                WRONG_BASELINE.gives(
                    exp(self.shifts[new]), f"That compares {new} with {self.baseline}, not {old}."
                ),
                REVERSED.gives(exp(-gap), f"That has the odds for {old} on top."),
                ODDS_AS_PROBABILITY.gives(
                    logodds.from_odds(exp(eta[new])) / logodds.from_odds(exp(eta[old])),
                    "That is a ratio of two probabilities. Divide the odds instead.",
                ),
            ],
            hints=[
                "Find the difference in log odds. The level with no row has a coefficient of 0."
            ],
            steps=[step, f"A difference of logs is the log of a ratio: ${power(gap, 2)}$."],
        )

    def _slope_part(self, increase: int) -> AnyPart:
        numeric, b = self.context.numeric, self.slope
        gap, rise = b * increase, counted(increase, numeric.one_unit)
        compounds = f"Each {numeric.one_unit} multiplies the odds again, so the effect compounds."
        return ask.number(
            "slope-ratio",
            f"By what factor are the odds of {self.event} multiplied when `{numeric.name}` rises "
            f"by {rise} and nothing else changes?",
            answer=exp(gap),
            places=2,
            unit="times",
            called=_RATIO,
            routes=[*multiplier_routes([(b, increase)]), *ratio_routes(self.eta, self.eta + gap)],
            within=(0, None),
            traps=[
                LEFT_ON_LINK_SCALE.gives(gap, f"{num(gap)} is the change in the log odds."),
                ONE_UNIT.gives(exp(b), f"That is for one {numeric.one_unit}, not {rise}."),
                NOT_COMPOUNDED.gives(1 + increase * (exp(b) - 1), compounds),
            ],
            hints=["Find the change in the log odds, and then undo the log."],
            steps=[
                rf"The log odds change by ${increase} \times {paren(b)} = {num(gap)}$.",
                f"So the odds are multiplied by ${power(gap, 2)}$.",
            ],
        )

    def _moved_part(self, p: Decimal, level: str) -> AnyPart:
        setting, b = self.context, self.shifts[level]
        old_odds = worked(p) / (1 - p)
        new_odds = old_odds * worked(b).exp()
        odds = new_odds.value
        answer = logodds.from_odds(odds)
        # Enough places for the odds as printed to give the key.
        places = next(
            (
                n
                for n in range(4, 12)
                if rounded(logodds.from_odds(rounded(odds, n)), 3) == rounded(answer, 3)
            ),
            12,
        )
        shown = rounded(odds, places)
        return ask.number(
            "moved",
            f"Another {setting.case}, with `{setting.factor.name}` = {self.baseline}, has a "
            f"predicted probability of {num(p)}. What would its probability be with "
            f"`{setting.factor.name}` = {level} and the same `{setting.numeric.name}`?",
            answer=answer,
            places=3,
            unit="",
            called=self.probability_names,
            routes=[new_odds / (1 + new_odds), *logodds.logistic_routes(old_odds.ln() + b)],
            within=(0, 1),
            traps=[
                RATIO_OF_RISKS.gives(
                    fraction(p) * exp(b),
                    f"$e^{{{num(b)}}}$ multiplies the odds. Turn {num(p)} into odds first.",
                ),
                ODDS_AS_PROBABILITY.gives(
                    odds, "Those are the new odds. Turn them into a probability."
                ),
                REVERSED.gives(
                    logodds.from_odds(logodds.odds(p) / exp(b)),
                    f"The move is to {level}, so multiply by its odds ratio and do not divide.",
                ),
            ],
            hints=["An odds ratio acts on odds: go to odds, multiply, and come back."],
            steps=[
                rf"The new odds are the old odds times the odds ratio: ${frac(p, 1 - p)} \times "
                f"e^{{{num(b)}}} {equals(odds, places)}$.",
                "The probability is the odds over one plus the odds: "
                f"${frac(shown, 1 + shown)} {equals(logodds.from_odds(shown), 3)}$.",
            ],
        )

    def _cutoff_part(self, cutoff: Decimal) -> AnyPart:
        name, b = self.context.numeric.name, self.slope
        start, logit = self.intercept + self.shifts[self.level], logodds.logit(cutoff)
        log_odds = rf"\ln({num(cutoff)}/{num(1 - cutoff)})"

        def reaching(eta: Exact, start: Decimal = start) -> Exact:
            return (fraction(eta) - fraction(start)) / fraction(b)

        logits = [
            (worked(cutoff) / (1 - cutoff)).ln(),
            worked(cutoff).ln() - worked(1 - cutoff).ln(),
        ]
        shift = "" if self.level == self.baseline else f" {signed(self.shifts[self.level])}"
        return ask.number(
            "crossing",
            f"At what value of `{name}` is the predicted probability {num(cutoff)}"
            f"{f' for {self.those(self.level)}' if self.effects else ''}?",
            answer=reaching(logit),
            places=1,
            unit=f"{self.context.numeric.one_unit}s",
            called=self.context.numeric.called,
            routes=[(route - start) / b for route in logits],
            within=(0 if reaching(logit) > 0 else None, None),
            traps=[
                ODDS_AS_PROBABILITY.gives(
                    reaching(ln(cutoff)),
                    f"There the odds are {num(cutoff)}. Turn the probability into odds first.",
                ),
                OMITTED_LEVEL.gives(
                    reaching(logit, self.intercept), f"That is for {self.baseline}, the baseline."
                ),
            ],
            hints=["Turn the probability into log odds, and set the linear predictor equal to it."],
            steps=[
                f"The log odds must be ${log_odds} {equals(logit, 4)}$.",
                f"Call the value $x$. Then ${num(self.intercept)} {signed(b)}x{shift} = "
                f"{log_odds}$.",
                f"So $x = {frac(f'{log_odds} {signed(-start)}', b)} {equals(reaching(logit), 1)}$.",
            ],
        )

    def _written_part(self, level: str) -> AnyPart:
        numeric, b = self.context.numeric, self.shifts[level]
        chance = {k: percent(logodds.from_odds(exp(v)), 1) for k, v in self._log_odds().items()}
        return ask.written(
            "explain",
            f'A draft report says: "The chance of {self.event} is {higher_or_lower(b)} for '
            f'{self.those(level)} than for {self.those(self.baseline)}." '
            "Correct this for a manager, with an example.",
            answer=f"It is the odds that are {higher_or_lower(b)}, other things being equal. Odds "
            "are the chance that something happens divided by the chance that it does not. The "
            "chance itself changes by a smaller percentage, which depends on where it starts. For "
            f"example, when {numeric.subject} is {num(self.value)} "
            f"{numeric.one_unit}{'' if self.value == 1 else 's'}, the chance of {self.event} is "
            f"about {chance[level]} for {self.those(level)} and {chance[self.baseline]} for "
            f"{self.those(self.baseline)}.",
            checklist=[
                "Says that the percentage applies to the odds, and explains odds in plain words.",
                "Says that the change in the chance depends on where it starts.",
                f"Gives two chances at the same `{numeric.name}`, such as {chance[level]} and "
                f"{chance[self.baseline]}.",
            ],
            hints=["What does the exponential of a logistic coefficient multiply?"],
            marks=3,
        )
