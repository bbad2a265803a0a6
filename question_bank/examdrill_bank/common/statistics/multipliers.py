"""Multipliers from coefficients on a log scale, and the usual ways to work them out."""

from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction

from examdrill.author import Exact, Worked
from examdrill.author import exact, worked

# A coefficient, and how many times it is added to the log.
Term = tuple[Decimal, Decimal | int]

# Past these limits four places keep too little of a factor for anyone to calculate with it.
_SMALLEST_LOG = -4
_HIGHEST_POWER = 70


def percent_change(log_change: Exact) -> Fraction:
    """How far a quantity moves, in percent, when this is added to its logarithm."""
    return 100 * (exact.exp(log_change) - 1)


def multiplier_routes(terms: Iterable[Term]) -> list[Worked]:
    """The exponential of the terms' sum, as a product of factors and not by adding first."""
    used = [(b, times) for b, times in terms if b and times]
    routes: list[Worked] = []
    logs = [b if times == -1 else b * times for b, times in used]
    if sum(log for log in logs if log < 0) < _SMALLEST_LOG:
        return routes
    if len(used) > 1:
        routes.append(_product(used, by_powers=False))
    powers = [(b, times) for b, times in used if times not in (1, -1)]
    if powers and all(b >= _SMALLEST_LOG and abs(Decimal(k)) <= _HIGHEST_POWER for b, k in powers):
        routes.append(_product(used, by_powers=True))
    return routes


def ratio_routes(old: Worked, new: Worked) -> list[Worked]:
    """One prediction over another, from their logs."""
    return [worked(new.value).exp() / worked(old.value).exp()] if old.value >= _SMALLEST_LOG else []


def _product(terms: list[Term], *, by_powers: bool) -> Worked:
    def factor(b: Decimal, times: Decimal | int) -> Worked:
        return worked(b).exp() ** times if by_powers and times != 1 else (worked(b) * times).exp()

    product = factor(*terms[0])
    for b, times in terms[1:]:
        product = product / factor(b, 1) if times == -1 else product * factor(b, times)
    return product
