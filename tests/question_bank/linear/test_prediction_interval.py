import numpy as np
import pytest
from scipy import stats

from examdrill.errors import GivenError
from tests.question_bank.four_places import assert_reads
from tests.question_bank.linear.reference import assert_keys, directions, fit, floats, tabled_t
from tests.support import drawn, keys, posed


def from_data(g):
    """The fitted mean and its standard error at x, and that error at the other x."""
    n, s, spread = g["rows"], float(g["s"]), float(g["spread"])
    sxx = {"sxx": spread, "variance": (n - 1) * spread, "slope_error": (s / spread) ** 2}
    along, across = directions(n, 2).T
    x = float(g["mean_x"]) + sxx[g["spread_is"]] ** 0.5 * along
    y = np.polyval(floats(g["line"])[::-1], x) + s * (n - 2) ** 0.5 * across
    found = fit(y, x).get_prediction([[1, float(g["at"])], [1, float(g["other"])]])
    return found.predicted_mean[0], *found.se_mean


def expected(g):
    s, degrees, tail = float(g["s"]), g["rows"] - g["predictors"] - 1, 0.5 - g["confidence"] / 200
    if "interval" in g:
        ends = floats(g["interval"])
        mean, error = ends.mean(), np.ptp(ends) / 2 / tabled_t(0.025, degrees)
        error = other = (error**2 - s**2) ** 0.5 if g["about"] == "mean" else error
    elif "mean_error" in g:
        mean = np.polyval(floats(g["line"])[::-1], float(g["at"]))
        error = other = float(g["mean_error"])
    else:
        mean, error, other = from_data(g)
    t = tabled_t(tail, degrees) * (1 if g["end"] == "upper" else -1)
    return {
        "prediction": mean,
        "mean-error": error,
        "moved": "same" if np.isclose(error, other) else "wider" if other > error else "narrower",
        "endless": 2 * round(stats.norm.isf(tail), 3) * s,
        "mean-limit": mean + t * error,
        "case-limit": mean + t * np.hypot(s, error),
    }


def test_keys_match_statsmodels():
    for problem in drawn("prediction-interval"):
        assert_keys(problem, expected(problem.given))


def test_a_textbook_problem():
    problem = posed("prediction-interval", rows=20, s=2, line=[1, 3], at=7, mean_x=5, spread=20)
    assert keys(problem) == {"mean-error": "1.000", "case-limit": "26.70"}
    assert_reads(problem, "case-limit", ["26.7", "22 + 2.101*sqrt(5)", "upper = 26.70"], ["24.10"])


def test_a_prediction_interval_cannot_be_narrower_than_s_allows():
    with pytest.raises(GivenError, match="'interval'"):
        posed("prediction-interval", rows=20, s=2, interval=[9, 11], about="mean")
