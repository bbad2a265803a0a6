from functools import cache
from itertools import pairwise, product

import numpy as np
from pytest import approx
from sklearn.ensemble import GradientBoostingRegressor, RandomForestRegressor
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from tests.question_bank.statements.experiments import fitted, generator, mse, never_rises

CORNERS = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])


def data(p=4, n=100, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.uniform(size=(n, p))
    return x, 4 * x[:, 0] + 3 * x[:, 1] + rng.normal(size=n)


def tree(x, y, **settings):
    return DecisionTreeRegressor(random_state=0, **settings).fit(x, y)


def forest(x, y, trees=20, **settings):
    return RandomForestRegressor(trees, random_state=0, **settings).fit(x, y)


def boosted(x, y, trees=30, rate=0.5, **settings):
    model = GradientBoostingRegressor(n_estimators=trees, learning_rate=rate, random_state=0)
    return model.set_params(**settings).fit(x, y)


def each_tree(model, x):
    return np.array([one.predict(x) for one in model.estimators_])


def curve(model, x, y):
    return [mse(predicted, y) for predicted in model.staged_predict(x)]


@cache
def bagged():
    return forest(*data(), 60, oob_score=True)


@cache
def refits():
    """Predictions by training set, tree and new case, and the true means of those cases."""
    new = data(seed=99)[0]
    fits = [each_tree(forest(*data(seed=seed), 24), new) for seed in range(8)]
    return np.array(fits), new @ [4, 3, 0, 0]


def test_trees_are_robust():
    nearly_tied = np.repeat(CORNERS, 25, axis=0)
    y = nearly_tied.sum(axis=1) * 1.0
    nudged = [tree(nearly_tied, y + 0.1 * (np.arange(100) == row)) for row in (25, 50)]
    assert {model.tree_.feature[0] for model in nudged} == {0, 1}


def test_bagging_cuts_bias():
    fits, truth = refits()
    single = np.array([tree(*data(seed=s)).predict(data(seed=99)[0]) for s in range(8)])
    variances = [each.var(axis=0, ddof=1).mean() for each in (single, fits.mean(axis=1))]
    errors = [mse(each, truth) for each in (single, fits.mean(axis=1))]
    assert variances[0] - variances[1] > 0.8 * (errors[0] - errors[1]) > 0.4


def test_boosting_refits_response():
    x, y = data()
    model = boosted(x, y, 2, max_depth=1)
    second = model.estimators_[1, 0].predict(x)
    assert second == approx(tree(x, y - next(model.staged_predict(x)), max_depth=1).predict(x))


def test_one_subset_a_tree():
    used = forest(*data(), 1, max_features=1).estimators_[0].tree_.feature
    assert set(used[used >= 0]) == {0, 1, 2, 3}


def test_line_in_each_leaf():
    x, y = data()
    model = tree(x, y, max_depth=2)
    assert model.predict(x) == approx([y[model.apply(x) == at].mean() for at in model.apply(x)])


def best_tree_and_line(truth):
    x = data(n=200)[0]
    y = truth(x) + 0.5 * generator().normal(size=200)
    errors = [mse(tree(x, y, max_depth=depth).predict(x), truth(x)) for depth in range(1, 7)]
    return min(errors), mse(fitted(x, y), truth(x))


def test_tree_always_beats_line():
    by_tree, by_line = best_tree_and_line(lambda x: x @ [4, 3, 0, 0])
    assert by_tree > 5 * by_line


def test_line_always_beats_tree():
    by_tree, by_line = best_tree_and_line(lambda x: (x > 0.5) @ [4, 3, 0, 0])
    assert by_line > 5 * by_tree


def test_greedy_is_optimal():
    x = np.array(list(product([0, 1], repeat=3)))
    y = 4 * (x[:, 0] ^ x[:, 1]) + x[:, 2]
    greedy = tree(x, y, max_depth=2)
    assert greedy.tree_.feature[0] == np.argmin([mse(fitted(column, y), y) for column in x.T])
    assert mse(greedy.predict(x), y) > mse(tree(x[:, :2], y, max_depth=2).predict(x[:, :2]), y)


def test_bagging_as_one_candidate():
    x, y = data()
    model = forest(x, y, 5, max_features=4, max_depth=1)
    for one, rows in zip(model.estimators_, model.estimators_samples_, strict=True):
        assert one.predict(x) == approx(tree(x[rows], y[rows], max_depth=1).predict(x))
    assert mse(forest(x, y, 5, max_features=1, max_depth=1).predict(x), model.predict(x)) > 0.1


def test_more_candidates_decorrelate():
    new = data(seed=1)[0]
    few, many = (np.corrcoef(each_tree(forest(*data(), max_features=m), new)) for m in (1, 4))
    assert many.mean() > few.mean() + 0.1


def test_two_thirds_out_of_bag():
    distinct = [len(set(rows)) for rows in bagged().estimators_samples_]
    assert np.mean(distinct) == approx(200 / 3, abs=5)


def test_forest_size_overfits():
    x, y = data(n=1000, seed=1)
    averages = each_tree(bagged(), x).cumsum(axis=0) / np.arange(1, 61)[:, None]
    errors = [mse(average, y) for average in averages]
    assert errors[-1] < 1.03 * min(errors)
    errors = curve(boosted(*data(), 100, max_depth=2), x, y)
    assert errors[-1] > 1.2 * min(errors)


def test_slow_learning_fewer_trees():
    fits = [boosted(*data(), 80, rate, max_depth=1) for rate in (0.1, 0.7)]
    slow, fast = (np.argmin(curve(fit, *data(n=1000, seed=1))) for fit in fits)
    assert slow > 2 * fast


def test_logged_predictor_moves_tree():
    x, y = data()
    logged = np.column_stack([np.log(x[:, 0]), x[:, 1:]])
    assert tree(logged, y, max_depth=3).predict(logged) == approx(
        tree(x, y, max_depth=3).predict(x)
    )
    assert mse(fitted(logged, y), fitted(x, y)) > 0.1


def interaction(predictions):
    return predictions @ [1, -1, -1, 1]


def test_tree_needs_products():
    y = CORNERS.prod(axis=1)
    assert interaction(tree(CORNERS, y).predict(CORNERS)) == 1
    assert interaction(fitted(CORNERS, y)) == approx(0, abs=1e-9)


def test_stumps_interact():
    fits = [boosted(CORNERS, CORNERS.prod(axis=1), max_leaf_nodes=leaves) for leaves in (2, 3)]
    assert [interaction(fit.predict(CORNERS)) for fit in fits] == approx([0, 1], abs=1e-3)


@cache
def pruned_splits():
    """The splits that are kept, as the price of a leaf rises."""
    x, y = data(n=40)
    prices = DecisionTreeRegressor(random_state=0).cost_complexity_pruning_path(x, y).ccp_alphas
    trees = [tree(x, y, ccp_alpha=price + 1e-9).tree_ for price in prices]
    return [{s for s in zip(t.feature, t.threshold, strict=True) if s[0] >= 0} for t in trees]


def test_pruning_penalty_reversed():
    sizes = list(map(len, pruned_splits()))
    assert never_rises(sizes) and sizes[-1] < sizes[0]


def test_pruning_visits_every_size():
    assert all(after <= before for before, after in pairwise(pruned_splits()))
    assert max(len(before - after) for before, after in pairwise(pruned_splits())) > 1


def test_direction_from_importance():
    x, y = data()
    rising, falling = (forest(x, s * y, 5, max_depth=2).feature_importances_ for s in (1, -1))
    assert rising == approx(falling) and min(rising[:2]) > 5 * max(rising[2:])


def test_boosting_stays_in_range():
    y = CORNERS.prod(axis=1)
    assert forest(CORNERS, y).predict(CORNERS).min() >= 0
    assert boosted(CORNERS, y, max_depth=1).predict(CORNERS).min() < -0.2


def test_tree_follows_trend():
    assert len(set(tree(*data()).predict([[far, 0.5, 0.5, 0.5] for far in (1, 2, 50)]))) == 1


def test_out_of_bag_as_training():
    x, y = data()
    folds = [np.arange(100) % 5 == fold for fold in range(5)]
    crossed = np.mean([mse(forest(x[~out], y[~out]).predict(x[out]), y[out]) for out in folds])
    out_of_bag = mse(bagged().oob_prediction_, y)
    assert out_of_bag == approx(crossed, rel=0.2)
    assert out_of_bag > 4 * mse(bagged().predict(x), y)


def test_candidate_share_reversed():
    x = data(12, 30)[0]
    stumps = forest(x, x[:, 0] > 0.5, 200, max_features=3, max_depth=1).estimators_
    assert np.mean([stump.tree_.feature[0] == 0 for stump in stumps]) == approx(0.25, abs=0.08)


def test_fewest_candidates_best():
    x, y = data(30, 500, seed=1)
    one, every = (mse(forest(*data(30), max_features=m).predict(x), y) for m in (1, 30))
    assert one > 1.3 * every


def test_averaging_removes_all_variance():
    fits, _ = refits()
    one, twelve, all_24 = (fits[:, :b].mean(axis=1).var(axis=0).mean() for b in (1, 12, 24))
    assert all_24 > 0.75 * twelve and all_24 > 3 * one / 24


def test_error_rate_more_sensitive():
    seen = set()
    for a, b, c, d in product(range(1, 6), repeat=4):
        gini = (a + c) * (b + d) / (a + b + c + d) - a * b / (a + b) - c * d / (c + d)
        seen.add((gini > 1e-9, min(a + c, b + d) > min(a, b) + min(c, d)))
    assert (True, False) in seen and (False, True) not in seen


def test_twin_raises_importance():
    x, y = data()
    twinned = np.column_stack([x, x[:, 0] + 0.01 * generator().normal(size=100)])
    assert forest(twinned, y).feature_importances_[0] < 0.8 * bagged().feature_importances_[0]


def test_boosting_never_overshoots():
    model = boosted(*data(), 50, 0.9)
    assert never_rises(curve(model, *data())) and not never_rises(curve(model, *data(seed=1)))


def test_tree_suits_any_boundary():
    x = 4 * data(2)[0]
    upright, diagonal = (
        DecisionTreeClassifier(max_depth=1).fit(x, y).score(x, y)
        for y in (x[:, 0] > 2, x[:, 0] > x[:, 1])
    )
    assert upright == 1 and diagonal < 0.9


def test_tree_as_linear_fit():
    x, y = data()
    model = tree(x, y, max_depth=2)
    leaves, used = model.apply(x), model.tree_.feature
    assert fitted(leaves[:, None] == np.unique(leaves), y) == approx(model.predict(x))
    assert mse(fitted(x[:, np.unique(used[used >= 0])], y), model.predict(x)) > 0.1
