from fractions import Fraction

import pytest

from examdrill.author import ask, decimals
from examdrill.markup.prose import to_text
from examdrill.study.quiz.spoilers import without_key
from tests.support import CORE, drawn

FIFTH = ask.number("n", "?", answer=decimals("0.20")[0])
CASES = ask.cases("c", "?", names="ABC", answer="BC")
VALUES = ask.choice("v", "?", options={"a": "0.20", "b": "0.50"}, answer="a")
STATEMENTS = ask.choice("s", "?", options={"a": "It rises", "b": "It falls"}, answer="a")


@pytest.mark.parametrize(
    ("part", "telling"),
    [
        (FIFTH, "It is 0.2."),
        (FIFTH, r"It is $\frac{1}{5}$."),
        (FIFTH, "It is 20%."),
        (VALUES, "It is 0.2."),
        (ask.number("n", "?", answer=Fraction(-3, 7), places=2), "It is $-0.4286$."),
        (ask.count("n", "?", answer=1250), "There are 1,250."),
        (ask.count("n", "?", answer=3), "There are three."),
        (CASES, "It flags C (0.7) and B (0.6)."),
        (ask.cases("c", "?", names="ABC", answer=""), "Nothing is flagged."),
    ],
)
def test_a_diagnosis_stops_short_of_the_key_in_any_spelling(part, telling):
    harmless = "0.50 is the old cutoff."
    assert to_text(without_key(part, f"{harmless} {telling} So there.")) == harmless


def test_a_diagnosis_of_a_wrong_statement_waits_for_the_end_of_the_part():
    assert without_key(STATEMENTS, "More are flagged, so it goes up.") == ""


@pytest.mark.parametrize("question", CORE)
def test_most_real_diagnoses_of_typed_answers_are_shown_whole(question):
    parts = [p for problem in drawn(question, 4) for p in problem.parts if p.kind != "choice"]
    whole = [without_key(p, d.why) == d.why for p in parts for d in p.diagnoses.values()]
    assert sum(whole) > 0.6 * len(whole)
