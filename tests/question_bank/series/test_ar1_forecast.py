import numpy as np
import pytest
from statsmodels.tsa.ar_model import AutoReg
from statsmodels.tsa.arima_process import ArmaProcess

from examdrill.errors import GivenError
from examdrill.model.marker import mark
from tests.question_bank.four_places import assert_reads
from tests.question_bank.series.series_keys import assert_keys, floats
from tests.support import drawn, keys, parts, posed


def test_keys_match_statsmodels():
    for problem in drawn("ar1-forecast", 25):
        given, ys, ahead = problem.given, floats(problem.given["values"]), problem.given["horizon"]
        # Given coefficients need only the last value, but the model wants a longer series.
        model = AutoReg(np.r_[1, 3, 2, 5, ys] if "coefficients" in given else ys, 1)
        params = floats(given["coefficients"]) if "coefficients" in given else model.fit().params
        path = model.predict(params, len(model.endog), len(model.endog) + 150)
        weights = ArmaProcess([1, -params[1]]).arma2ma(ahead)
        slopes = zip("PQRS", floats(given["slopes"]), strict=False)
        expected = {
            "intercept": params[0],
            "slope": params[1],
            "mean": path[-1],
            "forecast": path[ahead - 1],
            "standard-error": np.sqrt(float(given.get("variance", 0)) * weights @ weights),
            "stationary": tuple(name for name, b in slopes if ArmaProcess([1, -b]).isstationary),
        }
        assert_keys(problem, expected)


def test_a_textbook_problem():
    problem = posed("ar1-forecast", values=[10], coefficients=[2, 0.6], variance=25)
    assert keys(problem) == {"mean": "5.0", "forecast": "6.8", "standard-error": "5.83"}
    assert_reads(problem, "mean", ["5", "mu = 2/(1-0.6)"], ["2"])
    assert_reads(problem, "standard-error", ["se = 5.831", "5*sqrt(1.36)"], ["7.07", "34"])


def test_an_intercept_from_the_rounded_slope_earns_its_mark():
    problem = posed("ar1-forecast", values=[678, 674, 691, 705, 707, 708])
    typed = f"{697 - 0.788 * 691:.1f}"
    assert keys(problem)["slope"] == "0.788" and keys(problem)["intercept"] != typed
    assert mark(problem, parts(problem)["intercept"], typed, {"slope": "0.788"}).credit == 1


@pytest.mark.parametrize(
    ("field", "values"),
    [("coefficients", {"coefficients": [2, 1]}), ("values", {}), ("horizon", {"horizon": 7})],
)
def test_impossible_values_are_refused(field, values):
    with pytest.raises(GivenError, match=f"'{field}'"):
        posed("ar1-forecast", values=[4, 4, 4, 9], **values)
