"""The usual members of the linear exponential family."""

from decimal import Decimal
from typing import Literal, NamedTuple

from examdrill.author import Worked
from examdrill.author import worked

Name = Literal["normal", "Poisson", "Bernoulli", "gamma", "inverse Gaussian"]


class Member(NamedTuple):
    """In TeX: b, its two derivatives, theta and V in terms of the mean. `means` are for draws."""

    link: str
    b: str
    first: str
    second: str
    theta: str
    variance: str
    means: tuple[str, str, str]


MEMBERS: dict[Name, Member] = {
    "normal": Member("Identity", r"\theta^2/2", r"\theta", "1", r"\mu", "1", ("3", "30", "1")),
    "Poisson": Member(
        "Log", r"e^\theta", r"e^\theta", r"e^\theta", r"\ln \mu", r"\mu", ("1.5", "9.5", "0.1")
    ),
    "Bernoulli": Member(
        "Logit",
        r"\ln(1 + e^\theta)",
        r"e^\theta/(1 + e^\theta)",
        r"e^\theta/(1 + e^\theta)^2",
        r"\ln(\mu/(1 - \mu))",
        r"\mu(1 - \mu)",
        ("0.05", "0.45", "0.01"),
    ),
    "gamma": Member(
        "Inverse",
        r"-\ln(-\theta)",
        r"-1/\theta",
        r"1/\theta^2",
        r"-1/\mu",
        r"\mu^2",
        ("3", "30", "1"),
    ),
    "inverse Gaussian": Member(
        "Inverse square",
        r"-\sqrt{-2\theta}",
        r"(-2\theta)^{-1/2}",
        r"(-2\theta)^{-3/2}",
        r"-1/(2\mu^2)",
        r"\mu^3",
        ("2", "9", "1"),
    ),
}


# What one case adds to the deviance.
DEVIANCES = {
    "Poisson": r"2\left(y \ln\frac{y}{\mu} - (y - \mu)\right)",
    "gamma": r"2\left(\frac{y - \mu}{\mu} - \ln\frac{y}{\mu}\right)",
    "Bernoulli": r"-2(y \ln \mu + (1 - y) \ln(1 - \mu))",
}


def mean_at(name: Name, theta: Worked) -> Worked:
    if name == "Bernoulli":
        return theta.exp() / (1 + theta.exp())
    if name == "inverse Gaussian":
        return 1 / (-2 * theta).sqrt()
    return {"normal": theta, "Poisson": theta.exp(), "gamma": -1 / theta}[name]


def second_derivative(name: Name, theta: Worked) -> Worked:
    if name == "Bernoulli":
        return theta.exp() / (1 + theta.exp()) ** 2
    if name == "inverse Gaussian":
        return 1 / (-2 * theta) ** Decimal("1.5")
    return {"normal": worked(1), "Poisson": theta.exp(), "gamma": 1 / theta**2}[name]


def variance_function(name: Name, mean: Worked) -> Worked:
    powers = {"normal": worked(1), "Poisson": mean, "gamma": mean**2, "inverse Gaussian": mean**3}
    return mean * (1 - mean) if name == "Bernoulli" else powers[name]


def unit_deviance(
    name: Literal["Poisson", "gamma", "Bernoulli"], y: Worked, mean: Worked
) -> Worked:
    if name == "Bernoulli":
        return -2 * (mean if y else 1 - mean).ln()
    if name == "gamma":
        return 2 * ((y - mean) / mean - (y / mean).ln())
    return 2 * (y * (y / mean).ln() - (y - mean)) if y else 2 * mean
