from functools import cache

import numpy as np
import pytest
from scipy.stats import lognorm
from sklearn.tree import DecisionTreeRegressor

from tests.question_bank.four_places import assert_reads
from tests.support import drawn, keys, parts, posed, value

TRANSFORMS = {
    "log": np.log,
    "root": np.sqrt,
    "scale": lambda v: (v - v.mean()) / v.std(),
    "shift": lambda v: v - v.mean(),
    "square": np.square,
    "invert": np.reciprocal,
    "bin": lambda v: np.digitize(v, np.quantile(v, [0.25, 0.5, 0.75])),
    "fold": lambda v: (v - v.mean()) ** 2,
    "cap": lambda v: np.minimum(v, np.quantile(v, 0.9)),
}


def share_a_leaf(x, y):
    leaves = (
        DecisionTreeRegressor(max_depth=3, min_samples_leaf=5).fit(x[:, None], y).apply(x[:, None])
    )
    return leaves[:, None] == leaves


@cache
def alters_a_tree(change):
    rng, (name, column) = np.random.default_rng(0), change.split("-")
    x = rng.uniform(1, 10, 200)
    data = {"x": x, "y": rng.lognormal(x / 5, 0.8)}
    changed = data | {column: TRANSFORMS[name](data[column])}
    return (share_a_leaf(**data) != share_a_leaf(**changed)).any()


def test_keys_match_scipy_and_real_trees():
    for problem in drawn("transform-target"):
        g, part = problem.given, parts(problem)
        scale = np.log if problem.level == "hard" else float
        x, sigma = float(g["value"]), float(g.get("sigma") or 1)
        here, doubled = (
            lognorm(sigma, scale=np.exp(float(g["intercept"]) + float(g["slope"]) * scale(at)))
            for at in (x, 2 * x)
        )
        if problem.level == "easy":
            assert value(part["fitted"]) == pytest.approx(np.log(here.median()))
            assert value(part["median"]) == pytest.approx(here.median())
        else:
            wanted = here.median() if g.get("purpose") == "typical" else here.mean()
            assert value(part["amount"]) == pytest.approx(wanted)
            altering = [
                letter for letter, c in zip("ABCD", g["changes"], strict=True) if alters_a_tree(c)
            ]
            assert part["tree"].key.split(", ") == altering
        if problem.level == "hard":
            assert value(part["doubled"]) == pytest.approx(100 * doubled.mean() / here.mean() - 100)
        else:
            plain, _, *restored = map(float, g["rmse"])
            winner = ["first", "second"][np.argmin([plain, *restored])] if restored else "unknown"
            assert part["better"].answer == winner
            assert all(abs(error / plain - 1) > 0.05 for error in restored)


def test_a_given_lognormal():
    given = {"intercept": 6.5, "slope": 0.05, "value": 10, "sigma": 1, "rmse": [2400, 1.02]}
    problem = posed("transform-target", **given)
    assert keys(problem)["amount"] == "1808"
    assert_reads(problem, "amount", ["$1,808", "exp(7.5)", "mean = 1808.04"], ["1097", "exp(8)"])
    assert_reads(problem, "better", ["can't tell", "not comparable"], ["Model 2"])
