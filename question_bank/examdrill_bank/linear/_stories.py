"""The stories of linear regressions, and believable figures for them."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from math import floor, log10, sqrt
from random import Random

from examdrill.author import Exact, Unit
from examdrill.author import exact, fmt, require
from examdrill_bank.common.businesses import health, home, hospital, motor
from examdrill_bank.common.businesses.setting import Setting
from examdrill_bank.common.businesses.targets import Amount
from examdrill_bank.common.businesses.variables import Factor, Variable
from examdrill_bank.common.scenarios import regression
from examdrill_bank.common.scenarios.regression import SettingName
from examdrill_bank.linear._figures import places_for, printed

Story = Setting[Amount]

INTERCEPT = "(Intercept)"
MOST_ROWS = 1_000_000
ROWS_DOC = f"The number of cases, up to {MOST_ROWS:,}."
DEGREES = Unit("degrees of freedom", also=("degree of freedom", "degrees", "df", "d.f.", "dof"))

_FACTORS: dict[SettingName, tuple[Factor, ...]] = {
    "repairs": (motor.BODY, motor.REGION),
    "stay": (hospital.ILLNESS, hospital.PAYER),
    "medical": (health.REGION, health.PLAN),
    "settlement": (home.PERIL, home.REGION),
}
# A predictor named `estimate` would be mistaken for its own coefficient.
_RENAMED = {home.ESTIMATE: home.ESTIMATE._replace(name="reserve", words="opening reserve")}
SETTINGS: dict[SettingName, Story] = {
    name: story._replace(
        variables=tuple(_RENAMED.get(v, v) for v in story.variables),
        factors=_FACTORS.get(name, ()),
    )
    for name, story in regression.SETTINGS.items()
}


def require_rows(rows: int, predictors: int) -> None:
    require(rows > predictors + 1, "rows", f"must exceed the {predictors + 1} coefficients")
    require(rows <= MOST_ROWS, "rows", f"may be at most {MOST_ROWS:,}")


def fitted_to(story: Story, rows: int, predictors: int) -> str:
    return f"""{story.story} A linear regression with an intercept and
        {fmt.counted(predictors, "predictor")} is fitted to {rows:,} {story.cases}."""


def line_fitted_to(story: Story, rows: int, predictor: str) -> str:
    x = story.variable(predictor)
    on = f"{x.meaning}, $x$," if x in story.variables else "one predictor, $x$,"
    return f"""{story.story} That figure, $y$, is regressed on {on} by least squares, using
        {rows:,} {story.cases}."""


def gloss(story: Story, names: Sequence[str]) -> str:
    """A sentence that says what the predictors are, where the story knows."""
    known = [f"`{v.name}` is {v.meaning}" for v in story.variables if v.name in names]
    return f"Here {fmt.listing(known)}." if known else ""


def one_more(variable: Variable) -> str:
    """`a rise of 1 year in the car's age`."""
    unit, size = variable.unit, "1"
    if unit.is_money:
        size = fmt.money(unit.scale)
    elif variable.stated_unit:
        size = fmt.counted(unit.scale, variable.one_unit)
    subject = variable.subject if variable.values else f"`{variable.name}`"
    return f"a rise of {size} in {subject}"


def spoken(story: Story, size: Exact) -> str:
    """The size of an effect, as one would say it to a manager."""
    unit = story.target.unit
    size = abs(exact.fraction(size)) * unit.scale
    if unit.is_money:
        return fmt.money(size, 0 if size >= 10 else 2)
    return f"{fmt.grouped(size, places_for(size, digits=2))} {unit.name}"


def draw_scale(rng: Random, story: Story) -> tuple[float, float]:
    """The target's mean and a residual standard error, in the story's units."""
    low, high = (float(end) / story.target.unit.scale for end in story.target.typical)
    mean = rng.uniform((2 * low + high) / 3, high)
    return mean, mean * rng.uniform(0.10, 0.16)


def draw_predictor(rng: Random, story: Story) -> tuple[Variable, int]:
    """One predictor, and the sign of its slope."""
    if rng.random() < 0.45:
        return story.variables[2], -1
    return rng.choice([v for v in story.variables[:2] if v.unit.scale == 1]), 1


def coefficient_rows(
    mean: float,
    s: float,
    rows: int,
    slopes: Mapping[Variable, tuple[float, float]],
    correlation: float = 0,
) -> dict[str, tuple[Decimal, Decimal]]:
    """Estimates and standard errors to R's places, with the intercept that they imply.

    `correlation` is that of the first two predictors; any others are uncorrelated.
    """
    moves = [v.mean * error for v, (_, error) in slopes.items()]
    shared = 2 * correlation * moves[0] * moves[1] if correlation else 0
    intercept = mean - sum(v.mean * b for v, (b, _) in slopes.items())
    figures = {INTERCEPT: (intercept, sqrt(s * s / rows + sum(m * m for m in moves) - shared))}
    figures |= {v.name: pair for v, pair in slopes.items()}
    least = min(abs(x) for pair in figures.values() for x in pair)
    places = max(1, 3 - floor(log10(least)))
    return {name: (printed(b, places), printed(e, places)) for name, (b, e) in figures.items()}


def as_r_prints(figures: Mapping[str, tuple[Decimal, Decimal]]) -> bool:
    """R drops a last place that the smallest figure does not need, and has little room."""
    least = min(abs(x) for pair in figures.values() for x in pair)
    return least >= Decimal("0.01") and least.as_tuple().digits[-1] != 0
