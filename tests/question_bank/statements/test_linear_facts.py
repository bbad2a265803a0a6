import numpy as np
from pytest import approx
from scipy import stats
from sklearn.linear_model import Lasso, Ridge, lars_path

from tests.question_bank.statements.experiments import (
    bias_and_variance,
    coefficients,
    design,
    fitted,
    generator,
    mse,
    neighbors,
    never_rises,
    rss,
    standard_errors,
)

SAMPLES = 4000
LINE = np.linspace(-1, 1, 40)


def correlated(r, n=40):
    """Two centered predictors of unit variance, whose sample correlation is exactly r."""
    first, second = np.linalg.qr(design(generator().normal(size=(n, 2))))[0][:, 1:].T * n**0.5
    return np.column_stack([first, r * first + (1 - r * r) ** 0.5 * second])


def responses(mean, spread=1):
    return (mean + spread * generator().normal(size=(SAMPLES, len(mean)))).T


def data(p=5):
    rng = generator()
    x = rng.normal(size=(40, p))
    return x, 2 * x[:, 0] + rng.normal(size=40)


def ridge(x, y, penalty):
    return Ridge(penalty).fit(x, y)


def test_funnel_as_collinearity():
    def widening(x, spread):
        y = responses(x[:, 0], spread)
        widths = (y - fitted(x, y)).std(axis=1)[x[:, 0].argsort()]
        return widths[-10:].mean() / widths[:10].mean()

    assert widening(LINE[:, None], 1.2 + LINE) > 3
    assert widening(correlated(0.99), 1) == approx(1, abs=0.1)


def test_normal_predictors():
    lopsided = (np.arange(12) < 1).astype(float)

    def rejected(y):
        t = coefficients(lopsided, y)[1] / standard_errors(lopsided, y)
        return np.mean(t > stats.t.ppf(0.99, 10))

    assert rejected(responses(np.zeros(12))) == approx(0.01, abs=0.005)
    assert rejected(generator().exponential(size=(12, SAMPLES))) > 0.03


def test_tss_depends_on_predictors():
    x, y = data()
    totals = [rss(one, y) + ((fitted(one, y) - y.mean()) ** 2).sum() for one in x.T]
    assert totals == approx([len(y) * y.var()] * 5)
    assert rss(x[:, 0], y) < rss(x[:, 1], y) / 2


def test_r_squared_can_fall():
    x, y = data(10)
    sums = np.array([rss(x[:, :p], y) for p in range(1, 11)])
    assert never_rises(sums)
    assert not never_rises(sums / (39 - np.arange(1, 11)))


def test_ridge_drops_predictors():
    assert np.count_nonzero(Lasso(0.5).fit(*data()).coef_) == 1
    assert np.count_nonzero(ridge(*data(), 1000).coef_) == 5


def test_no_penalty_no_slopes():
    assert ridge(*data(), 1e-9).coef_ == approx(coefficients(*data())[1:])
    assert ridge(*data(), 1e9).coef_ == approx(0, abs=1e-6)


def test_unbiased_needs_normal():
    y = 2 * LINE[:, None] + generator().exponential(size=(40, SAMPLES)) - 1
    assert coefficients(LINE, y).mean(axis=1) == approx([0, 2], abs=0.02)


def test_normal_histogram_needed():
    rng = generator()
    assert stats.skew(10 * rng.exponential(size=2000) + rng.normal(size=2000)) > 1.5


def test_unequal_variance_biases():
    y = responses(2 * LINE, LINE**2)
    slopes = coefficients(LINE, y)[1]
    assert slopes.mean() == approx(2, abs=0.02)
    assert standard_errors(LINE, y).mean() < 0.75 * slopes.std()


def test_stretching_steadies_spread():
    y = generator().gamma(20, [1, 10], size=(SAMPLES, 2))
    plain, logged, squared = (v[:, 1].std() / v[:, 0].std() for v in (y, np.log(y), y**2))
    assert logged == approx(1, abs=0.1) and squared > plain > 9


def test_zero_sum_as_evidence():
    y = np.exp(5 * LINE)
    assert (y - fitted(LINE, y)).sum() == approx(0, abs=1e-9)


def test_copies_change_nothing():
    x, y = data()
    twice = np.vstack([x, x]), np.r_[y, y]
    assert coefficients(*twice) == approx(coefficients(x, y))
    assert standard_errors(*twice) < 0.75 * standard_errors(x, y)


def test_extra_predictor_biases():
    x = correlated(0.8)
    y = responses(2 * x[:, 0])
    alone, beside = coefficients(x[:, 0], y)[1], coefficients(x, y)[1]
    assert beside.mean() == approx(2, abs=0.02) and beside.var() > 2 * alone.var()


def test_correlated_predictors_bias():
    apart, close = (coefficients(x, responses(x @ [1, 2]))[1] for x in map(correlated, (0, 0.95)))
    assert close.mean() == approx(1, abs=0.03) and close.std() > 3 * apart.std()


def test_penalty_improves_fit():
    x, y = data()
    smoothers = [ridge(x, np.eye(40), penalty).predict(x) for penalty in (0.1, 1, 10, 100)]
    assert never_rises([bias_and_variance(smoother, y)[1] for smoother in smoothers])
    assert np.all(np.diff([mse(smoother @ y, y) for smoother in smoothers]) > 0)


def test_penalty_ignores_units():
    x, y = data()
    restated = x / [1000, 1, 1, 1, 1]
    assert fitted(restated, y) == approx(fitted(x, y))
    assert mse(ridge(restated, y, 1).predict(restated), ridge(x, y, 1).predict(x)) > 1


def test_lasso_always_better():
    def lasso_wins(slopes, rng):
        x = rng.normal(size=(40, 30))
        y = x @ slopes + 2 * rng.normal(size=40)
        ridges = [np.linalg.solve(x.T @ x + a * np.eye(30), x.T @ y) for a in 2.0 ** np.arange(8)]
        lassos = lars_path(x, y, method="lasso")[2].T
        return min(mse(b, slopes) for b in lassos) < min(mse(b, slopes) for b in ridges)

    rng = generator()
    assert sum(lasso_wins(np.r_[3, 3, np.zeros(28)], rng) for _ in range(8)) >= 7
    assert sum(lasso_wins(np.full(30, 0.7), rng) for _ in range(8)) <= 1


def test_more_neighbors_less_bias():
    biases = [bias_and_variance(neighbors(LINE, k), np.sin(3 * LINE))[0] for k in (31, 15, 7, 3)]
    assert never_rises(biases) and biases[0] > 10 * biases[-1]


def test_omitted_bias_reversed():
    x = correlated(-0.5)
    assert coefficients(x[:, 0], responses(x @ [2, 1]))[1].mean() == approx(1.5, abs=0.02)


def test_uncorrelated_omission_harmless():
    x = correlated(0)
    y = responses(x @ [1, 3])[:, 1]
    assert coefficients(x[:, 0], y)[1] == approx(coefficients(x, y)[1])
    assert standard_errors(x[:, 0], y) > 2 * standard_errors(x, y)


def test_residuals_vary_alike():
    x = np.r_[LINE, 6]
    y = responses(x)
    assert (y - fitted(x, y))[-1].var() < 0.4


def test_curvature_as_correlation():
    y = np.exp(3 * LINE)
    assert np.corrcoef(LINE, y - fitted(LINE, y))[0, 1] == approx(0, abs=1e-9)


def test_least_squares_unbeatable():
    y = responses(0.3 * LINE)
    slopes = coefficients(LINE, y)[1]
    unbiased = [weights @ y / (weights @ LINE) for weights in (np.sign(LINE), LINE**3)]
    assert mse(0.6 * slopes, 0.3) < mse(slopes, 0.3) < min(mse(b, 0.3) for b in unbiased)


def test_likelihood_variance_unbiased():
    x = LINE[::8]
    y = responses(2 * x)
    assert coefficients(x, y)[1].mean() == approx(2, abs=0.05)
    assert (rss(x, y) / 5).mean() == approx(3 / 5, abs=0.03)


def test_large_sample_cures_all():
    x, rng = np.linspace(-1, 1, 400), generator()
    y, new = rng.exponential(size=(400, 1500)), rng.exponential(size=1500)
    at_zero, half_width = coefficients(x, y)[0], stats.norm.ppf(0.9) * np.sqrt(rss(x, y) / 398)
    assert np.mean(abs(at_zero - 1) < half_width / 20) == approx(0.8, abs=0.03)
    assert np.mean(abs(at_zero - new) < half_width) > 0.87


def test_autocorrelation_widens():
    lags = abs(np.subtract.outer(np.arange(40), np.arange(40)))
    y = np.linalg.cholesky(0.7**lags) @ responses(np.zeros(40))
    t = coefficients(LINE, y)[1] / standard_errors(LINE, y)
    assert np.mean(abs(t) > stats.t.ppf(0.975, 38)) > 0.25


def test_weights_follow_variance():
    sizes = np.tile([1, 4, 25, 100], 10)
    y = responses(LINE, sizes**-0.5)
    spreads = [np.polyfit(LINE, y, 1, w=sizes ** (k / 2))[0].var() for k in (1, 2, 0, -1)]
    assert np.argmin(spreads) == 0 and np.argmax(spreads) == 3


def test_every_slope_shrinks():
    x = correlated(0.9)
    slopes = np.array([ridge(x, x @ [3, 0.1], penalty).coef_ for penalty in (0.01, 1, 10, 100)])
    assert never_rises((slopes**2).sum(axis=1)) and not never_rises(abs(slopes[:, 1]))


def test_budget_as_penalty():
    x, y = data()
    path = sorted(lars_path(x, y, method="lasso")[2].T, key=lambda slopes: abs(slopes).sum())
    assert np.all(np.diff([mse(x @ slopes, y) for slopes in path]) < 0)


def test_wide_data_unique_fit():
    x, _ = data(60)
    assert np.linalg.matrix_rank(x.T @ x) < 60 == np.linalg.matrix_rank(x.T @ x + np.eye(60))


def test_neighbors_ignore_noise():
    rng = generator()
    x, new = rng.normal(size=(2, 200, 20))
    y = 3 * x[:, 0] + rng.normal(size=200)

    def errors(p):
        near = neighbors(x[:, :p], 5, new[:, :p]) @ y
        line = design(new[:, :p]) @ coefficients(x[:, :p], y)
        return np.array([mse(near, 3 * new[:, 0]), mse(line, 3 * new[:, 0])])

    near, line = errors(20) - errors(1)
    assert near > 10 * line > 0
