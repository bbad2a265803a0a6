"""Linear models, as R prints them. A cell that a problem hides is a question mark."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from math import ceil, log10

from examdrill.author import Code
from examdrill_bank.common.printouts.glm import coefficient_table, p_value_columns
from examdrill_bank.common.printouts.tables import column, matrix, significant
from examdrill_bank.common.statistics.f_distribution import upper_tail

_ANOVA = "Analysis of Variance Table"


def summary(
    estimates: Mapping[str, Decimal],
    errors: Sequence[Decimal],
    degrees: int,
    fit: tuple[Decimal, Decimal] | None = None,
    untested: str | None = None,
) -> Code:
    """`summary(model)`, from its coefficients on.

    `fit` is the residual standard error and R squared. The `untested` row hides its t and p.
    """
    heading, *rows = coefficient_table(estimates, errors, "t", degrees)
    if untested:
        at, shown = list(estimates).index(untested), heading.index(" t value")
        rows[at] = rows[at][:shown] + "?".rjust(len(" t value")) + "?".rjust(len(" Pr(>|t|)"))
    lines = ["Coefficients:", heading, *rows]
    if fit:
        lines += ["", *_fit_lines(float(fit[0]), float(fit[1]), len(estimates) - 1, degrees)]
    return Code("\n".join(lines))


def anova(target: str, terms: Mapping[str, tuple[int, Decimal]]) -> Code:
    """`anova(model)`. A row holds a term's Df and Sum Sq, and the last row is the residuals'."""
    sizes, squares = zip(*terms.values(), strict=True)
    means = [float(total) / size for size, total in terms.values()]
    ratios = [mean / means[-1] for mean in means[:-1]]
    tails = [upper_tail(f, size, sizes[-1]) for f, size in zip(ratios, sizes[:-1], strict=True)]
    places = max(0, 5 - ceil(log10(max(means))))
    tested, legend = p_value_columns("Pr(>F)", tails, 4)
    columns = {
        "Df": list(map(str, sizes)),
        "Sum Sq": column(squares),
        "Mean Sq": significant([round(mean, places) for mean in means], 5),
        "F value": [*significant([round(f, 4) for f in ratios], 5), ""],
    } | {heading: [*cells, ""] for heading, cells in tested.items()}
    rows = dict(zip(terms, zip(*columns.values(), strict=True), strict=True))
    lines = [_ANOVA, "", f"Response: {target}", *matrix(list(columns), rows), *legend]
    return Code("\n".join(lines))


def nested_anova(formulas: Sequence[str], degrees: Sequence[int], rss: Sequence[Decimal]) -> Code:
    """`anova(smaller, larger)`, with its test hidden."""
    first, second = zip(map(str, degrees), column(rss), strict=True)
    header = ["Res.Df", "RSS", "Df", "Sum of Sq", "F", "Pr(>F)"]
    rows = matrix(header, {"1": [*first, *[""] * 4], "2": [*second, *"????"]})
    models = [f"Model {number}: {formula}" for number, formula in enumerate(formulas, 1)]
    return Code("\n".join([_ANOVA, "", *models, *rows]))


def _fit_lines(s: float, r_squared: float, slopes: int, degrees: int) -> list[str]:
    adjusted = 1 - (1 - r_squared) * (slopes + degrees) / degrees
    f = r_squared / (1 - r_squared) * degrees / slopes
    [p] = p_value_columns("p", [upper_tail(f, slopes, degrees)], 4)[0]["p"]
    return [
        f"Residual standard error: {s:.4g} on {degrees} degrees of freedom",
        f"Multiple R-squared:  {r_squared:5.4g},    Adjusted R-squared:  {adjusted:5.4g}",
        f"F-statistic: {f:5.4g} on {slopes} and {degrees} DF,  p-value: {p}",
    ]
