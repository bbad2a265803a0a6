from functools import cache

import numpy as np
from scipy.stats import poisson
from statsmodels.genmod.families import Poisson
from statsmodels.genmod.generalized_linear_model import GLM

from tests.question_bank.glm.reference import Fit, assert_keys, sample
from tests.support import drawn, keys, parts, posed


@cache
def right_argument(recorded):
    """The one argument with which pooled rows give the same fit as the units in them."""
    exog, counts = sample()
    exog[:, 1] = exog[:, 1].round()
    cells, cell, sizes = np.unique(exog, axis=0, return_inverse=True, return_counts=True)
    totals = np.bincount(cell.ravel(), counts)
    target = totals if recorded == "total" else totals / sizes
    arguments = {
        "offset": {"offset": sizes},
        "log-offset": {"offset": np.log(sizes)},
        "weight": {"var_weights": sizes},
        "log-weight": {"var_weights": np.log(sizes)},
    }
    truth = GLM(counts, exog, Poisson()).fit().params
    [name] = [
        name
        for name, argument in arguments.items()
        if np.allclose(GLM(target, cells, Poisson(), **argument).score(truth), 0, atol=1e-4)
    ]
    return name


def variance_option(part, recorded, k):
    small, large = np.array(poisson.stats(1)), np.array(poisson.stats(k))
    mean, variance = (large if recorded == "total" else large / [k, k**2]) / small
    variance = f"{variance:g}" if variance >= 1 else f"1/{1 / variance:g}"
    return part.options[part.texts.index(f"Mean by {mean:g}, variance by {variance}")]


def test_keys_match_statsmodels():
    for problem in drawn("offset-or-weight"):
        g, fit = problem.given, Fit(problem.given, "log")
        units = [fit.mean(fit.x, fit.level)] * int(g["exposure"])
        expected = {
            "argument": right_argument(g["recorded"]),
            "prediction": np.sum(units) if g["recorded"] == "total" else np.mean(units),
        }
        if "multiple" in g:
            part = parts(problem)["variance"]
            expected["variance"] = variance_option(part, g["recorded"], g["multiple"])
        if "second" in g:
            x, exposure = map(int, g["second"])
            expected["pooled"] = np.mean(units + [fit.mean(x, fit.baseline)] * exposure)
        assert_keys(problem, expected)


def test_only_a_total_is_scaled_by_a_part_year():
    model = {"intercept": -1, "slope": 0.5, "value": 2, "exposure": 0.5}
    assert keys(posed("offset-or-weight", **model, recorded="total"))["prediction"] == "0.50"
    assert keys(posed("offset-or-weight", **model, recorded="average"))["prediction"] == "1.000"
