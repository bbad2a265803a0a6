from decimal import Decimal
from random import Random
from typing import Literal, Self

from examdrill.author import Level, Misconception, Page, Problem, Question, Worked
from examdrill.author import NumberDraft
from examdrill.author import added, exact, fmt, given, mock_step, pick, require, worked
from examdrill_bank.common.businesses.setting import setting_field
from examdrill_bank.common.mistakes import ERRORS_CANCELLED, NOT_AVERAGED, REVERSED_RESIDUAL
from examdrill_bank.common.scenarios.time_series import SERIES, SeriesName, draw_series
from examdrill_bank.common.scenarios.time_series import require_horizon, require_values
from examdrill_bank.common.scenarios.time_series import series_tables
from examdrill_bank.common.statistics.time_series import briefly, smoothed, worked_out
from examdrill_bank.series._misconceptions import ONE_STEP_ONLY

SWAPPED = Misconception("smoothing-weights-swapped", "Swapping the two smoothing weights")
STALE = Misconception("smoothing-stopped-early", "Leaving out the latest value")
SMOOTHED_DATA = Misconception(
    "smoothed-previous-value", "Using the last value for the last estimate"
)
WHOLE_SERIES = Misconception("window-ignored", "Averaging the whole series")
ADDED_TREND = Misconception("trend-in-single-smoothing", "Giving single smoothing a trend")
LAST_VALUE = Misconception("last-value-as-forecast", "Forecasting with the last value")
SIZES_ONLY = Misconception("mean-error-unsigned", "Dropping the signs in the mean error")
PEEKED = Misconception("forecast-saw-its-value", "Comparing a value with an estimate that used it")
RAW_AGAIN = Misconception(
    "second-pass-on-data", "Smoothing the data again, not the smoothed series"
)
GAP_AS_TREND = Misconception(
    "smoothing-gap-as-trend", "Taking the gap between the passes as the trend"
)
INVERTED = Misconception("trend-factor-inverted", "Inverting the factor that gives the trend")
LAGGING = Misconception("lagging-level", "Starting a trend from the lagging smoothed value")
NO_TREND = Misconception("no-trend-in-double", "Leaving the trend out of a forecast")

MOST_STEPS = 12


class Smoothing(Question):
    """Forecast by moving averages and single or double exponential smoothing; measure errors."""

    title = "Smoothing a series"
    catches = (SWAPPED,)
    serves = ("srm.3.2", "srm.3.3")
    mock_steps = (
        mock_step("forecast"),
        mock_step("error-size", "medium", serves="srm.3.3", after=("forecast", "mean-error")),
        mock_step("trend", "hard", serves="srm.3.2"),
    )

    values: tuple[Decimal, ...] = given("The series from time 1, of 2 to 40 values.")
    weight: Decimal = given("The weight w on the previous smoothed value, between 0 and 1.")
    start: Decimal = given("The smoothed value at the time `known`.")
    known: int = given(
        "The time of the starting values: 1 to 12 periods before the end.", default=0
    )
    second_start: Decimal | None = given(
        "The doubly smoothed value at that time, to ask for double smoothing.", default=None
    )
    horizon: int = given("How many periods ahead to forecast, up to 24.", default=1)
    window: int | None = given("Ask for a moving average of this length.", default=None)
    measure: Literal["MAE", "MSE"] | None = given(
        "With single smoothing, ask for the mean error and this measure.", default=None
    )
    setting: SeriesName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        return pick.draw_until(lambda: cls._candidate(rng, level), cls._is_clear)

    @classmethod
    def _candidate(cls, rng: Random, level: Level) -> Self:
        name, mean = draw_series(rng)
        weight = rng.choice(pick.decimals("0.6 0.7 0.8" if level == "hard" else "0.3 0.4 0.7 0.8"))
        trend, noise = (rng.choice([-5, -4, 4, 5, 6, 8]), 4) if level == "hard" else (0, 22)
        # The starting values come from smoothing a year that is not shown.
        series = [Decimal(mean + trend * t + rng.randint(-noise, noise)) for t in range(-12, 6)]
        known = 3 if level == "medium" else 4
        once = twice = series[0]
        for value in series[: 12 + known]:
            once = (1 - weight) * value + weight * once
            twice = (1 - weight) * once + weight * twice
        return cls(
            values=tuple(series[12:]),
            weight=weight,
            start=exact.rounded(once, 0),
            known=known,
            second_start=exact.rounded(twice, 0) if level == "hard" else None,
            horizon=rng.randint(2, 5),
            window=rng.randint(3, 5) if level == "easy" else None,
            measure=rng.choice(["MAE", "MSE"]) if level == "medium" else None,
            setting=name,
        )

    def _is_clear(self) -> bool:
        """No error is tiny, and where they are measured they have both signs."""
        errors = [exact.fraction(error.value) for error in self._errors(self.weight)]
        is_mixed = min(errors) < 0 < max(errors) and abs(exact.total(errors)) > 2
        return all(abs(e) > 3 for e in errors) and (is_mixed or not self.measure)

    def validate(self) -> None:
        require_values(self.values, 2)
        require_horizon(self.horizon)
        require(0 < self.weight < 1, "weight", "must be between 0 and 1")
        require(fmt.places_shown(self.weight) <= 4, "weight", "may have at most 4 decimal places")
        is_recent = self.known >= 0 and 1 <= self.now - self.known <= MOST_STEPS
        require(is_recent, "known", f"must be 1 to {MOST_STEPS} periods before the last value")
        is_within = self.window is None or 2 <= self.window <= self.now
        require(is_within, "window", "must be from 2 to the number of values")
        require(self.second_start is None or not self.measure, "measure", "is for single smoothing")

    @property
    def now(self) -> int:
        return len(self.values)

    @property
    def unit(self) -> str:
        return SERIES[self.setting].unit

    def pose(self) -> Problem:
        page, once = Page(), self._once(self.weight)
        self._introduce(page)
        if self.window:
            self._moving_average(page, self.window)
        if self.second_start is not None:
            self._double(page, once, self.second_start)
            page.check("""On a steady trend the smoothed series lags the data, and the doubly
                smoothed one lags that by as much again. So the level is near the last value.""")
            return page.problem()
        self._forecast(page, once, None if self.measure else self._update(page, once))
        if self.measure:
            self._mean_error(page)
            self._error_size(page)
        page.check("Each smoothed value lies between the one before it and the new observation.")
        return page.problem()

    def _introduce(self, page: Page) -> None:
        w, at, start = self.weight, f"_{{{self.known}}}", fmt.grouped(self.start)
        page.say(SERIES[self.setting].story("flow"))
        if self.second_start is not None:
            page.add(rf"""It uses double exponential smoothing. In both passes, the weight on the
                previous smoothed value is $w = {w}$. At month {self.known} the smoothed value is
                $\hat{{s}}^{{(1)}}{at} = {start}$, and the doubly smoothed value is
                $\hat{{s}}^{{(2)}}{at} = {fmt.grouped(self.second_start)}$.""")
        else:
            page.add(f"""It uses single exponential smoothing, with a weight of $w = {w}$ on the
                previous smoothed value.""")
            if not self.measure:
                page.add(r"That is, $\hat{s}_t = (1 - w) \, y_t + w \, \hat{s}_{t-1}$.")
            page.add(rf"The smoothed value at month {self.known} is $\hat{{s}}{at} = {start}$.")
        page.say(*series_tables(self.values))

    def _once(self, weight: Decimal) -> list[Worked]:
        return smoothed(self.values[self.known :], weight, self.start)

    def _errors(self, weight: Decimal, *, peeking: bool = False) -> list[Worked]:
        estimates = [worked(self.start), *map(briefly, self._once(weight))][peeking:]
        return [y - guess for y, guess in zip(self.values[self.known :], estimates, strict=False)]

    def _show(self, part: NumberDraft, steps: list[Worked], power: str = "") -> None:
        for time, step in enumerate(steps, self.known + 1):
            shown = f"{step:=2}" if step is steps[-1] else worked_out(step)
            part.step(rf"For month {time}, $\hat{{s}}{power}_{{{time}}} = {shown}$.")

    def _swapped(self, part: NumberDraft, value: Worked) -> None:
        part.trap(SWAPPED, value, f"Here {self.weight} is the weight on the previous smoothed")
        part.why(f"value, which leaves {1 - self.weight} for the new one.")

    def _moving_average(self, page: Page, k: int) -> None:
        average = added(self.values[-k:]) / k
        part = page.number("moving-average", average, places=2, unit=self.unit)
        part.ask(f"What is the trailing moving average of length {k} at month {self.now}?")
        part.called("moving average", "average", "MA", "mean")
        part.hint("The window ends at the month in question.")
        part.step(f"Average the latest {k} values: ${average:=2}$.")
        part.trap(WHOLE_SERIES, exact.mean(self.values), f"Use only the latest {k} values.")
        part.trap(STALE, exact.mean(self.values[-k - 1 : -1]) if k < self.now else None)
        part.why(f"That window ends at month {self.now - 1}.")

    def _update(self, page: Page, once: list[Worked]) -> Worked:
        w = self.weight
        part = page.number("smoothed", once[-1], places=2, unit=self.unit)
        part.ask(f"What is the exponentially smoothed value at month {self.now}?")
        part.called("smoothed value", "s", f"s{self.now}")
        part.work(len(once))
        part.hint(f"Start at month {self.known}, and bring in one value at a time.")
        self._show(part, once)
        self._swapped(part, self._once(1 - w)[-1])
        part.trap(SMOOTHED_DATA, (1 - w) * self.values[-1] + w * self.values[-2])
        part.why(f"The weight {w} goes on the previous smoothed value, not on the observation.")
        part.trap(STALE, once[-2] if once[1:] else None, f"That is for month {self.now - 1}.")
        return part.answer

    def _forecast(self, page: Page, once: list[Worked], earlier: Worked | None) -> None:
        level, time = once[-1] if earlier is None else earlier, self.now + self.horizon
        before = once[-2] if once[1:] else worked(self.start)
        part = page.number("forecast", level, places=2, unit=self.unit)
        part.ask(
            f"What does exponential smoothing forecast at month {self.now} for $y_{{{time}}}$?"
        )
        part.called("forecast", "prediction", "y", "yhat", f"y{time}")
        part.hint("Ask what this method assumes about the level of the series from now on.")
        if earlier is None:
            part.work(len(once))
            self._show(part, once)
        part.step(f"""Single smoothing has no trend, so its forecast for every later month is the
            latest smoothed value, {level:2}.""")
        if earlier is None:
            self._swapped(part, self._once(1 - self.weight)[-1])
        part.trap(ADDED_TREND, level + self.horizon * (level - before))
        part.why("That extends the latest change. Single smoothing forecasts a flat line.")
        part.trap(LAST_VALUE, self.values[-1], "That is the last observation, with no smoothing.")

    def _mean_error(self, page: Page) -> None:
        errors = self._errors(self.weight)
        mean = added(map(briefly, errors)) / len(errors)
        part = page.number("mean-error", mean, places=2, unit=self.unit)
        part.ask(f"What is the mean error (ME) of {self._forecasts}?")
        part.add("An error is the actual value less its forecast.")
        part.called("ME", "mean error")
        part.work(2)
        part.hint("A month's forecast can use only what was known a month earlier.")
        shown = fmt.listing(f"${worked_out(error)}$" for error in errors)
        part.step(f"Each forecast is the previous smoothed value, so the errors are {shown}.")
        part.step(f"Their mean, with the signs, is ${mean:=2}$.")
        part.trap(SIZES_ONLY, _size("MAE", errors), "That is the MAE. The ME keeps the signs.")
        part.trap(PEEKED, added(self._errors(self.weight, peeking=True)) / len(errors))
        part.why("A month's own smoothed value already includes that month's observation.")
        part.trap(REVERSED_RESIDUAL, -mean, "Subtract the forecast from the actual value.")
        self._swapped(part, added(self._errors(1 - self.weight)) / len(errors))

    def _error_size(self, page: Page) -> None:
        measure, errors = self.measure or "MAE", self._errors(self.weight)
        is_absolute, size = measure == "MAE", _size(measure, errors)
        name = "mean absolute error" if is_absolute else "mean square error"
        unit = self.unit if is_absolute else ""
        part = page.number("error-size", size, places=2, unit=unit, within=(0, None))
        part.ask(f"What is the {name} ({measure}) of {self._forecasts}?")
        part.called(measure, name)
        part.hint("Stop the errors from canceling before you average them.")
        part.step(f"Average the errors' {'sizes' if is_absolute else 'squares'}: ${size:=2}$.")
        part.trap(PEEKED, _size(measure, self._errors(self.weight, peeking=True)))
        part.why("Each month's forecast is the smoothed value of the month before.")
        part.trap(ERRORS_CANCELLED, _size(measure, [added(errors) / len(errors)]))
        part.why("That averages the errors first, so that the misses offset each other.")
        self._swapped(part, _size(measure, self._errors(1 - self.weight)))
        part.trap(NOT_AVERAGED, size * len(errors), f"Divide by the {len(errors)} forecasts.")

    @property
    def _forecasts(self) -> str:
        if self.now == self.known + 1:
            return f"the one-month-ahead forecast for month {self.now}"
        return f"the one-month-ahead forecasts for months {self.known + 1} to {self.now}"

    def _double(self, page: Page, once: list[Worked], start: Decimal) -> None:
        w, ahead, first = self.weight, self.horizon, briefly(once[-1])
        twice = smoothed(map(briefly, once), w, start)
        wrong_once = self._once(1 - w)
        wrong_first, wrong_second = wrong_once[-1], smoothed(wrong_once, 1 - w, start)[-1]

        part = page.number("doubly-smoothed", twice[-1], places=2, unit=self.unit, marks=2)
        part.ask(f"What is the doubly smoothed value at month {self.now}?")
        part.called("doubly smoothed value", "s2", "s")
        part.work(2 * len(once))
        part.hint("Smooth the data, and then smooth the result in the same way.")
        self._show(part, once, "^{(1)}")
        self._show(part, twice, "^{(2)}")
        self._swapped(part, wrong_second)
        part.trap(RAW_AGAIN, smoothed(self.values[self.known :], w, start)[-1])
        part.why("The second pass takes the smoothed values as its data.")
        second = briefly(part.answer)

        trend = worked(1 - w) / w * (first - second)
        part = page.number("trend", trend, places=2, unit=f"{self.unit} per month", change="signed")
        part.ask(f"What is the estimated trend per month at month {self.now}?")
        part.called("trend", "slope", "b1")
        part.hint("On a steady trend, each pass of smoothing lags by $w/(1 - w)$ months.")
        part.step(f"The trend is $(1 - w)/w$ times the gap between the two: $b_1 = {trend:=2}$.")
        part.trap(GAP_AS_TREND, first - second, "That gap builds up over $w/(1 - w)$ months.")
        part.trap(INVERTED, (first - second) * w / (1 - w), "Multiply the gap by $(1 - w)/w$.")
        wrong_trend = (wrong_first - wrong_second) * w / (1 - w)
        self._swapped(part, wrong_trend)
        slope, level = briefly(part.answer), 2 * first - second

        forecast = briefly(level) + ahead * slope
        part = page.number("forecast", forecast, places=1, unit=self.unit)
        part.ask(f"What is the forecast of $y_{{{self.now + ahead}}}$?")
        part.called("forecast", "prediction", "y", "yhat", f"y{self.now + ahead}")
        part.work(2)
        part.hint("The smoothed value lags the data, so first estimate the current level.")
        part.step(f"Add the gap back to the smoothed value, for a level of $b_0 = {level:=2}$.")
        part.step(f"Add {fmt.counted(ahead, 'month')} of trend: ${forecast:=1}$.")
        part.trap(LAGGING, first + ahead * slope, f"Start from the level, {level:2}.")
        part.trap(NO_TREND, level, f"That is the level at month {self.now}.")
        part.trap(ONE_STEP_ONLY, level + slope, f"That is for month {self.now + 1}.")
        self._swapped(part, 2 * wrong_first - wrong_second + ahead * wrong_trend)


def _size(measure: str, errors: list[Worked]) -> Worked:
    return added(abs(e) if measure == "MAE" else e**2 for e in map(briefly, errors)) / len(errors)
