import numpy as np
import pytest
from scipy import stats
from statsmodels.genmod import families
from statsmodels.genmod.families import links

from tests.question_bank.glm.by_hand import assert_right, kept, verdict
from tests.support import drawn, keys, parts, posed, value

# Each distribution from its mean and dispersion, and its canonical link with the constant factor.
SCIPY = {
    "normal": lambda m, phi: stats.norm.stats(m, phi**0.5),
    "Poisson": lambda m, phi: stats.poisson.stats(m),
    "Bernoulli": lambda m, phi: stats.bernoulli.stats(m),
    "gamma": lambda m, phi: stats.gamma.stats(1 / phi, scale=m * phi),
    "inverse Gaussian": lambda m, phi: stats.invgauss.stats(m * phi, scale=1 / phi),
}
CANONICAL = {
    "normal": ("Identity", links.Identity(), 1),
    "Poisson": ("Log", links.Log(), 1),
    "Bernoulli": ("Logit", links.Logit(), 1),
    "gamma": ("Inverse", links.InversePower(), -1),
    "inverse Gaussian": ("Inverse square", links.InverseSquared(), -2),
}


def test_keys_match_scipy_and_statsmodels():
    for problem in drawn("exponential-family", 20)[:40]:
        g, p = problem.given, parts(problem)
        name, link, factor = CANONICAL[g["distribution"]]
        mean = float(g["mean"]) if "mean" in g else link.inverse(factor * float(g["theta"]))
        expected = SCIPY[g["distribution"]](mean, float(g["dispersion"]))
        assert p["link"].lettered[p["link"].key] == name
        assert value(p["variance"]) == pytest.approx(expected[1])
        if "mean" in p:
            assert value(p["mean"]) == pytest.approx(expected[0])
        else:
            outside = {"lognormal", "Pareto", "uniform", "Cauchy"}
            assert set(p["members"].answer) == set(g["candidates"]) - outside


def test_a_tweedie_of_that_power_has_those_variances():
    names = {0: "normal", 1: "overdispersed Poisson", 2: "gamma", 3: "inverse Gaussian"}
    for problem in drawn("exponential-family")[80:]:
        (means, variances), p = np.array(problem.given["groups"], float).T, parts(problem)
        power, log_phi = np.polyfit(np.log(means), np.log(variances), 1)
        third = families.Tweedie(var_power=power).variance(float(problem.given["mean"]))
        assert value(p["power"]) == pytest.approx(power, abs=1e-9)
        assert value(p["variance"]) == pytest.approx(np.exp(log_phi) * third)
        assert p["distribution"].answer == names.get(round(power, 6), "compound Poisson-gamma")
        ratio = float(problem.given["mean"]) / means[1]
        assert_right(problem, variance=[variances[1] * kept(ratio ** kept(power))])


def test_a_textbook_gamma():
    problem = posed("exponential-family", distribution="gamma", theta=-0.25, dispersion=0.5)
    assert (keys(problem)["mean"], keys(problem)["variance"]) == ("4.000", "8.00")
    assert verdict(problem, "link", "reciprocal") == verdict(problem, "link", "inverse") == "right"
    assert verdict(problem, "link", "log") == "wrong"
    assert verdict(problem, "variance", "Var(Y) = 0.5 * 4^2") == "right"


def test_the_lognormal_may_be_typed_as_two_words():
    names = ["lognormal", "normal", "Pareto"]
    part = parts(posed("exponential-family", distribution="gamma", mean=5, candidates=names))
    for typed in ("log-normal", "Log Normal", "the log-normal distribution"):
        assert part["members"].read(typed) == ("lognormal",)
    assert part["members"].read("normal and log-normal") == ("lognormal", "normal")
