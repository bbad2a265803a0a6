"""`quiz --written` and `progress --written`."""

import json
from datetime import date
from pathlib import Path

import pytest

from examdrill.bank.discovery import Bank
from examdrill.study.progress.database import default_path
from examdrill.study.progress.schedule import reviewed
from examdrill.study.progress.store import Store
from examdrill.study.quiz.opening import Order, deck_for
from examdrill.study.quiz.rules import Rules
from examdrill.study.quiz.sitting import Sitting
from tests.generator.study.quiz.learner import DOUBLE, ESSAY, PRODUCT, behind, deck_of, sit
from tests.support import BANK, run

QUESTION = """\
from examdrill.author import *

class Own(Question):
    title = "Doubling"
    x: int = given("A number.")
    writes: bool = given("Whether to ask why.")

    @classmethod
    def draw(cls, rng, level):
        return cls(x=rng.randint(10, 900), writes=WRITES)

    def pose(self):
        twice = ask.count("twice", "Twice?", answer=2 * self.x)
        why = ask.written("why", "Why so?", answer="It adds.", checklist=["A.", "B.", "C."])
        return Problem(stem=[f"Take {self.x}."], parts=[twice, why][: 1 + self.writes])
"""
OWN = "--bank", "bank"


@pytest.fixture(autouse=True)
def bank():
    Path("bank").mkdir()
    rules = {"always": "True", "never": "False", "late": 'level == "hard" and rng.random() < 0.7'}
    for name, writes in rules.items():
        Path(f"bank/{name}.py").write_text(QUESTION.replace("WRITES", writes))
    return Bank([Path("bank")], print)


def drill(bank, store, points=(), **order):
    """Each problem's question and level, after a drill in which these points were made."""
    rules = Rules(written=True)
    deck = deck_for(Order(**order), rules, bank, store, None, date.today())
    sitting = Sitting.start(deck, rules, bank, store)
    for number in range(1, deck.size + 1):
        assert sitting.next_problem(number).parts[-1].status == "open"
        while (part := sitting.problem(number).parts[-1]).status == "open":
            sitting.answer(part.label, "One.\n\nTwo.", attempt=1)
            sitting.self_mark(part.label, points)
    assert not sitting.view().remaining
    return [(posed.problem.question, posed.problem.level) for posed in behind(sitting)]


def past(*arguments):
    return json.loads(run("progress", "--written", "--json", *arguments, *OWN).stdout)


@pytest.mark.parametrize("exam", [False, True])
def test_earlier_parts_are_given_and_later_ones_are_left_out(exam):
    script = ("Rows.", "submit", "1") if exam else ("Rows.", "1")
    sat = sit(deck_of([PRODUCT, ESSAY, DOUBLE]), *script, written=True, exam=exam)
    assert "(a) What is 6 times 7? Answer: 42 (b) Why?" in sat.before
    assert "Count the sevens" not in sat.shown
    assert "And twice" not in sat.shown
    assert "Score: 1 of 2 marks (50%)." in sat.shown
    assert "Practise next examdrill quiz --written" in sat.shown
    assert {row.part for row in sat.log} == {"why"}


def test_writing_moves_a_card_only_if_the_problem_has_nothing_else():
    assert reviewed(None, sit(deck_of([PRODUCT, ESSAY]), "So.", "all", written=True).log) is None
    assert reviewed(None, sit(deck_of([ESSAY]), "So.", "all", written=True).log).problems == 1


@pytest.mark.parametrize("seed", [None, "1"])
def test_only_questions_levels_and_draws_with_writing_come(bank, seed):
    with Store(None) as store:
        asked = drill(bank, store, what=("mine",), count=12, seed=seed)
    assert {question for question, _ in asked} == {"always", "late"}
    assert {level for question, level in asked if question == "late"} == {"hard"}


def test_the_drill_goes_on_to_new_writing_and_back_to_weak(bank):
    with Store(None) as store:
        (first,) = drill(bank, store, [1, 2, 3], what=("mine",), count=1)
        (second,) = drill(bank, store, [], what=("mine",), count=1)
        assert first != second
        assert drill(bank, store, what=("mine",), count=1) == [second]


def test_a_drill_for_an_exam_is_five_problems_across_its_areas():
    with Store(None) as store:
        asked = drill(BANK, store, for_exam="pa")
    assert len(set(asked)) == 5
    assert len({BANK.entry(question).topic for question, _ in asked}) >= 3


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["never", "always"], "no written part in 'never'."),
        (["late", "--level", "easy"], "use --level hard"),
        (["--for", "srm"], "has no written parts"),
        (["--choices"], "--choices"),
    ],
)
def test_a_drill_with_nothing_to_write_says_why(arguments, said):
    assert said in run("quiz", "--written", *arguments, *OWN, input="", ok=False).stderr


def test_a_plan_for_an_exam_with_no_writing_does_not_stop_a_drill():
    run("plan", "srm")
    assert "5 problems." in run("quiz", "--written", input="").stdout


def test_a_set_gives_its_problems_that_have_writing():
    run("make", "never:2", "always:1", "-f", "markdown", "-o", "set", *OWN)
    assert "1 of 1" in run("quiz", "--set", "set", "--written", input="So.").stdout
    run("make", "never:2", "-f", "markdown", "-o", "none", *OWN)
    assert "no written part" in run("quiz", "--set", "none", "--written", ok=False).stderr


def test_piped_answers_end_at_an_empty_line_and_can_be_read_again():
    lines = "One $x$.\nTwo **.\n\nskip\nThree\x1b[2J."
    said = run("quiz", "always:3", "--written", *OWN, input=lines).stdout
    assert said.count("Model answer. It adds.") == 3
    assert "It leaves out 2 unmarked written parts." in said
    first, second = past()
    assert first["text"] == "One $x$.\nTwo **."
    assert (first["prompt"], first["earned"]) == ("Why so?", None)
    assert past(second["code"]) == [second]
    assert past("mine") == [first, second]
    assert past("glm") == past("--for", "pa") == []
    shown = run("progress", "--written", *OWN).stdout
    assert "    One $x$.\n    Two **.\n" in shown
    assert f"examdrill show {first['code']} --solution" in shown
    assert "Three\ufffd[2J." in shown


def test_a_past_answer_has_its_points_and_outlives_its_question(bank):
    with Store(default_path()) as store:
        drill(bank, store, [1, 3], what=("always",), count=1)
    assert "2 of 3 points: 1.33 of 2 marks." in run("progress", "--written", *OWN).stdout
    assert json.loads(run("progress", "--json", *OWN).stdout)["writing"]["answers"] == 1
    assert "writing" in run("progress", *OWN).stdout.lower()
    shown = run("progress", "--written", "always").stdout
    assert "can no longer be drawn" in shown
    assert [line.strip() for line in shown.splitlines()[3:6]] == ["One.", "", "Two."]
    assert "You gave yourself 1.33 of 2 marks." in shown
