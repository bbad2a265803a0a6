import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import chisquare, poisson
from statsmodels.distributions.discrete import truncatedpoisson, zipoisson

from tests.question_bank.glm.by_hand import verdict
from tests.question_bank.glm.reference import assert_keys
from tests.support import drawn, keys, parts, posed, value

COUNTS = np.arange(60)


def test_a_poisson_is_judged_by_its_variance():
    for problem in drawn("count-models", 25)[:25]:
        observed, p = problem.given["observed"], parts(problem)
        data = np.repeat(range(len(observed)), observed)
        mean, variance = (round(x + 1e-9, 2) for x in (data.mean(), data.var(ddof=1)))
        assert_keys(problem, {"zeros": len(data) * poisson.pmf(0, mean), "ratio": variance / mean})
        ratio = value(p["ratio"])
        word = "overdispersed" if ratio > 1.4 else "underdispersed" if ratio < 0.75 else "keep"
        assert word in p["explain"].answer
        assert word != "keep" or abs(ratio - 1) < 0.12


def test_keys_match_statsmodels():
    for problem in drawn("count-models", 25)[25:]:
        g = problem.given
        if "predictors" in g:
            odds, log_mean = map(float, g["predictors"])
            zero, mean = expit(-odds if g["model"] == "hurdle" else odds), np.exp(log_mean)
        else:
            zero, mean = float(g["zero"]), float(g["mean"])
        chances = zipoisson.pmf(COUNTS, mean, zero)
        if g["model"] == "hurdle":
            chances = np.r_[zero, (1 - zero) * truncatedpoisson.pmf(COUNTS[1:], mean, 0)]
        expected = {"zero": chances[0], "point": chances[g["count"]], "mean": chances @ COUNTS}
        assert_keys(problem, expected)
        if seen := g["observed"]:
            fitted = sum(seen) * np.r_[chances[1:6], chances[6:].sum()] / chances[1:].sum()
            assert np.array(problem.stem[-1].rows[1][1:], float) == pytest.approx(fitted, abs=0.5)
            tail = chisquare(seen, fitted).pvalue
            assert tail > 0.1 or tail < 1e-6
            assert ("negative binomial" in parts(problem)["explain"].answer) == (tail < 0.1)


def test_a_textbook_hurdle():
    problem = posed("count-models", model="hurdle", zero=0.4, mean=1, setting="visits")
    assert keys(problem) == {"zero": "0.400", "point": "0.175", "mean": "0.95"}
    assert verdict(problem, "mean", "0.95 visits") == "right"
    assert verdict(problem, "mean", "0.6/(1-exp(-1))") == "right"
    assert parts(problem)["mean"].traps["no-truncation"] == "0.60"
