"""The links for a yes-or-no target, and how to undo each."""

from fractions import Fraction
from typing import Literal

from examdrill.author import Exact, Worked
from examdrill.author import exact, worked
from examdrill_bank.common.statistics import normal
from examdrill_bank.common.statistics.odds import logistic_routes, logit

Link = Literal["probit", "cloglog", "logit"]

NAMES: dict[Link, str] = {"probit": "probit", "cloglog": "complementary log-log", "logit": "logit"}
FORMULAS = {
    "probit": r"\Phi^{-1}(p)",
    "cloglog": r"\ln(-\ln(1 - p))",
    "logit": r"\ln(p/(1 - p))",
}
INVERSES = {
    "probit": r"\Phi(\eta)",
    "cloglog": r"1 - \exp(-e^\eta)",
    "logit": r"e^\eta/(1 + e^\eta)",
}
# Beyond these linear predictors, a probability rounds to 0 or 1.
LIMITS = {"probit": (-3, 3), "cloglog": (-6, 2), "logit": (-6, 6)}


def chance(link: Link, eta: Worked) -> Worked:
    if link == "probit":
        return worked(normal.cdf(eta.value))
    return 1 - (-eta.exp()).exp() if link == "cloglog" else logistic_routes(eta)[0]


def other_way(link: Link, eta: Worked) -> Worked:
    """The same probability by another route: a probit's from the table's other tail."""
    if link == "probit":
        return 1 - chance(link, -eta)
    return 1 - 1 / eta.exp().exp() if link == "cloglog" else logistic_routes(eta)[1]


def working(link: Link, eta: Worked) -> str:
    p = chance(link, eta.result())
    if link != "probit":
        return f"{p:=4}"
    mirrored = rf" = 1 - \Phi({abs(eta)})" if eta.value < 0 else ""
    return rf"\Phi({eta}){mirrored} \approx {p:4}"


def applied(link: Link, p: Exact) -> Fraction | None:
    """The link itself. None past the end of a normal table."""
    if link == "probit":
        return normal.quantile(p) if 1 <= 1000 * p <= 999 else None
    return exact.ln(-exact.ln(1 - p)) if link == "cloglog" else logit(p)
