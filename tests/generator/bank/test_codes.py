"""A problem's code as a term of WHAT."""

from pathlib import Path

import pytest

from examdrill.bank.drawing import draw
from examdrill.bank.selection import Dealer, Slot
from tests.support import BANK, make, run

HARD = draw(BANK.entry("odds-ratio"), "hard", "codes")
EASY = draw(BANK.entry("count-outcomes"), "easy", "codes")


def codes(practice):
    return [[problem["code"] for problem in sheet["problems"]] for sheet in practice["sheets"]]


def test_codes_alone_make_those_problems_in_their_order():
    made = make("set", HARD.code, EASY.code.upper(), "-f", "html")
    assert codes(made) == [[HARD.code, EASY.code]]


def test_a_code_counts_as_one_and_keeps_its_level():
    made = make("set", HARD.code, "cutoffs", "-n", 3, "--level", "easy", "--choices", "-f", "html")
    problems = made["sheets"][0]["problems"]
    assert [problem["level"] for problem in problems] == ["easy", "easy", "hard"]
    assert problems[2]["code"] == HARD.code
    assert problems[2]["parts"][0]["kind"] == "choice"


@pytest.mark.parametrize("several", [("--versions", 2), ("--roster", "class.csv")])
def test_every_sheet_has_the_coded_problem_and_the_teacher_is_told(several):
    Path("class.csv").write_text("Name\nLearner One\nLearner Two\n")
    arguments = (EASY.code, "count-outcomes:1", *several, "-f", "html")
    first, second = codes(make("set", *arguments))
    assert first[0] == second[0] == EASY.code
    assert first[1] != second[1]
    assert "every sheet the same problem (here, 1)" in run("make", *arguments).stderr


def test_a_drawn_problem_never_repeats_a_coded_one():
    slot = Slot(BANK.entry("count-outcomes"), "easy")
    (alone,) = Dealer("7").deal([slot], 0)
    drawn, fixed = Dealer("7").deal([slot, slot._replace(code=alone.code)], 0)
    assert fixed == alone
    assert drawn.given != alone.given


@pytest.mark.parametrize("options", [(), ("--seed", 1), ("--exam",)])
def test_a_quiz_asks_the_very_problem(options):
    typed = "".join(f"{part.key}\n" for part in EASY.parts)
    shown = run("quiz", EASY.code, *options, input=typed).stdout
    assert EASY.code in shown
    assert f"{EASY.marks}/{EASY.marks}" in shown.replace(" of ", "/")


@pytest.mark.parametrize("command", ["make", "quiz"])
@pytest.mark.parametrize(
    ("what", "message"),
    [
        ([EASY.code[:-1]], "is mistyped, or its question has changed"),
        ([EASY.code.replace("count-outcomes", "long-gone")], "is mistyped"),
        ([EASY.code.replace("easy", "esay")], "is mistyped"),
        ([EASY.code, EASY.code], "only once"),
        ([f"{EASY.code}:2"], "only once"),
        ([EASY.code, "-n", 3], "does not fit"),
        ([EASY.code, "--level", "hard"], "level of its own"),
        (["regression-errorz"], "Did you mean 'regression-errors'"),
    ],
)
def test_mistakes_are_explained(command, what, message):
    assert message in run(command, *what, ok=False).stderr


def test_an_export_takes_no_code():
    assert "name the question" in run("export", "anki", EASY.code, "-o", "a", ok=False).stderr
