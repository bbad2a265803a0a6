from random import Random

import numpy as np
import pytest
from scipy import stats
from sklearn.ensemble import GradientBoostingRegressor, RandomForestRegressor

from examdrill_bank.cases.fitting import Unclear, tree
from examdrill_bank.cases.fitting.chance import Chance
from examdrill_bank.cases.fitting.ensembles import Learner
from examdrill_bank.cases.rounding import figure

ROWS = 1500


@pytest.fixture(scope="module")
def sample():
    """Predictors with so few values that the bins lose nothing."""
    chance = Chance(Random(3))
    x = np.floor(8 * chance.uniform(6 * ROWS)).reshape(6, ROWS)
    y = (x[0] - 3) ** 2 / 3 + x[1] * (x[2] > 3) + x[3] / 2 + chance.bell(ROWS)
    learner = Learner(
        dict(zip("abcdef", x, strict=True)), "abcdef", y, np.ones(ROWS), np.arange(ROWS)
    )
    return x.T, y, learner


def test_boosting_agrees_with_scikit_learn(sample):
    x, y, learner = sample
    other = GradientBoostingRegressor(
        learning_rate=0.2, n_estimators=15, max_depth=3, min_samples_leaf=10, random_state=0
    )
    *_, predicted = learner.boosted(0.2, 15)
    assert predicted == pytest.approx(other.fit(x, y).predict(x))


def test_the_forest_agrees_with_scikit_learn_up_to_chance(sample):
    x, y, learner = sample
    other = RandomForestRegressor(max_depth=7, max_features=4, min_samples_leaf=7, random_state=0)
    predicted, falls = learner.forest(Chance(Random(1)))
    assert np.std(predicted - other.fit(x, y).predict(x)) < 0.06 * np.std(y)
    assert falls / falls.sum() == pytest.approx(other.feature_importances_, abs=0.02)


def test_draws_have_their_distributions():
    chance, means = Chance(Random(2)), np.full(5000, 3.0)
    assert stats.kstest(chance.gamma(means, 4), stats.gamma(4, scale=0.75).cdf).pvalue > 0.01
    counts = np.bincount(chance.poisson(means).astype(int))[:8] / len(means)
    assert counts == pytest.approx(stats.poisson(3).pmf(range(8)), abs=0.015)


def test_what_another_machine_might_decide_otherwise_is_refused():
    assert str(figure(0.12501, 2)) == "0.13"
    with pytest.raises(Unclear, match="boundary"):
        figure(0.125, 2)
    x = np.arange(30.0)
    with pytest.raises(Unclear, match="tie"):
        tree.grow({"a": x, "b": -x}, "ab", x**2, np.ones(30), depth=1, bucket=5)
