from decimal import Decimal
from itertools import accumulate
from math import floor
from random import Random
from typing import Literal, Self

from examdrill.author import Level, Misconception, Page, Problem, Question, Worked
from examdrill.author import added, exact, fmt, given, mock_step, pick, require, table, worked
from examdrill_bank.common.businesses.setting import setting_field
from examdrill_bank.common.mistakes import DEVIATION_FOR_VARIANCE
from examdrill_bank.common.scenarios.time_series import SERIES, SeriesName, draw_series
from examdrill_bank.common.scenarios.time_series import require_horizon, require_values
from examdrill_bank.common.scenarios.time_series import series_tables
from examdrill_bank.common.statistics.squared_error import squares_routes, total_squares
from examdrill_bank.common.statistics.time_series import briefly, changes, deviations, worked_out
from examdrill_bank.series._misconceptions import DIVIDED_BY_COUNT, ONE_ERROR, ONE_STEP_ONLY

NO_DRIFT = Misconception("no-drift", "Leaving the drift out of a forecast")
ONE_CHANGE_TOO_MANY = Misconception("one-change-too-many", "Counting a change for every value")
LATEST_CHANGE = Misconception("latest-change-as-drift", "Taking the latest change as the drift")
SD_OF_LEVELS = Misconception("spread-of-levels", "Using the spread of the levels, not the changes")
NO_ROOT_OF_HORIZON = Misconception("horizon-not-rooted", "Adding standard deviations over time")
HALF_WIDTH = Misconception("half-width-as-width", "Using half of an interval's width")


class RandomWalk(Question):
    """Estimate a random walk's drift, and forecast it with a standard error and an interval."""

    title = "Forecasting a random walk"
    catches = (NO_DRIFT,)
    serves = ("srm.3.1", "srm.3.3")
    mock_steps = (
        mock_step("spread", "medium", serves="srm.3.1", after="forecast"),
        mock_step("standard-error", "medium", serves="srm.3.3", after="forecast"),
        mock_step("reach", "hard", serves="srm.3.3"),
        mock_step("limit", "hard", serves="srm.3.3"),
    )

    values: tuple[Decimal, ...] = given(
        "The series, of 3 to 40 values. With `length`, only its first and last values."
    )
    horizon: int = given("How many periods ahead to forecast, up to 24.")
    task: Literal["drift", "error", "upper", "lower"] = given(
        "'drift' stops at the spread of the changes, and 'error' at the forecast's standard "
        "error. 'upper' and 'lower' ask for that end of the forecast interval.",
        default="error",
    )
    length: int | None = given("The number of values, if only a summary is shown.", default=None)
    spreads: tuple[Decimal, Decimal] | None = given(
        "With `length`, the standard deviations of the values and of their changes.", default=None
    )
    width: Decimal | None = given(
        "Ask how far ahead the forecast interval is at most this wide.", default=None
    )
    setting: SeriesName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        name, start = draw_series(rng)
        drift, horizon = rng.choice([-3, -2, 2, 3, 4, 5]), rng.randint(3, 9)
        length = rng.randint(21, 41) if level == "hard" else 6
        steps = pick.draw_until(
            lambda: [drift + rng.randint(-7, 7) for _ in range(length - 1)],
            lambda steps: (
                1.5 < abs(sum(steps)) / len(steps) < 6
                and max(steps) - min(steps) > 5
                and start + sum(steps) > 150
            ),
        )
        values = tuple(map(Decimal, accumulate(steps, initial=start)))
        if level != "hard":
            task: Literal["drift", "error"] = "drift" if level == "easy" else "error"
            return cls(values=values, horizon=horizon, task=task, setting=name)
        levels, spread = (exact.rounded(_sd(v).value, 1) for v in (values, tuple(changes(values))))
        # The limit on the width falls well inside a month, so that rounding cannot move the count.
        months = rng.randint(2, 16) + Decimal("0.4")
        return cls(
            values=(values[0], values[-1]),
            horizon=horizon,
            task=rng.choice(["upper", "lower"]),
            length=length,
            spreads=(levels, spread),
            width=exact.rounded((4 * spread * worked(months).sqrt()).value, 0),
            setting=name,
        )

    def validate(self) -> None:
        require_horizon(self.horizon)
        if self.length is None:
            require_values(self.values, 3)
            require(len(set(changes(self.values))) > 1, "values", "must not all change alike")
            require(self.spreads is None, "length", "is needed with spreads")
        else:
            require(3 <= self.length <= 10_000, "length", "must be from 3 to 10,000")
            require(len(self.values) == 2, "values", "needs only the first and last, with length")
            require(self.spreads and min(self.spreads) > 0, "spreads", "needs two positive values")
            require(self.task != "drift", "task", "cannot be 'drift' for a summary")
        if self.width is not None:
            is_sensible = self.width > 0 and 1 <= self._months(self.spread).value < 1000
            require(is_sensible, "width", "must be reached from 1 to 999 periods ahead")

    @property
    def last_time(self) -> int:
        return self.length or len(self.values)

    @property
    def drift(self) -> Worked:
        return (worked(self.values[-1]) - self.values[0]) / (self.last_time - 1)

    @property
    def spread(self) -> Worked:
        return worked(self.spreads[1]) if self.spreads else _sd(tuple(changes(self.values)))

    @property
    def spread_of_levels(self) -> Worked:
        return worked(self.spreads[0]) if self.spreads else _sd(self.values)

    @property
    def unit(self) -> str:
        return SERIES[self.setting].unit

    @property
    def target(self) -> str:
        return f"$y_{{{self.last_time + self.horizon}}}$"

    def pose(self) -> Problem:
        page = Page()
        self._introduce(page)
        forecast = self._forecast(page, self._drift(page) if self.task == "drift" else None)
        spread = self.spread if self.spreads else self._spread(page)
        if self.width is not None:
            self._reach(page, spread)
        if self.task == "error":
            self._error(page, spread)
        elif self.task != "drift":
            self._limit(page, forecast, spread)
        page.check("""A random walk's forecast starts from the last value, and not from the mean.
            Its standard error keeps growing, but four times as far ahead only doubles it.""")
        return page.problem()

    def _introduce(self, page: Page) -> None:
        page.say(SERIES[self.setting].story("stock"))
        page.add("It models the series as a random walk with drift.")
        if self.task == "drift":
            page.add("That is, $y_t = y_{t-1} + c_t$, where the changes $c_t$ are white noise.")
        if self.spreads:
            page.add(f"""The series starts at $y_1 = {fmt.grouped(self.values[0])}$ and ends at
                $y_{{{self.length}}} = {fmt.grouped(self.values[1])}$.""")
            rows = zip(["$y_t$", "$y_t - y_{t-1}$"], self.spreads, strict=True)
            page.say(table(["Series", "Sample standard deviation"], list(rows)))
        else:
            page.say(*series_tables(self.values))
        if self.width is not None or self.task != "drift":
            page.say("Use sample variances, and ignore the uncertainty in the estimated drift.")
        if self.width is not None or self.task in ("upper", "lower"):
            page.add("An approximate 95% forecast interval reaches 2 standard errors each way.")

    def _drift(self, page: Page) -> Worked:
        count, steps = self.last_time, changes(self.values)
        part = page.number("drift", self.drift, places=2, unit=self.unit, change="signed")
        part.ask("Estimate the drift, which is the mean change from one month to the next.")
        part.called("drift", "mean change", "c", "cbar", "c-bar")
        part.hint("Subtract each value from the next, and count how many changes that gives.")
        part.step(f"The {count} values give {count - 1} changes: {_listed(steps)}.")
        part.step(rf"They add up to the last value less the first: $\bar{{c}} = {self.drift:=2}$.")
        part.trap(ONE_CHANGE_TOO_MANY, self.drift * (count - 1) / count)
        part.why(f"Between {count} values there are only {count - 1} changes.")
        part.trap(LATEST_CHANGE, steps[-1], "That is only the last change. Average them all.")
        return part.answer

    def _forecast(self, page: Page, earlier: Worked | None) -> Worked:
        last, ahead, count = self.values[-1], self.horizon, self.last_time
        drift = briefly(self.drift if earlier is None else earlier)
        forecast = last + ahead * drift
        part = page.number("forecast", forecast, places=1, unit=self.unit)
        part.ask(f"What is the forecast of {self.target}?")
        part.called("forecast", "prediction", "y", "yhat", f"y{count + ahead}")
        part.hint("Start from the latest value, and ask what each further month adds on average.")
        if earlier is None:
            part.work(2)
            part.step(rf"The drift is the mean of {count - 1} changes: ${worked_out(self.drift)}$.")
        part.step(f"Add {fmt.counted(ahead, 'month')} of drift to the last value: ${forecast:=1}$.")
        part.trap(NO_DRIFT, last, f"That is the last value. Each month adds {drift:2} on average.")
        part.trap(ONE_STEP_ONLY, last + drift, f"That is for month {count + 1}.")
        part.trap(ONE_CHANGE_TOO_MANY, last + ahead * drift * (count - 1) / count)
        part.why(f"Between {count} values there are only {count - 1} changes.")
        return part.answer

    def _spread(self, page: Page) -> Worked:
        steps = changes(self.values)
        count, squares = len(steps), added(gap**2 for gap in deviations(steps))
        spread = (briefly(squares) / (count - 1)).sqrt()
        part = page.number("spread", spread, places=2, unit=self.unit, within=(0, None))
        if self.task == "drift":
            part.ask("What is the sample standard deviation of the monthly changes?")
        else:
            part.ask("Estimate the standard deviation of the white noise that drives the walk.")
        part.called("s", "sd", "standard deviation", "s_c", "sigma")
        part.work(3)
        part.route(*((route / (count - 1)).sqrt() for route in squares_routes([steps])))
        part.hint("Work with the changes from month to month, measured from their own mean.")
        part.step(f"""The changes are {_listed(steps)}. Their squared deviations from the drift add
            up to ${worked_out(squares)}$.""")
        part.step(f"Divide by one less than the number of changes: $s_c = {spread:=2}$.")
        part.trap(SD_OF_LEVELS, self.spread_of_levels)
        part.why("That is the spread of the values. The white noise is their changes.")
        part.trap(DIVIDED_BY_COUNT, (squares / count).sqrt())
        part.why(f"The mean was estimated, so divide by {count - 1} and not by {count}.")
        part.trap(
            DEVIATION_FOR_VARIANCE, squares / (count - 1), "That is the variance. Take its root."
        )
        return part.answer.result(4)

    def _error(self, page: Page, spread: Worked) -> None:
        ahead, root = self.horizon, worked(self.horizon).sqrt()
        error = spread * root
        part = page.number("standard-error", error, places=2, unit=self.unit, within=(0, None))
        part.ask(f"What is the standard error of the forecast of {self.target}?")
        part.called("se", "standard error")
        part.hint("The forecast error is a sum of independent changes, whose variances add.")
        part.step(f"""The error is the sum of {fmt.counted(ahead, "independent change")}, so its
            variance is ${ahead} s_c^2$ and its standard error is ${error:=2}$.""")
        part.trap(NO_ROOT_OF_HORIZON, spread * ahead)
        part.why(f"It is the variance that is multiplied by {ahead}.")
        part.trap(SD_OF_LEVELS, self.spread_of_levels * root)
        part.why(f"That uses the values' standard deviation, {self.spread_of_levels:2}.")
        part.trap(ONE_STEP_ONLY, spread, f"That is for one month ahead, and this is {ahead}.")

    def _months(self, spread: Worked) -> Worked:
        return (worked(self.width or 0) / (4 * spread)) ** 2

    def _reach(self, page: Page, spread: Worked) -> None:
        months, width = self._months(spread), worked(self.width or 0)
        most = floor(exact.settled(months.value))
        part = page.count("reach", most, unit="months")
        part.ask(f"""What is the greatest number of months ahead at which the whole forecast
            interval is at most {width} {self.unit} wide?""")
        part.called("l", "horizon")
        part.work(2)
        part.hint("Write the interval's width in terms of the number of months ahead.")
        part.step(r"""At $\ell$ months ahead the standard error is $s_c \sqrt{\ell}$, where $s_c$
            is the changes' standard deviation. The width is 4 times that.""")
        part.step(
            rf"So $\ell$ is at most ${months:=2}$, which allows {fmt.counted(most, 'month')}."
        )
        part.trap(NO_ROOT_OF_HORIZON, floor(exact.settled((width / (4 * spread)).value)))
        part.why("The width grows with the square root of the horizon, so square that ratio.")
        part.trap(HALF_WIDTH, floor(exact.settled((4 * months).value)))
        part.why("The interval reaches 2 standard errors each way, so it is 4 of them wide.")

    def _limit(self, page: Page, forecast: Worked, spread: Worked) -> None:
        ahead, root = self.horizon, worked(self.horizon).sqrt()

        def beyond(centre: Worked, margin: Worked) -> Worked:
            return centre + margin if self.task == "upper" else centre - margin

        limit = beyond(briefly(forecast), 2 * spread * root)
        part = page.number("limit", limit, places=1, unit=self.unit)
        part.ask(f"What is the {self.task} limit of the forecast interval for {self.target}?")
        part.called("limit", f"{self.task} limit", f"{self.task} bound", self.task)
        part.work(2)
        part.hint("The forecast error is a sum of independent changes, whose variances add.")
        part.step(rf"""The standard error is $s_c \sqrt{{{ahead}}}$, so the {self.task} limit is
            ${limit:=1}$.""")
        part.trap(NO_ROOT_OF_HORIZON, beyond(forecast, 2 * spread * ahead))
        part.why(f"The variance is multiplied by {ahead}, and the standard error by its root.")
        part.trap(SD_OF_LEVELS, beyond(forecast, 2 * self.spread_of_levels * root))
        part.why(f"{self.spread_of_levels:1} describes the values. Future errors are changes.")
        part.trap(NO_DRIFT, beyond(worked(self.values[-1]), 2 * spread * root))
        part.why(f"The interval is centered on the forecast, {forecast:1}, not on the last value.")
        part.trap(ONE_STEP_ONLY, beyond(forecast, 2 * spread))
        part.why(f"That is the margin for one month ahead, and this is {ahead}.")
        part.trap(ONE_ERROR, beyond(forecast, spread * root), "Go out 2 standard errors.")


def _sd(values: tuple[Decimal, ...]) -> Worked:
    return worked(total_squares(values) / (len(values) - 1)).sqrt()


def _listed(values: list[Decimal]) -> str:
    return fmt.listing(f"${fmt.grouped(value)}$" for value in values)
