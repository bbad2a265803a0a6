"""A lasso's cross-validation curve and its path of coefficients: stories, draws and plots."""

from collections.abc import Sequence
from decimal import Decimal
from math import exp, log
from random import Random
from typing import Literal

from examdrill.author import Mark, Plot
from examdrill.author import fmt, pick, plot
from examdrill_bank.common.businesses import general, health, home, hospital
from examdrill_bank.common.businesses.setting import Setting
from examdrill_bank.common.businesses.targets import Response

SettingName = Literal["general", "readmission", "admission", "contractor"]
# The log of lambda, the cross-validation error and its standard error.
Point = tuple[Decimal, Decimal, Decimal]
Path = dict[str, tuple[Decimal, ...]]

SETTINGS: dict[SettingName, Setting[Response]] = {
    "general": Setting(general.CASES, general.TARGET, opening="{owner} models a target."),
    "readmission": Setting(
        hospital.PATIENTS,
        hospital.READMISSION.with_typical("0.20", "0.35"),
        (hospital.AGE, hospital.STAY, hospital.DRUGS, hospital.BMI, hospital.MOBILITY),
        opening="{owner} models whether a chronically ill patient is readmitted.",
    ),
    "admission": Setting(
        health.MEMBERS,
        health.ADMISSION,
        (health.AGE, health.BMI, health.INCOME, health.EXERCISE),
        opening="{owner} models whether a member needs a hospital stay.",
    ),
    "contractor": Setting(
        home.CLAIMS,
        home.CONTRACTOR,
        (home.WIND, home.ESTIMATE, home.ROOMS, home.DELAY, home.PHOTOS),
        opening="{owner} models whether a claim needs a contractor.",
    ),
}

_POINTS = 7
_STEP = Decimal("0.5")
_AXIS = "ln(lambda)"


def draw_curve(
    rng: Random, setting: Setting[Response], lowest: int, simplest: int
) -> tuple[Point, ...]:
    """A binomial deviance that is least at one place, and within an SE of that up to another."""
    rate = rng.uniform(*map(float, setting.target.typical))
    null = -2000 * (rate * log(rate) + (1 - rate) * log(1 - rate))
    spread, start = rng.randint(12, 16), rng.choice(pick.grid("-5.5", "-4.5", "0.5"))
    rises = [3 * (lowest - at) + rng.randint(0, 1) for at in range(lowest)] + [0]
    inside = simplest - lowest
    rises += [
        (spread - rng.randint(3, 4)) * n * (n + 1) // (inside * (inside + 1))
        for n in range(1, inside + 1)
    ]
    rises += [spread + 5 + n * (n + 9) + rng.randint(0, 4) for n in range(_POINTS - len(rises))]
    # At the last point little or nothing of the model is left.
    least = round(null) - rises[-1]
    spreads = [spread + (at != lowest) * rng.randint(-1, 1) for at in range(_POINTS)]
    return tuple(
        (start + at * _STEP, Decimal(least + rise).scaleb(-3), Decimal(own).scaleb(-3))
        for at, (rise, own) in enumerate(zip(rises, spreads, strict=True))
    )


def draw_path(rng: Random, setting: Setting[Response], points: int) -> Path:
    """Each coefficient falls in step with lambda. Larger ones last longer, so none cross."""
    # The two weakest lie on opposite sides of 0, so that their lines cannot be confused.
    variables = pick.draw_until(
        lambda: rng.sample(setting.variables, 4), lambda some: some[0].rising != some[1].rising
    )
    last, path = rng.randint(points - 1, points), {}
    ends = [*sorted(rng.sample(range(1, last), 3)), last]
    for rank, (variable, end) in enumerate(zip(variables, ends, strict=True)):
        start = (0.11 * (rank + 1) + rng.uniform(-0.01, 0.01)) * (1 if variable.rising else -1)
        shares = [max(0, 1 - exp((at - end) / 2)) / (1 - exp(-end / 2)) for at in range(points)]
        path[variable.name] = tuple(Decimal(round(100 * start * s)).scaleb(-2) for s in shares)
    return dict(sorted(path.items()))


def error_plot(curve: Sequence[Point], lowest: int) -> Plot:
    bars = [[(x, error - spread), (x, error + spread)] for x, error, spread in curve]
    marks: list[Mark] = [plot.line(bar, "thin") for bar in bars]
    marks += [plot.dots((x, error) for x, error, _ in curve)]
    marks += [plot.label((x, error + se), fmt.num(error), "above") for x, error, se in curve]
    ends = [end for bar in bars for _, end in bar]
    y = plot.axis_over("CV error", [*ends, max(ends) + (max(ends) - min(ends)) / 10])
    spread = fmt.num(curve[lowest][2])
    caption = f"Bars span ±1 SE: {spread} at the lowest error."
    said = "; ".join(f"at {fmt.num(x)}, {fmt.num(error)}" for x, error, _ in curve)
    alt = f"A plot of CV error against {_AXIS}: {said}."
    return plot.chart(caption, _axis(curve, 1, 1), y, marks, alt=alt)


def path_plot(curve: Sequence[Point], path: Path) -> Plot:
    lines = {
        name: [(x, b) for (x, _, _), b in zip(curve, row, strict=True)]
        for name, row in path.items()
    }
    marks: list[Mark] = [plot.line(points, "thin") for points in lines.values()]
    marks += [plot.dots([at for points in lines.values() for at in points if at[1]], "ring")]
    marks += [plot.label(points[0], name, "left") for name, points in lines.items()]
    sizes = [Decimal(0), *(b for row in path.values() for b in row)]
    # The lowest name must clear the axis.
    y = plot.axis_over("Coefficient", [*sizes, min(sizes) - (max(sizes) - min(sizes)) / 10], 8)
    said = "; ".join(f"{name}, {fmt.listing(map(fmt.num, row))}" for name, row in path.items())
    alt = f"Coefficients where {_AXIS} is {fmt.listing(fmt.num(x) for x, _, _ in curve)}: {said}."
    caption = "Standardized coefficients; a ring is not 0."
    return plot.chart(caption, _axis(curve, 2, 0), y, marks, alt=alt)


def _axis(curve: Sequence[Point], before: int, after: int) -> plot.Axis:
    """With some steps to spare at the ends, for labels."""
    first, step, last = curve[0][0], curve[1][0] - curve[0][0], curve[-1][0]
    return plot.axis(_AXIS, first - before * step, last + after * step, step)
