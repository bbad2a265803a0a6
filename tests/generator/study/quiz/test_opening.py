"""What a sitting holds, by what is asked for, the history and the plan."""

from collections import Counter
from datetime import timedelta

import pytest
from msgspec.structs import replace

from examdrill.bank.blueprint import Blueprint
from examdrill.bank.index import facts
from examdrill.model.parts import Written
from examdrill.model.problem import LEVELS
from examdrill.study.progress.plan import Plan
from examdrill.study.progress.store import Store
from examdrill.study.quiz.decks import Deck
from examdrill.study.quiz.opening import Order, deck_for
from examdrill.study.quiz.rules import Rules
from examdrill.study.quiz.sitting import Sitting
from tests.generator.study.progress.history import START, record
from tests.generator.study.quiz.learner import PRODUCT, behind, deck_of, from_bank, sit
from tests.support import BANK, run

TODAY = START.date()
PA = Blueprint.of(BANK.exam("pa"), BANK)


def deck(history=(), plan=None, rules=None, day=0, **order):
    with Store(None) as store:
        store.append(history)
        return deck_for(Order(**order), rules or Rules(), BANK, store, plan, TODAY + timedelta(day))


def entries(found):
    return [BANK.entry(wanted.question) for wanted in found.undrawn]


def problems(found):
    return [found.draw(BANK, dict) for _ in range(found.size)]


def binge(topic, times=60):
    names = [entry.id for entry in BANK.in_topic(topic)]
    return [record(f"p{n}", question=names[n % len(names)], verdict="wrong") for n in range(times)]


@pytest.mark.parametrize("time", [15, 45, 120])
def test_a_plan_fits_the_sitting_to_its_minutes(time):
    chosen = entries(deck(plan=Plan("pa", minutes=time)))
    assert time - 6 <= sum(PA.minutes(entry, "easy") for entry in chosen) * 1.06 <= 1.06 * time
    assert len(set(chosen)) == len(chosen)


def test_what_is_typed_goes_before_the_plan():
    plan = Plan("srm", minutes=10)
    assert deck(plan=plan, count=12).size == 12
    assert deck(plan=plan, rules=Rules(minutes=60)).size > deck(plan=plan).size
    assert {e.topic for e in entries(deck(plan=plan, what=("ordinal",)))} == {"ordinal"}
    assert deck(plan=plan).keyed_only
    assert not deck(plan=plan, for_exam="pa").keyed_only
    assert deck(plan=plan, seed="s", count=2) == deck(seed="s", count=2)


def test_a_history_in_one_corner_neither_takes_over_nor_banishes_its_area():
    chosen = entries(deck(binge("cutoffs"), for_exam="pa", count=20, day=3))
    areas = Counter(map(PA.area_of, chosen))
    assert len(areas) == 5
    assert 1 <= areas["pa.4"] <= 7
    assert sum(entry.topic == "cutoffs" for entry in chosen) <= 1


def test_in_the_last_week_reviews_go_before_the_weights():
    plan = Plan("pa", TODAY + timedelta(20))
    assert {e.topic for e in entries(deck(binge("cutoffs"), plan, count=9, day=15))} == {"cutoffs"}
    assert len({e.topic for e in entries(deck(binge("cutoffs"), plan, count=9, day=10))}) > 3


def test_counts_and_codes_are_kept_for_an_exam():
    code = from_bank("linkage", level="hard").ready[0].code
    found = deck(what=("trees:2", code, "series"), for_exam="srm", count=6)
    assert Counter(e.topic for e in entries(found)) == {"unsupervised": 1, "trees": 2, "series": 3}
    first = found.draw(BANK, dict)
    assert first.code == code
    assert not any(isinstance(part, Written) for part in first.parts)
    assert deck(what=(code,), for_exam="srm").size == 1


@pytest.mark.parametrize("level", LEVELS)
def test_a_sitting_for_a_written_exam_has_its_share_of_writing(level):
    means = [facts(e).levels[level] for e in entries(deck(for_exam="pa", level=level))]
    assert sum(at.written_marks for at in means) >= 0.3 * sum(at.marks for at in means)


@pytest.mark.parametrize("history", [(), binge("cutoffs")], ids=["new", "weak in one topic"])
def test_an_exam_is_a_spread_of_topics_and_levels_whatever_the_history(history):
    found = deck(history, rules=Rules(exam=True), day=3)
    assert len({entry.topic for entry in entries(found)}) == 10
    assert Counter(w.level for w in found.undrawn) == {"easy": 3, "medium": 4, "hard": 3}


@pytest.mark.parametrize("more", [{}, {"seed": "s"}, {"level": "hard"}])
def test_every_problem_of_a_drill_sets_the_trap(more):
    drawn = problems(deck(mistake=" Kept_Cutoff", **more))
    assert len(drawn) == 5
    assert all(any("kept-cutoff" in part.traps for part in p.parts) for p in drawn)


def test_a_drill_goes_to_the_level_that_has_the_trap():
    found = deck(mistake="differenced-log-odds", what=("above-k",), count=2)
    assert [problem.level for problem in problems(found)] == ["hard", "hard"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--mistake kept-cutof", "Did you mean 'kept-cutoff'"),
        ("--mistake zzzz", "examdrill progress"),
        ("series --mistake kept-cutoff", "set no trap"),
        ("above-k --mistake differenced-log-odds --level easy", "at the easy level"),
        ("--set . --for pa", "do not apply"),
        ("--for fm", "no exam 'fm'"),
    ],
)
def test_a_mistaken_order_is_explained(arguments, message):
    assert message in run("quiz", *arguments.split(), ok=False).stderr


def length_when_all_is_skipped(found):
    with Store(None) as store:
        sitting = Sitting.start(found, Rules(), BANK, store)
        while (view := sitting.view()).remaining:
            sitting.next_problem(view.posed + 1)
            for work in behind(sitting)[-1].parts:
                sitting.skip(work.label)
        return [posed.extra for posed in behind(sitting)]


def test_misses_add_one_problem_to_ten_and_none_to_a_fitted_sitting():
    assert length_when_all_is_skipped(deck(what=("cutoffs",))) == [False] * 10 + [True]
    fitted = deck(plan=Plan("srm", minutes=20))
    expected = [False] * (fitted.size - 1) + [True]
    assert length_when_all_is_skipped(fitted) == expected


def test_honest_self_marking_brings_nothing_back():
    found = from_bank("rank-or-label")
    script = [
        line
        for part in found.ready[0].parts
        for line in (["Some words.", "none"] if isinstance(part, Written) else [part.key])
    ]
    assert len(sit(found, *script).problems) == 1


def test_a_mistake_that_is_made_twice_is_offered_as_a_drill():
    def advice(times):
        (problem,) = deck_of([PRODUCT]).ready
        found = Deck(ready=[replace(problem, question="count-outcomes")] * times)
        return sit(found, *(["13", "skip", ""] * times)[:-1]).shown

    assert "--mistake" not in advice(1)
    assert "examdrill quiz --mistake added" in advice(2)
