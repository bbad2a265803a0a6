from datetime import timedelta
from fractions import Fraction

import pytest

from examdrill.author import ask
from tests.generator.study.quiz.learner import DOUBLE, ESSAY, PRODUCT, deck_of, from_bank, key, sit


def test_a_trap_is_diagnosed_without_the_key_and_a_second_try_earns_half():
    first = sit(deck_of([PRODUCT]), "13")
    assert "Adding the factors. 13 is their sum." in first.before
    assert "42" not in first.shown
    second = sit(deck_of([PRODUCT]), "13", "42")
    assert "Their product is 42." in second.before
    assert "Score: 0.5 of 1 mark (50%). Mistakes - Adding the factors" in second.shown


@pytest.mark.parametrize("script", [("1", "2"), ("1", "skip"), ("skip",), ("?",) * 4])
def test_a_part_that_ends_wrong_shows_its_working_and_key(script):
    assert "1. Count the sevens. Answer: 42" in sit(deck_of([PRODUCT]), *script).before


def test_blank_and_unreadable_lines_cost_nothing_and_reveal_nothing():
    assert "42" not in sit(deck_of([PRODUCT]), "", "", "", "abc", "1/0").shown
    sat = sit(deck_of([PRODUCT]), "", "abc", "42")
    assert "(100%)" in sat.shown
    assert [(row.attempt, row.verdict) for row in sat.log] == [(1, "right")]


def test_hints_come_one_at_a_time_and_are_logged():
    sat = sit(deck_of([PRODUCT]), "?", "42")
    assert "Think of rows." in sat.shown
    assert "Six rows" not in sat.shown
    assert sat.log[0].hints == 1


def test_an_error_is_carried_forward():
    sat = sit(deck_of([PRODUCT, DOUBLE]), "41", "82", "submit", exam=True)
    assert [row.verdict for row in sat.log] == ["wrong", "carried"]
    assert "Score: 1 of 2 marks" in sat.shown


@pytest.mark.parametrize("exam", [False, True])
def test_a_right_answer_shows_its_note_on_rounding(exam):
    third = ask.number("third", "A third?", answer=Fraction(1, 3), places=2)
    scaled = ask.number("k", "Times 100?", answer=Fraction(100, 3), places=2, carry="100 * [third]")
    review = ("submit", "1") if exam else ()
    shown = sit(deck_of([third, scaled]), "0.33", "33", *review, exam=exam).shown
    assert "Right. 1 of 1 mark. That follows from your rounded answer to (a)." in shown


def test_two_options_get_no_second_try():
    part = ask.choice("pick", "Is it?", options={"yes": "Yes", "no": "No"}, answer="yes")
    assert "Answer: (A) Yes" in sit(deck_of([part]), "B").before


def test_a_word_that_is_an_answer_is_not_a_command():
    part = ask.cases("who", "Who?", names=["Q", "Skip", "Quit"], answer=["Quit"])
    sat = sit(deck_of([part], [part]), "q", "quit", "", "/quit")
    assert [row.verdict for row in sat.log] == ["wrong", "right"]


def test_a_missed_question_comes_back_once_at_the_end_with_new_numbers():
    sat = sit(from_bank("rescale-cutoff", 2), "skip", "next", "next", "skip", "next")
    assert [source.extra for source in sat.problems] == [False, False, True]
    assert len({str(source.problem.given) for source in sat.problems}) == 3


def test_another_gives_the_same_question_with_new_numbers_at_no_cost():
    sat = sit(from_bank("rescale-cutoff", level="hard"), "another", key)
    first, second = (source.problem for source in sat.problems)
    assert (second.question, second.level) == (first.question, "hard")
    assert second.given != first.given
    assert "(100%)" in sat.shown


def test_the_code_is_shown_only_after_the_last_part():
    sat = sit(from_bank("rescale-cutoff"), key)
    assert sat.problems[0].problem.code not in sat.shown
    sat = sit(from_bank("rescale-cutoff"), *[key] * len(sat.problems[0].parts))
    assert sat.problems[0].problem.code in sat.shown


def test_a_table_that_has_scrolled_away_is_shown_again():
    assert sit(from_bank("rescale-cutoff"), key).shown.count("Old score") == 1
    assert sit(from_bank("rescale-cutoff"), "help", "skip").shown.count("Old score") == 2


def test_between_problems_the_learner_can_see_the_whole_solution():
    sat = sit(deck_of([PRODUCT], [PRODUCT]), "42", "solution", "another", "quit")
    assert "Common mistakes" in sat.before
    assert "There is no 'another' for a set." in sat.before


@pytest.mark.parametrize(("points", "marks"), [("all", 2), ("2, 1", 2), ("2", 1), ("none", 0)])
def test_a_written_answer_is_marked_against_its_checklist(points, marks):
    assert "Rows hold sevens" not in sit(deck_of([ESSAY]), "").shown
    sat = sit(deck_of([ESSAY]), "Because of rows.", "3", "", points)
    assert "Rows hold sevens. A full answer: [1] Rows. [2] Sevens." in sat.before
    assert f"Score: {marks} of 2 marks" in sat.shown
    assert [(row.typed, row.attempt) for row in sat.log] == [("Because of rows.", 1)] * 2


def test_a_written_answer_is_kept_even_if_it_is_never_marked():
    sat = sit(deck_of([ESSAY]), "Because of rows.", "quit")
    assert [row.verdict for row in sat.log] == ["unmarked"]
    assert "1 unmarked written part" in sat.shown


def test_an_exam_shows_the_same_whatever_the_answers_until_the_end():
    right, wrong = (
        sit(deck_of([PRODUCT], [PRODUCT]), "?", typed, typed, "submit", "1", exam=True)
        for typed in ("42", "13")
    )
    assert right.before == wrong.before
    assert "Think of rows" not in right.shown
    assert "(100%)" in right.shown
    assert "You typed: 13 Wrong. 0 of 1 mark. Adding the factors." in wrong.shown


def test_an_exam_has_its_written_parts_marked_at_the_end():
    sat = sit(deck_of([ESSAY, PRODUCT]), "Rows.", "42", "submit", "1", exam=True)
    assert sat.before.index("6 times 7") < sat.before.index("Rows hold sevens")
    assert "Score: 2 of 3 marks" in sat.shown


def test_an_answer_after_the_limit_does_not_score_and_an_exam_is_out_of_the_whole_paper():
    late = timedelta(minutes=5)
    sat = sit(deck_of([PRODUCT, DOUBLE], [PRODUCT]), "42", late, "84", exam=True, minutes=5)
    assert "Time is up." in sat.before
    assert "Score: 1 of 3 marks (33%)" in sat.shown
    assert len(sat.log) == 1


def test_seven_right_parts_are_exactly_100_percent():
    parts = [ask.count(f"part-{n}", "How many?", answer=n) for n in range(7)]
    assert "7 of 7 marks (100%)" in sit(deck_of(parts), *"0123456").shown


def test_without_a_live_learner_each_part_takes_one_line_and_a_written_part_none():
    problems = [[PRODUCT, ESSAY, DOUBLE], [PRODUCT, DOUBLE], [PRODUCT, DOUBLE]]
    sat = sit(deck_of(*problems), "13", "84", "", "abc", "?", "84", live=False)
    verdicts = ["wrong", "right", "blank", "unreadable", "unreadable", "right"]
    assert [row.verdict for row in sat.log] == verdicts
    assert "Score: 2 of 6 marks" in sat.shown
