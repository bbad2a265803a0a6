"""The principal components of some correlated variables, and one case to score."""

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from random import Random
from typing import Literal, NamedTuple

from examdrill.author import Question
from examdrill.author import exact, fmt, given, plot, require
from examdrill_bank.common.businesses import general, health, home, life, motor
from examdrill_bank.common.businesses.setting import Setting

SettingName = Literal["general", "drivers", "hospitals", "brokers", "districts"]

Loadings = dict[str, tuple[Decimal, ...]]
Values = dict[str, Decimal]

# The first three variables move together, and so do the last two.
SETTINGS: dict[SettingName, Setting[None]] = {
    "general": Setting(general.CASES, None),
    "drivers": Setting(
        motor.DRIVERS,
        None,
        (motor.MILES, motor.TRIPS, motor.DRIVING_HOURS, motor.HARD_STOPS, motor.SPEEDING),
    ),
    "hospitals": Setting(
        health.HOSPITALS,
        None,
        (health.BEDS, health.NURSES, health.ADMISSIONS, health.TYPICAL_STAY, health.TESTS),
    ),
    "brokers": Setting(
        life.BROKERS, None, (life.STAFF, life.QUOTES, life.SALES, life.LAPSES, life.COMPLAINTS)
    ),
    "districts": Setting(
        home.DISTRICTS, None, (home.STORMS, home.RAIN, home.FLOODS, home.THEFTS, home.VACANT)
    ),
}


class Theme(NamedTuple):
    """What some variables measure together, and what a case that is `high` or `low` tends to do."""

    subject: str
    high: str
    low: str


# For each story, the theme of the first three variables and that of the last two.
THEMES: dict[SettingName, tuple[Theme, Theme]] = {
    "drivers": (
        Theme("time on the road (miles, trips and hours)", "be on the road a lot", "drive little"),
        Theme("harsh driving (hard stops and speeding)", "drive harshly", "drive gently"),
    ),
    "hospitals": (
        Theme("size (beds, nurses and admissions)", "be large", "be small"),
        Theme(
            "intensity of care (days and tests in a stay)",
            "give long stays with many tests",
            "give short stays with few tests",
        ),
    ),
    "brokers": (
        Theme("size (staff, quotes and sales)", "be large", "be small"),
        Theme(
            "customer discontent (lapses and complaints)",
            "leave many customers unhappy",
            "keep customers happy",
        ),
    ),
    "districts": (
        Theme("weather risk (storms, rain and floods)", "have bad weather", "have calm weather"),
        Theme("crime risk (thefts and empty homes)", "be prone to crime", "be safe from crime"),
    ),
}


class Components(Question):
    """A fitted analysis, as R's `prcomp` gives it."""

    loadings: Loadings = given(
        'Every variable\'s loadings on PC1, PC2 and so on: {"x": [0.6, -0.8], "y": [0.8, 0.6]}. '
        "There may be 2 to 12 variables, with names of up to 20 characters, and 15 decimal places."
    )
    case: Values = given("One case's value of each variable.")
    center: Values | None = given(
        "Each variable's mean, unless the case is already standardized.", default=None
    )
    scale: Values | None = given(
        "Each variable's standard deviation, to scale the case by.", default=None
    )
    sdev: tuple[Decimal, ...] = given(
        "The components' standard deviations, largest first; with `scale`, the first few will do.",
        default=(),
    )
    variances: tuple[Decimal, ...] = given(
        "In place of `sdev`: every component's variance, shown as a scree plot.", default=()
    )

    @property
    def size(self) -> int:
        return len(self.loadings)

    @property
    def columns(self) -> int:
        """How many components have their loadings shown."""
        return len(next(iter(self.loadings.values())))

    @property
    def spread(self) -> Sequence[Decimal]:
        """The variances of the components that are shown."""
        return self.variances or [deviation**2 for deviation in self.sdev]

    @property
    def is_partial(self) -> bool:
        return len(self.spread) < self.size

    @property
    def total_variance(self) -> Fraction:
        return Fraction(self.size) if self.is_partial else exact.total(self.spread)

    @property
    def is_standardised(self) -> bool:
        """If so, the variances total 1 for each variable, rounding aside."""
        may_be = bool(self.scale) or not self.center
        return may_be and 50 * abs(self.total_variance - self.size) < self.size

    def column(self, component: int) -> Values:
        return {name: row[component - 1] for name, row in self.loadings.items()}

    def validate(self) -> None:
        self._validate_loadings()
        for field, values in (("case", self.case), ("center", self.center), ("scale", self.scale)):
            is_matched = not values or values.keys() == self.loadings.keys()
            require(is_matched, field, "must name the variables in 'loadings'")
        require(self.center or not self.scale, "center", "is needed with 'scale'")
        require(not self.scale or min(self.scale.values()) > 0, "scale", "must be positive")
        require(not (self.sdev and self.variances), "sdev", "cannot be given with 'variances'")
        if self.sdev:
            self._validate_spread("sdev", self.sdev, may_stop=bool(self.scale))
        elif self.variances:
            self._validate_spread("variances", self.variances, may_stop=False)

    def _validate_loadings(self) -> None:
        size, rows = self.size, self.loadings.values()
        require(2 <= size <= 12, "loadings", "needs 2 to 12 variables")
        longest = max(map(len, self.loadings))
        require(longest <= 20, "loadings", "may have names of at most 20 characters")
        is_even = all(1 <= len(row) == self.columns <= size for row in rows)
        require(is_even, "loadings", f"needs rows of one length, 1 to {size}")
        fit = all(abs(x) <= 1 and exact.rounded(x, 15) == x for row in rows for x in row)
        require(fit, "loadings", "needs values from -1 to 1, with at most 15 decimal places")

    def _validate_spread(self, field: str, values: Sequence[Decimal], *, may_stop: bool) -> None:
        is_falling = list(values) == sorted(values, reverse=True)
        is_spread = values[0] > 0 and values[-1] >= 0
        require(is_falling and is_spread, field, "must fall from above 0, with none negative")
        is_enough = len(values) == self.size or (may_stop and self.is_partial)
        require(is_enough, field, f"needs {self.size} values, one a variable")
        fits = exact.total(self.spread) <= self.total_variance
        require(fits, field, f"gives variances that total over {self.size}")

    def scree(self) -> plot.Plot:
        points = list(enumerate(self.variances, 1))
        labels = [plot.label(point, fmt.num(point[1]), "above-right") for point in points]
        # From 0, so that the first label stays clear of the vertical axis.
        x = plot.axis("Component", 0, len(points), 1)
        y = plot.axis_over("Variance", [0, self.variances[0] * Decimal("1.1")], 4)
        marks: list[plot.Mark] = [plot.line(points), plot.dots(points), *labels]
        return plot.chart("Scree plot: the variance of each component.", x, y, marks)


class Fit(NamedTuple):
    """Two components' loadings, and the spread of all five, each rounded for the page."""

    loadings: Loadings
    sdev: tuple[Decimal, ...]
    variances: tuple[Decimal, ...]


def draw_components(rng: Random, names: Sequence[str]) -> Fit:
    """For five variables, in groups of three and two."""
    # numpy is slow to import, and only this draw needs it.
    import numpy as np

    strengths = [rng.uniform(0.55, 0.95) for _ in names]
    link = rng.uniform(0.15, 0.6)
    factors = [[1 if (i < 3) == (j < 3) else link for i in range(5)] for j in range(5)]
    correlations = np.outer(strengths, strengths) * factors
    np.fill_diagonal(correlations, 1)
    variances, vectors = np.linalg.eigh(correlations)
    # A component's sign is arbitrary, so the seed decides it and not the linear algebra library.
    leading = vectors[:, :-3:-1] * np.sign(vectors[-1, :-3:-1]) * rng.choices([1, -1], k=2)
    loadings = {name: _rounded(row, 2) for name, row in zip(names, leading.tolist(), strict=True)}
    falling = variances[::-1].tolist()
    return Fit(loadings, _rounded([value**0.5 for value in falling], 3), _rounded(falling, 2))


def _rounded(values: Sequence[float], places: int) -> tuple[Decimal, ...]:
    return tuple(Decimal(round(10**places * value)).scaleb(-places) for value in values)
