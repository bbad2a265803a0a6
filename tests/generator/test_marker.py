from decimal import Decimal
from fractions import Fraction as F

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from examdrill.author import Confusion, Misconception, Problem, ask, span
from examdrill.marker import mark
from examdrill.markup.prose import to_text
from tests.support import BANK, drawn, parts, posed

SLIP = Misconception("slip", "A slip")


def number(answer, places=None, **options):
    return ask.number("x", "?", answer=answer, places=places, **options)


SEVENTHS, FIFTH = number(F(3, 7), 2), number(Decimal("0.20"))
PERCENT = number(Decimal("12.7"), 1, percent=True)
COUNT = ask.count("x", "?", answer=1250)
COUNTS = ask.counts("counts", "?", answer=Confusion(2, 1, 1, 2))
CASES = ask.cases("x", "Which policies?", names="ABCD", answer="BC")
NOBODY = ask.cases("x", "?", names="ABCD", answer=[])
NAMED = ask.cases("x", "?", names=["Claim 1", "Claim 12", "Zoë"], answer=["Claim 12", "Zoë"])
RANKING = ask.ranking("x", "?", answer=["B", "CD", "A"])
INTERVAL = ask.interval("x", "?", answer=span("(", Decimal("0.18"), Decimal("0.244"), "]"))
RAY = ask.interval("x", "?", answer=span("(", Decimal("-0.5"), None, ")"))
CHOICE = ask.choice("x", "?", options={"up": "It rises.", "down": "It falls."}, answer="down")
LEVEL = ask.choice("x", "?", options={"one": "Level 1", "two": "Level 2 (Heavy)"}, answer="two")
CHANGE = number(Decimal("-30.6"), 1, percent=True)
CUTOFFS = ask.choice("x", "?", options={"a": "Cutoff 0.10", "b": "Cutoff 0.15"}, answer="a")
WRITTEN = ask.written("x", "?", answer="Because.", checklist=["gives a reason"])
KINDS = [SEVENTHS, FIFTH, PERCENT, COUNT, COUNTS, CASES, NAMED, RANKING, INTERVAL, CHOICE]


def marked(part, typed):
    return mark(Problem(stem=[], parts=[part]), part, typed, {})


# fmt: off
VERDICTS = [
    (SEVENTHS, "right", ["0.43", ".43", "0.4286", "3/7", "6/14", "3/(3+4)", "42.9%", "0,43", "43 %",
                         "3/7 = 0.43", "≈0.43", "0.43.", "３／７", "3÷7", "0.425", "about 0.43"]),
    (SEVENTHS, "wrong", ["0.42", "0.4", "0.44", "-0.43", "undefined", "43"]),
    (number(F(1, 8), 2), "right", ["0.12", "0.13"]),
    (number(F(1, 8), 2), "wrong", ["0.119", "0.135"]),
    (number(F(3, 8)), "right", ["37.5%", "37,5 percent", "2(0.25)(0.75)", "1-0.25²-0.75²"]),
    (PERCENT, "right", ["12.7", "12.7%", "12,7 %", "127/1000"]),
    (PERCENT, "wrong", ["0.127", "12.8"]),
    (FIFTH, "right", ["0.2", "1/5", "0.4*0.5", "2e-1", "cutoff = 0.2", "s >= 0.2", "0.4 x 0.5",
                      "0.4×0.5", "sqrt(0.04)", "exp(ln(0.2))", "Cutoff: .20", "+0.2", "=0.2"]),
    (FIFTH, "wrong", ["0.21", "0.2001", "0.20000000000000001"]),
    (number(F(-1, 4)), "right", ["−0.25\xa0", "-1/4", "- 0.25", "–.25", "-0.5^2"]),
    (number(F(1, 4)), "right", ["0,250", "¼"]),
    (number(1250), "right", ["1,250.0", "1 250", "$1,250", "1.250,0"]),
    (number(None, 2), "right", ["undefined", "Undefined."]),
    (number(None, 2), "wrong", ["0"]),
    (COUNT, "right", ["1250", "1,250", "1250.0", "1250 cases", "1,000 + 250"]),
    (COUNT, "right", ["1250 policies", "1,250 more claims", "about 1250.", "$1,250 per year"]),
    (number(F(7, 4)), "right", ["1.75x", "x1.75", "1.75 per year", "1.75:1", "1¾"]),
    (number(18), "unreadable", ["$18k", "18 thousand", "18 fewer", "twice 18", "not 18"]),
    (ask.number("x", "How much, in thousands?", answer=18), "right", ["$18k", "18 thousand"]),
    (number(0), "right", ["ln 1", "log 1"]),
    (number(F(3, 8)), "right", ["0.375 (3/8)", "3 out of 8", "0.375 (3 dp)", "log2(8)/8"]),
    (number(F(3, 8)), "unreadable", ["p != 0.375", "1-p = 0.375", "0.5 = 0.375", "0·375", "1 (3/8)",
                                     "complement of 0.375", "0.375 halved", "not = 0.375"]),
    (CHANGE, "right", ["-30.6", "30.6% decrease", "minus 30.6", "exp(-0.365)-1"]),
    (CHANGE, "wrong", ["30.6% increase", "-0.306/100*100"]),
    (CUTOFFS, "right", ["0.1", "10%", "cutoff .10"]),
    (COUNTS, "right", ["true positives 2, false positives 1, FN 1, true negatives 2"]),
    (INTERVAL, "unreadable", ["c not in (0.18, 0.244]"]),
    (LEVEL, "right", ["level 2", "Heavy", "level2 (heavy)"]),
    (LEVEL, "unreadable", ["level", "heav"]),
    (COUNT, "wrong", ["1251", "1250.5", "none"]),
    (COUNT, "unreadable", ["1.250", "12 50"]),
    (FIFTH, "unreadable", ["1,250", "abc", "1/0", "nan", "inf", "9**9**9", "1e999999999", "1 2",
                           '__import__("os")', "(" * 500 + "1", "-" * 500 + "1", "0.2 or 0.5",
                           "9" * 4500, "ln(0)", "exp(999)", "1/2(3)", "0.1.2", "2⁵",
                           "3 million"]),
    (COUNTS, "right", ["2 1 1 2", "2,1,1,2", "2, 1, 1, 2", "2/1/1/2", "(2; 1; 1; 2)", "2-1-1-2",
                       "TN=2 FN=1 FP=1 TP=2", "TP 2, FP 1, FN 1, TN 2", "2 TP 1 FP 1 FN and 2 TN"]),
    (ask.counts("x", "?", answer=Confusion(81, 23, 252, 9644)), "right",
     ["81 23 252 9,644", "81,23,252,9644", "TP=81,FP=23,FN=252,TN=9,644"]),
    (COUNTS, "partial", ["2 1 0 3"]),
    (COUNTS, "wrong", ["0 0 3 3"]),
    (COUNTS, "unreadable", ["2 1 1", "2112", "TP 2 TP 1 FN 1 TN 2", "2 1 1 2.5"]),
    (CASES, "right", ["c b", "B,C", "B and C", "{B, C}", "BC", "cases B & C.", "policy C; B"]),
    (CASES, "wrong", ["B,C,A", "B", "none", "all"]),
    (CASES, "unreadable", ["B, Z", "?", "B-D", "not A"]),
    (NOBODY, "right", ["none", "None.", "{}", "no cases"]),
    (NOBODY, "blank", ["", " \xa0"]),
    (NAMED, "right", ["zoë, claim 12", "Claim  12 and Zoe\u0308"]),
    (NAMED, "wrong", ["Claim 1, Zoë"]),
    (RANKING, "right", ["B > C = D > A", "b, d=c, a", "B,C,D,A", "B,D,C,A", "BCDA", "B, (C, D), A",
                        "A < C = D < B", "B > {C, D} > A", "[B, C, D, A]", "B >= C >= D >= A"]),
    (RANKING, "partial", ["B > C > D > A", "B = C = D > A", "B > C = D = A"]),
    (RANKING, "wrong", ["A > C = D > B", "A = B = C = D", "B < C < D < A"]),
    (RANKING, "unreadable", ["B > C > A", "B > C = D > A > A", "B > C < D > A"]),
    (INTERVAL, "right", ["(0.18, 0.244]", "(.18,.244]", "]0,18; 0,244]", "0.18 < c <= 0.244",
                         "c > 0.18 and c ≤ 0.244", "0.244 >= cutoff > 0.18", "c in (0.18, 0.244]"]),
    (INTERVAL, "partial", ["[0.18, 0.244]", "0.18 < c < 0.244"]),
    (INTERVAL, "wrong", ["(0.18, 0.25]", "c > 0.18"]),
    (INTERVAL, "unreadable", ["0.18 to 0.244", "0.2", "(0.18]"]),
    (RAY, "right", ["(-0.5, inf)", "(−0.5, ∞]", "c > -0.5"]),
    (CHOICE, "right", ["B", "b", "(B)", "b)", "down", "it falls", "B. It falls.", "falls"]),
    (CHOICE, "wrong", ["a", "up"]),
    (CHOICE, "unreadable", ["C", "A B", "a falls"]),
    (WRITTEN, "unmarked", ["Because."]),
]
# fmt: on


@pytest.mark.parametrize(("part", "verdict", "answers"), VERDICTS)
def test_verdicts(part, verdict, answers):
    assert {typed: marked(part, typed).verdict for typed in answers} == dict.fromkeys(
        answers, verdict
    )


def test_keys_round_half_up():
    assert [number(value, 2).key for value in (F(5, 8), F(29, 200), F(-1, 8), F(-1, 1000))] == [
        "0.63",
        "0.15",
        "-0.13",
        "0.00",
    ]


@pytest.mark.parametrize(
    ("part", "typed", "told"),
    [
        (SEVENTHS, "0.4", "more decimal places"),
        (number(F(3, 7)), "0.43", "the exact value"),
        (number(F(3, 8)), "37.5", "% sign"),
        (PERCENT, "0.127", "multiply by 100"),
        (FIFTH, "1,250", "1250 or 1.250"),
        (RANKING, "B > C > D > A", "an order that the scores lack"),
        (COUNTS, "2 1 0 3", "2 of the 4"),
    ],
)
def test_the_learner_is_told_why(part, typed, told):
    assert told in to_text(marked(part, typed).note)


def test_an_error_is_carried_forward():
    formula = "[counts.tp] / ([counts.tp] + [counts.fn])"
    sensitivity = number(F(2, 3), 2, carry=formula)
    problem = Problem(stem=[], parts=[COUNTS, sensitivity])

    def verdict(counts, typed):
        return mark(problem, sensitivity, typed, {"counts": counts})[:2]

    assert verdict("3 0 1 2", "3/4") == ("carried", 1)
    assert verdict("3 0 1 2", "2/3") == ("right", 1)
    assert verdict("0 3 0 3", "undefined") == ("carried", 1)
    assert {verdict(counts, "3/4") for counts in ("2 1 1 2", "", "junk", "1 1 1 1")} == {
        ("wrong", 0)
    }


def test_wrong_flags_carry_into_the_counts():
    scores, outcomes = {"A": "0.9", "B": "0.5", "C": "0.1"}, {"A": 1, "B": 0, "C": 1}
    problem = posed("tie-at-cutoff", scores=scores, outcomes=outcomes, cutoff="0.5", moved="0.6")
    result = mark(problem, parts(problem)["counts-moved"], "2 0 0 1", {"flagged-moved": "A C"})
    assert result.verdict == "carried"
    assert "(b)" in result.note


def test_a_trap_is_dropped_if_it_could_be_right_or_repeats_another():
    traps = [
        Misconception(name, name).gives(value, "")
        for name, value in [("near", F(37, 100)), ("a", F(4, 13)), ("b", F(5, 16)), ("c", None)]
    ]
    assert number(F(3, 8), 2, traps=traps).traps == {"a": "0.31"}


def test_a_rounded_trap_is_still_diagnosed():
    part = number(Decimal("0.15"), traps=[SLIP.gives(F(5, 3), "Why.")])
    assert [marked(part, typed).misconception for typed in ("5/3", "1.67", "1.6")] == [
        "slip"
    ] * 2 + [None]


@pytest.mark.parametrize("question", BANK.entries)
def test_every_printed_key_and_trap_comes_back(question):
    for exercise in drawn(question, 10):
        for part in exercise.parts:
            printed = to_text(part.show(part.key))
            for typed in (part.key, printed):
                verdict = mark(exercise, part, typed, {}).verdict
                assert verdict == ("unmarked" if part.kind == "written" else "right"), typed
            for name, trap in part.traps.items():
                result = mark(exercise, part, to_text(part.show(trap)), {})
                assert (result.misconception, result.credit < 1) == (name, True)


PIECES = st.sampled_from(
    [*"0129.,/*^()[]-+%e=<> ABCD", "exp", "ln", "sqrt", "inf", "none", "tp", "²"]
)


@settings(max_examples=500, derandomize=True, deadline=None, database=None)
@given(st.text(max_size=30) | st.lists(PIECES, max_size=14).map("".join))
def test_any_text_gets_a_verdict(typed):
    for part in KINDS:
        result = marked(part, typed)
        assert 0 <= result.credit <= 1
        assert (result.credit == 1) == (result.verdict == "right")
        assert "\x1b" not in to_text(result.note)
