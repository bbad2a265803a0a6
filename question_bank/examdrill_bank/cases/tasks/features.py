"""The tasks that merge a thin level, and reduce four measures to one."""

from decimal import Decimal

from examdrill.author import Page, Problem
from examdrill.author import fmt, table, worked
from examdrill_bank.cases.case import Case
from examdrill_bank.cases.tasks import case_field, chooser, exposure_unit, finished, measure, said
from examdrill_bank.common.businesses.setting import Setting
from examdrill_bank.common.wording import capitalised, coded
from examdrill_bank.features._groupings import Story
from examdrill_bank.features.combine_levels import CombineLevels
from examdrill_bank.unsupervised._component_meaning import explain_component
from examdrill_bank.unsupervised.principal_components import PrincipalComponents


class _Levels(CombineLevels):
    case: Case = case_field()

    @property
    def story(self) -> Story:
        case, records = self.case, self.case.records
        if case.story.exposure:
            records = records._replace(case=exposure_unit(case), cases=f"{exposure_unit(case)}s")
        return Story(records, case.plan.target, case.story.measure, case.story.grouping.name, {})

    def write(self, page: Page, proposed: str) -> None:
        self._pool(page, {proposed: 1}, "the proposed level")
        self._coefficients(page)
        self._explain(page)


def merge(case: Case) -> Problem:
    page, plan, grouping = Page(), case.plan, case.story.grouping
    proposed = plan.levels[plan.proposed]
    question = _Levels(
        counts={name: group.size for name, group in case.levels.items()},
        means={name: group.mean for name, group in case.levels.items()},
        kinds={name: kind for kind, names in grouping.kinds.items() for name in names},
        thin=plan.thin,
        proposed=proposed,
        percent=plan.is_event,
        case=case,
    )
    page.say(f"""Your assistant proposes to merge two levels of `{grouping.name}`: {plan.thin} and
        {proposed}. Any merged level must make sense to {case.records.reader}.""")
    header = [
        "Level",
        "Kind",
        question.story.records.cases.capitalize(),
        capitalised(measure(case)),
    ]
    rows = [
        (name, question.kinds[name], fmt.grouped(group.size), said(case, group.mean))
        for name, group in case.levels.items()
    ]
    page.say(table(header, rows, align="llrr"))
    question.write(page, proposed)
    return finished(page, "Combine levels", "pa.3", "combine-levels", 1, 1, 2)


class _Components(PrincipalComponents):
    def write(self, page: Page) -> None:
        self._share(page)


def reduce(case: Case) -> Problem:
    page, s, found = Page(), case.story, case.loadings
    page.say(f"""The columns {coded(list(found.loadings))} describe {s.topic}. Your assistant has
        standardized them, and found their principal components in the training rows.""")
    page.say(found.listing)
    nothing = dict.fromkeys(found.loadings, Decimal(0))
    question = _Components(loadings=found.loadings, sdev=found.deviations, case=nothing)
    question.write(page)
    context = Setting(case.records, None, tuple(m.variable for m in s.measures))
    # A second component that holds next to nothing has no meaning to explain.
    component = 1 if case.plan.has_one_theme else chooser(case, "reduce").randint(1, 2)
    explain_component(page, context, f"PC{component}", question.column(component), None)
    _judge_reduction(page, case)
    return finished(page, "Reduce four measures", "pa.3", "principal-components", 1, 3, 2)


def _judge_reduction(page: Page, case: Case) -> None:
    variances = [worked(deviation) ** 2 for deviation in case.loadings.deviations]
    first, second = (fmt.percent((variance / 4).value, 0) for variance in variances[:2])
    part = page.written("reduce")
    part.ask("""Your assistant plans to replace the four columns with PC1 alone in every model.
        Assess the plan from the output, and give one drawback of using components as
        predictors.""")
    part.hint("How much of the variation would be left out? Did the analysis ever see the target?")
    if case.plan.has_one_theme:
        part.model(f"""The plan is reasonable. PC1 holds about {first} of the variance and PC2 only
            {second}, so one column keeps most of what four overlapping ones say.""")
        part.point(f"Supports the plan, since PC1 holds most of the variance (about {first}).")
    else:
        part.model(f"""The plan loses too much. PC1 holds only about {first} of the variance, and
            PC2 a further {second}, so the columns measure two things. I would keep PC2 as well.""")
        part.point(f"""Finds that PC1 (about {first}) leaves out too much, and would keep or test
            PC2 or the original columns.""")
    part.model("""A drawback is that components are found without the target, so a later one could
        predict it better than the first.""")
    part.point("Gives a drawback, such as ignoring the target or being harder to interpret.")
    part.weak("PC1 explains the most variance, so it is the best predictor of the target.")
    part.why(
        "PC1 always explains the most, and of the four columns' variance, not of the target's."
    )
