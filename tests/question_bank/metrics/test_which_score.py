import re
from functools import cache
from types import SimpleNamespace

import numpy as np
import pytest
from sklearn import ensemble, linear_model, metrics, svm
from sklearn.model_selection import cross_val_score

from examdrill.errors import UserError
from tests.question_bank.four_places import verdict
from tests.support import drawn, keys, parts, posed, value

CLASSES = vars(ensemble) | vars(linear_model) | vars(svm)
X = np.random.RandomState(0).standard_normal((60, 1))
Y = (X[:, 0] + np.random.RandomState(1).standard_normal(60) > 0).astype(int)
PER_MODEL = {"f1-score", "brier-score", "auc", "sensitivity", "log-loss"}
PER_MODEL |= {"mae", "rss", "explained-variance"}
OF_AMOUNTS = {"prediction", "residual", "interval", "mae", "rss", "explained-variance"}


@cache
def fitted(name):
    model = CLASSES[name](**({"n_estimators": 2} if hasattr(ensemble, name) else {}))
    return model.fit(X, Y)


@cache
def size_of(name, code, rows):
    """How many numbers the printed call returns when it is really run."""
    data = {"X_test": np.resize(X, (rows, 1)), "y_test": np.resize([0, 1], rows)}
    names = {"model": fitted(name), "cross_val_score": cross_val_score, "X_train": X, "y_train": Y}
    return np.size(eval(code, vars(metrics) | names | data))


@cache
def meaning_of(name):
    model = fitted(name)
    is_r_squared = model.score(X, Y) == metrics.r2_score(Y, model.predict(X))
    assert is_r_squared or model.score(X, Y) == metrics.accuracy_score(Y, model.predict(X))
    return "r-squared" if is_r_squared else "accuracy"


def score_of(name, actual, predictions):
    """The class's own score method, on a model that makes these predictions."""
    model = fitted(name)
    if hasattr(model, "predict_proba"):
        predictions = np.column_stack([1 - predictions, predictions]).argmax(axis=1)
    elif hasattr(model, "decision_function"):
        unit = CLASSES[name]().fit(X, Y)
        unit.coef_[:], unit.intercept_[:] = 1, 0
        predictions = unit.predict(predictions[:, None])
    return type(model).score(SimpleNamespace(predict=lambda _: predictions), None, actual)


def test_keys_match_scikit_learn():
    for problem in drawn("which-score", 30):
        g, part = problem.given, parts(problem)
        assert part["meaning"].answer == meaning_of(g["estimator"])
        if "size" in part:
            [code] = re.findall("`(.*)`", part["size"].prompt)
            rows = len(g["outcomes"]) if "outcomes" in g else g["rows"]
            assert part["size"].answer == size_of(g["estimator"], code, rows)
        if "odd-one" in part:
            wants_model = "whole test set" in part["odd-one"].prompt
            fitting = [name for name in g["quantities"] if (name in PER_MODEL) == wants_model]
            assert fitting == [part["odd-one"].answer]
        if "outcomes" in g:
            actual, predictions = (
                np.array(list(g[field].values()), float) for field in ("outcomes", "predictions")
            )
            expected = score_of(g["estimator"], actual, predictions)
            assert value(part["value"]) == pytest.approx(expected)
        if "cutoff" in g:
            expected = metrics.accuracy_score(actual, predictions >= float(g["cutoff"]))
            assert value(part["own-accuracy"]) == pytest.approx(expected)
            default = 0 if g["estimator"] == "LinearSVC" else 0.5
            assert expected != metrics.accuracy_score(actual, predictions > default)


def test_a_probability_of_one_half_is_predicted_negative():
    table = {"outcomes": {"A": 1, "B": 0}, "predictions": {"A": "0.5", "B": "0.2"}}
    answers = keys(posed("which-score", **table, cutoff="0.5"))
    assert (answers["value"], answers["own-accuracy"]) == ("0.500", "1.000")


def test_r_squared_can_be_negative():
    table = {"outcomes": {"A": 1, "B": 2, "C": 3}, "predictions": {"C": 1, "B": 2, "A": 3}}
    assert keys(posed("which-score", estimator="Ridge", **table))["value"] == "-3.000"


def test_a_call_that_the_estimator_lacks_is_refused():
    with pytest.raises(UserError, match="'call' does not suit a LinearSVC"):
        posed("which-score", estimator="LinearSVC", call="probabilities")


def test_the_quantities_and_the_outcomes_suit_the_story():
    for g in (problem.given for problem in drawn("which-score", 30)):
        is_regressor = meaning_of(g["estimator"]) == "r-squared"
        assert all((name in OF_AMOUNTS) == is_regressor for name in g.get("quantities", ()))
        if "cutoff" in g:
            assert np.array(list(g["outcomes"].values()), float).mean() <= 0.5


def test_the_folds_may_be_counted_as_scores():
    assert verdict(posed("which-score", call="folds"), "size", "3 scores") == "right"
