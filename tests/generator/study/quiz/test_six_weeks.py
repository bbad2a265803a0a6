"""A learner with a plan sits the nightly quiz for six weeks, on a clock of the test's own."""

from collections import Counter
from datetime import timedelta
from functools import cache
from random import Random
from types import SimpleNamespace

import pytest

from examdrill.bank.index import facts
from examdrill.model.parts import Written
from examdrill.model.timing import minutes
from examdrill.study.progress.plan import Plan
from examdrill.study.progress.report import report
from examdrill.study.progress.store import Store
from examdrill.study.quiz import opening
from examdrill.study.quiz.rules import Rules
from examdrill.study.quiz.sitting import Sitting
from tests.generator.study.progress.history import START
from tests.generator.study.quiz.learner import behind
from tests.support import BANK

DAYS, MINUTES = 42, 30

pytestmark = pytest.mark.parametrize("exam", BANK.exams)


def evening(store, plan, now, rng):
    """The problems of one sitting, in which four parts in five are answered rightly."""
    deck = opening.deck_for(opening.Order(), Rules(), BANK, store, plan, now.date())
    deck.seed = str(now)
    sitting = Sitting.start(deck, Rules(), BANK, store, lambda: now)
    while (view := sitting.view()).remaining:
        sitting.next_problem(view.posed + 1)
        for work in behind(sitting)[-1].parts:
            if isinstance(work.part, Written):
                sitting.answer(work.label, "Some words.", attempt=1)
                sitting.self_mark(work.label, range(1, len(work.part.checklist)))
            elif rng.random() < 0.8:
                sitting.answer(work.label, work.part.key, attempt=1)
            else:
                sitting.skip(work.label)
    return [posed.problem for posed in behind(sitting)]


@cache
def course(exam):
    plan, rng = Plan(exam, START.date() + timedelta(DAYS), MINUTES), Random(exam)
    evenings, readiness = [], []
    with Store(None) as store:
        for day in range(DAYS):
            now = START + timedelta(day)
            evenings.append(evening(store, plan, now, rng))
            if day % 14 == 13:
                found = report(store.records(), store.cards(), BANK, now.date(), plan)
                readiness.append(found.exam.readiness)
    problems = [problem for sat in evenings for problem in sat]
    return SimpleNamespace(evenings=evenings, problems=problems, readiness=readiness)


def main_area(problem, exam):
    serves = facts(BANK.entry(problem.question)).serves
    return next(o for o in serves if o.startswith(f"{exam}.")).rpartition(".")[0]


def test_every_area_is_met_in_the_first_week(exam):
    met = {main_area(problem, exam) for sat in course(exam).evenings[:7] for problem in sat}
    assert met == BANK.exam(exam).weights.keys()


def test_each_areas_share_of_the_time_is_near_its_weight(exam):
    spent = Counter()
    for problem in course(exam).problems:
        spent[main_area(problem, exam)] += minutes(problem)
    shares = {area: time / spent.total() for area, time in spent.items()}
    assert shares == pytest.approx(BANK.exam(exam).weights, abs=0.03)


def test_every_outcome_comes_and_cutoffs_and_metrics_stay_a_corner(exam):
    entries = [BANK.entry(problem.question) for problem in course(exam).problems]
    assert {o for entry in entries for o in facts(entry).serves} >= BANK.exam(exam).area_of.keys()
    assert sum(entry.topic in ("cutoffs", "metrics") for entry in entries) < 0.08 * len(entries)


def test_the_evenings_keep_to_the_minutes(exam):
    lengths = [sum(map(minutes, sat)) for sat in course(exam).evenings]
    assert 0.85 * MINUTES < sum(lengths) / DAYS < 1.1 * MINUTES
    assert max(lengths) < 1.5 * MINUTES


def test_there_is_as_much_writing_as_the_exam_has(exam):
    parts = [part for problem in course(exam).problems for part in problem.parts]
    written = sum(part.marks for part in parts if isinstance(part, Written))
    assert bool(written) == BANK.exam(exam).written
    assert 100 * written >= BANK.exam(exam).least_written * sum(part.marks for part in parts)


def test_readiness_rises_and_stays_below_what_the_learner_gets_right(exam):
    first, second, third = course(exam).readiness
    assert 0 < first < second < third < 0.8
