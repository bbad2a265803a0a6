from decimal import Decimal
from random import Random
from typing import Self

from examdrill.author import Level, Misconception, Page, Problem, Question, Worked
from examdrill.author import added, exact, fmt, given, mock_step, pick, plot, require, worked
from examdrill_bank.common.businesses.setting import setting_field
from examdrill_bank.common.mistakes import DEVIATION_FOR_VARIANCE
from examdrill_bank.common.scenarios.time_series import SERIES, SeriesName, draw_series
from examdrill_bank.common.scenarios.time_series import require_values, series_tables
from examdrill_bank.common.statistics.descriptive import co_spread, correlation
from examdrill_bank.common.statistics.time_series import autocorrelations, briefly, changes
from examdrill_bank.common.statistics.time_series import deviations, worked_out
from examdrill_bank.series import _processes as processes
from examdrill_bank.series._misconceptions import DIVIDED_BY_COUNT, ONE_ERROR

SHORT_DENOMINATOR = Misconception("short-denominator", "Leaving terms out of the denominator")
TWO_MEANS = Misconception("two-means", "Correlating the two shifted columns")
WRONG_LAG = Misconception("wrong-lag", "Pairing values at the wrong lag")
NOT_DIFFERENCED = Misconception("not-differenced", "Using the values, not their changes")
POSITIVE_ONLY = Misconception("positive-lags-only", "Overlooking negative autocorrelations")
ERROR_OF_MEAN = Misconception("limits-for-the-mean", "Using the standard error of the mean")

Y_AXIS = ("Autocorrelation", "-1.0", "1.0", "0.5")


class Autocorrelation(Question):
    """Compute and test autocorrelations, and recognize a process from its plots."""

    title = "Autocorrelation"
    catches = (SHORT_DENOMINATOR,)
    serves = ("srm.3.1",)
    mock_steps = (
        mock_step("autocorrelation", "medium"),
        mock_step("control-limit", "medium"),
        mock_step("process", "hard", conceptual=True),
    )

    values: tuple[Decimal, ...] = given("A short series, of 4 to 40 values.")
    lag: int = given("The lag to compute, which must leave at least two pairs.", default=1)
    correlations: tuple[Decimal, ...] = given(
        "A longer series' autocorrelations from lag 1. Up to 5 are listed and tested; 6 to 12 are "
        "plotted, and must plainly show white noise, a random walk or a slope near 0.6 or -0.6.",
        default=(),
    )
    length: int = given("That longer series' number of observations.", default=100)
    chart: tuple[int, ...] = given(
        "A series of 30 to 60 quarters to identify, which must plainly be one of the five options. "
        "With it, the autocorrelation is that of the short series' changes.",
        default=(),
    )
    setting: SeriesName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        name, mean = draw_series(rng)
        lag = rng.randint(2, 3) if level == "medium" else 1
        gaps = pick.draw_until(
            lambda: [rng.randint(-14, 14) for _ in range(7 if level == "medium" else 5)],
            lambda gaps: _is_plain(gaps, lag),
        )
        if level == "hard":
            values = tuple(Decimal(mean + sum(gaps[:t])) for t in range(len(gaps) + 1))
            return cls(values=values, chart=processes.draw_chart(rng, mean), setting=name)
        values = tuple(Decimal(mean + gap) for gap in gaps)
        if level == "easy":
            return cls(values=values, correlations=processes.draw_correlogram(rng), setting=name)
        length = rng.choice([64, 81, 100, 144])
        # In standard errors, each is clearly on one side of 2, and one lies between 1 and 2.
        bands = [(12, 17), *rng.choices([(2, 8), (12, 17), (23, 36), (23, 36)], k=3)]
        scores = [rng.choice([-1, 1]) * rng.randint(*band) for band in rng.sample(bands, 4)]
        rs = tuple(exact.rounded(score * processes.limit(length) / 20, 2) for score in scores)
        return cls(values=values, lag=lag, correlations=rs, length=length, setting=name)

    def validate(self) -> None:
        require_values(self.values, 4)
        require(len(set(self.series)) > 1, "values", "must give a series that varies")
        require(1 <= self.lag <= len(self.series) - 2, "lag", "must leave at least two pairs")
        require(20 <= self.length <= 10_000, "length", "must be from 20 to 10,000")
        rs = self.correlations
        is_possible = len(rs) in (0, *range(2, 13)) and all(abs(r) < 1 for r in rs)
        require(is_possible, "correlations", "needs 2 to 12 values between -1 and 1, or none")
        is_plain = not self.is_plotted or processes.read_correlogram(rs, self.length)
        require(is_plain, "correlations", "must plainly show one of the four processes")
        if self.chart:
            require(not rs, "correlations", "cannot go with a chart")
            require(30 <= len(self.chart) <= 60, "chart", "needs 30 to 60 values")
            require(processes.read_chart(self.chart), "chart", "must plainly show one process")

    @property
    def series(self) -> list[Decimal]:
        return changes(self.values) if self.chart else list(self.values)

    @property
    def is_plotted(self) -> bool:
        return len(self.correlations) > 5

    def pose(self) -> Problem:
        page = Page()
        page.say(SERIES[self.setting].story("flow", "quarter" if self.chart else "month"))
        if self.chart:
            self._show_chart(page)
            self._compute(page)
            self._identify(page, processes.BY_CHART, processes.read_chart(self.chart) or "")
        elif self.is_plotted:
            page.say(*series_tables(self.values))
            self._show_correlogram(page)
            self._compute(page)
            key = processes.read_correlogram(self.correlations, self.length) or ""
            self._identify(page, processes.BY_CORRELOGRAM, key)
        else:
            page.say(*series_tables(self.values))
            if self.correlations:
                self._test(page)
            self._control_limit(page)
            self._compute(page)
        page.check("""The deviations from the mean add up to zero, and an autocorrelation always
            lies between $-1$ and $1$.""")
        return page.problem()

    def _show_correlogram(self, page: Page) -> None:
        page.say(f"The correlogram is of a different series, with {self.length:,} observations.")
        caption = "The dashed lines are 2 standard errors from zero."
        bound = exact.rounded(processes.limit(self.length), 2)
        y = plot.axis(*Y_AXIS)
        page.say(plot.correlogram(caption, y, self.correlations, bound, small=True))

    def _show_chart(self, page: Page) -> None:
        ys, count = self.chart, len(self.chart)
        mean = exact.mean(ys)
        reach = 3 * exact.sqrt(co_spread(ys, ys) / (count - 1))
        low, high = (exact.rounded(mean + side * reach, 0) for side in (-1, 1))
        marks = [plot.line([(0, level), (count, level)], "dashed") for level in (low, high)]
        marks.append(plot.line(enumerate(ys, 1), "thin"))
        x = plot.axis_over("Quarter", [0, count])
        y = plot.axis_over(SERIES[self.setting].unit.capitalize(), [low, high, *ys], 5)
        alt = f"""A control chart with limits at {low} and {high}. From quarter 1, the values are
            {", ".join(map(str, ys))}."""
        rs = [exact.rounded(r, 2) for r in autocorrelations(changes(ys), processes.CHART_LAGS)]
        bound = exact.rounded(processes.limit(count - 1), 2)
        page.add("The correlogram's dashed lines are 2 standard errors from zero.")
        page.say(
            plot.chart(
                "Control chart of the series.", x, y, marks, small=True, alt=" ".join(alt.split())
            ),
            plot.correlogram(
                "Correlogram of its changes.", plot.axis(*Y_AXIS), rs, bound, small=True
            ),
        )

    def _compute(self, page: Page) -> None:
        ys, k, gaps = self.series, self.lag, deviations(self.series)
        products, squares = _products(gaps, k), added(gap**2 for gap in gaps)
        r = briefly(products) / briefly(squares)
        part = page.number("autocorrelation", r, places=3, unit="", within=(-1, 1), marks=2)
        if self.chart:
            listed = fmt.listing(map(fmt.grouped, self.values))
            part.ask(f"""A different, short series has the values {listed}. What is the lag {k}
                sample autocorrelation of its changes?""")
        else:
            part.ask(f"What is the lag {k} sample autocorrelation of the values in the table?")
        if self.is_plotted:
            part.add(rf"""It is $\sum (y_{{t-{k}}} - \bar{{y}})(y_t - \bar{{y}})$ over all such
                pairs, divided by $\sum (y_t - \bar{{y}})^2$ over all the values.""")
        part.called("r", f"r{k}", f"r_{k}", "autocorrelation", "acf", "rho")
        part.work(4)
        part.hint("Measure every term from one mean, that of the whole series.")
        if self.chart:
            part.step(f"The changes are {fmt.listing(f'${fmt.grouped(y)}$' for y in ys)}.")
        part.step(f"""The mean is ${briefly(added(ys) / len(ys)):tex}$, and the deviations are
            {fmt.listing(f"${gap:tex}$" for gap in gaps)}.""")
        part.step(f"Multiply those that are {k} apart, and add: ${worked_out(products)}$.")
        part.step(f"All {len(ys)} squared deviations add up to {briefly(squares):tex}, so")
        part.add(f"$r_{{{k}}} = {r:=3}$.")
        part.trap(SHORT_DENOMINATOR, exact.ratio(products.value, _products(gaps[k:], 0).value))
        part.why(f"There are only {len(ys) - k} products, but all {len(ys)} squares count.")
        part.trap(TWO_MEANS, correlation(ys[:-k], ys[k:]))
        part.why("""That gives each column a mean and a spread of its own. An autocorrelation uses
            those of the whole series.""")
        if self.chart:
            part.trap(NOT_DIFFERENCED, autocorrelations(self.values, [k])[0])
            part.why("That is for the values. Subtract each from the next first.")
        if k > 1:
            part.trap(WRONG_LAG, autocorrelations(ys, [k - 1])[0], f"That is for lag {k - 1}.")

    def _test(self, page: Page) -> None:
        rs = {str(lag): exact.fraction(r) for lag, r in enumerate(self.correlations, 1)}
        bound, error = processes.limit(self.length), 1 / worked(self.length).sqrt()
        key = [lag for lag, r in rs.items() if abs(r) > exact.settled(bound)]
        listed = fmt.listing(f"$r_{k} = {r}$" for k, r in enumerate(self.correlations, 1))
        part = page.cases("significant", key, rs, unit="lags")
        part.ask(f"""A different series, of {self.length:,} observations, has {listed}. Use the
            standard error for white noise. At which lags is the autocorrelation more than 2
            standard errors from zero?""")
        part.hint("The standard error depends only on the number of observations.")
        part.step(f"The standard error is ${error:=3}$, so the size must exceed {2 * error:3}.")
        where = f"lag{'s' * (len(key) > 1)} {fmt.listing(key)}" if key else "none of the lags"
        part.step(f"That happens at {where}.")
        part.trap(POSITIVE_ONLY, [lag for lag in key if rs[lag] > 0])
        part.why(f"A value below $-{2 * error:3}$ is just as far from zero.")
        part.trap(ONE_ERROR, [lag for lag, r in rs.items() if abs(r) > bound / 2])
        part.why(f"{error:3} is one standard error. Double it.")

    def _control_limit(self, page: Page) -> None:
        ys, count = self.series, len(self.series)
        mean, squares = briefly(added(ys) / count), added(gap**2 for gap in deviations(ys))
        variance = briefly(squares) / (count - 1)
        limit = mean + 3 * variance.sqrt()
        part = page.number("control-limit", limit, places=1, unit=SERIES[self.setting].unit)
        part.ask("""A control chart of the values in the table has limits 3 sample standard
            deviations from their mean. What is the upper limit?""")
        part.called("UCL", "upper limit", "upper control limit", "limit")
        part.work(3)
        part.hint("Find the deviations from the mean. They will be needed again.")
        part.step(f"The mean is ${mean:tex}$.")
        part.add(f"The squared deviations add up to ${worked_out(squares)}$.")
        part.step(f"The upper limit is ${limit:=1}$.")
        part.trap(DIVIDED_BY_COUNT, mean + 3 * (squares / count).sqrt())
        part.why(f"A sample variance divides by {count - 1}, not by {count}.")
        part.trap(ERROR_OF_MEAN, mean + 3 * (variance / count).sqrt())
        part.why("The limits are for single values, so do not divide by the root of their number.")
        part.trap(
            DEVIATION_FOR_VARIANCE, mean + 3 * variance, "Take the root of the variance first."
        )

    def _identify(self, page: Page, known: dict[str, processes.Process], key: str) -> None:
        options = self.shuffled({name: process.option for name, process in known.items()})
        part = page.choice("process", key, options, marks=2 if self.chart else 1)
        if self.chart:
            part.ask("Which model best describes the series in the control chart?")
            part.hint("First ask whether the level is stable.")
            part.hint("Then work out what differencing would leave of each model.")
        else:
            part.ask("Which model best describes the series in the correlogram?")
            part.hint("Look at the sign at lag 1, and at how quickly the later ones fade.")
        part.step(f"The {'plots show' if self.chart else 'plot shows'} {known[key].shows}.")
        part.step(known[key].because)
        for name, process in known.items():
            part.wording(name, *process.wordings)
            if name != key:
                part.trap(process.mistake, name)
                part.why(f"That would give {process.shows}.")


def _products(gaps: list[Worked], lag: int) -> Worked:
    return added(a * b for a, b in zip(gaps, gaps[lag:], strict=False))


def _is_plain(gaps: list[int], lag: int) -> bool:
    """The mean is whole, and the key is not near zero or its main trap."""
    if sum(gaps) % len(gaps) or len(set(gaps)) < 4:
        return False
    is_apart = abs(len(gaps) * gaps[0] - sum(gaps)) >= 4 * len(gaps)
    return is_apart and 10 * abs(autocorrelations(gaps, [lag])[0]) > 1
