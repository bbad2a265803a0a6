"""The tasks that merge a thin level, and reduce or cluster four measures."""

from decimal import Decimal
from typing import get_args

from examdrill.author import Page, Problem
from examdrill.author import fmt, table, worked
from examdrill_bank.cases.case import Case
from examdrill_bank.cases.exhibits.reduction import Clusters, Loadings
from examdrill_bank.cases.fitting.clusters import STARTS
from examdrill_bank.cases.tasks import case_field, chooser, exposure_unit, finished
from examdrill_bank.cases.tasks import judge_pooled_claim, measure, said
from examdrill_bank.common.businesses.setting import Setting
from examdrill_bank.common.wording import capitalised, coded
from examdrill_bank.features._groupings import Story
from examdrill_bank.features.combine_levels import CombineLevels
from examdrill_bank.unsupervised._component_meaning import explain_component
from examdrill_bank.unsupervised.elbow_and_clusters import Claim, ElbowAndClusters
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
        # With this the written part also asks for a drawback.
        crossed=2,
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
    return finished(page, "Combine levels", "pa.3", "combine-levels", 1, 3)


class _Components(PrincipalComponents):
    def write(self, page: Page) -> None:
        self._share(page)


def reduce(case: Case) -> Problem:
    if isinstance(case.reduction, Clusters):
        return _cluster(case, case.reduction)
    return _components(case, case.reduction)


def _components(case: Case, found: Loadings) -> Problem:
    page, s = Page(), case.story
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
    _judge_reduction(page, case, found)
    return finished(page, "Reduce four measures", "pa.3", "principal-components", 1, 3, 2)


def _judge_reduction(page: Page, case: Case, found: Loadings) -> None:
    variances = [worked(deviation) ** 2 for deviation in found.deviations]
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


class _Elbow(ElbowAndClusters):
    def write(self, page: Page) -> None:
        page.say(self._elbow_plot())
        self._choose(page)


def _cluster(case: Case, found: Clusters) -> Problem:
    page, s = Page(), case.story
    page.say(f"""The columns {coded([m.name for m in s.measures])} describe {s.topic}. Your
        assistant has standardized them, and has run K-means on the training rows, with {STARTS}
        random starts at each $K$.""")
    _Elbow(within=(found.within,)).write(page)
    _judge_clusters(page, case, found)
    claim = chooser(case, "cluster").choice(get_args(Claim))
    judge_pooled_claim(page, case, ElbowAndClusters, claim)
    return finished(page, "Cluster four measures", "pa.3", "elbow-and-clusters", 1, 2, 3)


def _judge_clusters(page: Page, case: Case, found: Clusters) -> None:
    """Only the two extremes are given, since a row for each cluster would count them."""
    (low, _), *_, (high, _) = sorted(found.means)
    ends, error = f"{said(case, low)} to {said(case, high)}", max(e for _, e in found.means)
    noise = f"{error} percentage points" if case.plan.is_event else said(case, error)
    part = page.written("feature")
    part.ask(f"""At the elbow, the clusters' {measure(case)} runs from {ends}, with standard errors
        of up to {noise}. Your assistant would add each row's cluster number to a GLM, as a numeric
        predictor. Assess the use of the clusters, and of that coding.""")
    part.hint("Set the gap against the errors. Then ask what a cluster's number measures.")
    if case.plan.idle == "measures":
        part.model(f"""The range from {ends} is under two standard errors, which chance would
            explain. K-means never saw the target, and these clusters say little about it, so I
            would leave them out.""")
        part.point("Finds that the clusters differ by no more than chance, and so add little.")
        part.weak("The elbow is clear, so the clusters are real and will improve the model.")
        part.why("The elbow shows groups in the four columns, and nothing about the target.")
    else:
        part.model(f"""The range from {ends} is over five standard errors, so the clusters tell the
            {case.records.cases} apart, and are worth trying as a predictor.""")
        part.point("Finds that the clusters differ by much more than chance, and so may help.")
        part.weak("K-means is unsupervised, so its clusters cannot help to predict the target.")
        part.why("They are found without the target, but the figures show that they go with it.")
    part.model("""A cluster's number is an arbitrary label, so any model that uses it should take it
        as a factor.""")
    part.point("""Says that the numbers are only labels, so a factor is the right coding. With two
        clusters, it is also right to say that the coding makes no difference.""")
