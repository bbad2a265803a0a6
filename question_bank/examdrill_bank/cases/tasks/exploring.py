"""The tasks that audit the data, and look at one variable and at two."""

from decimal import Decimal
from typing import Any

from msgspec.structs import replace

from examdrill.author import Page, Problem, Worked
from examdrill.author import fmt, plot, table, worked
from examdrill_bank.cases.case import Case
from examdrill_bank.cases.exhibits.exploration import chance_gap
from examdrill_bank.cases.tasks import case_field, event, exposure_unit, finished, measure, said
from examdrill_bank.common.businesses.setting import Setting
from examdrill_bank.common.businesses.targets import Event
from examdrill_bank.common.mistakes import ODDS_AS_PROBABILITY
from examdrill_bank.common.wording import capitalised
from examdrill_bank.explore.correlation_matrix import CorrelationMatrix
from examdrill_bank.explore.data_audit import DataAudit
from examdrill_bank.explore.missing_values import MissingValues
from examdrill_bank.explore.read_histogram import ReadHistogram
from examdrill_bank.explore.spot_interaction import WRONG_CELLS
from examdrill_bank.glm._misconceptions import REVERSED


class _Audit(DataAudit):
    def write(self, page: Page) -> None:
        findings = list(self.findings.values())
        self._faulty(page, findings, "of these columns hold values that are not allowed")
        self._report(page, findings)


def audit(case: Case) -> Problem:
    page, found, numerics = Page(), case.audit, case.story.numerics
    page.say("""The extra columns of Task 1 are held back for a later project, whatever you advised.
        Your assistant has summarized some columns of the data dictionary, and has found the others
        to be sound.""")
    page.say(found.listing)
    figures: Any = found.numeric
    _Audit(
        rows=len(case.data.raw["set"]),
        meanings=dict.fromkeys([*found.numeric, *found.factors], ""),
        numeric=figures,
        factors=found.factors,
        missing=found.missing,
        allowed={c.name: tuple(map(Decimal, [c.least, *filter(None, [c.most])])) for c in numerics},
        variants={"N": "No", "Y": "Yes"},
        focus=case.story.gappy.name,
    ).write(page)
    return finished(page, "Audit the data", "pa.2", "data-audit", 1, 3)


class _Shape(ReadHistogram):
    case: Case = case_field()

    @property
    def story(self) -> dict[str, str]:
        return {"name": self.case.story.skewed.name, "cases": self.case.records.cases}

    def write(self, page: Page) -> None:
        key = {"right": "log", "zeros": "root", "symmetric": "same"}[self.case.plan.shape]
        self._justify(page, key)


class _Gaps(MissingValues):
    case: Case = case_field()

    @property
    def context(self) -> Setting[Event]:
        return Setting(self.case.records, event(self.case))

    def write(self, page: Page) -> None:
        [column] = self.columns
        self._show_one(page, column)
        self._rate(page, column)
        self._answer_assistant(page, column)


def single_columns(case: Case) -> Problem:
    page, spread, gaps, name = Page(), case.spread, case.gaps, case.story.skewed.name
    page.say(f"""Whatever you advised, your assistant has removed each row with a value that is not
        allowed, but has kept those with an `NA`. That leaves {gaps.rows:,} rows.""")
    x = plot.axis(name, 0, spread.edges[-1], spread.edges[1])
    y = plot.axis_over("Count", [0, max(spread.counts) * 1.15], 5)
    caption = f"The distribution of `{name}`."
    bars = plot.histogram(caption, x, y, spread.edges, spread.counts, labelled=True)
    page.say(replace(bars, height=bars.height * 2 // 3, grid=False), spread.listing)
    figures: Any = tuple(spread.summary)
    width = Decimal(spread.edges[1])
    _Shape(counts=tuple(spread.counts), width=width, above=width, summary=figures, case=case).write(
        page
    )
    page.say(f"In the table below, an event is a {case.records.case} that {event(case).happens}.")
    missing = {gaps.name: (gaps.gaps, gaps.hits)}
    _Gaps(rows=gaps.rows, events=gaps.events, missing=missing, case=case).write(page)
    return finished(page, "Explore single columns", "pa.2", "missing-values", 3, 1, 3)


class _Matrix(CorrelationMatrix):
    def write(self, page: Page, reader: str) -> None:
        self._overlap(page)
        self._brief(page, reader)


def relations(case: Case) -> Problem:
    page, s, plan = Page(), case.story, case.plan
    page.say(f"""Whatever you advised, each gap in `{s.gappy.name}` is now filled with the training
        median, {case.data.filling}. A new column, `{s.flag}`, is 1 in those rows and 0 in the
        rest.""")
    size = case.records.cases
    if s.exposure:
        page.add(
            f"The column `{plan.rate}` is `{plan.target.name}` divided by `{s.exposure.name}`."
        )
        size = f"{exposure_unit(case)}s"
    page.say(case.correlations.listing)
    header = [
        f"`{s.first.name}`",
        f"`{s.second.name}`",
        size.capitalize(),
        capitalised(measure(case)),
    ]
    rows = [(*at, fmt.grouped(g.size), said(case, g.mean)) for at, g in case.cells.items()]
    page.say(table(header, rows, align="llrr", caption="For parts (c) and (d)."))
    _Matrix(matrix=case.correlations.matrix).write(page, s.client.client)
    _judge_interaction(page, case, *_ratios(page, case))
    return finished(page, "Explore relationships", "pa.2", "spot-interaction", 1, 2, 1, 2)


def _ratios(page: Page, case: Case) -> tuple[Worked, Worked]:
    """What the second switch multiplies the mean or the odds by, at each level of the first."""
    s, is_event = case.story, case.plan.is_event
    means = [worked(group.mean) for group in case.cells.values()]
    a, b, c, d = (mean / (100 - mean) if is_event else mean for mean in means)
    scale = f"odds of {event(case).outcome}" if is_event else s.measure
    part = page.number("ratio", d / c, places=2, unit="times", within=(0, None))
    part.ask(f"""Where `{s.first.name}` is Yes, what is the ratio of the {scale} with
        `{s.second.name}` = Yes to {"those" if is_event else "that"} with `{s.second.name}` =
        No?""")
    part.called("ratio", "factor", "odds ratio" if is_event else "relativity")
    part.hint(f"Only two rows of the table have `{s.first.name}` = Yes.")
    if is_event:
        part.step("Odds are the percentage with the event over the percentage without it.")
        part.trap(ODDS_AS_PROBABILITY, means[3] / means[2])
        part.why("That is the ratio of the two rates. Turn each into odds first.")
    part.step(f"From the last two rows, the ratio is ${d / c:=2}$.")
    part.trap(
        WRONG_CELLS, d / a, f"That compares with the first row, where `{s.first.name}` is No."
    )
    part.trap(REVERSED, c / d, f"That has the row with `{s.second.name}` = No on top.")
    return b / a, d / c


def _judge_interaction(page: Page, case: Case, without: Worked, within: Worked) -> None:
    plan, first, second = case.plan, case.story.first.name, case.story.second.name
    scale, noise = "odds" if plan.is_event else case.story.measure, fmt.percent(chance_gap(plan))
    part = page.written("interaction")
    part.ask(f"""Assess from the table whether a GLM with a {plan.link} link needs an interaction
        between `{first}` and `{second}`. In groups of this size, chance can make two ratios differ
        by about {noise}.""")
    part.hint("Without an interaction, what would be the same in both halves of the table?")
    part.model(f"""With a {plan.link} link and no interaction, `{second}` would multiply the {scale}
        by the same factor at both levels of `{first}`. The factor is {without:2} where `{first}` is
        No, and {within:2} where it is Yes.""")
    part.point(f"""Compares ratios of the {scale}, such as {without:2} and {within:2}, since effects
        multiply under this link. Either factor may be the one held fixed.""")
    if plan.interaction:
        part.model(f"""These differ by far more than {noise}, so the effect of one depends on the
            other, and the GLM needs the interaction.""")
        part.point("Concludes that it is needed, since the ratios differ by more than chance.")
        part.weak("Both factors raise the target, so their main effects are enough.")
        part.why("It never asks whether one effect has the same size at both levels of the other.")
    else:
        part.model(f"These are well within {noise} of each other, so the main effects are enough.")
        part.point("Concludes that it is not needed, since chance could explain the difference.")
        part.weak("The target is highest when both are Yes, so the two factors interact.")
        part.why("Two main effects would give that too. It compares no ratios.")
