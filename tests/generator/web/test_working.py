"""Starting a sitting and working its problems, with no script."""

from fractions import Fraction

import pytest
from msgspec.structs import replace

from examdrill.author import ask
from examdrill.study.quiz.decks import Wanted
from examdrill.study.quiz.echo import echo
from tests.generator.study.quiz.learner import (
    DOUBLE,
    ESSAY,
    PRODUCT,
    Clock,
    behind,
    deck_of,
    from_bank,
    sit,
)
from tests.generator.web.browsing import KEYED, WHY, Tab, begin, cells_of, part_of
from tests.support import drawn


def working(client, *problems, **rules):
    return Tab(client, begin(client.desk.store, deck_of(*problems), **rules))


def verdicts(client):
    return [(row.part, row.attempt, row.verdict) for row in client.desk.store.records()]


def started(client, **fields):
    tab = Tab(client).post("/sittings", fields)
    assert tab.path.endswith("/problems/1"), tab.text
    sitting = client.desk.sitting(tab.path.split("/")[2])
    return behind(sitting)[0].problem, sitting.view()


def test_each_button_starts_what_it_names(client):
    assert started(client)[1].remaining == 9
    problem, view = started(client, what="odds-ratio", count="3", level="hard")
    assert (problem.question, problem.level, view.remaining) == ("odds-ratio", "hard", 2)
    assert started(client, what=problem.code)[0].stem == problem.stem
    problem, _ = started(client, mistake="kept-cutoff")
    assert any("kept-cutoff" in part.traps for part in problem.parts)
    problem, view = started(client, what="glm", written="1", count="1")
    assert problem.has_writing
    assert view.rules.written


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"count": "many"}, "The number of problems must be a number"),
        ({"level": "awful"}, "The level must be one of"),
        ({"what": "<b>nothing</b>"}, "<b>nothing</b>"),
        ({"mock": "gre"}, "gre"),
    ],
)
def test_an_order_that_cannot_be_met_says_why_and_starts_nothing(client, fields, message):
    tab = Tab(client).post("/sittings", fields)
    assert (tab.status, client.desk.store.shelf.sittings()) == (400, [])
    assert message in tab.text


@pytest.mark.parametrize("kind", KEYED)
def test_each_control_can_fall_for_the_trap_and_then_give_the_key(client, kind):
    tab = working(client, [part_of(kind)])
    assert tab.focus == "h1"
    assert "There is no answer yet" in tab.press("Check").text
    assert "Adding the factors." in tab.fill("1a", cells_of(kind, 1)).press("Check").text
    assert "your first try again" in tab.fill("1a", cells_of(kind, 1)).press("Check").text
    cells = [*cells_of(kind, 0), ""] if kind == "cases" else cells_of(kind, 0)
    assert "Right at the second try." in tab.fill("1a", cells).press("Check").text
    assert WHY in tab.text
    assert tab.focus == "next"
    assert verdicts(client) == [(kind, 1, "wrong"), (kind, 2, "right")]


@pytest.mark.parametrize(
    ("kind", "cells"),
    [
        ("counts", ["1 2", "", "3", "4"]),
        ("counts", ["1 2", "2", "3", "4"]),
        ("counts", ["1,2", "3", "4", ""]),
        ("interval", ["(", "", "2", "]"]),
        ("ranking", ["1", "", "2"]),
        ("cases", ["on", "", "", "on"]),
        ("number", ["3 +"]),
    ],
)
def test_a_control_that_is_half_filled_costs_nothing(client, kind, cells):
    tab = working(client, [part_of(kind)]).fill("1a", cells).press("Check")
    assert "That cost nothing." in tab.text
    assert len(tab.values("1a")) == len(list(filter(None, cells)))
    assert verdicts(client) == []


def test_a_journey_is_logged_and_scored_as_in_the_terminal(client):
    problems = [PRODUCT, DOUBLE, ESSAY], [PRODUCT, DOUBLE]
    tab = working(client, *problems).fill("1a", ["13"]).press("Check").press("Hint")
    assert "Hint 1 of 2. Think of rows." in tab.text
    assert "42" not in tab.text
    assert "Count the sevens. Answer: 42" in tab.press("Give up").text
    assert tab.focus == "verdict-1a"
    assert "Carried forward." in tab.fill("1b", ["2*13"]).press("Check").text
    tab.fill("1c", ["Rows."]).press("See the model answer").tick(1).press("Give these marks")
    assert "Partly right. 1 of 2 marks" in tab.text
    tab.press("Next problem").fill("2a", ["42"]).press("Check").press("Leave this problem")
    terminal = sit(deck_of(*problems), "13", "?", "skip", "2*13", "Rows.", "1", "", "42", "next")
    same = {"time": None, "problem": ""}
    assert [replace(row, **same) for row in client.desk.store.records()] == [
        replace(row, **same) for row in terminal.log
    ]
    for words in ("3 of 6 marks (50%)", "That includes 1 part left unanswered.", "the factors"):
        assert words in tab.text
        assert words in terminal.shown
    assert "Carried forward." in tab.follow("Times").text


def test_a_miss_comes_back_and_the_result_offers_more(client):
    sitting = begin(client.desk.store, from_bank("count-outcomes"))
    tab = Tab(client, sitting).press("New numbers")
    assert "Problem 2 of 2 · with new numbers" in tab.text
    while "Give up" in tab.text:
        tab.press("Give up")
    assert behind(sitting)[1].problem.code in tab.text
    tab.press("End").press("Practise this")
    assert "Counting right and wrong labels" in tab.text


def test_a_question_that_has_left_the_bank_is_left_out(client):
    deck = from_bank("count-outcomes")
    deck.undrawn = [Wanted("gone", "easy"), Wanted("odds-ratio", "easy")]
    tab = Tab(client, begin(client.desk.store, deck)).press("Leave this problem")
    assert "is left out" in tab.text
    assert "Problem 2 of 2" in tab.text


def test_a_sitting_goes_to_and_from_the_terminal(client):
    store = client.desk.store
    begun = sit(deck_of([PRODUCT, DOUBLE, ESSAY]), "13", "stop", store=store, kept=True)
    tab = Tab(client).open("/").follow("Go on")
    assert "You gave 13" in tab.text
    tab.fill("1a", ["42"]).press("Check").fill("1b", ["84"]).press("Check")
    assert tab.fill("1c", ["Half a thought"]).press("Stop for now").path == "/"
    ended = sit(begun.id, "and the rest.", "all", store=store, kept=True)
    assert ended.log[-1].typed.startswith("Half a thought")
    assert "3.5 of 4 marks" in tab.open(f"/sittings/{begun.id}").text


@pytest.mark.parametrize("rules", [{"live": False, "exam": True}, {"by_hand": True}])
def test_a_piped_exam_or_a_printed_sheet_keeps_its_own_rules(client, rules):
    tab = working(client, [PRODUCT], **rules).fill("1a", ["13"])
    tab.press("Save" if "exam" in rules else "Check")
    assert ("Wrong." in tab.text) != ("exam" in rules)
    assert "0 of 1 mark" in tab.press("See your result").text


def test_writing_that_is_cut_short_by_the_time_is_still_marked(client):
    clock = Clock()
    sitting = begin(client.desk.store, deck_of([ESSAY]), clock, minutes=1)
    tab = Tab(client, sitting).fill("1a", ["In time"])
    tab.autosave()
    clock.wait(sitting, 64)
    tab.fill("1a", ["In time, and late"]).press("See the model answer")
    assert "came too late" in tab.text
    assert "In time, and late" in tab.text
    assert "2 of 2 marks" in tab.follow("Go on").tick(1, 2).press("Give these marks").text
    assert {row.typed for row in client.desk.store.records()} == {"In time"}


@pytest.mark.parametrize(
    ("asked", "typed", "said"),
    [
        ({}, "3/8", "0.375"),
        ({}, "0.375", ""),
        ({}, "2/3", "about 0.666667"),
        ({}, "40*50", "2,000"),
        ({}, "1,250", ""),
        ({}, "3 +", ""),
        ({"percent": True}, "3/8", "0.375, or 37.5%"),
        ({"percent": True}, "0.375", "0.375%"),
    ],
)
def test_a_calculation_is_echoed_alike_whatever_the_key(asked, typed, said):
    keys = Fraction(3, 8), Fraction(75, 2), 1250, Fraction(5, 4), None
    parts = [ask.number("n", "?", answer=key, places=3, **asked) for key in keys]
    assert {echo(part, typed) for part in parts} == {said}


@pytest.mark.parametrize("question", ["cutoff-range", "variable-importance", "data-audit"])
def test_a_real_key_passes_through_its_control_unchanged(client, question):
    for problem in drawn(question, 1):
        sitting = begin(client.desk.store, deck_of(problem.parts), exam=True)
        for label, part in problem.labelled(1):
            sitting.answer(label, part.key, attempt=1)
        tab = Tab(client, sitting)
        assert not tab.page.xpath("//input[contains(@name, '.text')]")
        tab.press("Flag")
        assert [(w.held, w.revisions) for w in behind(sitting)[0].parts] == [
            (part.key, 1) for part in problem.parts
        ]
