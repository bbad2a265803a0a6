"""Answers about errors and penalties as people work them out and type them."""

from decimal import Decimal
from random import Random

import pytest

from tests.question_bank.four_places import (
    assert_reads,
    assert_right,
    decimals,
    kept,
    sums_of_squares,
)
from tests.support import drawn, parts, posed


def measures(pairs):
    n, ys = len(pairs), [y for y, _ in pairs]
    sse, totals = sum((y - guess) ** 2 for y, guess in pairs), sums_of_squares(ys)
    shares = [*(sse / tss for tss in totals), kept(sse / n) / kept(totals[0] / n)]
    return [kept(sse / n).sqrt()], [1 - kept(share) for share in shares]


def test_errors_to_four_places():
    for problem in drawn("regression-errors", 100):
        g = problem.given
        pairs = list(zip(decimals(g["actual"]), decimals(g["predicted"]), strict=True))
        rmse, r_squared = measures(pairs)
        with_it, _ = measures([*pairs, decimals(g["outlier"])] if g.get("outlier") else pairs)
        if "rmse-without" in parts(problem):
            assert_right(problem, rmse=with_it, rmse_without=rmse, r_squared_without=r_squared)
        else:
            assert_right(problem, rmse=rmse, r_squared=r_squared, rmse_with=with_it)


def test_fold_weights_to_four_places():
    for problem in drawn("cross-validation"):
        g = problem.given
        sizes, errors = decimals(g["sizes"]), decimals(g["errors"][int(g["asked"]) - 1])
        terms = [kept(kept(n / sum(sizes)) * e) for n, e in zip(sizes, errors, strict=True)]
        assert_right(problem, cv_error=[sum(terms)])


def test_penalties_to_four_places():
    rng, alpha = Random(1), Decimal("0.3")
    for _ in range(100):
        slopes = [
            [Decimal(rng.randint(low, low + 400)) / 1000 for _ in "xyz"] for low in (600, 100)
        ]
        one, other = (
            kept(alpha * sum(bs)) + kept((1 - alpha) * sum(kept(b * b) for b in bs))
            for bs in slopes
        )
        problem = posed(
            "ridge-lasso",
            slopes=[list(map(str, bs)) for bs in slopes],
            rss=[100, 130],
            weight=40,
            alpha="0.3",
        )
        assert_right(problem, objective=[100 + 40 * one], break_even=[30 / (one - other)])


MISSES = {"actual": [10, 20, 30, 40, 50], "predicted": [12, 16, 33, 45, 46], "setting": "repairs"}
STAYS = {"actual": [1, 2, 3, 4, 9], "predicted": [2, 3, 4, 5, 6], "setting": "stay"}
FOLDS = {"values": [0.1, 2], "errors": [[20, 22], [16, 16.8]], "training": [9, 15], "asked": 2}
FITS = {"slopes": [[2, 1], [1, 0.5]], "rss": [100, 103], "weight": 4}


@pytest.mark.parametrize(
    ("question", "given", "name", "right", "not_right"),
    [
        (
            "regression-errors",
            MISSES,
            "mae",
            ["$360", "360 dollars", "3.6 hundred dollars", "MAE = 3.6"],
            ["3.60 dollars", "3.60 (3.45)", "3.75 = 3.60", "RMSE = 3.6"],
        ),
        ("regression-errors", STAYS, "mae", ["1.40 days"], ["1.40 weeks"]),
        ("regression-errors", MISSES, "r-squared", ["R² = 0.93", "R-squared is 93%"], ["$0.93"]),
        (
            "regression-errors",
            MISSES | {"outlier": [150, 140]},
            "worse",
            ["RMSE, MAE", "MAE and RMSE"],
            ["RMSE", "MAE, RMSE, R^2"],
        ),
        (
            "cross-validation",
            FOLDS,
            "cv-error",
            ["(a) 16.4", "16.4?", "It's 16.4", "[1] 16.4", "=AVERAGE(16, 16.8)", "CV error = 16.4"],
            ["RMSE = 16.4"],
        ),
        (
            "cross-validation",
            FOLDS | {"setting": "stay"},
            "cv-error",
            ["16.4 days squared", "16.4 squared days"],
            ["16.4 days"],
        ),
        ("cross-validation", FOLDS, "best", ["2", "λ = 2", "lambda 2"], ["λ = 0.1"]),
        (
            "cross-validation",
            FOLDS | {"training": [9, 15], "errors": [[9, 9], [16, 17]]},
            "fit",
            ["underfit", "too simple"],
            ["overfit", "best"],
        ),
        ("ridge-lasso", FITS, "objective", ["lasso objective = 112"], ["ridge = 112"]),
        ("ridge-lasso", FITS, "preferred", ["the second model", "2"], ["first"]),
        ("ridge-lasso", FITS, "break-even", ["λ = 2", "lambda = 2"], ["λ > 2"]),
        (
            "ridge-lasso",
            FITS,
            "effect",
            ["shrink, more bias, less variance"],
            ["shrink", "shrink, less bias, more variance"],
        ),
    ],
)
def test_words_round_an_answer(question, given, name, right, not_right):
    assert_reads(posed(question, **given), name, right, not_right)
