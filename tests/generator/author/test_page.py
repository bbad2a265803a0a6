from decimal import Decimal as D
from fractions import Fraction as F

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from examdrill.author import Math, Misconception, Page, Problem, added, ask, span, worked
from examdrill.model.marker import mark
from examdrill.typed.arithmetic import evaluate

SLIP = Misconception("slip", "A slip")
B, C = worked(D("-0.25")), worked(D("0.40"))


def verdicts(page, *row):
    problem = page.problem()
    answers = {part.name: typed for part, typed in zip(problem.parts, row, strict=True)}
    return [mark(problem, part, answers[part.name], answers).verdict for part in problem.parts]


def asked(part):
    part.ask("?")
    return part


@pytest.mark.parametrize(
    ("printed", "expected"),
    [
        (f"{C + B:=}", "0.40 - 0.25 = 0.15"),
        (f"{C - B:=}", "0.40 - (-0.25) = 0.65"),
        (f"{12 - C * 7:=}", r"12 - 0.40 \times 7 = 9.20"),
        (f"{(C + B) * B:tex}", r"(0.40 - 0.25) \times (-0.25)"),
        (f"{1 - (C - 1):tex}", "1 - (0.40 - 1)"),
        (f"{B**2 + (worked(1) / 3) ** 10:tex}", r"(-0.25)^2 + (\frac{1}{3})^{10}"),
        (f"{worked(3) / 7:=2}", r"\frac{3}{7} \approx 0.43"),
        (f"{worked(1) / 4:=2}", r"\frac{1}{4} = 0.25"),
        (f"{(C + B).result().exp():=3}", r"e^{0.15} \approx 1.162"),
        (f"{2 * C.exp().result(3):=2}", r"2 \times 1.492 \approx 2.98"),
        (f"{-C.shown('c').ln():tex}", r"-\ln(c)"),
        (f"{worked(1500) * 20:=,}", r"1,500 \times 20 = 30,000"),
        (f"{added([1, B, C]):=} {added([])} {C:1}", "1 - 0.25 + 0.40 = 1.15 0 0.4"),
    ],
)
def test_working_is_printed_as_a_person_writes_it(printed, expected):
    assert printed == expected


SOURCE = worked(F(-3, 7)).as_answer("x")
CALCULATIONS = st.recursive(
    st.sampled_from([SOURCE, B, C, worked(F(2, 3)), worked(5).sqrt()]),
    lambda inner: st.builds(
        lambda combine, x, y: combine(x, y),
        st.sampled_from(
            [
                lambda x, y: x + y,
                lambda x, y: x - y,
                lambda x, y: -x * y,
                lambda x, y: x / (y**2 + 1),
                lambda x, y: (abs(x) + 1).ln() * x.above(y),
            ]
        ),
        inner,
        inner,
    ),
    max_leaves=6,
)


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(CALCULATIONS)
def test_the_carry_formula_gives_the_value(step):
    assert float(evaluate(step.formula, variables={"x": F(-3, 7)})) == pytest.approx(
        float(step.value), abs=1e-12
    )


def test_a_page_is_the_problem_that_the_ask_functions_make():
    page = Page()
    page.say("""One
        paragraph.""")
    page.add("And more.")
    part = page.share("p", worked(3) / 7, places=2)
    part.ask("What is it?")
    part.called("recall")
    part.trap(SLIP, F(4, 7))
    part.hint("Divide.")
    part.why("That is the rest.")
    part.step("So:", Math("x"))
    interval = asked(page.interval("i", span("(", 1, 2, "]")))
    interval.trap(SLIP, None)
    essay = asked(page.written("w"))
    essay.model("Because.")
    essay.point("Says why.")
    page.check("It is under 1.")
    number = ask.number(
        "p",
        "What is it?",
        answer=F(3, 7),
        places=2,
        unit="",
        called=["recall"],
        within=(0, 1),
        traps=[SLIP.gives(F(4, 7), "That is the rest.")],
        hints=["Divide."],
        steps=["So:", Math("x")],
    )
    parts = [
        number,
        ask.interval("i", "?", answer=span("(", 1, 2, "]")),
        ask.written("w", "?", answer="Because.", checklist=["Says why."]),
    ]
    stem = ["One paragraph. And more."]
    assert page.problem() == Problem(stem=stem, parts=parts, check="It is under 1.")


def test_a_worked_key_allows_for_its_own_rounding():
    page = Page()
    asked(page.number("x", 100 * (worked(D("0.0075")).exp() ** 40 - 1), places=1))
    assert page.problem().parts[0].reach == ("34.8", "35.0")


def test_a_slip_is_carried_through_every_kind_of_answer():
    scores, positive = {"A": D("0.9"), "B": D("0.6"), "C": D("0.3"), "D": D("0.1")}, "AC"
    page = Page()
    cutoff = asked(page.number("cutoff", worked(D("0.25")) * 2))
    cutoff.trap(SLIP, D("0.25"), "Why.")
    flagged = asked(page.cases("flagged", "AB", scores))
    flagged.follows({name: worked(s).at_least(cutoff.answer) for name, s in scores.items()})
    tp, fp = (added(flagged.has(n) for n in scores if (n in positive) == y) for y in (True, False))
    counts = asked(page.counts("counts", [tp, fp, 2 - tp, 2 - fp])).answer
    precision = asked(page.share("precision", counts.tp / (counts.tp + counts.fp), places=2))
    verdict = asked(page.choice("enough", "no", {"yes": "Yes", "no": "No"}))
    verdict.follows({"yes": precision.answer, "no": D("0.6")})
    asked(page.count("bonus", 5 + 2 * verdict.chose("yes")))
    assert verdicts(page, "0.5", "A B", "1 1 1 1", "0.5", "No", "5") == ["right"] * 6
    assert verdicts(page, "0.25", "A B C", "2 1 0 1", "0.67", "Yes", "7")[1:] == ["carried"] * 5


def test_a_ranking_with_one_pair_in_fault_is_carried():
    page = Page()
    ranking = asked(page.ranking("ranking", "CABD"))
    asked(page.count("top", added(worked(2).above(ranking.ahead_of(n)) for n in "AC")))
    assert verdicts(page, "C B A D", "1") == ["partial", "carried"]
    assert verdicts(page, "D C B A", "1") == ["wrong", "wrong"]


@pytest.mark.parametrize(
    ("write", "message"),
    [
        (lambda page: page.share("p", 1), "needs a prompt"),
        (lambda page: asked(page.share("p", 1)).trap(SLIP, 0), "needs a reason"),
        (lambda page: asked(page.written("w")), "needs a model"),
        (lambda page: asked(page.count("n", F(1, 2))), "whole number"),
        (lambda page: page.add("More."), "must follow some prose"),
    ],
)
def test_an_unfinished_part_says_what_it_lacks(write, message):
    page = Page()
    with pytest.raises((ValueError, TypeError), match=message):
        write(page)
        page.problem()


def test_working_that_shows_a_rounded_figure_is_not_called_exact():
    assert f"{worked(3) * (worked(1) / 3).result(4):=2}" == r"3 \times 0.3333 \approx 1.00"
    assert f"{worked(4) * (worked(1) / 4).result(4):=2}" == r"4 \times 0.2500 = 1.00"
