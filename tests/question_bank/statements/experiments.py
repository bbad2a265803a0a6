"""What the tests of the statements share. Each such test is named after its pair.

It shows that the true form holds, and finds a case in which the false form fails.
"""

import numpy as np


def generator():
    return np.random.default_rng(0)


def design(x):
    return np.column_stack([np.ones(len(x)), x])


def coefficients(x, y):
    """By least squares, with the intercept first. Each column of `y` is a sample of its own."""
    return np.linalg.lstsq(design(x), y, rcond=None)[0]


def fitted(x, y):
    return design(x) @ coefficients(x, y)


def rss(x, y):
    return ((y - fitted(x, y)) ** 2).sum(axis=0)


def standard_errors(x, y):
    """The usual ones, of the first slope."""
    exog = design(x)
    return np.sqrt(rss(x, y) / (len(x) - exog.shape[1]) * np.linalg.inv(exog.T @ exog)[1, 1])


def mse(predicted, actual):
    return np.mean((predicted - actual) ** 2)


def neighbors(x, k, at=None):
    """The matrix that turns responses into nearest neighbors predictions."""
    from scipy.spatial.distance import cdist

    x = x.reshape(len(x), -1)
    distances = cdist(x if at is None else at.reshape(len(at), -1), x)
    return (distances.argsort(axis=1).argsort(axis=1) < k) / k


def polynomial(x, degree):
    """The matrix that turns responses into the fitted values of a polynomial."""
    basis = np.linalg.qr(np.polynomial.legendre.legvander(x, degree))[0]
    return basis @ basis.T


def bias_and_variance(smoother, truth, noise=1.0):
    """A linear smoother's squared bias and variance, averaged over its points."""
    return mse(smoother @ truth, truth), noise * (smoother**2).sum(axis=1).mean()


def never_rises(values):
    return bool(np.all(np.diff(values) <= 1e-9))
