"""Answers about trees as people work them out and type them."""

from decimal import Decimal
from itertools import product
from random import Random

import pytest

from examdrill.bank import drawing
from tests.question_bank.four_places import (
    assert_reads,
    assert_right,
    decimals,
    kept,
    sums_of_squares,
    verdict,
)
from tests.support import BANK, drawn, parts, posed


def impurities(positives, size):
    p, q = kept(Decimal(positives) / size), kept(Decimal(size - positives) / size)
    entropy = -sum(kept(share * kept(share.ln())) for share in (p, q) if share)
    return [2 * p * (1 - p), 1 - kept(p * p) - kept(q * q), entropy]


def test_impurity_to_four_places():
    for problem in drawn("split-impurity"):
        (a, m), (b, n) = [map(int, node) for node in problem.given["splits"][0]]
        left, right = kept(Decimal(m) / (m + n)), kept(Decimal(n) / (m + n))
        *ginis, entropy = (
            kept(left * kept(x)) + kept(right * kept(y))
            for x, y in zip(impurities(a, m), impurities(b, n), strict=True)
        )
        gain = impurities(a + b, m + n)[2] - entropy
        assert_right(problem, node=impurities(a, m)[:2], gini=ginis, entropy=[entropy], gain=[gain])


def test_rounding_each_term_of_an_entropy_is_right():
    problem = drawing.from_code(BANK, "split-impurity-medium-s9bb58u8-xr7ekm")
    assert parts(problem)["entropy"].key == "0.404"
    assert verdict(problem, "entropy", "0.405") == "right"
    assert verdict(problem, "entropy", "0.406") == "wrong"


def test_squared_errors_to_four_places():
    for problem in drawn("regression-split"):
        g = problem.given
        name, at = g.get("split") or parts(problem)["best"].answer.split(" < ")
        ys = decimals(g["target"])
        rows = list(zip(decimals(g["predictors"][name]), ys, strict=True))
        errors = sums_of_squares(
            *([y for x, y in rows if (x < Decimal(at)) == side] for side in (True, False))
        )
        assert_right(
            problem, error=errors, fall=[a - b for a, b in product(sums_of_squares(ys), errors)]
        )


def test_an_error_rate_to_four_places():
    for size in range(301, 361):
        rows = [["0.2", 0, "1", "1", "0.05"], ["0.01", 1, "0.8", "0.83", "0.04"]]
        problem = posed("prune-tree", rows=rows, root=[100, size], task="advise")
        assert_right(problem, rate=[100 * kept(Decimal("0.83") * kept(Decimal(100) / size))])


def test_a_forest_to_four_places():
    rng = Random(1)
    for _ in range(100):
        counts = [(rng.randint(1, 20), rng.randint(21, 60)) for _ in range(3)]
        trees = [{"1": "x < 1", "2": f"{k}/{n}", "3": "1/2"} for k, n in counts]
        problem = posed("tree-prediction", trees=trees, cases={"A": {"x": 0}})
        assert_right(problem, forest=[sum(kept(Decimal(k) / n) for k, n in counts) / 3])


@pytest.mark.parametrize("trees", [["ABC"], ["ABC", "ADE"]])
def test_boosting_to_four_places(trees):
    rng, rate = Random(1), Decimal("0.37")
    for _ in range(100):
        actual = {name: rng.randint(5, 40) for name in "ABCDEFG"}
        problem = posed("boosting-step", actual=actual, trees=list(map(list, trees)), rate="0.37")
        now, firsts = dict.fromkeys(actual, kept(Decimal(sum(actual.values())) / 7)), []
        for left in trees:
            for mates in (set(actual) - set(left), left):
                leaf = sum(actual[name] - now[name] for name in mates) / len(mates)
                now |= {name: now[name] + kept(rate * kept(leaf)) for name in mates}
            firsts.append(now["A"])
        assert_right(
            problem,
            leaf=[leaf],
            prediction=firsts[:1],
            prediction_2=firsts[1:],
            new_residual=[actual["A"] - now["A"]],
        )


STUMP = {"trees": [{"1": "age < 45", "2": "9.4", "3": "3.1"}], "cases": {"A": {"age": 30}}}
VOTED = {
    "trees": [{"1": "age < 45", "2": "19/20", "3": "1/20"}],
    "cases": STUMP["cases"],
    "others": [0.4, 0.4],
}
SPLITS = {"splits": [[[12, 20], [18, 80]], [[25, 30], [5, 70]]], "setting": "motor"}
STEP = {"predictors": {"age": [30, 40, 50, 60]}, "target": [1, 3, 9, 11], "explain": True}
TABLE = {"rows": [[0.2, 0, 1, 1, 0.05], [0.01, 3, 0.4, 0.5, 0.04]]}


@pytest.mark.parametrize(
    ("question", "given", "name", "right", "not_right"),
    [
        (
            "tree-prediction",
            STUMP | {"setting": "motor"},
            "prediction-1",
            ["$9,400", "9.4k", "repair cost = 9.4"],
            ["$9.40", "9.4 days"],
        ),
        ("tree-prediction", STUMP, "prediction-1", ["Case A: 9.4"], ["$9,400"]),
        ("tree-prediction", VOTED, "prediction-1", ["P(Yes) = 95%"], ["P(No) = 0.95"]),
        (
            "tree-prediction",
            VOTED,
            "classes",
            ["yes, no", "vote: no, mean: yes"],
            ["no, yes", "yes", "both yes"],
        ),
        ("split-impurity", SPLITS, "gini", ["weighted Gini = 0.375"], ["entropy = 0.375"]),
        (
            "split-impurity",
            SPLITS,
            "errors",
            ["26 of 100", "26 claims are misclassified"],
            ["26 of 30"],
        ),
        ("split-impurity", SPLITS, "entropy", ["0.561 nats"], ["0.561 bits"]),
        (
            "split-impurity",
            SPLITS | {"task": "gain"},
            "gain",
            ["the entropy falls by 0.050", "0.050 nats"],
            ["the entropy rises by 0.050"],
        ),
        ("split-impurity", SPLITS, "best", ["2", "the second split"], ["the first"]),
        (
            "regression-split",
            STEP,
            "best",
            ["45", "age >= 45", "split on age at 45"],
            ["age >= 35"],
        ),
        (
            "regression-split",
            STEP,
            "fall",
            ["falls by 64", "the SSE falls by 64", "reduction in SSE = 64"],
            ["rises by 64"],
        ),
        ("prune-tree", TABLE, "leaves", ["4 leaves", "four terminal nodes"], ["4 splits"]),
        ("prune-tree", TABLE, "limit", ["xerror <= 0.54"], ["xerror >= 0.54"]),
    ],
)
def test_words_round_an_answer(question, given, name, right, not_right):
    assert_reads(posed(question, **given), name, right, not_right)
