import numpy as np
import pytest
from statsmodels.stats.outliers_influence import variance_inflation_factor

from examdrill.errors import GivenError
from tests.question_bank.four_places import assert_reads
from tests.question_bank.linear.reference import assert_keys, directions, fit, floats
from tests.support import drawn, keys, parts, posed


def pair(n, r):
    """Two predictors of length 1 with this correlation, and a direction for the errors."""
    x, other, noise = directions(n, 3).T
    return x, r * x + (1 - r * r) ** 0.5 * other, noise


def vif_of(n, r):
    return variance_inflation_factor(np.column_stack([np.ones(n), *pair(n, r)[:2]]), 1)


def of_auxiliary(g):
    vifs = {name: vif_of(g["rows"], float(share) ** 0.5) for name, share in g["auxiliary"].items()}
    severe = [name for name, vif in vifs.items() if vif > g["limit"]]
    return {"vif": vifs[g["term"]], "inflation": vifs[g["term"]] ** 0.5, "severe": severe}


def of_fits(g):
    """Data that give Model 2 must give Model 1 as well."""
    n, r = g["rows"], float(g["correlation"])
    alone, both = (floats(list(rows.values()))[1:] for rows in g["fits"])
    (x, z, noise), b, se = pair(n, r), *both.T
    x, z = np.array([x, z]) / (se * (1 - r * r) ** 0.5)[:, None]
    y = b[0] * x + b[1] * z + (n - 3) ** 0.5 * noise
    first, second = fit(y, x), fit(y, x, z)
    assert second.bse[1:] == pytest.approx(se)
    assert (first.params[1], first.bse[1]) == pytest.approx(alone[0], rel=0.002)
    assert second.f_pvalue < 0.05
    passes = tuple(second.pvalues[1:] < 0.05)
    findings = {(0, 0): "neither", (1, 0): "first", (0, 1): "second", (1, 1): "both"}
    apart = fit(noise * (n - 3) ** 0.5, x, directions(n, 2)[:, 1])
    return {"vif": vif_of(n, r), "diagnosis": findings[passes], "error": apart.bse[1]}


def of_figures(g):
    n, (b, se, deviation, s) = g["rows"], floats(g["figures"])
    x, other, noise = directions(n, 3).T
    x = x * deviation * (n - 1) ** 0.5
    apart = fit(b * x + s * (n - 3) ** 0.5 * noise, x, other)
    vif = (se / apart.bse[1]) ** 2
    auxiliary = fit(*pair(n, (1 - 1 / vif) ** 0.5)[:2]).rsquared
    assert vif_of(n, auxiliary**0.5) == pytest.approx(vif)
    return {"vif": vif, "statistic": apart.tvalues[1], "auxiliary": auxiliary}


def test_keys_match_statsmodels():
    for problem in drawn("collinearity-vif", 25):
        solve = {"easy": of_auxiliary, "medium": of_fits, "hard": of_figures}[problem.level]
        expected = solve(problem.given)
        assert_keys(problem, expected)
        if problem.level == "hard":
            assert ("I agree" in parts(problem)["explain"].answer) == (expected["vif"] > 10)
            assert not 1.7 < abs(expected["statistic"]) < 3


def test_a_textbook_problem():
    problem = posed("collinearity-vif", rows=36, auxiliary={"x1": 0.96, "x2": 0.95, "x3": 0.2})
    found = keys(problem)
    assert (found["vif"], found["inflation"], found["severe"]) == ("25.00", "5.00", "x1, x2")
    assert_reads(problem, "inflation", ["5 times", "5x", "sqrt(25)"], ["25"])


def test_a_vif_cannot_be_below_one():
    with pytest.raises(GivenError, match="'figures'"):
        posed("collinearity-vif", rows=26, figures=[1, 0.1, 2, 5])
