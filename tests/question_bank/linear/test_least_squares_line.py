import numpy as np
import pytest
from scipy.stats import linregress

from examdrill.errors import GivenError
from tests.question_bank.four_places import assert_reads
from tests.question_bank.linear.reference import assert_keys, directions, floats
from tests.support import drawn, keys, posed

POINTS = [[1, 2], [2, 4], [3, 5], [4, 4], [5, 5]]


def data(g):
    if g["points"]:
        return floats(g["points"]).T
    n = g["rows"]
    if "sums" in g:
        x, y, xx, xy, yy = floats(g["sums"])
        means = np.array([x, y]) / n
        products = np.array([[xx, xy], [xy, yy]]) - n * np.outer(means, means)
    else:
        means, (sx, sy) = floats(g["means"]), floats(g["deviations"])
        at, height = 0, float(g.get("intercept", 0))
        if "residual" in g:
            at, height = floats(g["case"]) - [0, float(g["residual"])]
        covariance = np.polyfit([at, means[0]], [height, means[1]], 1)[0] * sx**2
        products = (n - 1) * np.array([[sx**2, covariance], [covariance, sy**2]])
    return (means + directions(n, 2) @ np.linalg.cholesky(products).T).T


def test_keys_match_scipy():
    for problem in drawn("least-squares-line"):
        x, y = data(problem.given)
        line, (x0, y0) = linregress(x, y), floats(problem.given.get("case", [0, 0]))
        expected = {
            "slope": line.slope,
            "intercept": line.intercept,
            "residual": y0 - line.intercept - line.slope * x0,
            "correlation": line.rvalue,
            "reverse-slope": np.polyfit(y, x, 1)[0],
            "rss": sum((y - line.intercept - line.slope * x) ** 2),
        }
        assert_keys(problem, expected)


def test_textbook_problems():
    problem = posed("least-squares-line", points=POINTS)
    assert keys(problem) == {"slope": "0.600", "intercept": "2.20", "correlation": "0.775"}
    assert_reads(problem, "slope", ["b1 = 0.6", "6/10", "slope is .6"], ["66/55", "1"])
    summary = {"rows": 11, "means": [4, 10], "deviations": [2, 5], "correlation": -0.8}
    problem = posed("least-squares-line", **summary, task="rss")
    assert keys(problem) == {"slope": "-2.000", "intercept": "18.00", "rss": "90"}


@pytest.mark.parametrize(
    ("field", "values"),
    [
        ("points", {"points": [[1, 2], [1, 3], [1, 5]]}),
        ("case", {"points": POINTS, "task": "residual"}),
        ("sums", {"rows": 5, "sums": [15, 20, 55, 99, 86]}),
        ("intercept", {"rows": 9, "means": [4, 10], "deviations": [2, 1], "intercept": 0}),
    ],
)
def test_impossible_values_are_refused(field, values):
    with pytest.raises(GivenError, match=f"'{field}'"):
        posed("least-squares-line", **values)
