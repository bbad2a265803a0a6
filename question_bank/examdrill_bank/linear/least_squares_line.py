from decimal import Decimal
from math import sqrt
from random import Random
from typing import Literal, Self

from examdrill.author import Level, Misconception, Page, Problem, Unit, Worked
from examdrill.author import added, exact, fmt, given, mock_step, require, table, worked
from examdrill_bank.common.businesses.setting import draw_setting, setting_field
from examdrill_bank.common.mistakes import NO_ROOT, REVERSED_RESIDUAL
from examdrill_bank.common.scenarios.regression import SettingName
from examdrill_bank.linear import _stories as stories
from examdrill_bank.linear._figures import Pair, figure, places_for, printed, working
from examdrill_bank.linear._line import Line, draw_points, sums_of
from examdrill_bank.linear._misconceptions import EXPLAINED_FOR_RESIDUAL, VARIANCE_AS_SUM
from examdrill_bank.linear._stories import SETTINGS, Story

UNCENTERED = Misconception("uncentered-sums", "Not centering the sums on the means")
SWAPPED = Misconception("swapped-x-and-y", "Swapping the predictor and the target")
THROUGH_ORIGIN = Misconception("line-through-origin", "Forcing the line through the origin")
OFF_THE_MEANS = Misconception("line-off-the-means", "Not passing the line through the means")
FITTED_FOR_RESIDUAL = Misconception(
    "fitted-for-residual", "Giving the fitted value as the residual"
)
SLOPE_FOR_R = Misconception("slope-for-correlation", "Confusing the slope with the correlation")
INVERTED = Misconception("inverted-line", "Inverting the line in place of refitting it")


class LeastSquaresLine(Line):
    """Fit a line from points, sums or summary statistics, and work back from a fitted one."""

    title = "A least squares line"
    serves = ("srm.2.3",)
    mock_steps = (
        mock_step("residual", "medium"),
        mock_step("correlation"),
        mock_step("reverse-slope", "hard"),
        mock_step("rss", "hard"),
    )
    catches = (SWAPPED,)

    task: Literal["residual", "correlation", "reverse", "rss"] = given(
        "What is asked last: the case's residual, r, the slope of x on y, or the RSS.",
        default="correlation",
    )
    predictor: str = given("The name of x in the story.", default="x", cosmetic=True)
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        name = draw_setting(rng, SETTINGS)
        variable, sign = stories.draw_predictor(rng, SETTINGS[name])
        mean, s = stories.draw_scale(rng, SETTINGS[name])
        slope = sign * s * rng.uniform(0.6, 1.5) / variable.deviation
        if level != "hard":
            n = 5 if level == "easy" else rng.choice([8, 10, 16, 20, 25])
            points = draw_points(rng, variable, n, mean, slope, s)
            case = rng.choice(points)
            if level == "easy":
                return cls(
                    points=points, case=case, task="residual", predictor=variable.name, setting=name
                )
            asks_residual = rng.random() < 0.5
            return cls(
                rows=n,
                sums=sums_of(points),
                case=case if asks_residual else None,
                task="residual" if asks_residual else "correlation",
                predictor=variable.name,
                setting=name,
            )
        centre = printed(variable.mean + rng.uniform(-0.3, 0.3) * variable.deviation, 1)
        spread, height = variable.deviation * rng.uniform(1, 1.15), printed(mean, 1)
        x, miss = rng.choice(variable.span), rng.choice([-1, 1]) * rng.uniform(0.4, 1.4) * s
        fitted, from_case = float(height) + slope * (x - float(centre)), rng.random() < 0.5
        y = printed(fitted + miss, 0)
        return cls(
            rows=rng.randint(15, 60),
            means=(centre, height),
            deviations=(printed(spread, 1), printed(sqrt((slope * spread) ** 2 + s * s), 1)),
            intercept=None if from_case else printed(float(height) - slope * float(centre), 2),
            residual=y - printed(fitted, 2) if from_case else None,
            case=(Decimal(x), y) if from_case else None,
            task=rng.choice(["reverse", "rss"]),
            predictor=variable.name,
            setting=name,
        )

    def validate(self) -> None:
        super().validate()
        require(self.case or self.task != "residual", "case", "is needed for the task 'residual'")
        answered = {"residual": self.residual, "correlation": self.correlation}.get(self.task)
        require(answered is None, "task", f"asks for the {self.task}, which is given")

    @property
    def story(self) -> Story:
        return SETTINGS[self.setting]

    def pose(self) -> Problem:
        page = Page()
        self._set_out(page)
        slope = self._slope(page)
        if self.known_point:
            r = self._correlation(page, slope)
        else:
            intercept, r = self._intercept(page, slope), figure(slope * self.spread_ratio)
            if self.case and self.task == "residual":
                self._residual(page, self.case, intercept, slope)
            elif self.task == "correlation":
                self._correlation(page, slope)
        if self.task == "reverse":
            self._reverse(page, r)
        elif self.task == "rss":
            self._rss(page, r)
        elif self.known_point and self.case and self.task == "residual":
            self._residual(page, self.case, worked(self.intercept or 0), slope)
        page.check(f"""The slope and the correlation always have the same sign, and the correlation
            lies between -1 and 1. Here they are {slope:3} and {r:3}.""")
        return page.problem()

    def _set_out(self, page: Page) -> None:
        page.say(stories.line_fitted_to(self.story, self.n, self.predictor))
        if self.points:
            xs, ys = ([fmt.grouped(v) for v in column] for column in zip(*self.points, strict=True))
            numbers = map(str, range(1, self.n + 1))
            page.say(table([self.story.case.capitalize(), *numbers], [["$x$", *xs], ["$y$", *ys]]))
        elif self.sums:
            header = [rf"$\sum {term}$" for term in ("x", "y", "x^2", "xy", "y^2")]
            page.say(table(header, [map(fmt.grouped, self.sums)]))
        elif self.means and self.deviations:
            if self.correlation is not None:
                page.add(f"The correlation of $x$ and $y$ is {self.correlation}.")
            elif self.intercept is not None:
                page.add(f"The fitted intercept is {worked(self.intercept)}.")
            elif self.case and self.residual is not None:
                page.add(f"""One of them has $x = {worked(self.case[0])}$,
                    $y = {worked(self.case[1])}$ and a residual of {worked(self.residual)}.""")
            figures = {"Mean": self.means, "Sample standard deviation": self.deviations}
            rows = [[name, *map(fmt.grouped, pair)] for name, pair in figures.items()]
            page.say(table(["Statistic", "$x$", "$y$"], rows))

    def _slope(self, page: Page) -> Worked:
        target, x = self.story.target.unit, self.story.variable(self.predictor)
        unit = Unit(f"{target.name} per {x.one_unit}", target.scale)
        places = places_for((1 / self.spread_ratio).value, 3, digits=2)
        part = page.number("slope", self.slope, places=places, unit=unit, marks=2)
        part.ask(f"What is the fitted slope{self.story.target.in_unit} for each unit of $x$?")
        part.called("slope", "b1", "beta1", "b", "beta")
        if self.known_point:
            at, height = self.known_point
            part.hint("Find two points that the fitted line must pass through.")
            if self.case and self.residual is not None:
                part.step(f"""A fitted value is $y$ less its residual, so at $x = {at}$ the line is
                    at ${height.operands[0]:=}$.""")
                wrong = (self.mean_y - self.case[1] - self.residual) / (self.mean_x - at)
                part.trap(REVERSED_RESIDUAL, wrong)
                part.why(f"A residual is actual less fitted, so the fitted value is {height}.")
            else:
                part.step(f"The intercept is the line's height at $x = 0$, which is {height}.")
            part.step(f"""The line also passes through the means, so
                $b_1 = {self.slope:={places}}$.""")
            part.trap(THROUGH_ORIGIN, exact.ratio(self.mean_y.value, self.mean_x.value))
            part.why(f"The line joins the means to the height {height} at $x = {at}$.")
        elif self.correlation is not None:
            part.hint("""The slope is the correlation, put into the units of $y$ for each unit of
                $x$.""")
            part.step(f"$b_1 = r / (s_x / s_y) = {self.slope:={places}}$.")
            part.trap(SWAPPED, self.correlation * self.spread_ratio)
            part.why("That is the slope of $x$ on $y$.")
        else:
            part.hint("The slope is $S_{xy} / S_{xx}$, where both sums are taken about the means.")
            part.step(rf"""The means are $\bar x = {self.mean_x:tex}$ and $\bar y =
                {self.mean_y:tex}$.""")
            sxy, sxx = self._by_deviations() if self.points else (self.sxy, self.sxx)
            part.step(f"About the means, $S_{{xy}} = {working(sxy)}$.")
            part.step(f"Likewise $S_{{xx}} = {working(sxx)}$.")
            part.step(f"So $b_1 = {self.slope:={places}}$.")
            part.route(sxy / sxx)
            part.trap(UNCENTERED, exact.ratio(self.totals[3], self.totals[2]))
            part.why(r"That is $\sum xy / \sum x^2$. Measure $x$ and $y$ from their means first.")
            part.trap(SWAPPED, self.sxy / self.syy)
            part.why("That divides by $S_{yy}$, which gives the slope of $x$ on $y$.")
        return part.answer.result(places + 1)

    def _by_deviations(self) -> tuple[Worked, Worked]:
        gaps = [(figure(x - self.mean_x), figure(y - self.mean_y)) for x, y in self.points]
        return added(dx * dy for dx, dy in gaps), added(dx**2 for dx, _ in gaps)

    def _intercept(self, page: Page, slope: Worked) -> Worked:
        intercept, target = self.mean_y - slope * self.mean_x, self.story.target
        part = page.number("intercept", intercept, places=2, unit=target.unit)
        part.ask(f"What is the fitted intercept{target.in_unit}?")
        part.called("intercept", "b0", "beta0", "a", "alpha")
        part.hint("The fitted line passes through the point of the two means.")
        part.step(rf"$b_0 = \bar y - b_1 \bar x = {intercept:=2}$.")
        part.trap(OFF_THE_MEANS, self.mean_y + slope * self.mean_x)
        part.why(rf"""The line is at {self.mean_y:2} at $\bar x$, so subtract $b_1 \bar x$ from
            that.""")
        part.trap(SWAPPED, self.mean_x - slope * self.mean_y)
        part.why(r"That is $\bar x - b_1 \bar y$, with the two means exchanged.")
        return part.answer.result(4)

    def _residual(self, page: Page, case: Pair, intercept: Worked, slope: Worked) -> None:
        (x, y), target = map(worked, case), self.story.target
        fitted = intercept + slope * x
        residual = y - fitted.result(3)
        part = page.number("residual", residual, places=2, unit=target.unit)
        part.ask(f"""What is the residual of the {self.story.case} with $x = {x}$ and
            $y = {y}${target.in_unit}?""")
        part.called("residual", "e", "error")
        part.hint("Find the height of the line at that $x$ first.")
        part.step(f"The fitted value is ${fitted:=3}$.")
        part.step(f"A residual is actual less fitted: ${residual:=2}$.")
        part.trap(REVERSED_RESIDUAL, -residual, f"Take the fitted {fitted:2} from the actual {y}.")
        part.trap(FITTED_FOR_RESIDUAL, fitted, f"That is the fitted value. Take it from {y}.")
        part.trap(OFF_THE_MEANS, y - self.mean_y, "That is measured from the mean, not the line.")

    def _correlation(self, page: Page, slope: Worked) -> Worked:
        r = slope * self.spread_ratio
        part = page.number("correlation", r, places=3, unit="", within=(-1, 1))
        part.ask("What is the sample correlation of $x$ and $y$?")
        part.called("r", "correlation", "cor", "corr")
        part.hint("The correlation is the slope when both variables are standardized.")
        if not self.deviations:
            part.step(f"About its mean, $y$ has $S_{{yy}} = {working(self.syy)}$.")
        part.step(f"$r = b_1 s_x / s_y = {r:=3}$.")
        part.trap(NO_ROOT, r**2)
        part.why("That is $R^2$. The correlation is its root, with the slope's sign.")
        part.trap(SWAPPED, slope / self.spread_ratio)
        part.why("Multiply by $s_x / s_y$, not by $s_y / s_x$.")
        part.trap(SLOPE_FOR_R, slope, "That is the slope, which has units. A correlation has none.")
        return part.answer.result(4)

    def _reverse(self, page: Page, r: Worked) -> None:
        slope, places = r * self.spread_ratio, places_for(self.spread_ratio.value, 3, 2)
        part = page.number("reverse-slope", slope, places=places, unit="")
        part.ask("Suppose that $x$ is regressed on $y$ instead. What is the slope of that line?")
        part.called("slope", "b1", "b")
        part.hint("Exchanging $x$ and $y$ leaves their correlation as it is.")
        part.step(f"The standard deviations change places: $r s_x / s_y = {slope:={places}}$.")
        part.trap(INVERTED, exact.ratio(1, self.slope.value))
        part.why(f"The two slopes multiply to $r^2$, here {r**2:3}, and not to 1.")
        part.trap(SWAPPED, self.slope, "That is still the slope of $y$ on $x$.")

    def _rss(self, page: Page, r: Worked) -> None:
        total, places = figure(self.syy), places_for(self.syy.value)
        rss = total * (1 - r**2)
        part = page.number("rss", rss, places=places, unit="", within=(0, None))
        part.ask("What is the residual sum of squares of the fitted line?")
        part.called("RSS", "SSE", "residual sum of squares")
        part.hint("With one predictor, $r^2$ is the share of the total sum of squares explained.")
        part.step(f"The total sum of squares is ${working(self.syy)}$.")
        part.step(f"The line leaves a share $1 - r^2$ of it: ${rss:={places}}$.")
        part.route(total - figure(self.slope) ** 2 * self.sxx)
        part.trap(EXPLAINED_FOR_RESIDUAL, total * r**2)
        part.why(f"That is the part of {total:{places}} that the line explains.")
        part.trap(VARIANCE_AS_SUM, rss / (self.n - 1))
        part.why(f"The variance of $y$ is the total sum of squares over {self.n - 1:,}.")
