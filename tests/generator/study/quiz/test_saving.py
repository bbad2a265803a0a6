"""A sitting that is saved, and one that threads share."""

import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import pytest

from examdrill.bank import discovery as bank_module
from examdrill.bank.discovery import Bank
from examdrill.errors import QuestionError, UserError
from examdrill.study.progress.database import default_path
from examdrill.study.progress.store import Store
from examdrill.study.quiz import decks
from examdrill.study.quiz.rules import NotAllowed, Rules
from examdrill.study.quiz.sitting import Sitting
from tests.generator.study.progress.history import START, fill
from tests.generator.study.quiz.learner import PRODUCT, behind, deck_of, from_bank, saved
from tests.support import BANK, ROOT, run


@pytest.fixture
def store():
    with Store(default_path()) as opened:
        yield opened


def step(sitting):
    """Miss each part of problem 1 at first, and get the rest right. False once all is done."""
    problems = behind(sitting)
    number = len(problems)
    if not problems or (part := sitting.problem(number).parts[-1]).status in (
        "closed",
        "passed over",
    ):
        return sitting.view().remaining and sitting.next_problem(number + 1)
    if part.status == "to mark":
        return sitting.self_mark(part.label, [1])
    asked = dict(problems[-1].problem.labelled(number))[part.label]
    traps = list(asked.traps.values()) if (number, part.next_attempt) == (1, 1) else []
    typed = traps[0] if traps else asked.key or "Words."
    return sitting.answer(part.label, typed, attempt=part.next_attempt)


def finished(sitting):
    while step(sitting):
        pass
    return repr((sitting.end(), [source.problem.code for source in behind(sitting)]))


@pytest.mark.parametrize("choices", [False, True])
@pytest.mark.parametrize("exam", [False, True])
def test_a_sitting_restored_after_every_action_goes_as_one_that_never_stops(exam, choices):
    def course(*, stopping):
        entries = [BANK.entry(name) for name in ("tie-at-cutoff", "roc-curve", "tie-at-cutoff")]
        deck = decks.adaptive(entries, None, "s", choices=choices)
        with Store(None) as store:
            sitting = Sitting.start(
                deck, Rules(not exam, exam, minutes=9), BANK, store, lambda: START
            )
            seen = []
            while returned := step(sitting):
                if stopping:
                    sitting = Sitting.open(sitting.id, BANK, store, lambda: START)
                seen.append((returned, sitting.view(), sitting.problem(sitting.view().posed)))
            return seen, sitting.end(), [(r.code, r.part, r.attempt) for r in store.records()]

    assert course(stopping=True) == course(stopping=False)


def test_another_process_takes_up_a_problem_midway(store):
    def midway(store):
        sitting = Sitting.start(from_bank("rescale-cutoff", 2), Rules(minutes=60), BANK, store)
        step(sitting), step(sitting), sitting.hint("1a", 1)
        return sitting

    sitting = midway(store)
    script = (
        "from tests.generator.study.quiz.test_saving import *;"
        f"print(finished(Sitting.open('{sitting.id}', BANK, Store(default_path()))))"
    )
    there = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT)
    assert sitting.view().stage == "ended"
    with Store(None) as spare:
        assert there.decode().strip() == finished(midway(spare))
        assert len(store.records()) == len(spare.records())


def test_a_restored_deck_still_repeats_no_problem(store, tmp_path):
    (tmp_path / "few.py").write_text(
        "from examdrill.author import *\n"
        "class Few(Question):\n"
        "    title = 'Few'\n"
        "    n: int\n"
        "    @classmethod\n"
        "    def draw(cls, rng, level): return cls(n=rng.randrange(6))\n"
        "    def pose(self):\n"
        "        return Problem(stem=['S.'], parts=[ask.count('n', 'N?', answer=self.n)])\n"
    )
    bank = Bank([tmp_path])
    deck = decks.adaptive([bank.entry("few")] * 7, "easy", "s", choices=False)
    sitting = Sitting.start(deck, Rules(), bank, store)
    for number in range(1, 7):
        sitting.next_problem(number), sitting.leave(number)
        sitting = Sitting.open(sitting.id, bank, store)
    assert {source.problem.given["n"] for source in behind(sitting)} == set(range(6))
    with pytest.raises(QuestionError, match="has left the bank"):
        Sitting.open(sitting.id, BANK, store).next_problem(7)


def test_two_copies_of_a_sitting_cannot_both_answer(store):
    one = Sitting.start(deck_of([PRODUCT]), Rules(), BANK, store)
    one.next_problem(1)
    with Store(default_path()) as elsewhere:
        other = Sitting.open(one.id, BANK, elsewhere)
        one.skip("1a")
        with pytest.raises(NotAllowed, match="closed"):
            other.answer("1a", "42", attempt=1)
    assert [record.verdict for record in store.records()] == ["blank"]


def change(statement, *values):
    with closing(sqlite3.connect(default_path())) as connection, connection:
        connection.execute(statement, values)


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE pieces SET body = replace(body, '\"42\"', '\"43\"') WHERE name = '1'",
        "UPDATE pieces SET body = substr(body, 1, 50) WHERE name = 'head'",
        "UPDATE pieces SET body = NULL WHERE name = 'paper'",
        "DELETE FROM pieces WHERE name = '1'",
    ],
)
def test_a_damaged_sitting_is_named_once_and_then_gives_way(store, damage):
    Sitting.start(deck_of([PRODUCT]), Rules(exam=True), BANK, store)
    change(damage)
    assert "saved sitting is damaged" in run("quiz", "--resume", ok=False).stderr
    assert "No sitting is unfinished" in run("quiz", "--resume", ok=False).stderr


def test_a_newer_sitting_is_left_as_it_is(store):
    sitting = Sitting.start(deck_of([PRODUCT]), Rules(exam=True), BANK, store)
    change("UPDATE sittings SET format = 2")
    before = saved(sitting)
    assert "newer examdrill" in run("quiz", "--resume", ok=False).stderr
    assert (saved(sitting), len(store.shelf.unfinished())) == (before, 1)


def test_a_released_store_opens_whole_and_gains_the_new_tables():
    fill(default_path().parent, 8)
    before = run("progress", "--json").stdout
    for table in ("sittings", "pieces", "mocks"):
        change(f"DROP TABLE {table}")
    assert run("progress", "--json").stdout == before
    run("quiz", "count-outcomes", "--exam", input="stop\n")
    assert run("progress", "--json").stdout == before
    assert "Score" in run("quiz", "--resume").stdout


def test_old_sittings_go_but_never_an_unfinished_exam(store):
    exam = Sitting.start(deck_of([PRODUCT]), Rules(exam=True), BANK, store)
    ended = [Sitting.start(deck_of([PRODUCT]), Rules(), BANK, store) for _ in range(12)]
    assert [each.id for each in store.shelf.unfinished()][10:] == [exam.id]
    assert not saved(ended[0])
    with pytest.raises(UserError, match="no longer kept"):
        ended[0].view()


def test_threads_that_send_the_same_answer_count_it_once(store):
    sitting = Sitting.start(deck_of(*[[PRODUCT]] * 10), Rules(), BANK, store)
    together = threading.Barrier(4, timeout=60)

    def work(_):
        for number in range(1, 11):
            together.wait()
            with suppress(NotAllowed):
                sitting.next_problem(number)
            for attempt, typed in enumerate(["13", "42"], 1):
                with suppress(NotAllowed):
                    sitting.answer(f"{number}a", typed, attempt=attempt)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))
    assert [record.verdict for record in store.records()] == ["wrong", "right"] * 10
    assert sitting.end().earned == 5


def test_sittings_in_several_threads_share_a_store(store):
    def whole(_):
        return finished(Sitting.start(from_bank("log-link-effect", 2), Rules(), BANK, store))

    alone, rows = whole(0), len(store.records())
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(whole, range(4))) == [alone] * 4
    assert len(store.records()) == 5 * rows


def test_a_question_that_never_ends_is_stopped_in_a_worker_thread(store, tmp_path, monkeypatch):
    monkeypatch.setattr(bank_module, "OWN_CODE_SECONDS", 0.05)
    (tmp_path / "endless.py").write_text("while True: pass")
    bank = Bank([tmp_path])
    deck = decks.adaptive(
        [bank.entry("endless"), bank.entry("auc-pairs")], None, "s", choices=False
    )
    sitting = Sitting.start(deck, Rules(), bank, store)
    with ThreadPoolExecutor(1) as pool:
        with pytest.raises(QuestionError, match="does not end"):
            pool.submit(sitting.next_problem, 1).result()
        assert pool.submit(sitting.next_problem, 1).result().number == 1
