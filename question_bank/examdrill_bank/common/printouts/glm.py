"""Fitted GLMs and ordered logits, as R prints them."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from math import erfc, sqrt
from sys import float_info

from examdrill.author import Code, fraction, num, places_shown
from examdrill_bank.common.printouts.tables import matrix, named_vector

_STARS = ((0.001, "***"), (0.01, "**"), (0.05, "*"), (0.1, "."), (2, ""))


def summary(formula: str, family: str, link: str, coefficients: str) -> Code:
    """The call, and the `coefficients` that `coefficient_listing` gives."""
    return Code(
        f"Call:\nglm(formula = {formula},\n"
        f'    family = {family}(link = "{link}"), data = train)\n\n{coefficients}'
    )


def coefficient_listing(
    estimates: Mapping[str, Decimal], errors: Sequence[Decimal] | None, family: str
) -> str:
    statistic = "z" if family in ("poisson", "binomial") else "t"
    return "\n".join(["Coefficients:", *coefficient_table(estimates, errors, statistic)])


def deviance_lines(null: tuple[Decimal, int], residual: tuple[Decimal, int]) -> list[str]:
    """Each is a deviance and its degrees of freedom."""
    return [
        f"{kind:>8} deviance: {num(deviance)}  on {degrees}  degrees of freedom"
        for kind, (deviance, degrees) in (("Null", null), ("Residual", residual))
    ]


def step_listing(rows: Mapping[str, Sequence[str]], *, forward: bool) -> Code:
    """`add1` or `drop1`. A row holds a term's Df, Deviance and AIC."""
    title = f"Single term {'additions' if forward else 'deletions'}\n"
    return Code("\n".join([title, *matrix(["Df", "Deviance", "AIC"], rows)]))


def polr_listing(
    target: str, slopes: Mapping[str, Decimal], thresholds: Mapping[str, Decimal]
) -> Code:
    return Code(
        f"Call:\npolr(formula = {target} ~ {' + '.join(slopes)}, data = train)\n\n"
        f"Coefficients:\n{named_vector(slopes)}\n\nIntercepts:\n{named_vector(thresholds)}"
    )


def coefficient_table(
    estimates: Mapping[str, Decimal], errors: Sequence[Decimal] | None, statistic: str
) -> list[str]:
    """The table in a model's summary, whose test statistic is called z or t."""
    places = max(places_shown(v) for v in [*estimates.values(), *(errors or ())])
    if errors is None:
        return matrix(["Estimate"], {name: [num(b, places)] for name, b in estimates.items()})
    ratios = [fraction(b) / fraction(e) for b, e in zip(estimates.values(), errors, strict=True)]
    # No key depends on a p-value, so floats will do; samples are large, so t is taken as normal.
    tails = [erfc(abs(ratio) / sqrt(2)) for ratio in ratios]
    ratio_places = 3 if min(map(abs, ratios)) < 10 else 2
    rows = {
        name: [num(b, places), num(error, places), num(ratio, ratio_places), p, _stars(tail)]
        for (name, b), error, ratio, p, tail in zip(
            estimates.items(), errors, ratios, _p_values(tails), tails, strict=True
        )
    }
    return matrix(["Estimate", "Std. Error", f"{statistic} value", f"Pr(>|{statistic}|)", ""], rows)


def _stars(tail: float) -> str:
    return next(stars for limit, stars in _STARS if tail <= limit).ljust(3)


def _p_values(tails: Sequence[float]) -> list[str]:
    """Up to three significant digits, padded alike among the plain and among the scientific."""
    places = max((len(f"{p:.3g}") - 2 for p in tails if p >= 1e-4), default=0)
    small = [f"{p:.2e}"[2:4].rstrip("0") for p in tails if float_info.epsilon <= p < 1e-4]
    digits = max(map(len, small), default=0)
    texts = [f"{p:.{max(places, 0)}f}" if p >= 1e-4 else f"{p:.{digits}e}" for p in tails]
    shown = [text for text, p in zip(texts, tails, strict=True) if p >= float_info.epsilon]
    tiny = "< 2e-16" if any(len(text) > 6 for text in shown) else "<2e-16"
    return [text if p >= float_info.epsilon else tiny for text, p in zip(texts, tails, strict=True)]
