"""The rules, as any front end meets them."""

import sqlite3
from contextlib import suppress
from fractions import Fraction
from random import Random

import pytest
from msgspec.structs import replace

from examdrill.author import ask
from examdrill.study.progress.database import StoreError
from examdrill.study.progress.store import Store
from examdrill.study.quiz import decks
from examdrill.study.quiz.rules import NotAllowed, Rules, TimeUp
from examdrill.study.quiz.sitting import Sitting
from tests.generator.study.progress.history import START
from tests.generator.study.quiz.learner import (
    ADDED,
    DOUBLE,
    ESSAY,
    PRODUCT,
    Clock,
    behind,
    deck_of,
    from_bank,
    saved,
)
from tests.support import BANK

# An action is a method's name and its arguments; an answer's last is its try.
RIGHT, WRONG = ("answer", "1a", "42", 1), ("answer", "1a", "13", 1)
TO_ESSAY = [RIGHT, ("answer", "1b", "Rows.", 1)]
MARK = ("self_mark", "1b", [1])
WORK = [
    RIGHT,
    ("hint", "1a", 1),
    ("skip", "1a"),
    ("leave", 1),
    ("ask_for_another", 1),
    ("next_problem", 2),
]
EXAM, PIPED = {"exam": True}, {"live": False}


def do(sitting, name, *arguments):
    if name == "answer":
        return sitting.answer(*arguments[:2], attempt=arguments[2])
    return getattr(sitting, name)(*arguments)


@pytest.fixture
def store():
    with Store(None) as opened:
        yield opened


def begun(store, deck=None, clock=lambda: START, **rules):
    deck = deck or deck_of([PRODUCT, ESSAY, DOUBLE], [PRODUCT])
    sitting = Sitting.start(deck, Rules(**rules), BANK, store, clock)
    if sitting.view().remaining:
        sitting.next_problem(1)
    return sitting


def assert_refused(sitting, store, action, error=NotAllowed):
    before = saved(sitting), store.records()
    with pytest.raises(error):
        do(sitting, *action)
    assert (saved(sitting), store.records()) == before


@pytest.mark.parametrize(
    ("rules", "done", "refused"),
    [
        (EXAM, [], ("hint", "1a", 1)),
        (EXAM, [WRONG], RIGHT),
        (EXAM, [("hand_in",)], ("go_to", 1)),
        (EXAM, [("hand_in",)], ("discard",)),
        (EXAM, [], ("go_to", 3)),
        ({}, [], ("go_to", 1)),
        ({}, [], ("discard",)),
        (EXAM, TO_ESSAY, MARK),
        (EXAM, [*TO_ESSAY, ("hand_in",), MARK], MARK),
        (EXAM, [*TO_ESSAY, ("end",)], MARK),
        (EXAM, [("hand_in",)], ("results",)),
        (EXAM | PIPED, [("end",)], ("problem", 2)),
        (PIPED, [], ("hint", "1a", 1)),
        (PIPED, [], ("leave", 1)),
        (PIPED, [RIGHT], ("answer", "1b", "Rows.", 1)),
        ({}, [RIGHT], ("answer", "1a", "42", 2)),
        ({}, [("skip", "1a")], ("answer", "1a", "42", 2)),
        ({}, [WRONG, ("skip", "1a")], ("answer", "1a", "42", 2)),
        ({}, [("leave", 1)], RIGHT),
        ({}, [], ("answer", "1c", "84", 1)),
        ({}, [], ("answer", "2a", "42", 1)),
        ({}, [], ("next_problem", 2)),
        ({}, [], ("problem", 0)),
        ({}, [], ("ask_for_another", 1)),
        ({}, [RIGHT], MARK),
        ({}, TO_ESSAY, ("self_mark", "1b", [3])),
        ({}, TO_ESSAY, ("answer", "1c", "84", 1)),
        ({}, [*TO_ESSAY, ("self_mark", "1b", [])], ("answer", "1b", "Rows hold sevens.", 2)),
        *(({}, [(stop,)], action) for stop in ("hand_in", "end") for action in WORK),
    ],
)
def test_an_action_against_the_rules_changes_nothing(store, rules, done, refused):
    sitting = begun(store, **rules)
    for action in done:
        do(sitting, *action)
    assert_refused(sitting, store, refused)


def test_no_request_counts_twice(store):
    sitting = begun(store)
    hints = [("hint", "1a", 1), ("hint", "1a", 2), ("hint", "1a", 3)]
    first = [WRONG, *hints, ("answer", "1a", "42", 2), TO_ESSAY[1], MARK, ("skip", "1c")]
    for action in [*first, ("next_problem", 2), ("leave", 2), ("hand_in",), ("end",)]:
        do(sitting, *action)
        assert_refused(sitting, store, action)
    assert (sitting.results().earned, sitting.results().marks) == (Fraction(3, 2), 5)


@pytest.mark.parametrize("action", WORK)
def test_nothing_is_taken_after_time_is_up(store, action):
    sitting = begun(store, clock=(clock := Clock()), minutes=5)
    clock.wait(sitting, 300)
    assert_refused(sitting, store, action, TimeUp)


def test_an_answer_that_cannot_be_stored_does_not_count(store, monkeypatch):
    def fail(*_):
        raise sqlite3.OperationalError("disk full")

    sitting = begun(store)
    with monkeypatch.context() as patch:
        patch.setattr(store.shelf, "put", fail)
        assert_refused(sitting, store, WRONG, StoreError)
    assert do(sitting, *RIGHT).part.earned == 1


@pytest.mark.parametrize(("exam", "level"), [(False, "medium"), (True, "easy")])
def test_the_level_follows_the_answers_only_in_practice(store, exam, level):
    deck = decks.adaptive([BANK.entry("count-outcomes")] * 2, None, "s", choices=False)
    sitting = begun(store, deck, exam=exam)
    for work in behind(sitting)[0].parts:
        sitting.answer(work.label, work.part.key, attempt=1)
    if not exam:
        sitting.next_problem(2)
    assert behind(sitting)[1].problem.level == level


SECRET = ask.count(
    "secret",
    "How many?",
    answer=701,
    traps=[ADDED.gives(702, "DIAGNOSIS. It is 701."), ADDED._replace(name="x").gives(703, "Z.")],
    hints=["HINT"],
    steps=["STEP"],
)
MEMO = ask.written("memo", "LATER", answer="MODEL", checklist=["POINT"])
SECRETS = {"701", "703", "DIAGNOSIS", "Adding", "HINT", "STEP", "LATER", "MODEL", "POINT"}
SECRETS |= {"CODE", "SEED", "GIVEN", "REVIEW", "wrong", "unmarked'"}


def secret_deck():
    (problem,) = deck_of([SECRET, MEMO]).ready
    problem = replace(problem, code="CODE", given={"n": "GIVEN"}, review=["REVIEW"])
    return decks.Deck(ready=[problem], seed="SEED")


def told(sitting, *action):
    """The secrets in what an action returns, and in all that can be asked for after it."""
    returned = do(sitting, *action), sitting.view(), sitting.problem(1)
    # Only what is frozen all the way down has a hash.
    hash(returned)
    return {secret for secret in SECRETS if secret in repr(returned)}


def test_practice_tells_each_thing_only_when_it_is_earned(store):
    sitting, known = begun(store, secret_deck()), set()
    for action, new in [
        (("answer", "1a", "many", 1), set()),
        (("answer", "1a", "702", 1), {"wrong", "Adding", "DIAGNOSIS"}),
        (("hint", "1a", 1), {"HINT"}),
        (("hint", "1a", 2), set()),
        (("hint", "1a", 3), {"701", "STEP", "LATER"}),
    ]:
        known |= new
        assert told(sitting, *action) == known
    known |= {"MODEL", "POINT"}
    assert told(sitting, "answer", "1b", "Words.", 1) == known | {"unmarked'"}
    assert told(sitting, *MARK) == known | {"703", "CODE", "REVIEW"}


@pytest.mark.parametrize("moving_on", ["leave", "ask_for_another"])
def test_leaving_a_problem_tells_nothing_more(store, moving_on):
    sitting = begun(store, secret_deck())
    known = told(sitting, "answer", "1a", "702", 1)
    assert told(sitting, moving_on, 1) == known


def test_an_exam_tells_no_mark_before_its_end(store):
    sitting = begun(store, secret_deck(), exam=True)
    assert told(sitting, "answer", "1a", "702", 1) == {"LATER"}
    assert told(sitting, "answer", "1b", "Words.", 1) == {"LATER"}
    assert told(sitting, "hand_in") == {"LATER", "MODEL", "POINT"}
    assert told(sitting, *MARK) == {"LATER"}
    assert {part.earned for part in sitting.problem(1).parts} == {None}
    assert told(sitting, "end") == SECRETS - {"HINT", "SEED", "GIVEN", "unmarked'"}


def test_an_exam_looks_the_same_after_a_right_answer_and_a_wrong_one(store):
    def seen(action):
        sitting = begun(store, exam=True)
        return replace(do(sitting, *action).part, typed=()), sitting.view()

    assert seen(RIGHT) == seen(WRONG)


@pytest.mark.parametrize("rules", [{}, EXAM, PIPED])
def test_any_run_of_actions_is_taken_or_refused_whole(store, rules):
    rng = Random(1)
    sitting = begun(store, from_bank("rescale-cutoff", 4, "hard"), **rules)
    for _ in range(300):
        problem = rng.choice(behind(sitting)[-2:])
        work, number = rng.choice(problem.parts), rng.randint(1, 2)
        typed = rng.choice([work.part.key, *work.part.traps.values(), "", "\ud800"])
        actions = [("answer", work.label, typed, number), ("hint", work.label, number)] * 6
        actions += [("skip", work.label), ("self_mark", work.label, [1])] * 2
        actions += [("next_problem", problem.number + 1), ("ask_for_another", problem.number)]
        before = saved(sitting)
        with suppress(NotAllowed):
            do(sitting, *rng.choice(actions))
            before = saved(sitting)
        assert saved(sitting) == before
    sitting.end()
    works = [(posed.number, work) for posed in behind(sitting) for work in posed.parts]
    kept = [(f"{sitting.id}/{n}", w.part.name, t.typed) for n, w in works for t in w.tries]
    assert kept
    assert kept == list(
        {
            (r.problem, r.part, r.attempt): (r.problem, r.part, r.typed) for r in store.records()
        }.values()
    )
