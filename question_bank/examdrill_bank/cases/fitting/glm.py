"""GLMs fitted step for step as R's `glm.fit` does, so that even the iteration count agrees."""

from collections.abc import Sequence
from math import lgamma, log
from typing import NamedTuple

import numpy as np

from examdrill_bank.cases.fitting import Array, Frame, Unclear, is_factor, levels_of
from examdrill_bank.common.businesses.targets import Family
from examdrill_bank.common.statistics.goodness_of_fit import Goodness

# The defaults of `glm.control`.
_TOLERANCE, _MOST_ITERATIONS = 1e-8, 25


class Design(NamedTuple):
    """The model matrix, with a row for each coefficient: its name, and the term that it is of."""

    names: list[str]
    terms: list[str]
    matrix: Array


class Fit(NamedTuple):
    estimates: Array
    errors: Array
    goodness: Goodness
    iterations: int


def design(frame: Frame, terms: Sequence[str]) -> Design:
    """With treatment contrasts. A term such as `a:b` must follow its main effects."""
    coded = {"": {"(Intercept)": np.ones(len(frame[terms[0]]))}}
    for term in terms:
        if ":" in term:
            first, second = (coded[name].items() for name in term.split(":"))
            coded[term] = {f"{a}:{b}": x * y for b, y in second for a, x in first}
        elif is_factor(column := frame[term]):
            coded[term] = {term + level: 1.0 * (column == level) for level in levels_of(column)[1:]}
        else:
            coded[term] = {term: column}
    rows = [(name, term, x) for term, columns in coded.items() for name, x in columns.items()]
    return Design([r[0] for r in rows], [r[1] for r in rows], np.array([r[2] for r in rows]))


def predict(family: Family, matrix: Array, estimates: Array, exposure: Array) -> Array:
    """The link is the logit for binomial, and otherwise the log."""
    raised = np.exp(np.einsum("pn,p->n", matrix, estimates)) * exposure
    return np.asarray(raised / (1 + raised) if family == "binomial" else raised)


def fit(family: Family, matrix: Array, y: Array, exposure: Array) -> Fit:
    """By iteratively reweighted least squares, with the log of `exposure` as an offset."""
    mean = {"binomial": (y + 0.5) / 2, "poisson": y + 0.1}.get(family, y)
    deviance = _deviance(family, y, mean)
    for iteration in range(1, _MOST_ITERATIONS + 1):
        slope = mean * (1 - mean) if family == "binomial" else mean
        weighted = matrix if family == "Gamma" else matrix * slope
        eta = np.log(mean / (1 - mean) if family == "binomial" else mean / exposure)
        # einsum stays on one thread, where a matrix product would wake them all for so little.
        information = np.einsum("pn,qn->pq", weighted, matrix)
        score = np.einsum("pn,n->p", weighted, eta + (y - mean) / slope)
        estimates = np.linalg.solve(information, score)
        mean = predict(family, matrix, estimates, exposure)
        before, deviance = deviance, _deviance(family, y, mean)
        if abs(deviance - before) < _TOLERANCE * (deviance + 0.1):
            goodness = _goodness(family, y, mean, exposure, len(matrix))
            # As in R, the errors come from the weights before the last step.
            errors = np.sqrt(goodness.dispersion * np.diag(np.linalg.inv(information)))
            return Fit(estimates, errors, goodness, iteration)
    raise Unclear("the GLM does not converge")


def deletion(
    family: Family, model: Design, full: Fit, term: str, y: Array, exposure: Array
) -> tuple[int, float, float]:
    """A row of `drop1`, whose AIC keeps the dispersion of the full model."""
    kept = np.array(model.terms) != term
    size, whole = int((~kept).sum()), full.goodness
    deviance = fit(family, model.matrix[kept], y, exposure).goodness.deviance
    return size, deviance, whole.aic + (deviance - whole.deviance) / whole.dispersion - 2 * size


def _deviance(family: Family, y: Array, mean: Array) -> float:
    if family == "binomial":
        return float(-2 * np.log(np.where(y > 0, mean, 1 - mean)).sum())
    if family == "poisson":
        return float(2 * (y * np.log(np.maximum(y, 1) / mean) - (y - mean)).sum())
    return float(2 * ((y - mean) / mean - np.log(y / mean)).sum())


def _goodness(family: Family, y: Array, mean: Array, exposure: Array, size: int) -> Goodness:
    rows, deviance, dispersion = len(y), _deviance(family, y, mean), 1.0
    misfit = deviance
    if family == "poisson":
        factorials = sum(n * lgamma(k + 1) for k, n in enumerate(np.bincount(y.astype(int))))
        misfit = 2 * float((mean - y * np.log(mean)).sum() + factorials)
    elif family == "Gamma":
        # R's likelihood takes its dispersion from the deviance, and its summary from Pearson's.
        shape, dispersion = rows / deviance, float(((y / mean - 1) ** 2).sum() / (rows - size))
        logs = shape * (np.log(y / mean) - y / mean + log(shape)) - np.log(y) - lgamma(shape)
        misfit = 2 - 2 * float(logs.sum())
    null = _deviance(family, y, exposure * y.sum() / exposure.sum())
    return Goodness(rows, dispersion, null, deviance, misfit + 2 * size)
