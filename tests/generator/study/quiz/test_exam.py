"""An exam that can be gone back over, stopped and reviewed; mocks; and papers done by hand."""

import json
import os
import signal
import sqlite3
from datetime import timedelta
from pathlib import Path

import pytest

from examdrill.author import ask
from examdrill.bank.discovery import Bank
from examdrill.study.progress.database import StoreError, default_path
from examdrill.study.progress.store import Store
from examdrill.study.quiz import decks
from examdrill.study.quiz.rules import NotAllowed, Rules
from examdrill.study.quiz.sitting import Sitting
from examdrill.study.quiz.stopwatch import TICK_SECONDS
from examdrill.terminal.heartbeat import Heartbeat
from tests.generator.mocks.case_bank import case_bank
from tests.generator.study.quiz.learner import (
    DOUBLE,
    ESSAY,
    PRODUCT,
    Clock,
    answers_and_right,
    deck_of,
    key_lines,
    made,
    sit,
)
from tests.generator.study.quiz.test_processes import on_terminal
from tests.support import BANK, run

PICK = ask.choice("pick", "Which?", options={"odd": "An odd one", "even": "Even"}, answer="even")
EXAM = {"exam": True, "kept": True}


@pytest.fixture
def store():
    with Store(default_path()) as opened:
        yield opened


@pytest.fixture
def case():
    """A small case study, whose parts are a count, a written answer and a choice."""
    case_bank()
    return decks.mock(Bank([Path("own")]), "unit", "1")


def started(store, clock, *problems):
    deck = deck_of(*problems or ([PRODUCT, ESSAY], [PRODUCT]))
    return Sitting.start(deck, Rules(exam=True, minutes=10), BANK, store, clock)


@pytest.mark.parametrize(
    ("script", "verdicts"),
    [
        (["41", "82", "1", "42", ""], ["right", "wrong"]),
        (["42", "82", "1a", "41", ""], ["wrong", "carried"]),
        (["skip", "82", "go 1", "41", ""], ["wrong", "carried"]),
    ],
)
def test_carried_marks_follow_the_final_answers(script, verdicts):
    sat = sit(deck_of([PRODUCT, DOUBLE]), *script, "submit", **EXAM)
    assert [(row.verdict, row.attempt) for row in sat.log] == [(v, 1) for v in verdicts]


def test_what_is_unanswered_or_flagged_is_seen_before_handing_in():
    deck = deck_of([PRODUCT, DOUBLE], [PRODUCT], [PRODUCT], [PRODUCT])
    script = "42", "flag", "go 3", "7", "back", "clear", "flag 4", "go 9", "next", "42"
    sat = sit(deck, *script, "submit", "no", "flag 1", "submit", "yes", **EXAM)
    assert "1[-]! 2[ ] 3[ ] 4[x]!" in sat.before
    assert "3 parts unanswered: 1b, 2 and 3. Flagged: 1 and 4. Hand in?" in sat.before
    assert "Flagged: 4. Hand in?" in sat.before
    assert "Name a problem from 1 to 4" in sat.before
    assert "Score: 2 of 5 marks" in sat.shown
    assert len(sat.log) == 2


def test_writing_is_kept_when_the_learner_looks_elsewhere_and_can_be_changed():
    script = "One.\ngo 2", "42", "1", "edit", "Two.", "1", "", "1", "Three.", "", "submit", "all"
    sat = sit(deck_of([ESSAY], [PRODUCT]), *script, **EXAM)
    assert "Your answer: One. Press Enter to keep it" in sat.before
    assert sat.log[0].typed == "One.\nTwo.\nThree.\n"


@pytest.mark.parametrize("leaving", [["stop"], ["quit", "stop"], []])
def test_a_stopped_exam_goes_on_where_it_was_with_the_time_it_had(store, leaving):
    script = "13", "flag", timedelta(minutes=4), *leaving
    first = sit(deck_of([PRODUCT], [PRODUCT]), *script, store=store, minutes=10, **EXAM)
    assert "paused at 6:00" in first.shown
    assert not first.log
    second = sit(first.id, "42", "submit", "y", store=store, kept=True)
    assert "Problem 2 of 2 (flagged)" in second.before
    assert "Score: 1 of 2 marks (50%). Time taken: 4:00." in second.shown
    assert "1 0/1 0:00 Times 2 1/1 4:00 Times" in second.shown


def test_practice_can_be_stopped_between_tries(store):
    first = sit(deck_of([DOUBLE, PRODUCT]), "84", "13", "stop", store=store, kept=True)
    second = sit(first.id, "42", store=store, kept=True)
    assert "You typed: 13 Wrong." in second.before
    assert "Score: 1.5 of 2 marks" in second.shown


def test_an_exam_that_is_not_saved_cannot_be_stopped():
    sat = sit(deck_of([PRODUCT]), "stop", "42", "submit", exam=True)
    assert "cannot be kept" in sat.before


def test_a_discarded_exam_leaves_nothing(store):
    sat = sit(deck_of([PRODUCT]), "42", "discard", "no", "discard", "yes", store=store, **EXAM)
    assert (sat.log, store.shelf.sittings()) == ([], [])


@pytest.mark.parametrize("away", [10, 100, 86_400, -3600])
def test_a_kill_gains_only_the_time_since_the_last_tick(store, away):
    sitting = started(store, clock := Clock())
    clock.wait(sitting, 60)
    clock.now += timedelta(seconds=away)
    again = Sitting.open(sitting.id, BANK, store, clock)
    again.resume()
    assert again.view().seconds_left == 540


def test_two_windows_run_one_clock_and_a_sleep_is_not_counted(store):
    one = started(store, clock := Clock())
    other = Sitting.open(one.id, BANK, store, clock)
    for sitting in [one, other] * 5:
        clock.now += timedelta(seconds=TICK_SECONDS)
        sitting.resume(), one.tick()
    clock.now += timedelta(hours=8)
    other.tick()
    assert one.view().seconds_left == 600 - 10 * TICK_SECONDS


def test_two_windows_share_the_answers_and_a_stale_one_replaces_none(store):
    one = started(store, clock := Clock())
    with Store(default_path()) as elsewhere:
        other = Sitting.open(one.id, BANK, elsewhere, clock)
        one.answer("1a", "42", attempt=1), other.answer("2a", "42", attempt=1)
        with pytest.raises(NotAllowed):
            other.answer("1a", "13", attempt=1)
        one.hand_in()
        with pytest.raises(NotAllowed, match="handed in"):
            other.hand_in()
    assert [row.verdict for row in store.records()] == ["right", "right"]


def test_a_terminal_follows_an_exam_that_is_handed_in_elsewhere():
    sat = sit(deck_of([PRODUCT, DOUBLE]), "42", lambda s: s.end() and "84", **EXAM)
    assert "gone on elsewhere" in sat.before
    assert "Score: 1 of 2 marks" in sat.shown


def test_a_hand_in_that_is_cut_short_adds_nothing_and_can_be_done_again(store, case, monkeypatch):
    def fail(*_):
        raise sqlite3.OperationalError("cut short")

    key = case.ready[0].parts[0].key
    sitting = Sitting.start(case, Rules(exam=True), BANK, store)
    sitting.answer("1a", key, attempt=1), sitting.draft("1b", "Cap.")
    with monkeypatch.context() as patch:
        patch.setattr(store.shelf, "put", fail)
        with pytest.raises(StoreError):
            sitting.hand_in()
    assert (store.records(), store.mocks()) == ([], [])
    assert [part.typed for part in sitting.hand_in()] == [("Cap.",)]
    assert (len(store.records()), len(store.mocks())) == (2, 1)


def test_typing_is_saved_at_once_and_then_by_the_beat(store):
    sitting = started(store, Clock())
    heartbeat = Heartbeat(sitting)
    heartbeat.keep("1b", "H")
    assert sitting.problem(1).parts[1].draft == "H"
    heartbeat.keep("1b", "Half")
    heartbeat.save()
    assert Sitting.open(sitting.id, BANK, store).problem(1).parts[1].draft == "Half"


def test_the_misses_come_one_at_a_time_with_their_problem_and_the_option_chosen():
    def review(*typed):
        deck = deck_of([PICK], [PRODUCT], [PRODUCT])
        shown = sit(deck, "an odd one", "42", "13", "submit", *typed, **EXAM).shown
        return shown.partition("Result ─")[2]

    assert "A stem." not in review("quit")
    first = review("", "quit")
    assert "A stem. (a) Which?" in first
    assert "You chose: (A) An odd one Wrong." in first
    assert "6 times 7" not in first
    assert "Problem 2" not in review("", "", "")
    assert "You typed: 42 Right." in review("2")


def test_a_case_study_is_sat_with_its_case_and_files_and_marked_over_two_visits(store, case):
    key = case.ready[0].parts[0].key
    script = "", key, "Cap\n/case", "them.", "B", "submit", "quit"
    first = sit(case, *script, store=store, **EXAM)
    assert "2 tasks in 60 minutes" in first.shown
    assert first.shown.count("An insurer asks") == 2
    assert "Capping outliers" not in first.shown
    assert "1 written answer still to mark" in first.shown
    assert Path("files/data.csv").read_text().startswith("cost,change")
    assert [(m.earned, m.marks, m.unmarked) for m in first.mocks] == [(2, 7, 4)]
    second = sit(first.id, "all", store=store, kept=True)
    assert "Machine-marked: 2 of 3 marks. Self-marked: 4 of 4 marks." in second.shown
    assert "2/2 4/4 6/6 100%" in second.shown
    assert [row.verdict for row in second.log] == ["right", "unmarked", "wrong", "right"]
    (mock,) = json.loads(run("progress", "--json").stdout)["mocks"]
    assert (mock["exam"], mock["earned"], mock["unmarked"]) == ("unit", 6, 0)
    assert [area["machine_marked"]["earned"] for area in mock["areas"]] == [2, 0]
    assert "6/7 86% 2/3 4/4" in " ".join(run("progress").stdout.split())
    assert "them." in run("progress", "--written").stdout


def test_a_paper_done_by_hand_is_marked_from_its_answers_alone(case):
    sat = sit(case, "1", "1", "problem", "A", by_hand=True)
    assert "twice the largest" not in sat.shown
    assert "Try once more" not in sat.shown
    assert "Which link suits them?" in sat.shown
    assert [row.typed for row in sat.log] == ["1", "(on paper)", "(on paper)", "A"]
    assert [(m.earned, m.by_hand, m.minutes) for m in sat.mocks] == [(5, True, None)]


def test_a_paper_that_is_half_marked_is_no_mock_score(case):
    assert not sit(case, "1", "1", "quit", by_hand=True).mocks


def test_a_mock_is_the_paper_that_make_prints_and_can_be_stopped_and_reviewed(tmp_path):
    (sheet,) = made(tmp_path / "set", "--mock", "srm", "--seed", 1)["sheets"]
    keys = key_lines(sheet)
    first = run("quiz", "--mock", "srm", "--seed", 1, input="".join([*keys[:20], "stop\n"])).stdout
    assert not any(f": {problem['title']} ─" in first for problem in sheet["problems"])
    assert "Kept for examdrill quiz --resume: Exam SRM mock" in run("quiz", "-n", 1).stdout
    assert "35 of 35 marks" in run("quiz", "--resume", input="".join(keys[20:])).stdout
    assert "35 of 35 marks" in run("quiz", "--review").stdout
    by_hand = run("quiz", "--set", tmp_path / "set", input="".join(keys)).stdout
    assert "(A)" not in by_hand
    assert "(A)" in run("quiz", "--set", tmp_path / "set", "--coach").stdout
    mocks = json.loads(run("progress", "--json").stdout)["mocks"]
    assert [(m["earned"], m["sheet"], m["by_hand"]) for m in mocks] == [
        (35, sheet["id"], False),
        (35, sheet["id"], True),
    ]
    assert json.loads(run("progress", "--json", "--for", "pa").stdout)["mocks"] == []


def test_the_tables_can_be_called_up_and_no_figure_is_cut():
    deck = decks.mock(BANK, "srm", "1")
    shown = sit(deck, "tables 1", "tables 3", **EXAM).shown
    assert "1.9 0.9713 0.9719 0.9726 0.9732 0.9738" in shown
    assert "1.9 0.9744 0.9750 0.9756 0.9761 0.9767" in shown
    assert "10 15.987 18.307 20.483 23.209 25.188" in shown
    assert "Student" not in shown


def test_a_mock_that_is_not_saved_leaves_no_file():
    assert "data.csv" in run("quiz", *case_bank(), "--no-save").stdout
    assert not default_path().parent.exists()


def test_a_form_has_its_names(store):
    who = ask.cases("who", "Who?", names=["P", "Q"], answer=["Q"])
    assert started(store, Clock(), [who]).problem(1).parts[0].names == ("P", "Q")


@pytest.mark.skipif(os.name != "posix", reason="needs signals and pseudo-terminals")
def test_kill_9_on_a_terminal_loses_no_answer(tmp_path):
    arguments = "rescale-cutoff", "-n", "1", "--seed", "1"
    key = key_lines(made(tmp_path / "set", *arguments)["sheets"][0])[0].strip()
    with on_terminal(*arguments, "--exam") as child:
        child.expect_exact("1a> ")
        child.sendline(key)
        child.expect_exact("1b> ")
        child.kill(signal.SIGKILL)
    assert "Score" in run("quiz", "--resume", input="submit\nyes\n").stdout
    assert answers_and_right() == (1, 1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--resume", "No sitting is unfinished"),
        ("--review", "No exam has been finished"),
        ("--resume --no-save", "as it was"),
        ("--resume --minutes 5", "as it was"),
        ("--mock srm -n 3", "whole paper"),
        ("--mock fm", "no exam 'fm'"),
        ("--coach", "goes with --set"),
        ("--set . --coach --exam", "not both"),
    ],
)
def test_a_mistaken_command_gets_one_message(arguments, message):
    assert message in run("quiz", *arguments.split(), ok=False).stderr
