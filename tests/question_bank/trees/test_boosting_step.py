import numpy as np
import pytest
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.tree import DecisionTreeRegressor

from tests.support import drawn, keys, parts, posed, value


def test_keys_match_scikit_learn():
    for problem in drawn("boosting-step"):
        g = problem.given
        y, at = np.array([*g["actual"].values()], float), list(g["actual"]).index(g["case"])
        fitted = np.array([*g["current"].values()], float) if "current" in g else y.mean()
        expected = {"residual": y - fitted}
        for left, name in zip(g["trees"], ["prediction", "prediction-2"], strict=False):
            x = [[case in left] for case in g["actual"]]
            expected["leaf"] = DecisionTreeRegressor().fit(x, y - fitted).predict(x)
            expected[name] = fitted = fitted + float(g["rate"]) * expected["leaf"]
        expected["new-residual"] = y - fitted
        for name, part in parts(problem).items():
            assert part.kind == "written" or value(part) == pytest.approx(expected[name][at])


def test_given_values_match_a_whole_boosted_model():
    problem = posed("boosting-step", actual={"A": 1, "B": 2, "C": 10}, trees=[["A", "B"]], rate=0.1)
    model = GradientBoostingRegressor(n_estimators=1, max_depth=1, learning_rate=0.1)
    [expected] = model.fit([[0], [1], [2]], [1, 2, 10]).predict([[0]])
    assert value(parts(problem)["prediction"]) == pytest.approx(expected)
    assert keys(problem) == {"leaf": "-2.83", "prediction": "4.05", "new-residual": "-3.05"}


def test_cases_in_one_leaf_keep_their_own_predictions():
    problem = posed(
        "boosting-step",
        actual={"A": 10, "B": 20, "C": 30},
        current={"A": 8, "B": 14, "C": 31},
        trees=[["A", "B"], ["A", "B"]],
        rate=0.5,
    )
    step = parts(problem)["leaf"].steps[0]
    assert "= 10$ for A" in step and "= 16$ for B" in step
