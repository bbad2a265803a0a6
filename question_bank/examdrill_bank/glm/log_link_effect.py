from decimal import Decimal
from random import Random
from typing import Literal, Self

from examdrill.author import Level, Misconception, Page, Problem, Worked
from examdrill.author import exact, fmt, given, mock_step, require, table, worked
from examdrill_bank.common.businesses.setting import Setting, draw_setting, setting_field
from examdrill_bank.common.businesses.targets import Quantity
from examdrill_bank.common.mistakes import LEFT_ON_LINK_SCALE
from examdrill_bank.common.scenarios.fitted_glm import FittedModel, draw_fit
from examdrill_bank.common.scenarios.glm_settings import MEANS, MeanName
from examdrill_bank.common.statistics.multipliers import multiplier_routes, ratio_routes
from examdrill_bank.common.statistics.multipliers import percent_change
from examdrill_bank.glm._log_link import AS_PERCENT, change_part, higher_or_lower
from examdrill_bank.glm._misconceptions import NOT_COMPOUNDED, ONE_UNIT, REVERSED, WRONG_BASELINE

KEPT = Misconception("kept-coefficient", "Keeping a coefficient when the baseline moves")


class LogLinkEffect(FittedModel):
    """Predict from a log-link GLM, and turn its coefficients into percentage changes."""

    title = "Reading a GLM with a log link"
    catches = (AS_PERCENT,)
    serves = ("pa.4.3", "srm.2.6", "srm.2.3")
    mock_steps = (
        mock_step("prediction", "medium", serves="srm.2.6"),
        mock_step("slope-change", "medium", serves="srm.2.3"),
        mock_step("level-change", "medium", serves="srm.2.3"),
        mock_step("relevelled", "hard", serves="srm.2.3"),
        mock_step("combined-change", "hard"),
    )

    increase: int | None = given(
        "Ask about a rise of this many units in the numeric predictor.", default=None
    )
    task: Literal["baseline", "contrast", "relevel"] = given(
        "'baseline' compares a level with the baseline, 'contrast' compares two other levels, "
        "and 'relevel' moves the baseline. The last two need two levels or more in effects.",
        default="baseline",
    )
    setting: MeanName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        name = draw_setting(rng, MEANS)
        low, high = MEANS[name].numeric.span
        return cls(
            **draw_fit(rng, MEANS[name], exact.ln, at_baseline=0.4 if level == "medium" else 0),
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
        page = Page()
        page.say(f"{self.context.story} {self.predictors()}")
        page.say(self.summary(self.context.target.family, "log"))
        if self.task == "baseline":
            self._predict(page, self._linear_predictor(page))
            if self.effects:
                self._move_level(page, self.baseline, self.contrasted[0])
            if self.increase or not self.effects:
                self._raise_numeric(page)
            if self.slope:
                self._check_draft(page)
        elif self.task == "contrast":
            self._predict(page)
            self._raise_numeric(page)
            self._move_level(page, *self.contrasted[:2])
            if len(set(self.shifts.values())) == len(self.shifts):
                self._rank_groups(page)
        else:
            new_baseline, other = self.contrasted[:2]
            self._relevel(page, new_baseline, other)
            self._move_both(page, new_baseline)
            self._explain(page, other)
        self._review(page)
        return page.problem()

    def _linear_predictor(self, page: Page) -> Worked:
        part = page.number("linear-predictor", self.eta, unit="")
        part.ask(f"What is the linear predictor for {self.case()}?")
        part.called("linear predictor", "eta", "log mean", "log(mu)", "ln(mu)")
        part.hint("Start from the intercept, and add each term that applies to this case.")
        part.step(self.eta_step())
        for mistake, eta, why in self.slips():
            part.trap(mistake, eta, why)
        return part.answer

    def _predict(self, page: Page, earlier: Worked | None = None) -> None:
        target = self.context.target
        eta, case = self.eta.result(), self.case()
        if earlier is not None:
            eta, case = earlier, f"that {self.context.case}"
        mean, places = eta.exp(), target.places
        part = page.number("prediction", mean, places=places, unit=target.unit, within=(0, None))
        part.ask(f"What is the {target.outcome} for {case}{target.in_unit}?")
        part.called(*target.called)
        part.hint("With a log link, the linear predictor is the natural log of the mean.")
        if earlier is None:
            part.step(self.eta_step())
            part.route(*multiplier_routes(self.eta_terms))
            part.work(2)
        part.step(rf"Undo the log link: $\mu = {mean:={places}}$.")
        part.trap(LEFT_ON_LINK_SCALE, eta, f"{eta} is the log of the mean.")
        for mistake, slipped, why in self.slips():
            part.trap(mistake, slipped.exp(), why)

    def _move_level(self, page: Page, old: str, new: str) -> None:
        s, base, b_old, b_new = self.context, self.baseline, self.shifts[old], self.shifts[new]
        gap = worked(b_new) - b_old
        routes = multiplier_routes([(b_new, 1), (b_old, -1)]) + self._by_predictions(old, gap)
        with change_part(page, "level-change", s.target, gap, routes) as part:
            part.ask(f"""By what percentage does the {s.target.outcome} change when
                `{s.factor.name}` goes from {old} to {new}, with `{s.numeric.name}` fixed?""")
            part.hint("""A level's coefficient is measured from the baseline, the level that has no
                row.""")
            if old == base:
                part.step(f"{old} has no row, so it is the baseline.")
                part.add(f"{new} adds {gap} to the log mean.")
            else:
                part.step(f"""Both coefficients are measured from {base}, so the log mean changes by
                    their difference: ${gap:=}$.""")
            part.trap(WRONG_BASELINE, percent_change(b_new))
            part.why(f"`{self.dummy(new)}` compares {new} with {base}, not with {old}.")
            part.trap(NOT_COMPOUNDED, percent_change(b_new) - percent_change(b_old))
            part.why(f"""Both those percentages are of the {base} mean. Divide the multipliers, or
                subtract the coefficients.""")
            part.trap(REVERSED, percent_change(b_old - b_new))
            part.why(f"That is the change from {new} to {old}.")

    def _raise_numeric(self, page: Page) -> None:
        s, k, b = self.context, self.increase or 1, self.slope
        unit, rise = s.numeric.one_unit, fmt.counted(k, s.numeric.one_unit)
        gap = k * worked(b)
        routes = multiplier_routes([(b, k)]) + self._by_predictions(self.level, gap)
        with change_part(page, "slope-change", s.target, gap, routes) as part:
            part.ask(f"""By what percentage does the {s.target.outcome} change when
                `{s.numeric.name}` rises by {rise} and nothing else changes?""")
            part.hint(f"Each {unit} adds the same amount to the log of the mean.")
            part.step(f"The log mean changes by ${gap:=}$.")
            part.trap(NOT_COMPOUNDED, k * percent_change(b))
            part.why(f"Each {unit} multiplies the mean, so the changes over {rise} compound.")
            part.trap(ONE_UNIT, percent_change(b), f"That is for one {unit}, not {rise}.")

    def _relevel(self, page: Page, new: str, other: str) -> None:
        gap = worked(self.shifts[other]) - self.shifts[new]
        part = page.number("relevelled", gap, unit="")
        part.ask(f"""Suppose that the model is refitted with {new} as the baseline. What is the
            coefficient of `{self.dummy(other)}` then?""")
        part.called("coefficient", "estimate", "beta", self.dummy(other))
        part.hint("The predictions do not change, so neither does the gap between two levels.")
        part.step("""A level's coefficient is its gap from the baseline on the log scale, and
            refitting changes no prediction.""")
        part.step(f"The gap from {new} to {other} is ${gap:=}$.")
        part.trap(KEPT, self.shifts[other])
        part.why(f"That compares {other} with {self.baseline}. It must now be compared with {new}.")
        part.trap(REVERSED, -gap, f"That measures {new} from {other}.")

    def _move_both(self, page: Page, old: str) -> None:
        s, base, k, b = self.context, self.baseline, self.increase or 1, self.slope
        across, along, unit = -self.shifts[old], b * k, s.numeric.one_unit
        gap = across + worked(b) * k
        routes = multiplier_routes([(b, k), (-across, -1)]) + self._by_predictions(old, gap)
        with change_part(page, "combined-change", s.target, gap, routes) as part:
            part.ask(f"""By what percentage does the {s.target.outcome} change when
                `{s.factor.name}` goes from {old} to {base} and `{s.numeric.name}` also rises by
                {fmt.counted(k, unit)}?""")
            part.hint("Find what each of the two changes adds to the log of the mean.")
            part.work(2)
            part.step(f"""In the printed model {base} is the baseline, so the move takes away
                `{self.dummy(old)}`. The log mean changes by ${gap:=}$.""")
            part.trap(NOT_COMPOUNDED, percent_change(across) + percent_change(along))
            part.why("Percentages do not add. Add the two changes on the log scale.")
            part.trap(REVERSED, percent_change(along - across))
            part.why(f"`{self.dummy(old)}` is for a move to {old}, and this move is away from it.")
            part.trap(ONE_UNIT, percent_change(across + b))
            part.why(f"The slope is for one {unit}, and the rise is {k}.")

    def _explain(self, page: Page, level: str) -> None:
        s, outcome = self.context, self.context.target.outcome
        these, those = self.those(level), self.those(self.baseline)
        by_level, by_unit = higher_or_lower(self.shifts[level]), higher_or_lower(self.slope, 1)
        part = page.written("explain", marks=3)
        part.work(5)
        part.ask(f"""Tell a manager with no statistical training what the printed coefficients of
            `{self.dummy(level)}` and `{s.numeric.name}` mean, and what they compare.""")
        part.hint("Turn each coefficient into a percentage, and say what it is compared with.")
        part.model(f"""Other things being equal, the {outcome} is {by_level} for {these} than for
            {those}. It is {by_unit} for each extra {s.numeric.increment}, and these changes
            compound like interest. They are patterns in our data, and need not be causes.""")
        part.point(f"Says that the {outcome} is {by_level} for {these} than for {those}.")
        part.point(f"Says that it is {by_unit} for each extra {s.numeric.one_unit}.")
        part.point(f"Says that each figure compares {s.cases} that are otherwise alike.")
        part.weak(f"""`{self.dummy(level)}` changes the {outcome} by {fmt.num(self.shifts[level])},
            and `{s.numeric.name}` changes it by {fmt.num(self.slope)}.""")
        part.why(f"""Those are changes in the log of the mean, which tell a manager nothing until
            they are percentages. It also never says that {level} is compared with
            {self.baseline}.""")

    def _check_draft(self, page: Page) -> None:
        s, outcome, change = (
            self.context,
            self.context.target.outcome,
            higher_or_lower(self.slope, 1),
        )
        same = self.one_of(("amount", "percentage"))
        verdict = "right" if same == "percentage" else "wrong"
        part = page.written("draft")
        part.ask(f"""A draft report says: "Each extra {s.numeric.increment} changes the {outcome} by
            the same {same} for every {s.case}." In two or three plain sentences, tell {s.reader}
            whether the model agrees, and which way and how far the figure moves.""")
        part.hint("Under a log link, does a term add to the mean or multiply it?")
        part.model(f"""The draft is {verdict}. Other things being equal, the {outcome} is {change}
            with each extra {s.numeric.one_unit}. That percentage is the same for every {s.case},
            so the amount is larger where the figure is already high.""")
        part.point(f"Says that the draft is {verdict}: the percentage is fixed, not the amount.")
        part.point(f"Says that the figure is {change} for each extra {s.numeric.one_unit}.")
        part.weak(f"""The coefficient of `{s.numeric.name}` is {fmt.num(self.slope)}, so that is how
            much the {outcome} changes each time.""")
        part.why("""It reads the model as a linear regression. That number is added to the log of
            the mean, so the mean itself changes by a percentage.""")

    def _rank_groups(self, page: Page) -> None:
        s, outcome, base = self.context, self.context.target.outcome, self.those(self.baseline)
        lowest, *_, highest = map(self.those, sorted(self.shifts, key=self.shifts.__getitem__))
        gaps = [f"{higher_or_lower(self.shifts[k])} for {self.those(k)}" for k in self.contrasted]
        part = page.written("groups")
        part.ask(f"""In three plain sentences, tell {s.reader} which group by `{s.factor.name}` has
            the highest {outcome} in this model and which the lowest, and how the groups
            compare.""")
        part.hint("One level has no row. What is its coefficient?")
        part.model(f"""Among {s.cases} that are otherwise alike, the {outcome} is highest for
            {highest} and lowest for {lowest}. The model takes {base} as its yardstick. Compared
            with them, the figure is {fmt.listing(gaps)}.""")
        part.point(f"Says that it is highest for {highest} and lowest for {lowest}.")
        part.point(f"""Gives the gaps as percentages of a named group, such as {base}:
            {fmt.listing(gaps)}.""")
        rows = [f"{k} has {fmt.num(self.shifts[k])}" for k in self.contrasted]
        part.weak(f"{fmt.listing(rows)}. There is no result for {self.baseline}.")
        part.why(f"""{self.baseline} is the baseline, with a coefficient of 0, and belongs in the
            ranking. The other numbers mean nothing to a manager until they are percentages.""")

    def _review(self, page: Page) -> None:
        _, *terms = self.estimates.items()
        rows = [(f"`{term}`", b, fmt.num(exact.exp(b), 3), _change(b)) for term, b in terms]
        header = ["Term", "Coefficient", "Multiplier", "Change"]
        page.review(table(header, rows, caption="What each term does to the mean."))
        b = max((b for _, b in terms), key=abs)
        page.check(f"""A rise is always larger than its coefficient suggests, and a fall smaller.
            Here {fmt.num(b)} suggests {fmt.percent(b, 1)}, and the true change is {_change(b)}.""")

    def _by_predictions(self, level: str, gap: Worked) -> list[Worked]:
        """Predict for the case at this level, before the change and after it."""
        before = self.eta_at(self.value, level)
        return ratio_routes(before, before + gap)


def _change(coefficient: Decimal) -> str:
    return fmt.percent(exact.exp(coefficient) - 1, 1)
