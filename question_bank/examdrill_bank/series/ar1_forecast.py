from decimal import Decimal
from fractions import Fraction
from random import Random
from typing import Self

from examdrill.author import Level, Math, Misconception, Page, Problem, Question, Worked
from examdrill.author import added, exact, fmt, given, mock_step, pick, require, worked
from examdrill_bank.common.businesses.setting import setting_field
from examdrill_bank.common.mistakes import DEVIATION_FOR_VARIANCE
from examdrill_bank.common.scenarios.time_series import SERIES, SeriesName, draw_series
from examdrill_bank.common.scenarios.time_series import require_horizon, require_values
from examdrill_bank.common.scenarios.time_series import series_tables
from examdrill_bank.common.statistics.descriptive import co_spread
from examdrill_bank.common.statistics.time_series import briefly, deviations, worked_out
from examdrill_bank.series._misconceptions import CONSTANT_AS_LONG_RUN, ONE_STEP_ONLY

INTERCEPT_ONCE = Misconception("intercept-added-once", "Adding the intercept only once")
STRAIGHT_TO_MEAN = Misconception("forecast-as-long-run", "Jumping straight to the long run")
SLOPE_SIGN = Misconception("mean-with-slope-added", "Adding the slope where it is subtracted")
SQUARED_SLOPE = Misconception(
    "mean-with-slope-squared", "Using the variance's divisor for the mean"
)
UNIT_SLOPE = Misconception("unit-slope-stationary", "Taking a slope of size 1 as stationary")
SIGNED_SLOPE = Misconception("stationary-by-sign", "Judging stationarity by the signed slope")
NEGATIVE_SLOPE = Misconception("negative-not-stationary", "Ruling out every negative slope")
AS_WALK = Misconception("ar-error-as-walk", "Letting past shocks persist in full")
UNSQUARED = Misconception("ar-weights-unsquared", "Not squaring the weights of past shocks")
BACKWARD = Misconception("regressed-on-next", "Regressing each value on the next one")
UNCENTERED = Misconception("lagged-sums-uncentered", "Using sums that are not centered")
MEANS_SWAPPED = Misconception("lagged-means-swapped", "Swapping the means of the two columns")
MEAN_AS_INTERCEPT = Misconception("mean-as-intercept", "Taking the mean as the intercept")

LETTERS = "PQRST"
MOST_AHEAD = 6


class Ar1Forecast(Question):
    """Fit an AR(1) model, judge stationarity, and find its mean, forecasts and their errors."""

    title = "An autoregressive model"
    catches = (ONE_STEP_ONLY,)
    serves = ("srm.3.2", "srm.3.3")
    mock_steps = (
        mock_step(
            "stationary",
            "easy",
            conceptual=True,
            serves="srm.3.2",
            stem=False,
            reword={"Other AR": "Some AR"},
        ),
        mock_step("forecast"),
        mock_step("standard-error", "medium", serves="srm.3.3"),
    )

    values: tuple[Decimal, ...] = given(
        "The latest values, up to 40. With no coefficients, the whole series, of at least 4."
    )
    horizon: int = given("How many periods ahead to forecast, up to 6.", default=2)
    coefficients: tuple[Decimal, Decimal] | None = given(
        "The intercept, and a slope between -1 and 1. Leave them out to have them fitted.",
        default=None,
    )
    first: int = given("The time of the first of the values.", default=1)
    variance: Decimal | None = given(
        "The errors' variance, to ask for the forecast's standard error.", default=None
    )
    slopes: tuple[Decimal, ...] = given(
        "The slopes of 2 to 5 other models, to ask which are stationary.", default=()
    )
    setting: SeriesName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        name, mean = draw_series(rng)
        sign = rng.choice([1, 1, -1])
        if level == "hard":
            gaps = pick.draw_until(
                lambda: _wander(rng, sign * 0.7), lambda gaps: _is_plain_to_fit(gaps, sign)
            )
            values = tuple(Decimal(mean + gap) for gap in gaps)
            return cls(values=values, horizon=rng.randint(2, 3), setting=name)
        slope = sign * rng.choice(pick.grid("0.4", "0.8" if sign > 0 else "0.6", "0.1"))
        gap = rng.choice([-1, 1]) * rng.randint(20, 45)
        before = mean + round(gap * slope) + rng.randint(-15, 15)
        return cls(
            values=(Decimal(before), Decimal(mean + gap)),
            horizon=2 if level == "easy" else 3,
            coefficients=(exact.rounded(mean * (1 - slope), 0), slope),
            first=rng.randint(35, 71),
            variance=Decimal(rng.randrange(250, 700, 10)) if level == "medium" else None,
            slopes=_draw_slopes(rng) if level == "easy" else (),
            setting=name,
        )

    def validate(self) -> None:
        require_horizon(self.horizon, MOST_AHEAD)
        require_values(self.values, 1 if self.coefficients else 4)
        require(0 <= self.first <= 10_000, "first", "must be from 0 to 10,000")
        require(self.variance is None or self.variance > 0, "variance", "must be positive")
        require(len(self.slopes) in (0, 2, 3, 4, 5), "slopes", "needs 2 to 5 slopes, or none")
        if self.coefficients:
            require(abs(self.coefficients[1]) < 1, "coefficients", "needs a slope between -1 and 1")
        else:
            require(len(set(self.values[:-1])) > 1, "values", "must vary before the last one")

    @property
    def now(self) -> int:
        return self.first + len(self.values) - 1

    @property
    def unit(self) -> str:
        return SERIES[self.setting].unit

    def pose(self) -> Problem:
        page = Page()
        page.say(SERIES[self.setting].story("flow"))
        if self.coefficients:
            b0, b1 = map(worked, self.coefficients)
            page.add("Its fitted AR(1) model is")
            page.say(Math(rf"y_t = {b0} {fmt.signed(b1.value)} \, y_{{t-1}} + \varepsilon_t,"))
            page.say(r"where $\varepsilon_t$ is white noise. The table has the latest values.")
        else:
            page.add(r"""It fits an AR(1) model with an intercept to these values by conditional
                least squares. Use the exact estimates, not the approximation by $r_1$.""")
        if self.variance:
            page.add(f"The noise's estimated variance is {fmt.grouped(self.variance)}.")
        page.say(*series_tables(self.values, self.first))
        if self.coefficients:
            self._mean(page, b0, b1)
        else:
            b1 = self._slope(page)
            b0 = self._intercept(page, b1)
        self._forecast(page, b0, b1)
        if self.variance:
            self._error(page, worked(self.variance), b1)
        if self.slopes:
            self._stationary(page)
        page.check("""In a stationary AR(1) model, each step multiplies the forecast's distance from
            the long-run mean by the slope, so the forecasts close in on that mean.""")
        return page.problem()

    def _slope(self, page: Page) -> Worked:
        xs, ys = self.values[:-1], self.values[1:]
        across, up = deviations(xs), deviations(ys)
        products = added(x * y for x, y in zip(across, up, strict=True))
        squares = added(x**2 for x in across)
        slope = briefly(products) / briefly(squares)
        part = page.number("slope", slope, places=3, unit="", marks=2)
        part.ask("What is the estimated slope?")
        part.called("slope", "b1", "beta1", "phi")
        part.work(4)
        part.hint("Pair each value with the one before it, and fit a line to those pairs.")
        part.step(f"""Regress $y_t$ on $y_{{t-1}}$, which gives {len(xs)} pairs. The earlier values
            have a mean of {_mean(xs):tex}, and the later ones {_mean(ys):tex}.""")
        part.step(f"About those means, the products add up to ${worked_out(products)}$.")
        part.step(f"The earlier values' squared deviations add up to ${worked_out(squares)}$.")
        part.step(f"So $b_1 = {slope:=3}$.")
        part.trap(BACKWARD, exact.ratio(products.value, co_spread(ys, ys)))
        part.why("The predictor is the earlier value, so its sum of squares is the divisor.")
        raw = sum(x * y for x, y in zip(xs, ys, strict=True)), sum(x * x for x in xs)
        part.trap(UNCENTERED, exact.ratio(*raw))
        part.why("That line has no intercept. Subtract each column's mean first.")
        return part.answer.result(4)

    def _intercept(self, page: Page, b1: Worked) -> Worked:
        earlier, later = _mean(self.values[:-1]), _mean(self.values[1:])
        intercept = later - b1 * earlier
        part = page.number("intercept", intercept, places=1, unit=self.unit)
        part.ask("What is the estimated intercept?")
        part.called("intercept", "b0", "beta0", "constant")
        part.hint("A least squares line passes through the point of means.")
        part.step(f"The line passes through the two means, so $b_0 = {intercept:=1}$.")
        part.trap(MEAN_AS_INTERCEPT, later, "Take off the slope times the earlier values' mean.")
        part.trap(MEANS_SWAPPED, earlier - b1 * later)
        part.why(f"The slope multiplies the mean of the earlier values, {earlier:tex}.")
        return part.answer.result(4)

    def _mean(self, page: Page, b0: Worked, b1: Worked) -> None:
        mean = b0 / (1 - b1)
        part = page.number("mean", mean, places=1, unit=self.unit)
        part.ask("What is the long-run mean of the series under this model?")
        part.called("mean", "long-run mean", "mu", "E(y)")
        part.hint("In the long run, $y_t$ and $y_{t-1}$ have the same mean.")
        part.step(rf"The mean satisfies $\mu = b_0 + b_1 \mu$, so $\mu = {mean:=1}$.")
        part.trap(CONSTANT_AS_LONG_RUN, b0, f"{b0} is the mean only after a value of 0.")
        part.trap(SLOPE_SIGN, b0 / (1 + b1), f"Divide by ${1 - b1:=}$.")
        part.trap(SQUARED_SLOPE, b0 / (1 - b1**2), "The slope is squared only in the variance.")

    def _forecast(self, page: Page, b0: Worked, b1: Worked) -> None:
        last, ahead = worked(self.values[-1]), self.horizon
        steps = [b0 + b1 * last]
        for _ in range(ahead - 1):
            steps.append(b0 + b1 * briefly(steps[-1]))
        part = page.number("forecast", steps[-1], places=1, unit=self.unit)
        part.ask(f"What is the forecast of $y_{{{self.now + ahead}}}$?")
        part.called("forecast", "prediction", "y", "yhat", f"y{self.now + ahead}")
        part.work(ahead)
        part.hint("Go one month at a time, and let each forecast stand in for the unknown value.")
        for time, step in enumerate(steps, self.now + 1):
            shown = f"{step:=1}" if step is steps[-1] else worked_out(step)
            part.step(rf"For month {time}, $\hat{{y}}_{{{time}}} = {shown}$.")
        part.trap(ONE_STEP_ONLY, steps[0], f"That is for month {self.now + 1}. Feed it back in.")
        if abs(b1).value < 1:
            mean = b0 / (1 - b1)
            part.route(mean + b1**ahead * (last - mean))
            part.trap(STRAIGHT_TO_MEAN, mean)
            part.why(f"That is the long-run mean. The latest value, {last}, still has some effect.")
        part.trap(INTERCEPT_ONCE, b0 + b1**ahead * last, "Every step adds the intercept again.")

    def _error(self, page: Page, variance: Worked, b1: Worked) -> None:
        ahead = self.horizon
        weights = added([1, *(b1 ** (2 * lag) for lag in range(1, ahead))])
        error = (variance * weights).sqrt()
        part = page.number("standard-error", error, places=2, unit=self.unit, within=(0, None))
        part.ask(f"""What is the standard error of the forecast of $y_{{{self.now + ahead}}}$,
            ignoring the uncertainty in the coefficients?""")
        part.called("se", "standard error")
        part.work(3)
        part.route(variance.sqrt() * weights.sqrt())
        part.hint("Write the forecast error in terms of the shocks that are still to come.")
        part.step("""The error is a sum of the shocks still to come. Each is multiplied by the slope
            once for every month that it is carried forward.""")
        part.step(f"Their variances add, so the standard error is ${error:=2}$.")
        part.trap(AS_WALK, (variance * ahead).sqrt())
        part.why(f"That is for a random walk. Here a shock is multiplied by ${b1:tex}$ each month.")
        part.trap(ONE_STEP_ONLY, variance.sqrt(), f"That is for month {self.now + 1}.")
        if (unsquared := added(b1**lag for lag in range(ahead))).value > 0:
            part.trap(UNSQUARED, (variance * unsquared).sqrt())
            part.why("A shock's weight is squared in the variance.")
        part.trap(
            DEVIATION_FOR_VARIANCE, variance * weights, "That is the variance. Take its root."
        )

    def _stationary(self, page: Page) -> None:
        slopes = dict(zip(LETTERS, self.slopes, strict=False))
        key = [name for name, slope in slopes.items() if abs(slope) < 1]
        listed = "; ".join(f"**{name}**, ${fmt.num(slope)}$" for name, slope in slopes.items())
        part = page.cases("stationary", key, slopes, unit="models")
        part.ask(f"Other AR(1) models have these slopes: {listed}. Which of them are stationary?")
        part.called("stationary")
        part.work(0)
        part.hint("Ask whether the effect of a shock dies away as the months pass.")
        part.step(f"""A shock dies away only if the slope is strictly between $-1$ and $1$. That
            holds for {fmt.listing(key, "none of them")}.""")
        part.trap(UNIT_SLOPE, [name for name, slope in slopes.items() if abs(slope) <= 1])
        part.why("With a slope of $1$ or $-1$, a shock never fades and the variance keeps growing.")
        part.trap(SIGNED_SLOPE, [name for name, slope in slopes.items() if slope < 1])
        part.why("It is the size of the slope that must be below 1, whatever its sign.")
        part.trap(NEGATIVE_SLOPE, [name for name in key if slopes[name] >= 0])
        part.why(
            "A slope between $-1$ and $0$ makes a shock alternate in sign, but it still fades."
        )


def _mean(values: tuple[Decimal, ...]) -> Worked:
    return briefly(added(values) / len(values))


def _wander(rng: Random, slope: float) -> list[int]:
    gaps = [rng.choice([-1, 1]) * rng.randint(8, 25)]
    for _ in range(5):
        gaps.append(round(slope * gaps[-1]) + rng.randint(-12, 12))
    # Nudge two values, so that the first five and the last five both have whole means.
    gaps[2] -= (sum(gaps[:5]) + 2) % 5 - 2
    gaps[5] -= (sum(gaps[1:]) + 2) % 5 - 2
    return gaps


def _is_plain_to_fit(gaps: list[int], sign: int) -> bool:
    """The two means differ, the slope is moderate, and the first forecast moves clearly."""
    xs, ys = gaps[:-1], gaps[1:]
    x_mean, y_mean = sum(xs) // 5, sum(ys) // 5
    squares = sum((x - x_mean) ** 2 for x in xs)
    products = sum((x - x_mean) * y for x, y in zip(xs, ys, strict=True))
    if x_mean == y_mean or not 40 * squares < 100 * sign * products < 85 * squares:
        return False
    return abs(y_mean + Fraction(products, squares) * (ys[-1] - x_mean) - ys[-1]) > 3


def _draw_slopes(rng: Random) -> tuple[Decimal, ...]:
    others = rng.sample(pick.decimals("-1.2 -1.05 -0.9 -0.4 0 0.3 0.95 0.99 1.02 1.3"), 3)
    return tuple(rng.sample([*others, Decimal(rng.choice([1, 1, -1]))], 4))
