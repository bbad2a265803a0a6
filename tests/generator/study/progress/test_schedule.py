from datetime import timedelta

import fsrs
import msgspec
import pytest

from examdrill.study.progress.schedule import Card, reviewed
from tests.generator.study.progress.history import START, record


def after(*problems):
    card = None
    for problem in problems:
        card = reviewed(card, problem)
    return card


def test_the_schedule_is_that_of_fsrs_without_fuzz():
    scheduler = fsrs.Scheduler(learning_steps=(), relearning_steps=(), enable_fuzzing=False)
    theirs, ours = fsrs.Card(), None
    for day, verdict in [(0, "right"), (2, "right"), (13, "wrong"), (13, "right"), (16, "right")]:
        rating = fsrs.Rating.Good if verdict == "right" else fsrs.Rating.Again
        theirs, _ = scheduler.review_card(theirs, rating, START + timedelta(day))
        ours = reviewed(ours, [record(verdict=verdict, day=day)])
        assert (ours.stability, ours.due) == (theirs.stability, theirs.due.date())


def test_evenings_23_hours_apart_are_different_days():
    early = record(time=START + timedelta(hours=23))
    assert after([record()], [early]) == after([record()], [record(day=1)])


@pytest.mark.parametrize(
    "helped",
    [[record(hints=1)], [record(verdict="wrong"), record(attempt=2)], [record(verdict="blank")]],
    ids=["hint", "second try", "skip"],
)
def test_help_is_not_mastery(helped):
    card = after(helped)
    assert (card.lately, card.level, card.due) == (0, "easy", START.date() + timedelta(1))


def test_the_level_rises_with_success_and_falls_with_failure():
    steps = [("easy", "right"), ("easy", "right"), ("medium", "right"), ("hard", "right")]
    steps += [("hard", "wrong"), ("hard", "wrong"), ("medium", "wrong")]
    card, levels = None, []
    for level, verdict in steps:
        card = reviewed(card, [record(verdict=verdict, level=level)])
        levels.append(card.level)
    assert levels == ["medium", "medium", "hard", "hard", "medium", "medium", "easy"]


def test_an_interrupted_problem_counts_for_less_than_a_finished_one():
    half = after([record(parts=2)])
    whole = after([record(parts=2), record(part="b", parts=2)])
    assert (half.level, whole.level) == ("easy", "medium")
    assert half.due < whole.due
    assert half.problems == whole.problems == 1


@pytest.mark.parametrize("verdict", ["unreadable", "unmarked"])
def test_what_cannot_be_judged_is_no_review(verdict):
    assert after([record(verdict=verdict)]) is None


def test_a_clock_that_was_set_back_breaks_nothing():
    assert after([record(day=5)], [record(day=1)]).seen == START.date() + timedelta(5)


def test_a_card_that_the_first_release_stored_still_loads():
    stored = (
        '{"question":"q","topic":"t","title":"T","problems":2,"mastery":0.5,"level":"medium",'
        '"seen":"2025-03-03","due":"2025-03-05","stability":2.3,"difficulty":2.1}'
    )
    card = msgspec.json.decode(stored, type=Card)
    assert card.is_weak
    assert msgspec.json.encode(card).decode() == stored
