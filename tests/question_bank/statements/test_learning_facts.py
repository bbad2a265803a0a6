from itertools import product

import numpy as np
from pytest import approx
from sklearn.linear_model import lars_path

from tests.question_bank.statements.experiments import (
    bias_and_variance,
    coefficients,
    design,
    fitted,
    generator,
    mse,
    neighbors,
    never_rises,
    polynomial,
    rss,
)

X = np.linspace(-1, 1, 30)
TRUTH = 2 * np.sin(3 * X)
TRAINING, TEST = TRUTH[:, None] + generator().normal(size=(2, 30, 4000))


def errors(degree):
    """The training and test MSE of a polynomial, over many samples. The noise has variance 1."""
    predicted = polynomial(X, degree) @ TRAINING
    return mse(predicted, TRAINING), mse(predicted, TEST)


def best_degree(n, noise):
    x = np.linspace(-1, 1, n)
    parts = [bias_and_variance(polynomial(x, d), np.exp(np.sin(4 * x)), noise) for d in range(15)]
    return np.argmin(np.sum(parts, axis=1))


def error_rates(chances):
    """Of every rule, where equally common values of the predictors have these chances."""
    rules = product([0, 1], repeat=len(chances))
    return [np.mean(abs(np.subtract(rule, chances))) for rule in rules]


def test_flexibility_as_accuracy():
    training, test = zip(*map(errors, range(12)), strict=True)
    assert never_rises(training) and test[-1] > 1.1 * min(test)


def test_gap_as_underfitting():
    (flexible, flexible_test), (stiff, stiff_test) = errors(25), errors(0)
    assert flexible_test > 10 * flexible and stiff_test == approx(stiff, rel=0.1)


def test_flexible_is_biased():
    biases, variances = np.array([bias_and_variance(polynomial(X, d), TRUTH) for d in (0, 3, 9)]).T
    assert np.all(np.diff(biases) < 0) and np.all(np.diff(variances) > 0)


def test_lasso_above_least_squares():
    """Flexibility is measured by how far the fitted values follow pure noise."""
    rng = generator()
    x, noise = rng.normal(size=(30, 8)), rng.normal(size=(20, 30))
    paths = [(y, lars_path(x, y, method="lasso", alpha_min=0.1)[2][:, -1]) for y in noise]
    assert all(y @ x @ slopes < y @ x @ np.linalg.lstsq(x, y)[0] for y, slopes in paths)


def test_decomposition_misremembered():
    predicted = polynomial(X, 0) @ TRAINING
    bias, variance = predicted[8].mean() - TRUTH[8], predicted[8].var()
    assert mse(predicted[8], TEST[8]) == approx(variance + bias**2 + 1, rel=0.05)
    assert mse(predicted[8], TEST[8]) > 1.3 * (variance + abs(bias) + 1)


def test_non_parametric_needs_less():
    line = sum(bias_and_variance(polynomial(X, 1), 3 * X))
    assert all(sum(bias_and_variance(neighbors(X, k), 3 * X)) > 1.5 * line for k in range(1, 31))


def test_one_neighbor_is_perfect():
    classes, later = TRAINING[:, 0] > 0, TEST[:, 0] > 0
    assert np.all(neighbors(X, 1) @ classes == classes)
    assert np.any(neighbors(X, 1, X + 0.01) @ classes != later)


def test_best_trained_tests_best():
    training, test = zip(*map(errors, (3, 5, 20)), strict=True)
    assert np.argmin(training) == np.argmax(test)


def test_noise_wants_flexibility():
    assert best_degree(50, 10) < best_degree(50, 0.5) < best_degree(50, 0.01)


def test_large_sample_wants_rigidity():
    assert best_degree(20, 1) < best_degree(400, 1)


def test_noise_floors_training_error():
    training, test = zip(*map(errors, range(12)), strict=True)
    assert min(test) > 1 > min(training)


def test_more_rows_cut_noise():
    x = generator().normal(size=(20000, 3))
    y = x.sum(axis=1)
    assert [rss(x[:n, :1], y[:n]) / n for n in (2000, 20000)] == approx([2, 2], rel=0.08)
    assert rss(x[:, :2], y) / 20000 == approx(1, rel=0.05)


def test_bayes_is_perfect():
    assert min(error_rates([0.7] * 4)) == approx(0.3)


def test_rare_share_as_floor():
    populations = generator().uniform(size=(30, 4))
    gaps = [min(p.mean(), 1 - p.mean()) - min(error_rates(p)) for p in populations]
    assert min(gaps) > -1e-9 and max(gaps) > 0.1


def test_more_rows_cure_bias():
    grids = [np.linspace(-1, 1, n) for n in (20, 600)]
    small, large = (bias_and_variance(polynomial(x, 1), 3 * x**2) for x in grids)
    assert large[0] > 0.8 * small[0] and large[1] < small[1] / 25


def test_unbiased_is_best():
    unbiased, biased = (bias_and_variance(polynomial(X, d), 0.2 * X**2) for d in (2, 1))
    assert unbiased[0] == approx(0) and biased[0] > 0.001 and sum(unbiased) > sum(biased)


def test_flexibility_always_cuts_bias():
    assert [bias_and_variance(polynomial(X, d), 3 * X)[0] for d in (1, 3)] == approx([0, 0])


def test_test_error_always_higher():
    predicted = fitted(X, TRAINING)
    training, test = (((y - predicted) ** 2).mean(axis=0) for y in (TRAINING, TEST))
    assert 0.1 < np.mean(test < training) < 0.5


def test_r_squared_never_negative():
    y, later = generator().normal(size=(2, 30, 200))
    assert np.all(rss(X, y) <= 30 * y.var(axis=0))
    assert np.any(((later - fitted(X, y)) ** 2).mean(axis=0) > later.var(axis=0))


def test_best_where_curves_cross():
    bias, variance = min((bias_and_variance(polynomial(X, d), TRUTH) for d in range(12)), key=sum)
    assert variance > 5 * bias


def test_prediction_needs_inference():
    rng = generator()
    x, new = rng.normal(size=(2, 100, 1)) + 0.01 * rng.normal(size=(2, 100, 2))
    estimates = coefficients(x, x.sum(axis=1, keepdims=True) + rng.normal(size=(100, 200)))
    assert estimates[1].std() > 5
    assert mse(design(new) @ estimates, new.sum(axis=1, keepdims=True)) < 0.05
