"""Fitted GLMs, as R prints them. Since version 4.3 a summary has no table of residuals."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from math import erfc, sqrt
from sys import float_info

from examdrill.author import Code, Exact
from examdrill.author import fmt
from examdrill_bank.common.businesses.targets import Family
from examdrill_bank.common.printouts.tables import column, matrix, named_vector, significant
from examdrill_bank.common.statistics.goodness_of_fit import Goodness
from examdrill_bank.common.statistics.student_t import two_tails

_STARS = ((0.001, "***"), (0.01, "**"), (0.05, "*"), (0.1, "."), (2, ""))
_LEGEND = "Signif. codes:  0 '***' 0.001 '**' 0.01 '*' 0.05 '.' 0.1 ' ' 1"
_DEPARSE_CUTOFF = 60
_USUAL_ITERATIONS = {"gaussian": 2, "binomial": 4, "poisson": 5, "Gamma": 5}


def summary(
    formula: str,
    family: Family,
    link: str,
    estimates: Mapping[str, Decimal],
    errors: Sequence[Decimal] | None,
    fit: Goodness | None,
) -> Code:
    """As much of `summary(model)` as is known."""
    lines = ["Call:", f"glm(formula = {formula},"]
    lines += [f'    family = {family}(link = "{link}"), data = train)', "", "Coefficients:"]
    statistic = "z" if family in ("poisson", "binomial") else "t"
    degrees = fit.rows - len(estimates) if fit else None
    lines += coefficient_table(estimates, errors, statistic, degrees)
    if fit:
        lines += goodness_lines(family, fit, len(estimates), _USUAL_ITERATIONS[family])
    return Code("\n".join(lines))


def goodness_lines(family: Family, fit: Goodness, size: int, iterations: int) -> list[str]:
    """What follows the table in the summary of a model with `size` coefficients."""
    [dispersion], [aic] = significant([fit.dispersion], 7), significant([fit.aic], 5)
    deviances = significant([fit.null_deviance, fit.deviance], 5)
    lines = ["", f"(Dispersion parameter for {family} family taken to be {dispersion})", ""]
    lines += deviance_lines(deviances, [fit.rows - 1, fit.rows - size])
    return [*lines, f"AIC: {aic}", "", f"Number of Fisher Scoring iterations: {iterations}"]


def estimate_listing(estimates: Mapping[str, Decimal], errors: Sequence[Decimal] | None) -> Code:
    """The coefficients alone, for a problem in which the rest of a summary would be a clue."""
    if errors is None:
        return Code(f"> coef(model)\n{named_vector(estimates)}")
    places = max(map(fmt.places_shown, [*estimates.values(), *errors]))
    cells = zip(column(estimates.values()), column(errors), strict=True)
    rows = matrix(["Estimate", "Std. Error"], dict(zip(estimates, cells, strict=True)))
    return Code("\n".join([f"> round(coef(summary(model))[, 1:2], {places})", *rows]))


def deviance_lines(deviances: Sequence[str], degrees: Sequence[int]) -> list[str]:
    """The null deviance and the residual deviance, each with its degrees of freedom."""
    width, digits = max(map(len, deviances)), len(str(degrees[0]))
    return [
        f"{kind:>8} deviance: {deviance:>{width}}  on {count:{digits}}  degrees of freedom"
        for kind, deviance, count in zip(("Null", "Residual"), deviances, degrees, strict=True)
    ]


def step_listing(formula: str, rows: Mapping[str, Sequence[Exact]], *, forward: bool) -> Code:
    """`add1` or `drop1`. A row holds a term's Df, which is 0 for `<none>`, Deviance and AIC."""
    lines = [f"Single term {'additions' if forward else 'deletions'}", "", "Model:"]
    return Code("\n".join([*lines, *_deparsed(formula), *_step_table(rows)]))


def coefficient_table(
    estimates: Mapping[str, Decimal],
    errors: Sequence[Decimal] | None,
    statistic: str,
    degrees: int | None = None,
    ratios: Sequence[float] = (),
) -> list[str]:
    """The table in a summary. The `statistic` is z, or t, whose p-values need its `degrees`.

    Its `ratios` are those of the printed figures, unless a real fit's are given.
    """
    places = max(map(fmt.places_shown, [*estimates.values(), *(errors or ())]))
    columns = {"Estimate": [fmt.num(b, places) for b in estimates.values()]}
    legend: list[str] = []
    if errors is not None:
        pairs = zip(estimates.values(), errors, strict=True)
        ratios = ratios or [float(b) / float(e) for b, e in pairs]
        columns["Std. Error"] = [fmt.num(error, places) for error in errors]
        columns[f"{statistic} value"] = significant([round(ratio, 3) for ratio in ratios], 4)
        if statistic == "z" or degrees:
            tails = [_tails(ratio, degrees if statistic == "t" else None) for ratio in ratios]
            tested, legend = p_value_columns(f"Pr(>|{statistic}|)", tails, 3)
            columns |= tested
    rows = dict(zip(estimates, zip(*columns.values(), strict=True), strict=True))
    return matrix(list(columns), rows) + legend


def p_value_columns(
    heading: str, tails: Sequence[float], digits: int
) -> tuple[dict[str, list[str]], list[str]]:
    """The p-values with any stars, and the lines of the stars' legend."""
    columns = {heading: _p_values(tails, digits)}
    if min(tails) >= 0.1:
        return columns, []
    return columns | {"": list(map(_stars, tails))}, ["---", _LEGEND]


def _tails(ratio: float, degrees: int | None) -> float:
    return two_tails(ratio, degrees) if degrees else erfc(abs(ratio) / sqrt(2))


def _stars(tail: float) -> str:
    return next(stars for limit, stars in _STARS if tail <= limit).ljust(3)


def _p_values(tails: Sequence[float], digits: int) -> list[str]:
    """R formats the large ones together, and the small ones together."""
    shown: dict[float, str] = {}
    for low, high in ((1e-4, 2), (float_info.epsilon, 1e-4)):
        if group := [p for p in tails if low <= p < high]:
            shown.update(zip(group, significant(group, digits), strict=True))
    widest = max(map(len, shown.values()), default=0)
    tiny = "< 2e-16" if widest > 6 else "<2e-16"
    if digits > 3 and not 0 < widest < 8:
        tiny = "< 2.2e-16"
    return [shown.get(p, tiny) for p in tails]


def step_trace(formula: str, rows: Mapping[str, Sequence[Exact]]) -> Code:
    """The first round of `stepAIC` or `step`. Rows are as in `step_listing`, but named `- age`."""
    ranked = dict(sorted(rows.items(), key=lambda row: row[1][2]))
    lines = [f"Start:  AIC={fmt.trimmed(rows['<none>'][2])}", *_deparsed(formula), ""]
    return Code("\n".join([*lines, *_step_table(ranked)]))


def _step_table(rows: Mapping[str, Sequence[Exact]]) -> list[str]:
    sizes, deviances, aics = zip(*rows.values(), strict=True)
    cells = zip([str(size or "") for size in sizes], column(deviances), column(aics), strict=True)
    return matrix(["Df", "Deviance", "AIC"], dict(zip(rows, cells, strict=True)))


def _deparsed(formula: str) -> list[str]:
    """R starts a new line after the first plus sign that is past its cutoff."""
    first, *terms = formula.split(" + ")
    lines = [first]
    for term in terms:
        lines[-1] += " +"
        if len(lines[-1].lstrip()) >= _DEPARSE_CUTOFF:
            lines.append("   ")
        lines[-1] += f" {term}"
    return lines
