"""The size, deviances and AIC of a data set that would give a GLM its standard errors.

They are for printouts, and no key depends on them, so floats do.
"""

from collections.abc import Sequence
from math import exp, lgamma, log, pi, sqrt
from typing import NamedTuple

from examdrill_bank.common.businesses.targets import Family


class Goodness(NamedTuple):
    rows: int
    dispersion: float
    null_deviance: float
    deviance: float
    aic: float


def implied_goodness(
    family: Family, means: Sequence[float], information: float, size: int, spread: float
) -> Goodness | None:
    """For a model of `size` coefficients, whose fitted `means` share the `information` equally.

    `spread` is a gamma or normal target's coefficient of variation. The link is the logit for
    binomial, the identity for gaussian, and otherwise the log. None if too few rows would do.
    """
    typical = sum(means) / len(means)
    dispersion = {"Gamma": spread**2, "gaussian": (spread * typical) ** 2}.get(family, 1)
    # A case brings its working weight over the dispersion.
    weights = [{"binomial": mu * (1 - mu), "poisson": mu}.get(family, 1) for mu in means]
    counts = [information / len(means) * dispersion / weight for weight in weights]
    n = round(sum(counts))
    if n < 5 * size:
        return None

    def total(values: Sequence[float]) -> float:
        return n * sum(c * value for c, value in zip(counts, values, strict=True)) / sum(counts)

    overall = total(means) / n
    if family == "binomial":
        deviance = misfit = 2 * total([_entropy(mu) for mu in means])
        null = 2 * n * _entropy(overall)
    elif family == "poisson":
        deviances, misfits = zip(*map(_poisson_case, means), strict=True)
        deviance, misfit = total(deviances) - size, total(misfits) - size
        null = deviance + 2 * total([mu * log(mu / overall) for mu in means])
    elif family == "gaussian":
        deviance = dispersion * (n - size)
        misfit = n * (log(2 * pi * deviance / n) + 1)
        null = deviance + total([(mu - overall) ** 2 for mu in means])
    else:
        deviance = dispersion * (1 + dispersion / 6) * (n - size)
        logs, shape = total([log(mu) for mu in means]), n / deviance
        misfit = 2 * n * (lgamma(shape) - shape * log(shape) + shape) + n + 2 * logs - deviance
        null = deviance + 2 * (n * log(overall) - logs)
    parameters = size + (family in ("Gamma", "gaussian"))
    return Goodness(n, dispersion, null, deviance, misfit + 2 * parameters)


def _entropy(p: float) -> float:
    return -p * log(p) - (1 - p) * log(1 - p)


def _poisson_case(mu: float) -> tuple[float, float]:
    """What a case with this mean adds, on average, to the deviance and to -2 log-likelihood."""
    chance = exp(-mu)
    deviance = misfit = chance * mu
    for k in range(1, int(mu + 5 * sqrt(mu)) + 6):
        chance *= mu / k
        deviance += chance * (k * log(k / mu) - k + mu)
        misfit -= chance * log(chance)
    return 2 * deviance, 2 * misfit
