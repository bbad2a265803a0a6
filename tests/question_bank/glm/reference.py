"""Predictions and parameter counts from design matrices, sharing no code with the bank."""

from functools import cache
from itertools import product

import numpy as np
import pytest
from statsmodels.genmod.families import links

from tests.support import parts, value

LINKS = {"identity": links.Identity(), "log": links.Log(), "logit": links.Logit()}


class Fit:
    """The model in a problem's given values."""

    def __init__(self, given, link):
        self.link, self.baseline = LINKS[link], given["baseline"]
        self.level, self.x = given["group"], float(given["value"])
        effects, self.interactions = given["effects"], given.get("interactions", {})
        self.others = list(effects)
        estimates = [given["intercept"], given["slope"], *effects.values()]
        self.params = np.array([*estimates, *self.interactions.values()], dtype=float)

    def row(self, x, level):
        dummies = [level == other for other in self.others]
        products = [x * (level == other) for other in self.interactions]
        return [1, x, *dummies, *products]

    def eta(self, x, level):
        return np.dot(self.row(x, level), self.params)

    def mean(self, x, level):
        return float(self.link.inverse(self.eta(x, level)))

    @property
    def rival(self):
        """The level that is neither the baseline nor the case's."""
        return next(other for other in self.others if other != self.level)


def assert_keys(problem, expected):
    """Every part that is not written is in `expected`, and has the answer that it gives."""
    for name, part in parts(problem).items():
        if part.kind == "number":
            assert value(part) == pytest.approx(expected[name], abs=1e-8), (problem.code, name)
        elif part.kind != "written":
            assert part.answer == expected[name], (problem.code, name)


def design(terms, levels):
    """A column for every level and every product of levels, with none left out as a baseline."""
    rng = np.random.default_rng(0)
    names = sorted({name for term in terms for name in term.split(":")})
    cells = max([np.prod([levels.get(n, 1) for n in term.split(":")]) for term in terms])
    rows = 20 * cells + 60
    columns = {
        name: np.eye(levels[name])[rng.integers(levels[name], size=rows)].T
        if name in levels
        else [rng.normal(size=rows)]
        for name in names
    }
    crossed = [product(*(columns[name] for name in term.split(":"))) for term in terms]
    return np.array([np.ones(rows), *(np.prod(c, axis=0) for term in crossed for c in term)]).T


def rank(terms, levels):
    used = {name for term in terms for name in term.split(":")}
    return _rank(tuple(terms), tuple((k, v) for k, v in levels.items() if k in used))


@cache
def _rank(terms, levels):
    matrix = design(terms, dict(levels))
    return int(np.linalg.matrix_rank(matrix.T @ matrix, hermitian=True))


def sample():
    """A small data set: a design with an intercept, x and a factor of four levels, and counts."""
    rng = np.random.default_rng(1)
    x, group = rng.normal(size=300), rng.integers(4, size=300)
    exog = np.column_stack([np.ones(300), x, np.eye(4)[group, 1:]])
    return exog, rng.poisson(np.exp(0.3 * x + 0.15 * group))
