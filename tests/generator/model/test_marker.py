import re
from decimal import Decimal
from fractions import Fraction as F

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from examdrill.author import Confusion, Misconception, Problem, Unit, ask, span
from examdrill.markup.prose import to_text
from examdrill.model.marker import mark
from tests.support import BANK, drawn

SLIP = Misconception("slip", "A slip")


def number(answer, places=None, **options):
    return ask.number("x", "?", answer=answer, places=places, **options)


SEVENTHS, FIFTH = number(F(3, 7), 2), number(Decimal("0.20"))
PERCENT = number(Decimal("12.7"), 1, percent=True)
COUNT = ask.count("x", "?", answer=1250, unit=Unit("policies", also=("cases",)))
COUNTS = ask.counts("counts", "?", answer=Confusion(2, 1, 1, 2))
CASES = ask.cases("x", "Which policies?", names="ABCD", answer="BC", unit="policies")
NOBODY = ask.cases("x", "?", names="ABCD", answer=[])
NAMED = ask.cases("x", "?", names=["Claim 1", "Claim 12", "Zoë"], answer=["Claim 12", "Zoë"])
RANKING = ask.ranking("x", "?", answer=["B", "CD", "A"])
INTERVAL = ask.interval("x", "?", answer=span("(", Decimal("0.18"), Decimal("0.244"), "]"))
RAY = ask.interval("x", "?", answer=span("(", Decimal("-0.5"), None, ")"))
CHOICE = ask.choice("x", "?", options={"up": "It rises.", "down": "It falls."}, answer="down")
LEVEL = ask.choice("x", "?", options={"one": "Level 1", "two": "Level 2 (Heavy)"}, answer="two")
CHANGE = number(Decimal("-30.6"), 1, percent=True, unit="", change="signed")
RISE = number(Decimal("22.1"), 1, percent=True, unit="", change="signed")
SAVING = number(Decimal("0.12"), 2, unit="", change="fall")
HUNDREDS = number(Decimal("3.60"), 2, unit=Unit("dollars", scale=100), called=["RMSE"])
THOUSANDS = number(Decimal("9.4"), unit=Unit("dollars", scale=1000))
DAYS = number(Decimal("1.40"), 2, unit="days")
CUTOFF = number(Decimal("0.2"), unit="", cutoff=">=")
PURE = number(Decimal("16.4"), 1, unit="")
PAIRS = ask.count("x", "?", answer=5, within=(0, 6), unit="pairs")
RUN = ask.cases("x", "?", names="ABCDEF", answer="BCDEF")
ENDS = ask.cases("x", "?", names="MNOPQ", answer="MQ")


def choice(*texts, **options):
    """The last option is the right one."""
    named = {f"option{n}": text for n, text in enumerate(texts)}
    return ask.choice("x", "?", options=named, answer=list(named)[-1], **options)


PRECISION = ask.choice(
    "x",
    "?",
    options={"top": "Precision in the top k", "precision": "Precision at the cutoff"},
    answer="precision",
)
LINK = choice("The family is wrong", "Nothing is amiss", "It is higher", "The link is wrong here")
FLAW = choice("The weights are right", "The offset is wrong", "The axis is misleading")
TRUTH = choice("True", "False")
MODELS = choice("Model A is wrong", "Model B is wrong")
SCALE = choice("Make it a factor", "Drop it", "Code it as a number from 1 to 8")
RANGES = choice("It runs from 1 to 5", "It runs from 1 to 8")
PRINTED = choice("`fn:0`", "`fn: 0`", "`fn:1`", "`fn: 1`")
CUTOFFS = ask.choice("x", "?", options={"a": "Cutoff 0.10", "b": "Cutoff 0.15"}, answer="a")
WRITTEN = ask.written("x", "?", answer="Because.", checklist=["gives a reason"])
KINDS = [
    HUNDREDS,
    RISE,
    SEVENTHS,
    FIFTH,
    PERCENT,
    COUNT,
    COUNTS,
    CASES,
    NAMED,
    RANKING,
    INTERVAL,
    CHOICE,
]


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
    (FIFTH, "right", ["0.2", "1/5", "0.4*0.5", "2e-1", "cutoff = 0.2", "0.4 x 0.5",
                      "0.4×0.5", "sqrt(0.04)", "exp(ln(0.2))", "Cutoff: .20", "+0.2", "=0.2"]),
    (FIFTH, "wrong", ["0.21", "0.2001", "0.20000000000000001"]),
    (number(F(-1, 4)), "right", ["−0.25\xa0", "-1/4", "- 0.25", "–.25", "-0.5^2"]),
    (number(F(1, 4)), "right", ["0,250", "¼"]),
    (number(1250), "right", ["1,250", "1,250.0", "1 250", "1.250,0"]),
    (number(None, 2), "right", ["undefined", "Undefined."]),
    (number(None, 2), "wrong", ["0"]),
    (COUNT, "right", ["1250", "1,250", "1250.0", "1250 cases", "1,000 + 250"]),
    (COUNT, "right", ["1250 policies", "about 1250.", "number of policies: 1250", "n = 1,250"]),
    (COUNT, "unreadable", ["1,250 more policies", "$1,250", "1250 claims", "125000%", "1250!"]),
    (number(1250, unit="dollars per year"), "right", ["$1,250", "1,250", "$1,250 a year"]),
    (number(F(7, 4)), "right", ["1.75x", "x1.75", "7 to 4", "1.75:1", "1¾"]),
    (number(18), "unreadable", ["$18k", "18 thousand", "18 fewer", "twice 18", "not 18"]),
    (ask.number("x", "How much, in thousands of dollars?", answer=18), "unreadable",
     ["$18", "18 dollars", "18 thousand", "falls by 18", "18 weeks", "s >= 18"]),
    (RISE, "right", ["22.1", "+22.1%", "increases by 22.1%", "a 22.1% rise", "22.1% (increase)",
                     "exp(0.2) - 1 = 22.1%", "0.221 = 22.1%", "up 22.1 percent", "change = 22.1%"]),
    (RISE, "wrong", ["decreases by 22.1%", "reduces by 22.1%", "22.1% declines", "-22.1% decrease",
                     "0.221", "(0.221)", "2.21e-1", "=0.221"]),
    (RISE, "unreadable", ["rises to 22.1%", "22.1 percentage points", "up to 22.1%",
                          "22.1% or more", "+22.1% decrease", "falls by -22.1%",
                          "rise 22.1% fall"]),
    (CHANGE, "right", ["decreases by 30.6%", "falls by 30.6%", "-30.6% decrease", "30.6% lower",
                       "decrease = 1 - 0.694 = 30.6%", "an increase of -30.6%"]),
    (SAVING, "right", ["0.12", "falls by 0.12", "a reduction of 0.12"]),
    (SAVING, "wrong", ["rises by 0.12", "-0.12"]),
    (HUNDREDS, "right", ["3.60", "$360", "360 dollars", "3.6 hundred dollars", "3.60 ($360)",
                         "RMSE = 3.6 (hundreds of dollars)", "sqrt(12.96) = 3.6 = $360"]),
    (HUNDREDS, "wrong", ["3.60 dollars", "$3.60", "360", "3.6 thousand"]),
    (HUNDREDS, "unreadable", ["3.60 (3.45)", "3.75 = 3.60", "3.60 or 4", "4 = 3.60", "MSE = 3.60",
                              "360%", "3.60 or 3.64", "3.6 hundredths", "3.60 euros"]),
    (THOUSANDS, "right", ["$9,400", "9.4", "$9.4k", "9,400 dollars", "9.4 thousand",
                          "9.4 ($000s)"]),
    (DAYS, "right", ["1.40 days", "1.4 day", "about 1.4 days."]),
    (DAYS, "unreadable", ["1.40 weeks", "$1.40", "1.40 times", "1.40 per day"]),
    (CUTOFF, "right", ["s >= 0.2", "score ≥ 0.2", ">= 0.2", "threshold: 0.2", "c = 0.2"]),
    (CUTOFF, "unreadable", ["s > 0.2", "s <= 0.2", "not >= 0.2"]),
    (PURE, "right", ["(a) 16.4", "16.4?", "It's 16.4", "[1] 16.4", "=AVERAGE(16, 16.8)", "1a) 16.4",
                     "=SUM(16,0.4)", "=SUM(16; 0,4)", "=SUMSQ(4,0.632)", "=POWER(4.05,2)",
                     "I think it’s about 16.4", "ŷ = 16.4", "82/5 -> 16.4", "about (16 + 0.4)"]),
    (PURE, "unreadable", ["exceeds 16.4", "not: 16.4", "greater than: 16.4", "16.4 sixths",
                          "16.4 lakhs", "x >= 16.4", "16.4 or so what", "cutoff = 16.4", "16.4+",
                          "=LOG(10^16.4)", "1 - x = 16.4", "16.4 squared", "16.4 (not)", "16.₄"]),
    (PAIRS, "right", ["5 out of 6", "5 of 6", "only 5", "five", "5 of the 6 pairs", "5 (of 6)"]),
    (PAIRS, "right", ["all 5"]),
    (PAIRS, "unreadable", ["all", "all but 5"]),
    (PAIRS, "unreadable", ["5 of 7", "5/6", "5 sixths", "5 or 6", "at least 5"]),
    (ask.count("x", "?", answer=4, unit=Unit("components", also=("PCs",))), "right", ["4 PCs"]),
    (number(F(3, 8)), "right", ["⅜", "0.375 or 37.5%"]),
    (number(F(3, 7), 3), "right", ["0.428 571", "4.29×10⁻¹", "3/7 = 0.4286 ≈ 0.429"]),
    (number(F(3, 7), 3), "unreadable", ["3/7 = 0.428", "0.429 or 0.43"]),
    (SEVENTHS, "right", ["(42.9%)", "3/7 × 100 = 42.9%", "still 0.43", "0.43 (unchanged)",
                         "b. 0.43"]),
    (SEVENTHS, "unreadable", ["answer – 0.43", "0.43(43%)", "0.43 or 0.4"]),
    (RISE, "right", ["22.1 (about 22%)", "22.1 (0.221)", "(22.1%)"]),
    (RISE, "unreadable", ["22.1% or 22"]),
    (PAIRS, "unreadable", ["5 or 9/2", "5.4 = 5", "5 (2 + 3) pairs"]),
    (RANKING, "right", ["[B, [C, D], A]", "B/C/D/A", "B > C/D > A"]),
    (choice("Yes, it could.", "No, it could not."), "unreadable", ["B - it could", "it could"]),
    (choice("It rises.", "It falls."), "right", ["(B) It falls, from 0.80 to 0.67"]),
    (choice("One model", "A model for each split"), "unreadable", ["for", "each"]),
    (choice("Split 1", "Split 3"), "unreadable", ["split 1+2", "split 3/1"]),
    (choice("High in group 1, low in group 4", "Low in group 1, but high in group 4"), "right",
     ["low in 1, high in 4"]),
    (INTERVAL, "unreadable", ["(1e200^30,2]"]),
    (FIFTH, "unreadable", ["1e200^25=1e-200", "1e200^14=1e-200"]),
    (PAIRS, "right", ["5, one per positive", "5 (groups 2 and 3)",
                      "5 pairs (2 ties)", "4 wins + 1 tie = 5", "pairs in Model 2 = 5",
                      "5 (83% of the cases)"]),
    (PAIRS, "unreadable", ["5 (6 pairs)", "5 (splits)", "5 (in leaves)", "5, or 6", "5, 6",
                           "5 (not the ties)", "5 (at least)", "5 (per case)", "5 slopes"]),
    (PURE, "right", ["d(C, D) = 16.4", "value in the left leaf = 16.4", "16.4 (flag nobody)"]),
    (PURE, "unreadable", ["16.4 (k)", "log(x) = 16.4", "exp(x) = 16.4",
                          "loss of the model = 16.4"]),
    (choice("It falls to 0.38.", "It is still 0.76."), "right",
     ["(B) The model is still at 0.76", "(B), as the cases tie"]),
    (choice("It falls to 0.38.", "It is still 0.76."), "unreadable",
     ["(B) is wrong", "(B) or (A)", "(B), A", "(B) it falls", "(B) 0.38", "(B) not that one"]),
    (SEVENTHS, "right", ["3,000/7,000 = 0.43", "0.21 + 0.21 = 0.43", "same, 0.43", "0.62 ln(2)",
                         "0.43, at cutoff 0.25"]),
    (SEVENTHS, "unreadable", ["3/7,000", "0.20 + 0.21 = 0.43", "0.21 + 0.21 or 0.43", "0.43 ( )",
                              "0.43 (50% of cases)", "0.43, as an error"]),
    (DAYS, "unreadable", ["1" + " billion" * 500]),
    (PAIRS, "right", ["5 (4 wins + 1 tie)", "5 (A, B, C, D and E)"]),
    (PAIRS, "unreadable", ["5 (C and J)", "5 pairs (K)"]),
    (ask.count("x", "?", answer=1, unit="claims"), "right", ["1 claim (K)"]),
    (INTERVAL, "right", ["0.18 < c ≤ 0.244, i.e. (0.18, 0.244]"]),
    (INTERVAL, "unreadable", ["0.18 < c < 0.244, i.e. (0.18, 0.244]"]),
    (RANKING, "right", ["B/C=D/A"]),
    (RANKING, "unreadable", ["B / C,D / A"]),
    (choice("MAE only", "MAE and R squared", "MAE and RMSE only"), "unreadable", ["C: RMSE only"]),
    (choice("{A} and {B, C}", "{B, D} and {C, E}"), "unreadable", ["B, E"]),
    (choice("`offset = n`", "`offset = log(n)`"), "unreadable", ["offset"]),
    (PRINTED, "unreadable", ["D. fn:1"]),
    (PRECISION, "wrong", ["precision at top k"]),
    (PRECISION, "unreadable", ["precision"]),
    (PRINTED, "right", ["fn: 1", "Answer: D", "The answer is D", "D - fn: 1", "option d", "(a) D"]),
    (PRINTED, "wrong", ["fn:1"]),
    (PRINTED, "unreadable", ["not D", "C or D", "C - fn: 0", "D, C"]),
    (choice("It overfits: it follows noise", "It underfits: it is too rigid"), "right",
     ["underfit", "underfitting", "It's underfitted."]),
    (choice("Accuracy", "R squared"), "right", ["R^2", "R²", "r-squared"]),
    (choice("It falls", "It rises"), "right", ["increases", "it goes up"]),
    (choice("It falls", "It rises"), "unreadable", ["it does not rise", "never increases"]),
    (choice("Drop `age`", "Drop `region`"), "right", ["remove region", "region"]),
    (choice("Drop `age`", "Drop `region`"), "unreadable", ["keep region"]),
    (choice("MAE only", "MAE and RMSE only"), "unreadable", ["RMSE"]),
    (choice("{B}", "{A, D}", "{C, D, E}"), "unreadable", ["D, E", "{A, C, D, E}"]),
    (choice("Model 1", "They tie", wordings={"option1": ["no difference"]}), "right",
     ["No difference."]),
    (RUN, "right", ["all but A", "B-F", "B...F", "B to F", "every case except A", "(a) B C D E F"]),
    (RUN, "unreadable", ["B-D-F", "F-B", "B C D E F (not A)", "B C D E or F", "B C D E (F)"]),
    (ENDS, "wrong", ["M..Q"]),
    (ENDS, "unreadable", ["M->Q", "M > Q", "not M, Q"]),
    (ask.ranking("x", "?", answer="CEA"), "right", ["1. C 2. E 3. A", "1st C, 2nd E, 3rd A"]),
    (ask.ranking("x", "?", answer="CEA"), "unreadable", ["3. C 2. E 1. A", "lowest first: C E A"]),
    (COUNTS, "right", ["TP is 2, FP is 1, FN is 1, TN is 2", "2 (TP), 1 (FP), 1 (FN), 2 (TN)",
                       "TN, FN, FP, TP = 2, 1, 1, 2", "2 1 1 2 (TP FP FN TN)"]),
    (COUNTS, "unreadable", ["-2,1,1,2", ".2 1 1 2", "not 2 1 1 2", "[[2, 1], [1, 2]]"]),
    (INTERVAL, "right", ["above 0.18 and at most 0.244", "> 0.18 and <= 0.244",
                         "c is greater than 0.18, up to and including 0.244",
                         "from 0.18 (exclusive) to 0.244 (inclusive)"]),
    (INTERVAL, "unreadable", ["not: (0.18, 0.244]", "c > 0.18 or c <= 0.244",
                              "0.18 < never <= 0.244", "outside (0.18, 0.244]"]),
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
                           "9" * 4500, "ln(0)", "exp(999)", "1/2(3)", "0.1.2",
                           "3 million"]),
    (COUNTS, "right", ["2 1 1 2", "2,1,1,2", "2, 1, 1, 2", "2/1/1/2", "(2; 1; 1; 2)", "2-1-1-2",
                       "TN=2 FN=1 FP=1 TP=2", "TP 2, FP 1, FN 1, TN 2", "2 TP 1 FP 1 FN and 2 TN"]),
    (ask.counts("x", "?", answer=Confusion(81, 23, 252, 9644)), "right",
     ["81 23 252 9,644", "81,23,252,9644", "TP=81,FP=23,FN=252,TN=9,644"]),
    (COUNTS, "partial", ["2 1 0 3"]),
    (COUNTS, "wrong", ["0 0 3 3"]),
    (COUNTS, "unreadable", ["2 1 1", "2112", "TP 2 TP 1 FN 1 TN 2", "2 1 1 2.5"]),
    (CASES, "right", ["c b", "B,C", "B and C", "{B, C}", "BC", "cases B & C.", "policy C; B"]),
    (CASES, "wrong", ["B,C,A", "B", "none", "all", "all four", "All 4 policies"]),
    (CASES, "unreadable", ["all three", "all four but", "all 5 of them"]),
    (CASES, "unreadable", ["B, Z", "?", "not A"]),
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
    (LINK, "unreadable", ["D is wrong", "A is wrong", "a wrong", "option D is wrong"]),
    (LINK, "right", ["D - the link is wrong here", "D, the link"]),
    (LINK, "wrong", ["C is higher"]),
    (FLAW, "unreadable", ["B is wrong", "(B) is wrong.", "B: wrong", "C is misleading", "a wrong"]),
    (TRUTH, "right", ["B false", "B - False", "false"]),
    (TRUTH, "unreadable", ["B is false"]),
    (MODELS, "right", ["B is wrong", "B - Model B is wrong"]),
    (SCALE, "right", ["C - Code it as a number from 1 to 8", "c. code it as a number from 1 to 8"]),
    (RANGES, "right", ["B - it runs from 1 to 8", "B it runs from 1 to 8, since 8 > 5"]),
    (RANGES, "unreadable", ["B - it runs from 1 to 5"]),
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
        (RANKING, "B > C > D > A", "an order between two that tie"),
        (COUNTS, "2 1 0 3", "2 of the 4"),
        (PRECISION, "precision", "A or B"),
        (HUNDREDS, "3.60 dollars", "100s"),
        (RISE, "-22.1", "the sign is not"),
        (number(F(3, 7), 2, within=(0, 1)), "0.57", "complement"),
    ],
)
def test_the_learner_is_told_why(part, typed, told):
    assert told in to_text(marked(part, typed).note)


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
    for problem in drawn(question, 3):
        for part in problem.parts:
            printed = to_text(part.show(part.key))
            for typed in (f"{part.key} ", printed):
                verdict = mark(problem, part, typed, {}).verdict
                assert verdict == ("unmarked" if part.kind == "written" else "right"), typed
            for name, trap in part.traps.items():
                # Far from the key's size, 1,000 could have a decimal comma, and is asked about.
                typed = re.sub(r"^(\d+),(\d{3})$", r"\1\2", to_text(part.show(trap)))
                result = mark(problem, part, typed, {})
                assert (result.misconception, result.credit < 1) == (name, True)


PIECES = st.sampled_from(
    [*"0129.,/*^()[]-+%e=<> ABCD", "exp", "ln", "sqrt", "inf", "none", "tp", "²", " or ", "$"]
)


@settings(max_examples=500, derandomize=True, deadline=None, database=None)
@given(st.text(max_size=30) | st.lists(PIECES, max_size=14).map("".join))
def test_any_text_gets_a_verdict(typed):
    for part in KINDS:
        result = marked(part, typed)
        assert 0 <= result.credit <= 1
        assert (result.credit == 1) == (result.verdict == "right")
        assert "\x1b" not in to_text(result.note)
