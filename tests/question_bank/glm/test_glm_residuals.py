import numpy as np
import pytest
from statsmodels.genmod import families
from statsmodels.genmod.generalized_linear_model import GLM

from tests.question_bank.glm.by_hand import verdict
from tests.question_bank.glm.reference import assert_keys, sample
from tests.support import drawn, keys, parts, posed, value

FAMILIES = {
    "Poisson": families.Poisson(),
    "gamma": families.Gamma(families.links.Log()),
    "Bernoulli": families.Binomial(),
}


def test_residuals_match_statsmodels():
    for problem in drawn("glm-residuals", 30)[:60]:
        g = problem.given
        family, (y, mu) = FAMILIES[g["distribution"]], np.array(g["cases"], float).T
        pearson, deviance = (y - mu) / family.variance(mu) ** 0.5, family.resid_dev(y, mu)
        at = g["case"] - 1
        assert_keys(problem, {"pearson": pearson[at], "deviance": deviance[at]})
        raw, *scaled = (abs(residuals).argmax() for residuals in (y - mu, pearson, deviance))
        assert scaled[0] == scaled[1]
        assert ("conclusion is wrong" in parts(problem)["explain"].answer) == (raw != scaled[0])
        # For a 0-or-1 target, the raw residuals give the same order as the scaled ones.
        is_sound = g["distribution"] == "Bernoulli"
        assert not is_sound or all(np.diff(abs(pearson)[abs(y - mu).argsort()]) > -1e-9)
        assert ("reasoning is unsafe" in parts(problem)["explain"].answer) != is_sound


def test_the_correction_is_a_quasi_poisson_fit():
    exog, counts = sample()
    model = GLM(counts**2, exog, families.Poisson())
    plain, quasi = model.fit(), model.fit(scale="X2")
    term = [round(plain.params[1], 9), round(plain.bse[1], 9)]
    problem = posed(
        "glm-residuals", pearson=round(plain.pearson_chi2, 6), size=list(exog.shape), term=term
    )
    found = [value(parts(problem)[name]) for name in ("dispersion", "error", "statistic")]
    assert found == pytest.approx([quasi.scale, quasi.bse[1], quasi.tvalues[1]], rel=1e-5)


def test_drawn_summaries_have_a_clear_conclusion():
    for problem in drawn("glm-residuals", 30)[60:]:
        g = problem.given
        phi, (b, se) = float(g["pearson"]) / (g["size"][0] - g["size"][1]), map(float, g["term"])
        t = b / (phi * se**2) ** 0.5
        assert_keys(problem, {"dispersion": phi, "error": b / t, "statistic": t})
        assert ("is clear" if t > 2 else "is too weak") in parts(problem)["explain"].answer


def test_a_count_of_zero():
    problem = posed("glm-residuals", cases=[[0, 2]])
    assert keys(problem) == {"pearson": "-1.41", "deviance": "-2.00"}
    assert verdict(problem, "pearson", "r = -2/sqrt(2)") == "right"
    assert verdict(problem, "deviance", "2") == "wrong"
