from decimal import Decimal
from fractions import Fraction
from itertools import pairwise
from random import Random
from typing import Literal

from examdrill.author import Level, Misconception, NumberDraft, Page, Problem, Unit, Worked
from examdrill.author import exact, fmt, given, mock_step, pick, plot, require, worked
from examdrill_bank.common.businesses.setting import Setting, draw_setting, setting_field
from examdrill_bank.common.businesses.targets import Quantity
from examdrill_bank.common.mistakes import IGNORED_INTERACTION, LEFT_ON_LINK_SCALE
from examdrill_bank.common.scenarios import fitted_glm as glm
from examdrill_bank.common.scenarios.fitted_glm import OMITTED_LEVEL, FittedModel, Slip
from examdrill_bank.common.scenarios.glm_settings import MEANS, MeanName
from examdrill_bank.common.statistics.multipliers import Term, multiplier_routes, ratio_routes
from examdrill_bank.common.statistics.multipliers import percent_change
from examdrill_bank.glm._log_link import change_part, changing, higher_or_lower
from examdrill_bank.glm._misconceptions import ONE_UNIT, REVERSED

ALONE = Misconception("interaction-as-slope", "Taking the interaction for the whole slope")
AS_SHIFT = Misconception("interaction-as-shift", "Not multiplying the interaction by the predictor")
EFFECT_AS_SLOPE = Misconception(
    "level-effect-as-slope", "Adding a level's coefficient to the slope"
)
BASELINE_SLOPE = Misconception("interaction-for-baseline", "Giving the baseline an interaction")
SIGN_SLIP = Misconception("sign-slip", "Losing a sign in solving")

# Where a level's line meets the baseline's, in thousandths of the data's range: near an end, or
# past one, so that the levels keep their natural order over most of the data.
MEETINGS = ((-400, -100), (100, 300), (700, 900), (1100, 1400))


class Interaction(FittedModel):
    """Find each group's slope and prediction when a numeric predictor interacts with a factor."""

    title = "A model with an interaction"
    catches = (IGNORED_INTERACTION,)
    serves = ("pa.4.3", "srm.2.6", "srm.2.5")
    mock_steps = (
        mock_step("slope"),
        mock_step("prediction", serves="srm.2.6"),
        mock_step("crossing", "hard"),
    )

    interactions: dict[str, Decimal] = given(
        'The interaction coefficient of each level in effects, as in {"Urban": -0.02}. The '
        "case must be at one of these levels, and its coefficient must not be 0."
    )
    increase: int = given(
        "With a log link, ask about a rise of this many units in the numeric predictor.", default=1
    )
    link: Literal["identity", "log"] = given("The link function.", default="identity")
    task: Literal["slopes", "gap", "crossing"] = given(
        "Also ask for the baseline's slope ('slopes'), the gap from the baseline ('gap', with the "
        "identity link only), or where the two lines meet ('crossing').",
        default="slopes",
    )
    setting: MeanName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> "Interaction":
        is_log = level == "hard"
        name = draw_setting(rng, MEANS, lambda s: is_log or s.target.unit.is_money)
        s, places = MEANS[name], glm.PLACES if is_log else 2
        baseline, *others = rng.sample(s.factor.levels, 2 if level == "easy" else 3)
        (low, high), risk = s.numeric.span, s.factor.levels.index
        # Over a single unit, a small coefficient is all but equal to its percentage change.
        increase = rng.randint((high - low) // 3, (high - low) // 2) if is_log else 1
        rows = ["intercept", "slope", *["effect"] * len(others), *["interaction"] * len(others)]

        def model() -> Interaction:
            typical = Fraction(glm.draw_between(rng, s.target.typical, "0.01"))
            centre, size = (exact.ln(typical), Fraction(1)) if is_log else (typical, typical)
            slope = size * Fraction(glm.draw_between(rng, s.target.slopes[s.numeric]))
            extra, meets = {}, {}
            for k in sorted(others):
                place = Fraction(rng.randint(*rng.choice(MEETINGS)), 1000)
                sign = 1 if (risk(k) > risk(baseline)) == (2 * place < 1) else -1
                extra[k] = exact.rounded(sign * abs(slope) * rng.randint(35, 65) / 100, places)
                meets[k] = low + place * (high - low)
            least = {"interaction": min(map(abs, extra.values()))}
            return cls(
                intercept=exact.rounded(centre - slope * exact.mean([low, high]), places),
                slope=exact.rounded(slope, places),
                value=glm.draw_value(rng, s),
                effects={k: exact.rounded(-Fraction(extra[k]) * meets[k], places) for k in extra},
                interactions=extra,
                baseline=baseline,
                group=others[0],
                errors=glm.draw_errors(rng, s, rows, least, places),
                increase=increase,
                link="log" if is_log else "identity",
                task="slopes" if level == "easy" else "gap" if level == "medium" else "crossing",
                setting=name,
            )

        def is_clear(drawn: Interaction) -> bool:
            ends = (drawn.eta_at(x, k).value for x in (low, high) for k in drawn.shifts)
            apart = 10 * abs(drawn.value - drawn.crossing).value > high - low
            thirds = low + (high - low) // 3, high - (high - low) // 3
            in_order = all(
                drawn.eta_at(x, a).value < drawn.eta_at(x, b).value
                for a, b in pairwise(sorted(drawn.shifts, key=risk))
                for x in thirds
            )
            return apart and in_order and (drawn.crossing.value > 1 if is_log else min(ends) > 100)

        return pick.draw_until(model, is_clear)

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
    def crossing(self) -> Worked:
        """Where the case's level meets the baseline."""
        return worked(-self.shifts[self.level]) / self.extra_slope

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
            glm.require_modest("increase", self.extra_slope * self.increase)
            glm.require_modest("interactions", self.extra_slope, self.extra_slope * self.value)
            require(self.task != "gap", "task", "can be 'gap' only with the identity link")
        else:
            require(self.increase == 1, "increase", "needs the log link")

    def pose(self) -> Problem:
        s = self.context
        page = Page()
        page.say(f"{s.story} {self.predictors()}")
        page.say(
            self.summary(s.target.family if self.link == "log" else "gaussian", self.link, "*")
        )
        slope = worked(self.slope)
        if self.task == "slopes":
            slope = self._slope(page, self.baseline, slope)
        slope = self._slope(page, self.level, slope + self.extra_slope)
        prediction = self._predict(page, slope)
        if self.task == "gap":
            self._gap(page, prediction)
            self._describe_gap(page)
        elif self.task == "crossing":
            self._cross(page)
            self._explain(page)
        else:
            self._compare_trends(page)
        self._review(page)
        return page.problem()

    def _slope(self, page: Page, level: str, slope: Worked) -> Worked:
        """Ask for a level's slope, or under a log link for the percentage change that it makes."""
        name = "baseline-slope" if level == self.baseline else "slope"
        if self.link == "log":
            self._percentage_slope(page, name, level, slope)
            return slope
        target, numeric = self.context.target, self.context.numeric
        step = numeric.one_unit
        steps = step, f"extra {step}", f"{step} of {numeric.words.split()[-1]}", numeric.increment
        unit = Unit(target.unit.name, also=tuple(f"per {words}" for words in steps))
        part = page.number(name, slope, unit=unit, change="signed")
        part.work(int(level != self.baseline))
        in_unit = f"{target.in_unit}," if target.in_unit else ""
        part.ask(f"""For {self.those(level)}, by how much does the {target.outcome} change{in_unit}
            when `{numeric.name}` rises by 1 {step}? A fall is negative.""")
        part.called("slope", *changing(target))
        self._find_slope(part, level, slope)
        for mistake, slipped, why in self._slope_slips(level):
            part.trap(mistake, slipped, why)
        return part.answer

    def _percentage_slope(self, page: Page, name: str, level: str, slope: Worked) -> None:
        s, k, before = self.context, self.increase, self.eta_at(self.value, level)
        unit, rise = s.numeric.one_unit, fmt.counted(k, s.numeric.one_unit)
        gap, extra = k * slope.result(), self.interactions.get(level, Decimal(0))
        routes = multiplier_routes([(self.slope + extra, k)]) + ratio_routes(before, before + gap)
        routes += multiplier_routes([(self.slope, k), (extra, k)])
        with change_part(page, name, s.target, gap, routes) as part:
            part.ask(f"""For {self.those(level)}, by what percentage does the {s.target.outcome}
                change when `{s.numeric.name}` rises by {rise}?""")
            part.work(2)
            self._find_slope(part, level, slope)
            if k > 1:
                part.add(f"Over {rise}, the log mean changes by ${gap:=}$.")
            for mistake, slipped, why in self._slope_slips(level):
                # Several units of a level's coefficient would be an absurd percentage.
                if k == 1 or mistake != EFFECT_AS_SLOPE:
                    part.trap(mistake, percent_change(k * slipped), why)
            part.trap(ONE_UNIT, percent_change(slope.value), f"That is for one {unit}, not {rise}.")

    def _predict(self, page: Page, slope: Worked) -> Worked:
        target, is_log = self.context.target, self.link == "log"
        mean, places = self._start + slope * self.value, None
        if is_log:
            mean, places = self.eta.result().exp(), target.places
        least = 0 if mean.value > 0 else None
        part = page.number(
            "prediction", mean, places=places, unit=target.unit, within=(least, None)
        )
        part.ask(f"What is the {target.outcome} for {self.case()}{target.in_unit}?")
        part.called(*target.called)
        part.work(2)
        part.hint("Four rows apply. Two of them are multiplied by the numeric predictor.")
        part.step(self.eta_step())
        for mistake, eta, why in self.slips():
            part.trap(mistake, eta.exp() if is_log else eta, why)
        if is_log:
            part.route(*multiplier_routes(self.eta_terms))
            part.step(rf"Undo the log link: $\mu = {mean:={places}}$.")
            part.trap(LEFT_ON_LINK_SCALE, self.eta, f"{self.eta} is the log of the mean.")
        else:
            part.step("With the identity link, that is the prediction itself.")
        return part.answer

    def _gap(self, page: Page, prediction: Worked) -> None:
        s, level, base, x = self.context, self.level, self.baseline, worked(self.value)
        g, d, dummy = self.shifts[level], self.extra_slope, self.dummy(level)
        gap = prediction - self.eta_at(self.value, base)
        part = page.number("gap", gap, unit=s.target.unit, change="signed")
        part.ask(f"""At that same `{s.numeric.name}`, what is the {s.target.outcome} for {level}
            minus that for {base}{s.target.in_unit}?""")
        part.called("gap", "difference")
        part.hint("The terms that the two levels share cancel. Which are left?")
        part.step(f"Only the two rows for {level} do not cancel: ${g + d * x:=}$.")
        part.trap(
            IGNORED_INTERACTION, g, f"`{dummy}` is the gap only where `{s.numeric.name}` is 0."
        )
        part.trap(AS_SHIFT, g + d, f"The interaction is a slope: multiply it by {x}.")
        part.trap(OMITTED_LEVEL, d * x, f"The lines also start apart, by `{dummy}`.")
        part.trap(REVERSED, -gap, f"That is {base} minus {level}.")

    def _cross(self, page: Page) -> None:
        s, x, g = self.context, self.crossing, worked(self.shifts[self.level])
        unit, least = f"{s.numeric.one_unit}s", 0 if x.value > 0 else None
        part = page.number("crossing", x, places=1, unit=unit, within=(least, None))
        part.ask(f"""At what value of `{s.numeric.name}` do {self.level} and {self.baseline} have
            the same {s.target.outcome}?""")
        part.called(*s.numeric.called)
        part.hint("The means are equal where the linear predictors are. Which terms do not cancel?")
        part.step(f"""At a value $x$, the linear predictors differ by
            ${g} {fmt.signed(self.extra_slope)}x$.""")
        part.step(f"That is 0 at $x = {x:=1}$.")
        part.trap(IGNORED_INTERACTION, exact.ratio(-g.value, self.slope))
        part.why(f"""The {fmt.num(self.slope)} is part of both slopes, so it cancels. It is the
            interaction that closes the gap.""")
        part.trap(SIGN_SLIP, -x, f"{g} changes sign as it crosses the equals sign.")

    def _explain(self, page: Page) -> None:
        numeric, outcome = self.context.numeric, self.context.target.outcome
        these, those = self.those(self.level), self.those(self.baseline)
        before, after = ("lower", "higher") if self.extra_slope > 0 else ("higher", "lower")
        own_trend, base_trend = (self._moved(self.slope + d) for d in (self.extra_slope, 0))
        crossing, (low, high) = f"about {self.crossing:1} {numeric.one_unit}s", numeric.span
        claim = "lower" if self.shifts[self.level] < 0 else "higher"
        if low <= self.crossing.value <= high:
            verdict = "holds for only part of that range"
            reason = f"{before} up to {crossing}, where the two meet, and {after} beyond"
        else:
            throughout = before if self.crossing.value > high else after
            verdict = "is right" if throughout == claim else "is the wrong way round"
            reason = f"{throughout} throughout, since the two would meet only at {crossing}"
        part = page.written("explain", marks=3)
        part.work(7)
        part.ask(f"""A manager concludes from `{self.dummy(self.level)}` that the {outcome} is
            {claim} for {these} than for {those} at every `{numeric.name}` from {low} to {high}.
            Reply in plain words: say whether that is so, what that coefficient shows by itself, and
            how each group's figure moves with {numeric.subject}.""")
        part.hint(f"Work out the gap where `{numeric.name}` is {low}, and where it is {high}.")
        part.model(f"""Your conclusion {verdict}: the figure for {these} is {reason}. The number
            that you quote gives the gap only when {numeric.subject} is zero, because the two groups
            follow different trends. With each extra {numeric.one_unit}, the {outcome} is
            {own_trend} for {these} and {base_trend} for {those}.""")
        part.point(f"Says that the conclusion {verdict}: {self.level} is {reason}.")
        part.point(f"Says that the coefficient gives the gap only when `{numeric.name}` is 0.")
        part.point(f"""Gives both trends for each extra {numeric.one_unit}: {own_trend} for
            {self.level}, and {base_trend} for {self.baseline}.""")
        part.weak(f"""`{self.dummy(self.level)}` is {fmt.grouped(self.shifts[self.level])}, so the
            {outcome} is {claim} for {these}, holding `{numeric.name}` fixed.""")
        part.why(f"""With an interaction, that coefficient is the gap only where `{numeric.name}` is
            0. It checks neither end of the range, and gives neither trend.""")

    def _compare_trends(self, page: Page) -> None:
        s, own = self.context, self.slope + self.extra_slope
        these, those = self.those(self.level), self.those(self.baseline)
        trends = f"{self._moved(own)} for {these} and {self._moved(self.slope)} for {those}"
        verdict = f"more for {these if abs(own) > abs(self.slope) else those}"
        if abs(own) == abs(self.slope):
            verdict = "equally for both, but in opposite directions"
        part = page.written("trends")
        part.ask(f"""In two or three plain sentences, tell {s.reader} whether {s.numeric.subject}
            matters more for {these} or for {those}, and what the interaction adds to the model.""")
        part.hint("Compare the sizes of the two slopes. What if the model had only one?")
        part.model(f"""It matters {verdict}. With each extra {s.numeric.one_unit}, the
            {s.target.outcome} is {trends}. The interaction lets each group have its own trend,
            where a simpler model would force one trend on all.""")
        part.point(f"Says that it matters {verdict}, with both trends: {trends}.")
        part.point("Says that the interaction lets the trend differ from group to group.")
        part.weak(f"""The interaction shows that for {these} the {s.target.outcome} is
            {self._moved(self.extra_slope)} with each extra {s.numeric.one_unit}.""")
        part.why("That is only the difference between the two trends. It compares no groups.")

    def _describe_gap(self, page: Page) -> None:
        s, (low, high), shift = self.context, self.context.numeric.span, self.shifts[self.level]
        these, those = self.those(self.level), self.those(self.baseline)
        first, last = (shift + self.extra_slope * x for x in (low, high))
        verdict = "widens" if abs(last) > abs(first) else "narrows"
        if first * last < 0:
            verdict = "closes and then reverses"
        start, end = (fmt.counted(x, s.numeric.one_unit) for x in (low, high))
        ends = f"{self._moved(first)} at {start} and {self._moved(last)} at {end}"
        part = page.written("one-figure")
        part.ask(f"""A report is to quote one figure for the gap in {s.target.outcome} between
            {these} and {those}. In three plain sentences, tell {s.reader} what happens to that gap
            as `{s.numeric.name}` goes from {low} to {high}, and what you would report.""")
        part.hint("Work out the gap at each end of the range.")
        part.model(f"""The gap {verdict} as {s.numeric.subject} rises. Compared with {those}, the
            figure for {these} is {ends}. One number would hide that, so I would report the gap at a
            low and a high value, or plot both groups.""")
        part.point(f"Says that the gap {verdict}: {self.level} is {ends}.")
        part.point(f"Advises showing the gap at more than one value of `{s.numeric.name}`.")
        part.weak(f"""Quote `{self.dummy(self.level)}`: the figure is {self._moved(shift)} for
            {these}.""")
        part.why(f"""That is the gap only where `{s.numeric.name}` is 0. The interaction changes it
            with every {s.numeric.one_unit}.""")

    def _review(self, page: Page) -> None:
        numeric = self.context.numeric
        xs: list[int | Decimal] = [*numeric.span, self.value]
        own, base = (
            [(x, self.eta_at(x, level).value) for x in (min(xs), max(xs))]
            for level in (self.level, self.baseline)
        )
        scale = "Log of the mean" if self.link == "log" else "Mean"
        across = plot.axis_over(numeric.name, xs)
        up = plot.axis_over(scale, [y for _, y in own + base])
        lines = plot.line(own, "solid", self.level), plot.line(base, "dashed", self.baseline)
        dot = plot.dots([(self.value, self.eta.value)])
        caption = "The interaction gives each level its own slope. The dot marks the prediction."
        page.review(plot.chart(caption, across, up, [*lines, dot]))
        start, slope = worked(self._start), worked(self.slope + self.extra_slope)
        page.check(f"""{self.level} has a line of its own, with intercept {start} and slope {slope}.
            It gives the same linear predictor: ${start + slope * self.value:=}$.""")

    def eta_at(self, value: Decimal | int, level: str) -> Worked:
        eta = super().eta_at(value, level)
        return eta if level == self.baseline else eta + worked(self.interactions[level]) * value

    def slips(self) -> list[Slip]:
        d, term, dummy = self.extra_slope, self._term(self.level), self.dummy(self.level)
        without, x = self.eta - d * self.value, fmt.num(self.value)
        own_start = f"{self.level} has its own intercept too: add `{dummy}`."
        return [
            Slip(IGNORED_INTERACTION, without, f"The row `{term}` applies here too."),
            Slip(AS_SHIFT, without + d, f"`{term}` is a slope: multiply it by {x}."),
            Slip(OMITTED_LEVEL, self.eta - self.shifts[self.level], own_start),
        ]

    def _find_slope(self, part: NumberDraft, level: str, slope: Worked) -> None:
        name = self.context.numeric.name
        part.hint(f"Collect every coefficient that multiplies `{name}` for this level.")
        if level == self.baseline:
            part.step(f"{level} is the baseline, so its slope is that of `{name}`: {slope}.")
        else:
            part.step(f"Add `{self._term(level)}` to the baseline's slope: ${slope:=}$.")

    def _slope_slips(self, level: str) -> list[tuple[Misconception, Decimal, str]]:
        b, d, term, base = self.slope, self.extra_slope, self._term(self.level), self.baseline
        if level == base:
            return [(BASELINE_SLOPE, b + d, f"`{term}` applies only to {self.level}.")]
        no_tilt = f"`{self.dummy(level)}` moves the line up or down; it does not tilt it."
        return [
            (IGNORED_INTERACTION, b, f"That is for {base}, the baseline. Each level has its own."),
            (ALONE, d, f"`{term}` is only the difference from the slope for {base}."),
            (EFFECT_AS_SLOPE, b + self.shifts[level], no_tilt),
        ]

    def _moved(self, by: Decimal) -> str:
        """What adding this to the linear predictor does to the mean."""
        if self.link == "log":
            return higher_or_lower(by, 1)
        size = fmt.money(abs(by)) if self.context.target.unit.is_money else fmt.num(abs(by))
        return f"{size} {'lower' if by < 0 else 'higher'}"

    def _term(self, level: str) -> str:
        return f"{self.context.numeric.name}:{self.dummy(level)}"

    @property
    def _start(self) -> Decimal:
        """The intercept of the case's own line."""
        return self.intercept + self.shifts[self.level]
