import numpy as np
import pytest

from examdrill.errors import GivenError
from examdrill.model.plots.description import describe
from tests.question_bank.four_places import assert_reads
from tests.question_bank.linear.reference import assert_keys, directions, fit, floats
from tests.support import drawn, keys, posed


def diagnosed(n, k, s, residual, leverage):
    """statsmodels' standardized residual and Cook's distance, in data that hold such a case."""
    first = np.r_[n - 1, -np.ones(n - 1)] / (n * (n - 1)) ** 0.5
    rest = np.vstack([np.zeros(k + 1), directions(n - 1, k + 1)])
    angle = np.arccos(((leverage - 1 / n) * n / (n - 1)) ** 0.5)
    x = np.cos(angle) * first + np.sin(angle) * rest[:, 0]
    own = residual / (1 - leverage) ** 0.5
    y = own * (np.sin(angle) * first - np.cos(angle) * rest[:, 0])
    y += (s**2 * (n - k - 1) - own**2) ** 0.5 * rest[:, k]
    model = fit(y, x, rest[:, 1:k])
    found = model.get_influence()
    assert (model.resid[0], found.hat_matrix_diag[0]) == pytest.approx((residual, leverage))
    return found.resid_studentized_internal[0], found.cooks_distance[0][0]


def of_point(g):
    n, (x, residual, center, sxx) = g["rows"], floats(g["point"])
    products = [[n, n * center], [n * center, sxx + n * center**2]]
    h = np.linalg.solve(products, [1, x]) @ [1, x]
    r, _ = diagnosed(n, 1, float(g["s"]), residual, h)
    flags = [["neither", "leverage"], ["outlier", "both"]]
    found = flags[int(abs(r) > 2)][int(h > g["multiple"] * 2 / n)]
    return {"leverage": h, "standardized": r, "flags": found}


def of_cases(g):
    n, k, s, names = g["rows"], g["predictors"], float(g["s"]), np.array(list(g["cases"]))
    shown, h = floats(list(g["cases"].values())).T
    residuals = shown * s * (1 - h) ** 0.5 if g["standardized"] else shown
    r, cook = np.array([diagnosed(n, k, s, *case) for case in zip(residuals, h, strict=True)]).T
    assert not g["standardized"] or r == pytest.approx(shown)
    at = list(names).index(g["case"]) if "case" in g else cook.argmax()
    return {
        "high": names[h > g["multiple"] * (k + 1) / n],
        "standardized": r[at],
        "cook": cook[at],
        "predictors": k,
        "most": names[cook.argmax()],
        "residual": residuals[at],
    }


def test_keys_match_statsmodels():
    for problem in drawn("leverage-influence", 25):
        g = problem.given
        assert_keys(problem, of_point(g) if "point" in g else of_cases(g))


def test_the_plot_can_be_answered_from_its_words():
    problem = drawn("leverage-influence", 25)[-1]
    words = describe(problem.stem[-1])
    assert all(name in words and h in words for name, (_, h) in problem.given["cases"].items())


def test_a_textbook_problem():
    cases = {"A": [3, 0.64], "B": [-5, 0.1]}
    problem = posed("leverage-influence", rows=20, s=2.5, predictors=3, cases=cases, case="A")
    assert keys(problem) == {"high": "A", "standardized": "2.00", "cook": "1.778"}
    assert_reads(problem, "cook", ["D = 1.778", "16/9", "Cook's distance is 1.778"], ["2.370"])


def test_a_leverage_cannot_reach_one():
    with pytest.raises(GivenError, match="'point'"):
        posed("leverage-influence", rows=10, s=1, point=[9, 1, 4, 20])
