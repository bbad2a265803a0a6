import pytest

from examdrill.author import Misconception, ask, table
from examdrill.errors import UserError
from examdrill.export.canvas_limits import fitted_question, fitted_solution
from examdrill.export.forms import Form
from examdrill.export.pages import Pages
from examdrill.model.problem import Problem

LONG = "word " * 1100
PIECES = ["PROMPT", "REASON", "REVIEW", "MISTAKE", "STEP"]


def problem(long="", stem=(), formulas=1):
    text = {piece: piece + LONG * (piece == long) for piece in PIECES}
    trap = Misconception("slip", text["MISTAKE"]).gives(1, text["REASON"])
    steps = [text["STEP"], *[r"$\frac{1}{2} + x^2$"] * formulas]
    part = ask.count("n", text["PROMPT"], answer=42, traps=[trap], steps=steps)
    about = {"question": "long", "title": "Long", "level": None, "code": "the-code", "given": {}}
    return Problem(stem=stem, parts=[part], review=[text["REVIEW"]], **about)


def solution(source):
    html = fitted_solution(Pages(None, print), source).html
    assert len(html) <= 5120 and "the-code" in html
    return html


def test_math_becomes_text_before_anything_is_left_out():
    assert "<mfrac>" in solution(problem())
    html = solution(problem(formulas=60))
    assert html.count("1/2 + x²") == 60
    assert all(piece in html for piece in PIECES) and "shortened" not in html


@pytest.mark.parametrize("long", PIECES)
def test_a_long_solution_loses_the_least_useful_first_and_says_so(long):
    html = solution(problem(long))
    assert [piece for piece in PIECES if piece in html] == PIECES[PIECES.index(long) + 1 :]
    assert "42" in html and "shortened" in html


def test_an_answer_too_long_for_any_comment_leaves_the_code():
    part = ask.written("why", "Why?", answer=LONG, checklist=["Says so."])
    source = Problem(
        stem=[], parts=[part], question="q", title="Q", level=None, code="the-code", given={}
    )
    assert "too long" in solution(source)


def question(rows):
    source = problem(stem=[table(["x"] * 5, [[1] * 5] * rows)])
    context = {"forms": [Form(source.parts[0], "", None)], "marked": {}, "blanks": {}}
    return fitted_question(Pages(None, print), source, **context).html


def test_a_long_question_is_made_compact_or_refused_since_canvas_would_replace_it():
    html = question(200)
    assert len(html) <= 16384 and html.count("<td>1</td>") == 1000
    with pytest.raises(UserError, match="'long' is longer than the 16,384 characters"):
        question(400)
