"""The paper's tasks. Each poses parts of the bank's questions on a case's printed figures.

A question is subclassed to tell the case's story, and the subclass calls the methods that write its
parts. A choice that a later task shows is asked for only in writing, where reasons earn the marks.
"""

from dataclasses import replace as replaced
from decimal import Decimal
from inspect import getfile
from pathlib import Path
from random import Random
from typing import Any

from msgspec.structs import replace

from examdrill.author import Page, Problem, Question
from examdrill.author import fmt, given
from examdrill_bank.cases.case import Case
from examdrill_bank.common.businesses import general
from examdrill_bank.common.businesses.setting import Setting
from examdrill_bank.common.businesses.targets import Event, Response
from examdrill_bank.common.businesses.variables import Factor, Variable
from examdrill_bank.common.claims import judge_claim

_LEAST_LOADING = 0.3


def case_field() -> Any:
    return given("The case that the question is posed on.", later=True)


def finished(page: Page, title: str, area: str, question: str, *points: int) -> Problem:
    """A part's points are the paper's own, so that its total and its weights never change."""
    problem = page.problem()
    parts = [replace(part, marks=n) for part, n in zip(problem.parts, points, strict=True)]
    return replace(problem, parts=parts, title=title, area=area, question=question)


def judge_pooled_claim(page: Page, case: Case, question: type[Question], claim: str) -> None:
    """One from the pool that lies beside a question's file."""
    # A claim speaks of one row's target, which for an amount is not a mean.
    target = case.story.measure.removeprefix("mean ")
    facts = {"case": case.records.case, "cases": case.records.cases, "target": target}
    judge_claim(page, Path(getfile(question)).with_suffix(".toml"), claim, **facts)


def chooser(case: Case, task: str) -> Random:
    return Random(f"{case.seed}{task}")


def setting(case: Case) -> Setting[Response]:
    """With every term of the GLM in a manager's words."""
    s, (_, reshaped) = case.story, case.plan.reshaped
    variables = (
        s.gappy.variable,
        s.steady.variable,
        s.skewed.variable._replace(name=reshaped),
        Variable(s.flag, f"flag for a missing {s.gappy.words}", range(2)),
        Variable("PC1", f"score for {s.topic}", range(0)),
    )
    switches = (Factor(x.name, ("No", "Yes"), words=f"factor `{x.name}`") for x in s.switches)
    return Setting(case.records, case.plan.target, variables, (s.grouping.factor, *switches))


def event(case: Case) -> Event:
    """The target, or else its being high, for the exhibits that need a yes or a no."""
    target = case.plan.target
    if isinstance(target, Event):
        return replaced(target, **case.story.event)
    level = said(case, case.threshold)
    happens, happen = (f"{verb} over {level}" for verb in ("costs", "cost"))
    if not case.plan.is_amount:
        rate = f"over {level} {target.name} per {exposure_unit(case)}"
        happens, happen = f"has {rate}", f"have {rate}"
    return replaced(general.EVENT, happens=happens, happen=happen)


def exposure_unit(case: Case) -> str:
    """`car-year`."""
    assert case.story.exposure
    return case.story.exposure.name.replace("_", "-").removesuffix("s")


def high_score(case: Case) -> str:
    """What a high PC1 says of the measures that count in it."""
    loadings = list(zip(case.story.measures, case.data.pca.loadings[:, 0], strict=True))
    sides = {
        word: [m.words for m, loading in loadings if sign * loading >= _LEAST_LOADING]
        for word, sign in (("above", 1), ("below", -1))
    }
    return ", and ".join(
        f"{word}-average figures for {fmt.listing(words)}" for word, words in sides.items() if words
    )


def measure(case: Case) -> str:
    """The target's mean, with any unit that its figures need."""
    per = f" per {exposure_unit(case)}" if case.story.exposure else ""
    return case.story.measure + per


def said(case: Case, mean: Decimal) -> str:
    """A printed mean of the target."""
    return fmt.money(mean) if case.plan.is_amount else fmt.grouped(mean) + "%" * case.plan.is_event
