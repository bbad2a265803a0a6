from msgspec.structs import replace

from examdrill.author import ask
from examdrill.model.blocks import Code, table
from examdrill.model.problem import Problem
from examdrill.model.timing import minutes

STEM = ["word " * 100, table("abc", [[1, 2, 3]] * 4)]


def count(name, answer=1, **teaching):
    return ask.count(name, "How many cases are there?", answer=answer, **teaching)


def test_a_calculation_of_three_steps_takes_an_srm_questions_time():
    assert 5 <= minutes(Problem(stem=STEM, parts=[count(name) for name in "abc"])) <= 7


def test_a_written_mark_takes_a_pa_points_time():
    part = ask.written("why", "Explain why.", answer="Because.", checklist=["It is."], marks=3)
    assert 2.5 <= minutes(Problem(stem=STEM, parts=[part])) / 3 <= 3.5


def test_only_what_a_worksheet_prints_counts():
    plain = Problem(stem=STEM, parts=[count("a")])
    solved = count("a", 123456, steps=["Add them. " * 50], hints=["Look. " * 50])
    assert minutes(replace(plain, parts=[solved], review=STEM, check="So.")) == minutes(plain)
    assert minutes(replace(plain, stem=[*STEM, Code("a\nb")])) > minutes(plain)
    assert minutes(replace(plain, parts=[count("a", work=5)])) > minutes(plain)
