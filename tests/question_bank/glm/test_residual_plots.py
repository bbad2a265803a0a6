import numpy as np
import pytest
from scipy import stats

from examdrill.errors import GivenError
from tests.question_bank.glm.by_hand import verdict
from tests.support import drawn, parts, posed

PROBLEMS = 25


def found_pattern(x, r):
    """By a test for an outlier, a regression on a square, and a rank test for the spread."""
    if abs(r).max() > 5.5 * stats.iqr(r) / 1.35 and np.sort(abs(r))[-2] < abs(r).max() / 2:
        return "outlier"
    if stats.linregress((x - x.mean()) ** 2, r).rvalue ** 2 > 0.4:
        return "curve"
    trend = stats.spearmanr(x, abs(r))
    if trend.pvalue < 0.005:
        return "widening" if trend.statistic > 0 else "narrowing"
    return "even" if trend.pvalue > 0.1 else "unclear"


def test_standard_tests_find_the_same_pattern():
    for problem in (e for e in drawn("residual-plots", PROBLEMS) if e.given["points"]):
        (x, r), p, kind = (
            np.array(problem.given["points"], float).T,
            parts(problem),
            problem.given.get("gamma"),
        )
        assert p["pattern"].answer == found_pattern(x, r), problem.code
        assert min(x + r * (x if kind == "Pearson" else 1)) > 0
        if kind and p["pattern"].answer != "curve":
            trend = stats.spearmanr(x, abs(r if kind == "Pearson" else r / x))
            wrong = "faster" if trend.statistic > 0 else "slower"
            assert p["verdict"].answer == ("sound" if trend.pvalue > 0.05 else wrong), problem.code


def test_the_moments_give_the_same_shape():
    for problem in drawn("residual-plots", PROBLEMS)[PROBLEMS : 2 * PROBLEMS]:
        r, p = np.array(problem.given["residuals"], float), parts(problem)
        skew, excess = stats.skew(r), stats.kurtosis(r)
        shape = "heavy" if excess > 1 else "light" if excess < -0.9 else "normal"
        assert p["shape"].answer == ("right" if skew > 0.7 else "left" if skew < -0.7 else shape)
        r = (r - np.mean(np.percentile(r, [25, 75]))) / stats.iqr(r, scale="normal")
        for name, end in (("upper-tail", r.max()), ("lower-tail", -r.min())):
            gap = end - stats.norm.isf(0.5 / len(r))
            assert p[name].answer == (
                "longer" if gap > 0.4 else "shorter" if gap < -0.4 else "same"
            )


def test_a_users_own_residuals():
    points = [[x, x * (-1) ** x * (1 + x % 3)] for x in range(1, 61)]
    problem = posed("residual-plots", points=points)
    assert verdict(problem, "pattern", "funnel") == "right"
    assert verdict(problem, "pattern", "curvature") == "wrong"
    with pytest.raises(GivenError, match="'points'"):
        posed("residual-plots", points=[[x, x] for x in range(60)])
