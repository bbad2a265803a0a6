import re

import numpy as np
import pytest
from sklearn.tree import DecisionTreeRegressor

from examdrill.errors import GivenError
from tests.support import drawn, keys, parts, posed, value


def seen(given, values):
    """A stated split is the only one that the library's tree can make."""
    return values < float(given["split"][1]) if "split" in given else values


def test_keys_match_scikit_learn():
    for problem in drawn("regression-split"):
        g, part = problem.given, parts(problem)
        x, y = np.array([*g["predictors"].values()], float).T, np.array(g["target"], float)

        model = DecisionTreeRegressor(max_depth=1, random_state=0).fit(seen(g, x), y)
        error = ((y - model.predict(seen(g, x))) ** 2).sum()
        assert value(part["error"]) == pytest.approx(error)
        if "best" in part:
            name = list(g["predictors"])[model.tree_.feature[0]]
            assert part["best"].answer == f"{name} < {model.tree_.threshold[0]:g}"
        if "fall" in part:
            assert value(part["fall"]) == pytest.approx(len(y) * y.var() - error)
        if "prediction" in part:
            new = np.array([re.findall(r"equal to (\d+)", part["prediction"].prompt)], float)
            assert value(part["prediction"]) == pytest.approx(model.predict(seen(g, new))[0])


def test_a_tie_needs_a_stated_split():
    data = {"predictors": {"x": [1, 2, 3]}, "target": [0, 6, 0]}
    with pytest.raises(GivenError, match="'split'"):
        posed("regression-split", **data)
    assert keys(posed("regression-split", **data, split=["x", 2]))["error"] == "18.00"


def test_the_checklist_has_the_means_as_they_are_and_a_whole_number_of_panels():
    data = {"predictors": {"panels": [1, 1, 2, 2, 3]}, "target": [5, 6, 7, 7, 15]}
    part = parts(posed("regression-split", **data, explain=True, setting="motor"))["explain"]
    assert r"\$6,250 and \$15,000" in part.checklist[1]
    assert "panels is at most 2" in part.answer and "a single claim" in part.answer


def test_a_long_table_with_three_predictors():
    rng = np.random.default_rng(1)
    x, y = rng.integers(1, 8, (24, 3)), rng.integers(1, 50, 24)
    predictors = dict(zip("abc", x.T.tolist(), strict=True))
    problem = posed("regression-split", predictors=predictors, target=y.tolist())
    errors = y - DecisionTreeRegressor(max_depth=1).fit(x, y).predict(x)
    assert value(parts(problem)["error"]) == pytest.approx(errors @ errors)
