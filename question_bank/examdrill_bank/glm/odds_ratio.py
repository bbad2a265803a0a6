from decimal import Decimal
from fractions import Fraction
from random import Random
from typing import Self

from examdrill.author import Level, Misconception, NumberDraft, Page, Problem, Worked
from examdrill.author import exact, fmt, given, mock_step, require, table, worked
from examdrill_bank.common.businesses.setting import Setting, draw_setting, setting_field
from examdrill_bank.common.businesses.targets import Event
from examdrill_bank.common.mistakes import LEFT_ON_LINK_SCALE, ODDS_AS_PROBABILITY, OTHER_OUTCOME
from examdrill_bank.common.scenarios.fitted_glm import OMITTED_LEVEL, FittedModel, draw_fit
from examdrill_bank.common.scenarios.glm_settings import EVENTS, EventName
from examdrill_bank.common.statistics import odds as logodds
from examdrill_bank.common.statistics.multipliers import multiplier_routes, ratio_routes
from examdrill_bank.glm._log_link import higher_or_lower
from examdrill_bank.glm._misconceptions import NOT_COMPOUNDED, ONE_UNIT, REVERSED, WRONG_BASELINE

RATIO_OF_RISKS = Misconception("odds-ratio-as-risk-ratio", "Scaling a probability by an odds ratio")


class OddsRatio(FittedModel):
    """Go from logistic coefficients to odds, odds ratios and probabilities."""

    title = "Reading a logistic regression"
    catches = (LEFT_ON_LINK_SCALE,)
    serves = ("pa.4.3", "srm.2.6", "srm.2.3")
    mock_steps = (
        mock_step("probability", serves="srm.2.6"),
        mock_step("moved", "medium", reword={"Another": "One"}),
        mock_step("slope-ratio", "medium", serves="srm.2.3"),
        mock_step("level-ratio", "hard", serves="srm.2.3"),
        mock_step("crossing", "hard", serves="srm.2.6"),
    )

    increase: int | None = given(
        "Ask about a rise of this many units in the numeric predictor.", default=None
    )
    known: Decimal | None = given(
        "A baseline case's probability; ask for it at another level in effects.", default=None
    )
    cutoff: Decimal | None = given(
        "Ask which value of the numeric predictor gives this probability.", default=None
    )
    setting: EventName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        name = draw_setting(rng, EVENTS)
        setting, is_medium = EVENTS[name], level == "medium"
        fit = draw_fit(rng, setting, logodds.logit, at_baseline=0.3 if is_medium else 0)
        low, high = setting.numeric.span
        # A stated probability is one that the model gives within the predictor's range.
        at_baseline = fit["intercept"] + fit["slope"] * rng.randint(low + 2, high - 2)
        at_level = at_baseline + fit["effects"].get(fit["group"], 0)
        return cls(
            **fit,
            increase=rng.randint(3, (high - low) // 2) if is_medium else None,
            known=exact.rounded(logodds.logistic(at_baseline), 2) if is_medium else None,
            cutoff=exact.rounded(logodds.logistic(at_level), 2) if level == "hard" else None,
            setting=name,
        )

    @property
    def context(self) -> Setting[Event]:
        return EVENTS[self.setting]

    @property
    def event(self) -> str:
        return self.context.target.outcome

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
        levels, is_guided = self.contrasted, not (self.known or self.cutoff)
        page = Page()
        page.say(f"""{self.context.story} The target is 1 for {self.event} and 0 otherwise.
            {self.predictors()}""")
        page.say(self.summary("binomial", "logit"))
        self._probability(page, self._odds(page) if is_guided else None)
        if self.increase or not levels:
            self._slope_ratio(page)
        if self.known:
            self._move(page, self.known, levels[-1])
        elif levels and is_guided:
            self._level_ratio(page, self.baseline, levels[0])
        elif len(levels) > 1:
            self._level_ratio(page, levels[1], levels[0])
        if self.cutoff:
            self._crossing(page, self.cutoff)
        if self.cutoff and levels:
            self._explain(page, levels[0])
        elif self.known and len(set(self.shifts.values())) == len(self.shifts):
            self._aim_by_group(page)
        elif self.slope:
            self._aim_by_value(page)
        self._review(page)
        return page.problem()

    def _odds(self, page: Page) -> Worked:
        odds = self.eta.result().exp()
        part = page.number("odds", odds, places=3, unit="times", within=(0, None))
        part.work(2)
        part.ask(f"For {self.case()}, what are the odds of {self.event}, as a single number?")
        part.called("odds", f"odds of {self.event}")
        part.route(*multiplier_routes(self.eta_terms))
        part.hint("With a logit link, the linear predictor is the natural log of the odds.")
        part.step(self.eta_step(), f"That is the log odds, so the odds are ${odds:=3}$.")
        part.trap(LEFT_ON_LINK_SCALE, self.eta, f"{self.eta} is the log of the odds.")
        part.trap(ODDS_AS_PROBABILITY, _chance(odds))
        part.why("That is the probability $p$. The odds are $p/(1 - p)$.")
        for mistake, eta, why in self.slips():
            part.trap(mistake, eta.exp(), why)
        return part.answer.shown(f"{odds:tex}")

    def _probability(self, page: Page, earlier: Worked | None) -> None:
        odds, case = self.eta.result().exp(), self.case()
        if earlier is not None:
            odds, case = earlier, f"that {self.context.case}"
        p = _chance(odds)
        part = self._probability_part(page, "probability", p)
        part.ask(f"What is the probability of {self.event} for {case}?")
        part.route(1 / (1 + worked(-self.eta.value).exp()))
        part.route(*map(_chance, multiplier_routes(self.eta_terms)))
        if earlier is None:
            part.hint("The linear predictor is the natural log of the odds.")
            part.work(2)
            part.step(self.eta_step())
        part.hint("The odds are $p/(1 - p)$. Solve that for $p$.")
        part.step(f"The probability is the odds over one plus the odds: $p = {p:=3}$.")
        part.trap(ODDS_AS_PROBABILITY, odds, f"${odds:tex}$ is the odds, $p/(1 - p)$, and not $p$.")
        part.trap(
            OTHER_OUTCOME, 1 - p, f"That is the chance of a 0, and 1 stands for {self.event}."
        )
        for mistake, eta, why in self.slips():
            part.trap(mistake, logodds.logistic(eta.value), why)
        part.trap(LEFT_ON_LINK_SCALE, self.eta, f"{self.eta} is the log of the odds.")

    def _slope_ratio(self, page: Page) -> None:
        numeric, k, b = self.context.numeric, self.increase or 1, worked(self.slope)
        unit, rise = numeric.one_unit, fmt.counted(k, numeric.one_unit)
        gap = k * b
        ratio = gap.result().exp()
        part = _ratio_part(page, "slope-ratio", ratio)
        part.ask(f"""By what factor are the odds of {self.event} multiplied when `{numeric.name}`
            rises by {rise} and nothing else changes?""")
        part.called("factor", "multiplier")
        part.route(*multiplier_routes([(self.slope, k)]), *ratio_routes(self.eta, self.eta + gap))
        part.hint("Find the change in the log odds, and then undo the log.")
        part.step(f"The log odds change by ${gap:=}$.")
        part.step(f"So the odds are multiplied by ${ratio:=2}$.")
        part.trap(LEFT_ON_LINK_SCALE, gap, f"{gap} is the change in the log odds.")
        part.trap(ONE_UNIT, b.exp(), f"That is for one {unit}, not {rise}.")
        part.trap(NOT_COMPOUNDED, 1 + k * (b.exp() - 1))
        part.why(f"Each {unit} multiplies the odds again, so the effect compounds.")

    def _level_ratio(self, page: Page, old: str, new: str) -> None:
        b_old, b_new = self.shifts[old], self.shifts[new]
        before, after = self.eta_at(self.value, old), self.eta_at(self.value, new)
        gap = worked(b_new) - b_old
        ratio = gap.result().exp()
        part = _ratio_part(page, "level-ratio", ratio)
        part.ask(f"""What is the odds ratio for {new} against {old} (the odds for {new} over those
            for {old}), with `{self.context.numeric.name}` fixed?""")
        part.route(*multiplier_routes([(b_new, 1), (b_old, -1)]), *ratio_routes(before, after))
        part.hint("Find the difference in log odds. The level with no row has a coefficient of 0.")
        if old == self.baseline:
            part.step(f"{old} has no row, so it is the baseline. {new} adds {gap} to the log odds.")
        else:
            part.step(f"""Neither level is the baseline, so subtract: the log odds differ by
                ${gap:=}$.""")
        part.step(f"A difference of logs is the log of a ratio: ${ratio:=2}$.")
        part.trap(LEFT_ON_LINK_SCALE, gap, f"{gap} is the log of the odds ratio.")
        part.trap(WRONG_BASELINE, exact.exp(b_new))
        part.why(f"That compares {new} with {self.baseline}, not {old}.")
        part.trap(REVERSED, 1 / ratio, f"That has the odds for {old} on top.")
        part.trap(ODDS_AS_PROBABILITY, self._chance_at(new) / self._chance_at(old))
        part.why("That is a ratio of two probabilities. Divide the odds instead.")

    def _move(self, page: Page, p: Decimal, level: str) -> None:
        s, b = self.context, worked(self.shifts[level])
        old_odds = worked(p) / (1 - p)
        odds = old_odds * b.exp()
        places = _places_for(odds)
        part = self._probability_part(page, "moved", _chance(odds))
        part.work(2)
        part.ask(f"""Another {s.case}, with `{s.factor.name}` = {self.baseline}, has a predicted
            probability of {fmt.num(p)}. What would its probability be with `{s.factor.name}` =
            {level} and the same `{s.numeric.name}`?""")
        part.route(*logodds.logistic_routes(old_odds.ln() + b))
        part.hint("An odds ratio acts on odds: go to odds, multiply, and come back.")
        part.step(f"The new odds are the old odds times the odds ratio: ${odds:={places}}$.")
        shown = exact.rounded(odds.value, places)
        part.step(f"""The probability is the odds over one plus the odds:
            ${worked(shown) / (1 + shown):=3}$.""")
        part.trap(RATIO_OF_RISKS, p * b.exp())
        part.why(f"${b.exp():tex}$ multiplies the odds. Turn {fmt.num(p)} into odds first.")
        part.trap(ODDS_AS_PROBABILITY, odds)
        part.why("Those are the new odds. Turn them into a probability.")
        part.trap(REVERSED, _chance(old_odds / b.exp()))
        part.why(f"The move is to {level}, so multiply by its odds ratio and do not divide.")

    def _crossing(self, page: Page, cutoff: Decimal) -> None:
        numeric, p, b = self.context.numeric, worked(cutoff), self.slope
        start, logit = self.intercept + self.shifts[self.level], (p / (1 - cutoff)).ln()
        x = (logit - start) / b
        unit, least = f"{numeric.one_unit}s", 0 if x.value > 0 else None
        part = page.number("crossing", x, places=1, unit=unit, within=(least, None))
        part.work(2)
        group = f" for {self.those(self.level)}" if self.effects else ""
        part.ask(f"At what value of `{numeric.name}` is the predicted probability {p}{group}?")
        part.called(*numeric.called)
        part.route((p.ln() - worked(1 - cutoff).ln() - start) / b)
        part.hint("Turn the probability into log odds, and set the linear predictor equal to it.")
        part.step(f"The log odds must be ${logit:=4}$.")
        part.step(f"""Call the value $x$. The linear predictor is
            ${fmt.num(start)} {fmt.signed(b)}x$.""")
        if self.level != self.baseline:
            part.add(f"Its first term is the intercept plus `{self.dummy(self.level)}`.")
        part.step(f"The two are equal at $x = {x:=1}$.")
        part.trap(ODDS_AS_PROBABILITY, (p.ln() - start) / b)
        part.why(f"There the odds are {p}. Turn the probability into odds first.")
        part.trap(OMITTED_LEVEL, (logit - self.intercept) / b)
        part.why(f"That is for {self.baseline}, the baseline.")

    def _explain(self, page: Page, level: str) -> None:
        numeric, change = self.context.numeric, higher_or_lower(self.shifts[level])
        these, those = self.those(level), self.those(self.baseline)
        own, base = (fmt.percent(self._chance_at(k), 1) for k in (level, self.baseline))
        unit = numeric.one_unit if self.value == 1 else f"{numeric.one_unit}s"
        claims = {
            "odds": f"The odds of {self.event} are",
            "chance": f"The chance of {self.event} is",
        }
        subject, claim = next(iter(self.shuffled(claims).items()))
        part = page.written("explain", marks=3)
        part.ask(f"""A draft report says: "{claim} {change} for {these} than for {those}." Tell a
            manager in plain words whether that is right, and how the two groups' chances compare
            in general and in one example.""")
        part.hint("What does the exponential of a logistic coefficient multiply?")
        if subject == "odds" or not self.shifts[level]:
            part.model("The draft is right, other things being equal, but it is easy to misread.")
            part.point("Says that the draft is right, and that odds are not the same as a chance.")
        else:
            part.model(f"""The draft is wrong: it is the odds that are {change}, other things being
                equal.""")
            part.point("Says that the draft is wrong, since the percentage applies to the odds.")
        part.model(f"""Odds are the chance that something happens divided by the chance that it does
            not. The chance itself changes by a smaller percentage, which depends on where it
            starts. For example, when {numeric.subject} is {fmt.num(self.value)} {unit}, the chance
            of {self.event} is about {own} for {these} and {base} for {those}.""")
        part.point("Says that the change in the chance depends on where it starts.")
        part.point(f"Gives two chances at the same `{numeric.name}`, such as {own} and {base}.")
        part.weak(f"""Yes, the exponential of the coefficient shows that the risk is {change} for
            {these}.""")
        part.why("""A manager will take "the risk" to be the chance, but the percentage applies to
            the odds. It gives no pair of chances to show the difference.""")

    def _aim_by_value(self, page: Page) -> None:
        s, change = self.context, higher_or_lower(self.slope, 1)
        proposed = self.one_of(("highest", "lowest"))
        riskiest = "highest" if self.slope > 0 else "lowest"
        verdict = "supports" if proposed == riskiest else "goes against"
        part = page.written("plan")
        part.ask(f"""To reach the {s.cases} most at risk of {self.event}, {s.reader} plans to
            start where {s.numeric.subject} is {proposed}. In two or three plain sentences, say
            whether the model supports that, and how much `{s.numeric.name}` matters.""")
        part.hint("The coefficient's sign gives the direction, and its exponential the size.")
        part.model(f"""The model {verdict} the plan: other things being equal, the risk is greatest
            where {s.numeric.subject} is {riskiest}. With each extra {s.numeric.one_unit}, the odds
            of {self.event} (the chance that it happens over the chance that it does not) are
            {change}.""")
        part.point(f"Says that the model {verdict} the plan, and which way the risk moves.")
        part.point(f"""Gives the size: odds {change} for each extra {s.numeric.one_unit}, or two
            chances at different values.""")
        part.weak(f"""Each extra {s.numeric.one_unit} changes the probability of {self.event} by
            {fmt.num(self.slope)}, so `{s.numeric.name}` matters.""")
        part.why("""That is the change in the log odds, not in the probability, and it gives no
            advice.""")

    def _aim_by_group(self, page: Page) -> None:
        s, base = self.context, self.those(self.baseline)
        *_, second, top = sorted(self.shifts, key=self.shifts.__getitem__)
        proposed = self.one_of((second, top))
        verdict = "supports" if proposed == top else "goes against"
        change = higher_or_lower(self.shifts[top] - self.shifts[second])
        gap = f"{change} for {self.those(top)} than for {self.those(second)}"
        part = page.written("plan")
        part.ask(f"""To reach the {s.cases} most at risk of {self.event}, {s.reader} plans to
            start with {self.those(proposed)}. In two or three plain sentences, say whether the
            model supports that, and how far apart the two riskiest groups are.""")
        part.hint("Rank every level by its coefficient, including the one that has no row.")
        part.model(f"""The model {verdict} the plan: among {s.cases} that are otherwise alike, the
            risk is greatest for {self.those(top)}. The odds of {self.event} (the chance that it
            happens over the chance that it does not) are {gap}, the next group.""")
        part.point(f"Says that the model {verdict} the plan, since {top} is the riskiest level.")
        part.point(f"Gives the gap: odds {gap}, or their two chances at one `{s.numeric.name}`.")
        level = self.contrasted[0]
        part.weak(f"""`{self.dummy(level)}` is {fmt.num(self.shifts[level])}, which is that group's
            extra probability of {self.event}.""")
        part.why(f"""That number is a gap in log odds from {base}, not a probability. It ranks no
            groups and gives no advice.""")

    def _review(self, page: Page) -> None:
        if self.effects:
            etas = {level: self.eta_at(self.value, level) for level in self.shifts}
            rows = [
                [level, f"{eta}", f"{eta.exp():3}", fmt.num(self._chance_at(level), 3)]
                for level, eta in etas.items()
            ]
            caption = f"Each level at `{self.context.numeric.name}` = {fmt.num(self.value)}."
            page.review(table(["Level", "Log odds", "Odds", "Probability"], rows, caption=caption))
        side = "above" if self.eta.value > 0 else "below" if self.eta else "exactly"
        page.check(f"""In part (a) the log odds, {self.eta}, are {side} 0. So the odds must be
            {side} 1, and the probability {side} 0.5.""")

    def _probability_part(self, page: Page, name: str, p: Worked) -> NumberDraft:
        part = page.share(name, p, places=3)
        part.called("probability", "prob", "chance", "P(Y=1)", "P(Y = 1)")
        part.called(f"probability of {self.event}", f"P({self.context.target.name})")
        return part

    def _chance_at(self, level: str) -> Fraction:
        return logodds.logistic(self.eta_at(self.value, level).value)


def _ratio_part(page: Page, name: str, ratio: Worked) -> NumberDraft:
    part = page.number(name, ratio, places=2, unit="times", within=(0, None))
    part.called("odds ratio", "OR", "ratio")
    return part


def _chance(odds: Worked) -> Worked:
    return odds / (1 + odds)


def _places_for(odds: Worked) -> int:
    """Enough places for the odds as printed to give the same probability to three."""
    key = f"{_chance(odds):3}"
    printed = {places: worked(exact.rounded(odds.value, places)) for places in range(4, 12)}
    return next((places for places, shown in printed.items() if f"{_chance(shown):3}" == key), 12)
