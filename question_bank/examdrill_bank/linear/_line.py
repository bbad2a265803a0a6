"""What is known of a simple regression: its points, their sums, or summary statistics."""

from decimal import Decimal
from functools import cached_property
from random import Random

from examdrill.author import Question, Worked
from examdrill.author import exact, given, pick, require, worked
from examdrill_bank.common.businesses.variables import Variable
from examdrill_bank.linear import _stories as stories
from examdrill_bank.linear._figures import Pair, figure

_MOST_POINTS = 12


class Line(Question):
    points: tuple[Pair, ...] = given(
        f"From 3 to {_MOST_POINTS} pairs [x, y]. Or give sums, or means and deviations.", default=()
    )
    rows: int = given(f"{stories.ROWS_DOC} Not needed with points.", default=0)
    sums: tuple[Decimal, Decimal, Decimal, Decimal, Decimal] | None = given(
        "The sums of x, y, x squared, xy and y squared.", default=None
    )
    means: Pair | None = given("The means of x and y.", default=None)
    deviations: Pair | None = given(
        "The sample standard deviations of x and y. Add a correlation, intercept or residual.",
        default=None,
    )
    correlation: Decimal | None = given("The correlation of x and y.", default=None)
    intercept: Decimal | None = given("The fitted intercept.", default=None)
    residual: Decimal | None = given("The residual of the case.", default=None)
    case: Pair | None = given("One case, [x, y].", default=None)

    def validate(self) -> None:
        ways = [bool(self.points), bool(self.sums), bool(self.means)]
        require(sum(ways) == 1, "points", "or sums or means must be given, and only one of them")
        source = "points" if self.points else "sums" if self.sums else "deviations"
        if self.points:
            require(3 <= self.n <= _MOST_POINTS, "points", f"needs 3 to {_MOST_POINTS} pairs")
        stories.require_rows(self.n, 1)
        clues = [k for k in ("correlation", "intercept", "residual") if vars(self)[k] is not None]
        if self.means:
            require(min(self.deviations or [0]) > 0, "deviations", "needs two positive numbers")
            require(len(clues) == 1, "means", "needs one of correlation, intercept and residual")
        else:
            require(not clues and not self.deviations, "means", "must go with summary statistics")
        require(self.case or self.residual is None, "case", "is needed with a residual")
        require(self.sxx.value > 0 and self.syy.value > 0, source, "must let both x and y vary")
        if self.known_point:
            require(
                (self.known_point[0] - self.mean_x).value, clues[0], "cannot fix the slope here"
            )
        squared = exact.settled((self.slope**2 * self.sxx / self.syy).value)
        require(squared <= 1, [*clues, source][0], "implies a correlation outside -1 to 1")

    @property
    def n(self) -> int:
        return len(self.points) or self.rows

    @cached_property
    def totals(self) -> tuple[Decimal, ...]:
        return self.sums or sums_of(self.points)

    @cached_property
    def mean_x(self) -> Worked:
        return worked(self.means[0]) if self.means else figure(worked(self.totals[0]) / self.n)

    @cached_property
    def mean_y(self) -> Worked:
        return worked(self.means[1]) if self.means else figure(worked(self.totals[1]) / self.n)

    @cached_property
    def sxx(self) -> Worked:
        if self.deviations:
            return (self.n - 1) * worked(self.deviations[0]) ** 2
        return self.totals[2] - self.n * self.mean_x**2

    @cached_property
    def syy(self) -> Worked:
        if self.deviations:
            return (self.n - 1) * worked(self.deviations[1]) ** 2
        return self.totals[4] - self.n * self.mean_y**2

    @cached_property
    def sxy(self) -> Worked:
        return self.totals[3] - self.n * self.mean_x * self.mean_y

    @cached_property
    def known_point(self) -> tuple[Worked, Worked] | None:
        """A point on the line, besides the means, from which to work back."""
        if self.case and self.residual is not None:
            return worked(self.case[0]), (worked(self.case[1]) - self.residual).result()
        return None if self.intercept is None else (worked(0), worked(self.intercept))

    @cached_property
    def slope(self) -> Worked:
        if self.known_point:
            return (self.mean_y - self.known_point[1]) / (self.mean_x - self.known_point[0])
        if self.correlation is not None:
            return self.correlation / self.spread_ratio
        return figure(self.sxy) / figure(self.sxx)

    @cached_property
    def spread_ratio(self) -> Worked:
        """The standard deviation of x over that of y."""
        if self.deviations:
            return worked(self.deviations[0]) / self.deviations[1]
        return (figure(self.sxx) / figure(self.syy)).sqrt()


def sums_of(points: tuple[Pair, ...]) -> tuple[Decimal, Decimal, Decimal, Decimal, Decimal]:
    terms = [(x, y, x * x, x * y, y * y) for x, y in points]
    sx, sy, xx, xy, yy = (sum(column, Decimal(0)) for column in zip(*terms, strict=True))
    return sx, sy, xx, xy, yy


def draw_points(
    rng: Random, variable: Variable, n: int, mean: float, slope: float, s: float
) -> tuple[Pair, ...]:
    """Whole numbers. Five points have distinct values of x, and whole means."""

    def make() -> list[tuple[int, int]]:
        xs = rng.sample(variable.values, n) if n == 5 else rng.choices(variable.values, k=n)
        ys = [round(rng.gauss(mean + slope * (x - variable.mean), s)) for x in sorted(xs)]
        ys[2] += (2 - sum(ys)) % 5 - 2 if n == 5 else 0
        return list(zip(sorted(xs), ys, strict=True))

    def is_usable(points: list[tuple[int, int]]) -> bool:
        xs, ys = zip(*points, strict=True)
        xy = n * sum(x * y for x, y in points) - sum(xs) * sum(ys)
        xx, yy = (n * sum(v * v for v in vs) - sum(vs) ** 2 for vs in (xs, ys))
        is_clear = xy * slope > 0 and 0.3 * xx * yy < xy * xy < 0.95 * xx * yy
        return is_clear and min(ys) > mean / 4 and (n > 5 or sum(xs) % n == 0)

    return tuple((Decimal(x), Decimal(y)) for x, y in pick.draw_until(make, is_usable))
