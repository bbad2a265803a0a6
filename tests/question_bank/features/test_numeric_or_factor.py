from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from patsy import dmatrix
from scipy.stats import linregress

from examdrill.errors import UserError
from tests.question_bank.four_places import assert_reads
from tests.support import drawn, keys, parts, posed, value


def columns(formula, k, m):
    grid = pd.DataFrame([(x, z) for x in range(k) for z in range(m)], columns=["x", "z"])
    return dmatrix(formula, grid).shape[1]


def test_keys_match_design_matrices_and_a_fit_on_the_log_scale():
    for problem in drawn("numeric-or-factor", 12):
        g, part = problem.given, parts(problem)
        k, m = len(g["means"]), int(g.get("crossed") or 1)
        fit = linregress(range(k), np.log(np.array(g["means"], float))).rvalue ** 2
        assert not 0.4 < fit < 0.9
        is_label = g["setting"] in ("garage", "ward", "office", "clinic")
        shape = "codes" if is_label else "steady" if fit > 0.9 else "bent"
        factor = columns("C(x) * C(z)", k, m)
        if problem.level == "easy":
            assert (value(part["coefficients"]), part["coding"].answer) == (factor - 1, shape)
            continue
        assert value(part["coefficients"]) == factor - columns("x * C(z)", k, m)
        assert part["coding"].answer == {"codes": "both", "bent": "glm", "steady": "neither"}[shape]
        lefts = [left for n in range(1, k) for left in combinations(range(k), n) if left[0] == 0]
        if problem.level == "medium":
            lefts = [left for left in lefts if left[-1] == len(left) - 1]
        assert value(part["splits"]) == len(lefts)


def test_the_hours_of_a_day():
    riders = [54, 33, 23, 12, 6, 20, 76, 212, 359, 219, 174, 208]
    riders += [253, 254, 241, 251, 312, 461, 426, 312, 226, 172, 131, 88]
    problem = posed("numeric-or-factor", means=riders, first=0, tree=True)
    assert (keys(problem)["coefficients"], keys(problem)["splits"]) == ("22", "23")
    assert_reads(problem, "coding", ["GLM", "only the GLM", "a"], ["both", "tree"])


def test_a_doubtful_trend_is_refused():
    with pytest.raises(UserError, match="'means' are neither close"):
        posed("numeric-or-factor", means=[1, 3, 2, 4])


def test_extra_coefficients_may_be_called_more():
    problem = posed("numeric-or-factor", means=[10, 12, 14, 16, 18, 20, 22], tree=True)
    assert_reads(problem, "coefficients", ["5 more", "5 extra coefficients"], ["5 fewer"])
