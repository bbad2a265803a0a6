import numpy as np
import pytest
from statsmodels.tsa.arima_process import arma2ma

from examdrill.errors import GivenError
from tests.question_bank.four_places import assert_reads
from tests.question_bank.series.series_keys import assert_keys, floats
from tests.support import drawn, keys, parts, posed

SAMPLE = [0, 2, 5, 10, 13, 18, 20, 24, 25, 27, 30]


def test_keys_match_the_walk_as_an_autoregression():
    weights = arma2ma([1, -1], [1], 100)
    for problem in drawn("random-walk"):
        given, ys = problem.given, floats(problem.given["values"])
        if "length" in given:
            steps, spread = np.diff(np.linspace(*ys, given["length"])), float(given["spreads"][1])
        else:
            steps, spread = np.diff(ys), np.diff(ys).std(ddof=1)
        ahead, errors = given["horizon"], spread * np.sqrt(np.cumsum(weights**2))
        forecast = ys[-1] + np.full(ahead, steps.mean()).sum()
        expected = {
            "drift": steps.mean(),
            "forecast": forecast,
            "spread": spread,
            "standard-error": errors[ahead - 1],
            "limit": forecast + (2 if given["task"] == "upper" else -2) * errors[ahead - 1],
            "reach": np.sum(4 * errors <= float(given.get("width", 0))),
        }
        assert_keys(problem, expected)


def test_a_published_problem():
    problem = posed("random-walk", values=SAMPLE, horizon=9)
    assert keys(problem) == {"forecast": "57.0", "spread": "1.33", "standard-error": "4.00"}
    assert parts(problem)["standard-error"].traps["horizon-not-rooted"] == "12.00"


def test_answers_as_people_type_them():
    problem = posed("random-walk", values=SAMPLE[::-1], horizon=9, task="drift", setting="motor")
    assert_reads(problem, "drift", ["-3", "falls by 3", "drift = -30/10"], ["3", "rises by 3"])
    assert_reads(problem, "spread", ["4/3", "sd = 1.33", "1.33 claims"], ["1.26", "1.33 loans"])


@pytest.mark.parametrize(
    ("field", "values"),
    [
        ("values", {"values": [1, 2, 3]}),
        ("spreads", {"values": [1, 9], "length": 20}),
        ("width", {"width": 1}),
        ("horizon", {"horizon": 0}),
    ],
)
def test_impossible_values_are_refused(field, values):
    with pytest.raises(GivenError, match=f"'{field}'"):
        posed("random-walk", **{"values": SAMPLE, "horizon": 2, **values})
