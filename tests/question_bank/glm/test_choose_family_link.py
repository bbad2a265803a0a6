import numpy as np
import pytest
from scipy import stats
from statsmodels.genmod import families
from statsmodels.genmod.generalized_linear_model import GLM
from statsmodels.regression.linear_model import OLS

from examdrill.errors import GivenError
from tests.question_bank.glm.by_hand import verdict
from tests.support import drawn, parts, posed, value

COSTS = np.array([0, 0, 0, 40, 90, 130, 220, 310, 640, 1570])
FIGURES = {
    "whole": False,
    "rows": 10,
    "zeros": 3,
    "span": [0, 1570],
    "mean": 300,
    "deviation": 488,
    "mean_log": round(np.log(COSTS[3:]).mean(), 8),
}


def from_the_bars(given):
    """The distribution that the plot itself calls for."""
    data = np.repeat(range(len(given["counts"])), given["counts"])
    if not given["whole"]:
        if float(given["bins"][0]) < 0:
            return "normal" if abs(stats.skew(data)) < 0.5 else "unclear"
        return ("Tweedie" if given["zeros"] else "gamma") if stats.skew(data) > 0.6 else "unclear"
    if data.max() == 1:
        return "binomial"
    tail = stats.chi2.sf(len(data) * data.var() / data.mean(), len(data) - 1)
    return "negative binomial" if tail < 1e-6 else "Poisson" if tail > 0.02 else "unclear"


def test_the_plot_calls_for_the_keyed_distribution():
    for problem in drawn("choose-family-link"):
        g, p = problem.given, parts(problem)
        assert p["distribution"].answer == from_the_bars(g), problem.code
        if "proposal" in g:
            assert (p["fault"].answer == "none") == (g["proposal"] == from_the_bars(g))


@pytest.mark.parametrize("trial", ["logged", "gamma", "Tweedie", "Poisson"])
def test_a_trial_predicts_as_statsmodels_does(trial):
    y, log = COSTS[3:] if trial in ("logged", "gamma") else COSTS, families.links.Log()
    if trial == "logged":
        model = OLS(np.log(y), np.ones(len(y)))
    else:
        family = {"gamma": families.Gamma(log), "Poisson": families.Poisson()}.get(trial)
        model = GLM(y, np.ones(len(y)), family or families.Tweedie(log, var_power=1.5))
    p = parts(posed("choose-family-link", **FIGURES, trial=trial))
    assert value(p["usable"]) == len(y)
    assert value(p["prediction"]) == pytest.approx(np.exp(model.fit().params[0]), rel=1e-5)


def test_a_users_own_figures():
    problem = posed("choose-family-link", **FIGURES, proposal="gamma")
    assert parts(problem)["fault"].answer == "zeros"
    assert verdict(problem, "distribution", "tweedie") == "right"
    assert verdict(problem, "link", "log link") == "right"
    with pytest.raises(GivenError, match="'zeros'"):
        posed("choose-family-link", **FIGURES | {"zeros": 0})
