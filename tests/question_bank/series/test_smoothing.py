import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import mean_absolute_error, mean_squared_error
from statsmodels.tsa.holtwinters import Holt

from examdrill.errors import GivenError
from tests.question_bank.four_places import assert_reads
from tests.question_bank.series.series_keys import assert_keys, floats
from tests.support import drawn, keys, posed

SAMPLE = {"values": [99.0, 100.2], "weight": 0.8, "known": 1, "start": 95.1, "horizon": 2}


def smooth(start, values, w):
    return pd.Series([start, *values]).ewm(alpha=1 - w, adjust=False).mean().to_numpy()


def holt(ys, w, once, twice):
    """Double smoothing is Holt's method with these weights, which needs no second pass."""
    start = {"initial_level": 2 * once - twice, "initial_trend": (once - twice) * (1 - w) / w}
    model = Holt(ys, initialization_method="known", **start)
    return model.fit(1 - w**2, (1 - w) / (1 + w), optimized=False)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_keys_match_pandas_and_statsmodels():
    for problem in drawn("smoothing", 25):
        given, w = problem.given, float(problem.given["weight"])
        series = floats(given["values"])
        ys = series[given["known"] :]
        once = smooth(float(given["start"]), ys, w)
        size = mean_absolute_error if given.get("measure") == "MAE" else mean_squared_error
        expected = {
            "moving-average": pd.Series(series).rolling(given.get("window", 1)).mean().iloc[-1],
            "smoothed": once[-1],
            "forecast": once[-1],
            "mean-error": np.mean(ys - once[:-1]),
            "error-size": size(ys, once[:-1]),
        }
        if "second_start" in given:
            fit = holt(ys, w, once[0], float(given["second_start"]))
            expected = {
                "doubly-smoothed": smooth(float(given["second_start"]), once[1:], w)[-1],
                "trend": fit.trend[-1],
                "forecast": fit.forecast(given["horizon"])[-1],
            }
        assert_keys(problem, expected)


def test_a_published_problem():
    assert keys(posed("smoothing", **SAMPLE))["forecast"] == "96.12"
    problem = posed("smoothing", **SAMPLE, second_start=90.9, setting="motor")
    assert keys(problem) == {"doubly-smoothed": "91.94", "trend": "1.04", "forecast": "102.4"}
    right = ["1.044", "b1 = 1.04", "rises by 1.04", "1.04 claims per month"]
    assert_reads(problem, "trend", right, ["4.18", "falls by 1.04"])


@pytest.mark.parametrize(
    ("field", "values"),
    [
        ("weight", {"weight": 1}),
        ("known", {"known": 2}),
        ("window", {"window": 3}),
        ("measure", {"second_start": 90, "measure": "MAE"}),
    ],
)
def test_impossible_values_are_refused(field, values):
    with pytest.raises(GivenError, match=f"'{field}'"):
        posed("smoothing", **SAMPLE | values)
