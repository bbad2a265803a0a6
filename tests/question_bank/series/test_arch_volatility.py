import pytest
from scipy.optimize import brentq
from scipy.signal import lfilter

from examdrill.errors import GivenError
from tests.question_bank.four_places import assert_reads
from tests.question_bank.series.series_keys import assert_keys, floats
from tests.support import drawn, keys, posed

GARCH = {"values": [-2], "shock_weights": [0.1], "carryover": 0.8, "variance": 3, "constant": 0.5}


def settled_variance(constant, persistence):
    """The expected variance, far ahead."""
    return lfilter([1], [1, -persistence], [constant] * 600)[-1]


def solved(given):
    [weight], mean = floats(given["shock_weights"]), float(given.get("mean", 0))
    carryover, first = float(given.get("carryover", 0)), float(given.get("variance", 0))
    constant = float(given.get("constant", 0)) or brentq(
        lambda w: settled_variance(w, weight + carryover) - float(given["long_run"]), 0, 100
    )
    news = constant + weight * (floats(given["values"]) - mean) ** 2
    variance = lfilter([1], [1, -carryover], [first, *news])[-1]
    return {
        "constant": constant,
        "long-run": settled_variance(constant, weight + carryover),
        "variance": variance,
        "deviation": variance**0.5,
        "limit": mean - 1.96 * variance**0.5,
    }


def test_keys_match_a_linear_filter():
    rises = []
    for problem in drawn("arch-volatility"):
        expected = solved(problem.given)
        assert_keys(problem, expected)
        rises.append(expected["variance"] > expected["long-run"])
    assert 0.3 < sum(rises) / len(rises) < 0.8


def test_textbook_problems():
    problem = posed("arch-volatility", **GARCH)
    assert keys(problem) == {"long-run": "5.00", "variance": "3.30", "deviation": "1.82"}
    assert_reads(problem, "deviation", ["1.82%", "sd = 1.817", "sqrt(3.3)"], ["3.3", "2.24"])
    assert_reads(problem, "variance", ["3.3", "variance = 0.5 + 0.1*4 + 0.8*3"], ["2.7"])
    problem = posed("arch-volatility", values=[1, -3], shock_weights=[0.3, 0.2], constant=2)
    assert keys(problem) == {"variance": "4.90", "deviation": "2.21", "long-run": "4.00"}


@pytest.mark.parametrize(
    ("field", "values"),
    [
        ("shock_weights", {"carryover": 0.9}),
        ("constant", {"long_run": 5}),
        ("variance", {"variance": None}),
        ("values", {"values": []}),
    ],
)
def test_impossible_values_are_refused(field, values):
    with pytest.raises(GivenError, match=f"'{field}'"):
        posed("arch-volatility", **GARCH | values)
