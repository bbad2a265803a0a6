"""Data that have a problem's printed figures, for statsmodels to fit. No code is the bank's."""

import numpy as np
import pytest
from scipy import stats
from statsmodels.regression.linear_model import OLS

from tests.support import parts, value


def floats(values):
    return np.array(values, dtype=float)


def directions(n, count):
    """Centered columns of length 1, at right angles to each other."""
    return np.sqrt(2 / n) * np.cos(
        np.outer(np.arange(n) + 0.5, np.arange(1, count + 1)) * np.pi / n
    )


def fit(y, *columns):
    return OLS(y, np.column_stack([np.ones(len(y)), *columns])).fit()


def tabled_t(tail, degrees):
    return round(stats.t.isf(tail, degrees), 3)


def band(p_value, levels):
    return f"past-{sum(p_value < level for level in levels)}"


def assert_keys(problem, expected):
    """Every part that is not written is in `expected`, and has the answer that it gives."""
    for name, part in parts(problem).items():
        if part.kind in ("number", "count"):
            assert value(part) == pytest.approx(expected[name], 1e-6, 1e-8), (problem.code, name)
        elif part.kind == "cases":
            assert set(part.answer) == set(expected[name]), (problem.code, name)
        elif part.kind == "choice":
            assert part.answer == expected[name], (problem.code, name)
