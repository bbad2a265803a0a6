import numpy as np
import pytest

from examdrill.errors import GivenError
from tests.question_bank.glm.reference import Fit, assert_keys
from tests.support import drawn, keys, parts, posed


def change(fit, old, new):
    return 100 * (fit.mean(*new) / fit.mean(*old) - 1)


def relevelled(fit):
    """The rival's coefficient when the same predictions are refitted from the case's level."""
    cases = [(x, level) for x in (0, 1) for level in (fit.baseline, *fit.others)]
    exog = [[1, x, level == fit.baseline, level == fit.rival] for x, level in cases]
    return np.linalg.lstsq(exog, [fit.eta(*case) for case in cases], rcond=None)[0][3]


def test_keys_match_statsmodels():
    for problem in drawn("log-link-effect"):
        fit, k = Fit(problem.given, "log"), problem.given.get("increase", 1)
        x, level = fit.x, fit.level
        old, new = fit.baseline, level
        if problem.given["task"] == "contrast":
            old, new = fit.others if level == fit.baseline else (level, fit.rival)
        if "level-change" in parts(problem):
            assert f"from {old} to {new}" in parts(problem)["level-change"].prompt
        expected = {
            "linear-predictor": fit.eta(x, level),
            "prediction": fit.mean(x, level),
            "level-change": change(fit, (x, old), (x, new)),
            "slope-change": change(fit, (x, level), (x + k, level)),
            "combined-change": change(fit, (x, level), (x + k, fit.baseline)),
            "relevelled": relevelled(fit),
        }
        assert_keys(problem, expected)


def test_a_model_with_no_factor():
    problem = posed("log-link-effect", intercept=1, slope=-0.2, value=5)
    assert keys(problem) == {
        "linear-predictor": "0.0",
        "prediction": "1.000",
        "slope-change": "-18.1",
    }
    assert parts(problem)["slope-change"].traps["coefficient-as-percentage"] == "-20.0"


@pytest.mark.parametrize(
    ("field", "values"),
    [
        ("group", {"effects": {"Urban": 0.2}, "group": "Rural"}),
        ("baseline", {"effects": {"Urban": 0.2}, "baseline": "Urban"}),
        ("effects", {"effects": {"Urban": 0.2}, "task": "relevel"}),
        ("errors", {"errors": [0.1]}),
        ("increase", {"increase": 1000}),
    ],
)
def test_impossible_values_are_refused(field, values):
    with pytest.raises(GivenError, match=f"'{field}'"):
        posed("log-link-effect", intercept=1, slope=0.2, value=5, **values)
