"""The tasks that set up, select and interpret the GLM."""

from decimal import Decimal

from examdrill.author import Page, Problem
from examdrill.author import fmt, worked
from examdrill_bank.cases.case import Case
from examdrill_bank.cases.rounding import figure
from examdrill_bank.cases.tasks import case_field, chooser, event, exposure_unit, finished
from examdrill_bank.cases.tasks import high_score, setting
from examdrill_bank.common.businesses.setting import Setting
from examdrill_bank.common.businesses.targets import Event, Quantity, Response
from examdrill_bank.common.mistakes import IGNORED_INTERACTION, LEFT_ON_LINK_SCALE
from examdrill_bank.common.scenarios.candidate_models import STAY
from examdrill_bank.common.scenarios.fitted_glm import ModelFields
from examdrill_bank.common.statistics.multipliers import multiplier_routes
from examdrill_bank.common.wording import capitalised
from examdrill_bank.glm._targets import Distribution
from examdrill_bank.glm.choose_family_link import ChooseFamilyLink
from examdrill_bank.glm.interaction import ALONE
from examdrill_bank.glm.log_link_effect import LogLinkEffect
from examdrill_bank.glm.odds_ratio import OddsRatio
from examdrill_bank.glm.offset_or_weight import OffsetOrWeight, Pooling, Recorded
from examdrill_bank.glm.stepwise_output import StepwiseOutput

# For each family: its distribution, and those that plainly cannot fit such a target.
_DISTRIBUTIONS: dict[str, tuple[Distribution, tuple[Distribution, ...]]] = {
    "binomial": ("binomial", ("normal", "gamma")),
    "poisson": ("Poisson", ("normal", "gamma")),
    "Gamma": ("gamma", ("normal", "Poisson")),
}


class _Family(ChooseFamilyLink):
    case: Case = case_field()

    @property
    def context(self) -> Setting[Response]:
        return setting(self.case)

    @property
    def best(self) -> Distribution:
        return _DISTRIBUTIONS[self.case.plan.target.family][0]

    @property
    def evidence(self) -> str:
        # Among rows of such different sizes, a count's variance says nothing of its family.
        if self.best == "Poisson":
            return f"the target is a count, which is 0 in {self.zeros:,} rows and is never negative"
        if self.best == "gamma":
            return f"{super().evidence}, with a standard deviation of {self.deviation:,}"
        return super().evidence

    @property
    def faults(self) -> list[str]:
        # The amounts are in whole dollars, so what the figures show of a Poisson is its spread.
        return sorted(super().faults, key=lambda fault: fault == "whole")

    def write(self, page: Page, proposal: Distribution) -> None:
        self._fault(page, proposal)
        if self.best != "Poisson":
            self._explain_choice(page, self.best)


class _Exposure(OffsetOrWeight):
    told: Case = case_field()

    @property
    def pooling(self) -> Pooling:
        case, unit = self.told, exposure_unit(self.told)
        assert case.story.exposure
        targets: dict[Recorded, tuple[str, str]] = {"total": (case.plan.target.name, "")}
        return Pooling(case.records.cases, case.story.exposure.name, unit, targets)

    def write(self, page: Page) -> None:
        self._explain(page)


def set_up(case: Case) -> Problem:
    page, plan, y = Page(), case.plan, case.data.y[case.data.train]
    places = 0 if plan.is_amount else 2
    proposal = chooser(case, "set up").choice(_DISTRIBUTIONS[plan.target.family][1])
    question = _Family(
        whole=not plan.is_amount,
        rows=len(y),
        zeros=int((y == 0).sum()),
        span=(Decimal(int(y.min())), Decimal(int(y.max()))),
        mean=figure(y.mean(), places),
        deviation=figure(y.std(ddof=1), places),
        link=plan.link,
        proposal=proposal,
        case=case,
    )
    wish = "a multiplier of the odds" if plan.is_event else "a percentage"
    page.say(f"""You now turn to a GLM. {capitalised(case.records.reader)} would like to read each
        effect as {wish}. The table describes `{plan.target.name}` in the {len(y):,} training
        rows.""")
    page.say(question.figures())
    question.write(page, proposal)
    if exposure := case.story.exposure:
        low, high = (int(end(case.data.exposure)) for end in (min, max))
        page.say(f"""The rows differ in size: `{exposure.name}` runs from {low} to {high}. The model
            must take proper account of that.""")
        zero, least = Decimal(0), Decimal(exposure.span[0])
        _Exposure(
            intercept=zero, slope=zero, value=zero, recorded="total", exposure=least, told=case
        ).write(page)
        return finished(page, "Set up the GLM", "pa.4", "offset-or-weight", 1, 3)
    return finished(page, "Set up the GLM", "pa.4", "choose-family-link", 1, 3)


class _Selection(StepwiseOutput):
    case: Case = case_field()

    @property
    def study(self) -> Setting[Response]:
        return setting(self.case)

    def write(self, page: Page) -> None:
        self._step(page, "step", self.scores).ask("What does the first step do?")
        self._most_needed(page)
        self._explain_step(page)


def select(case: Case) -> Problem:
    page, s, plan, (function, reshaped) = Page(), case.story, case.plan, case.plan.reshaped
    page.say(f"""Whatever you advised, your assistant has moved the {plan.thin} rows into the level
        {plan.levels["twin"]}, has summed up the four columns of Task 6 by their first principal
        component, `PC1`, and has left out `{s.twin.name}` to keep the models small.""")
    if plan.clusters:
        # Task 6 has shown no loadings, and Task 10 may ask for a split on PC1 in plain words.
        page.add(f"A high `PC1` means {high_score(case)}.")
    if function:
        words = "natural log" if function == "log" else "square root"
        page.add(f"The column `{reshaped}` is the {words} of `{s.skewed.name}`.")
    page.say("Backward selection by AIC starts from this model.", case.selection)
    rows = dict(case.glm.deletions)
    _, deviance, aic = rows.pop(STAY)
    _Selection(terms=tuple(plan.terms), deviance=deviance, aic=aic, rows=rows, case=case).write(
        page
    )
    return finished(page, "Select the GLM's terms", "pa.4", "stepwise-output", 1, 1, 2)


class _Odds(OddsRatio):
    told: Case = case_field()

    @property
    def context(self) -> Setting[Event]:
        return setting(self.told)._replace(target=event(self.told))  # type: ignore[return-value]

    def write(self, page: Page, old: str, new: str) -> None:
        self._level_ratio(page, old, new)
        self._slope_ratio(page)
        _joint_effect(page, self.told)
        self._explain(page, self.level)


class _Means(LogLinkEffect):
    told: Case = case_field()

    @property
    def context(self) -> Setting[Quantity]:
        return setting(self.told)  # type: ignore[return-value]

    def write(self, page: Page, old: str, new: str) -> None:
        self._move_level(page, old, new)
        self._raise_numeric(page)
        _joint_effect(page, self.told)
        self._explain(page, self.level)


class _Coefficients(ModelFields):
    increase: int
    told: Case


def level_effects(case: Case) -> dict[str, Decimal]:
    """What each level of the grouping adds to the linear predictor, from the baseline on."""
    levels, name = (
        [level for level in case.levels if level != case.plan.thin],
        case.story.grouping.name,
    )
    return {level: case.glm.estimates.get(name + level, Decimal(0)) for level in levels}


def interpret(case: Case) -> Problem:
    page, s, rng = Page(), case.story, chooser(case, "interpret")
    (baseline, _), *others = level_effects(case).items()
    effects, reach = dict(others), s.gappy.span[1] - s.gappy.span[0]
    page.say("""Whatever you advised, your assistant has kept every term of that model. The function
        `report` prints its `summary`, from the coefficients on. In each comparison below, all the
        predictors that are not mentioned are held fixed.""")
    page.say(case.summary)
    if case.plan.is_event:
        page.say(f"""For a typical {case.records.case}, the intercept and all the terms but those of
            `{s.gappy.name}` and `{s.grouping.name}` add up to {fmt.num(case.intercept)}.""")
    fields = _Coefficients(
        intercept=case.intercept,
        slope=case.glm.estimates[s.gappy.name],
        value=Decimal(case.data.filling),
        effects=effects,
        baseline=baseline,
        group=max(effects, key=lambda level: abs(effects[level])),
        increase=rng.randint(reach // 5, reach // 2),
        told=case,
    )
    old, new = rng.sample([end(effects, key=effects.__getitem__) for end in (min, max)], 2)
    (_Odds(**fields) if case.plan.is_event else _Means(**fields)).write(page, old, new)
    rests_on = "odds-ratio" if case.plan.is_event else "log-link-effect"
    return finished(page, "Interpret the GLM", "pa.4", rests_on, 1, 1, 1, 3)


def _joint_effect(page: Page, case: Case) -> None:
    s, estimates = case.story, case.glm.estimates
    first, second = (f"{switch.name}Yes" for switch in s.switches)
    own, extra = estimates[second], estimates[f"{first}:{second}"]
    gap = worked(own) + extra
    ratio = gap.result().exp()
    what = f"are the odds of {event(case).outcome}" if case.plan.is_event else f"is the {s.measure}"
    part = page.number("joint-effect", ratio, places=2, unit="times", within=(0, None))
    part.ask(f"""For a {case.records.case} with `{s.first.name}` = Yes, by what factor {what}
        multiplied when `{s.second.name}` goes from No to Yes?""")
    part.called(
        "factor", "multiplier", "ratio", "odds ratio" if case.plan.is_event else "relativity"
    )
    part.route(*multiplier_routes([(own, 1), (extra, 1)]))
    part.hint("Which rows of the output apply after the change that did not apply before it?")
    part.step(f"The change brings in `{second}` and the interaction: ${gap:=}$.")
    part.step(f"Undo the log to get the factor: ${ratio:=2}$.")
    part.trap(IGNORED_INTERACTION, worked(own).exp())
    part.why(f"That is the factor where `{s.first.name}` is No. Here the interaction applies too.")
    part.trap(ALONE, worked(extra).exp(), f"The interaction adds to the effect of `{second}`.")
    part.trap(LEFT_ON_LINK_SCALE, gap, f"{gap} is the log of the factor.")
