from scipy.optimize import brentq

from tests.question_bank.glm.reference import Fit, assert_keys
from tests.support import drawn, keys, posed


def gap(x, fit):
    return fit.mean(x, fit.level) - fit.mean(x, fit.baseline)


def test_keys_match_statsmodels():
    for problem in drawn("interaction"):
        link, rise = problem.given["link"], problem.given["increase"]
        fit = Fit(problem.given, link)
        expected = {
            "prediction": fit.mean(fit.x, fit.level),
            "gap": gap(fit.x, fit),
            "crossing": brentq(gap, 0, 70, args=(fit,)),
        }
        for name, level in [("slope", fit.level), ("baseline-slope", fit.baseline)]:
            before, after = fit.mean(fit.x, level), fit.mean(fit.x + rise, level)
            expected[name] = 100 * (after / before - 1) if link == "log" else after - before
        assert expected["prediction"] > 0
        assert_keys(problem, expected)


def test_given_coefficients():
    problem = posed(
        "interaction", intercept=50, slope=20, value=4, effects={"B": 35}, interactions={"B": -10}
    )
    assert keys(problem) == {"baseline-slope": "20", "slope": "10", "prediction": "125"}
