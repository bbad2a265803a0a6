from collections.abc import Sequence
from decimal import Decimal
from random import Random
from typing import Literal, Self

from examdrill.author import Level, Math, Misconception, NumberDraft, Page, Problem, Question
from examdrill.author import Worked
from examdrill.author import added, exact, fmt, given, mock_step, pick, require, worked
from examdrill_bank.common.businesses import general, health, life, workers
from examdrill_bank.common.businesses.setting import setting_field
from examdrill_bank.common.mistakes import DEVIATION_FOR_VARIANCE
from examdrill_bank.common.statistics.time_series import briefly, worked_out
from examdrill_bank.series._misconceptions import CONSTANT_AS_LONG_RUN

UNSQUARED = Misconception("shock-unsquared", "Not squaring the shock")
STALE = Misconception("stale-shock", "Using an earlier month's shock")
RETURN_AS_SHOCK = Misconception("return-as-shock", "Not taking the mean off the return")
SWAPPED = Misconception("garch-weights-swapped", "Swapping the weights on shock and variance")
NO_CARRYOVER = Misconception("garch-term-dropped", "Leaving out the weight on the last variance")
LONG_RUN_AS_NEXT = Misconception("long-run-as-next", "Using the long-run variance for next month")
OFF_CENTER = Misconception("interval-without-mean", "Centering an interval on zero")

MOST_MONTHS = 8
Z = Decimal("1.96")
SettingName = Literal["general", "life", "health", "workers"]
HOLDINGS = {
    "general": (general.CASES.business, "an asset"),
    "life": (life.INSURER, "the stock fund behind its annuities"),
    "health": (health.INSURER, "its stock portfolio"),
    "workers": (workers.INSURER, "its real estate shares"),
}


class ArchVolatility(Question):
    """Update an ARCH or GARCH variance, and find the long-run variance and a limit for a return."""

    title = "A variance that changes"
    catches = (UNSQUARED,)
    serves = ("srm.3.2",)
    mock_steps = (
        mock_step("deviation", "medium"),
        mock_step("variance", "hard"),
        mock_step("limit", "hard"),
    )

    values: tuple[Decimal, ...] = given(
        "The latest shocks, in percent and oldest first, up to 8. With `mean`, they are returns."
    )
    shock_weights: tuple[Decimal, ...] = given(
        "The weights on 1 to 3 squared shocks, latest first. With `carryover`, they sum to under 1."
    )
    constant: Decimal | None = given("The variance equation's constant.", default=None)
    long_run: Decimal | None = given("The long-run variance, in place of that.", default=None)
    carryover: Decimal | None = given(
        "For GARCH(1,1), the weight on the previous variance.", default=None
    )
    variance: Decimal | None = given(
        "For GARCH(1,1), the conditional variance of the first of the values.", default=None
    )
    mean: Decimal | None = given(
        "The mean return, to ask for a lower limit on the next one.", default=None
    )
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        setting: SettingName = rng.choice(["life", "health", "workers"])
        # A small and a large shock, in either order, so that the variance may rise or fall.
        sizes = [rng.choice(pick.grid(*ends, "0.1")) for ends in (("1.3", "2.8"), ("4.5", "8.0"))]
        shocks = tuple(rng.choice([-1, 1]) * size for size in rng.sample(sizes, 2))
        if level == "easy":
            return cls(
                values=shocks,
                shock_weights=(rng.choice(pick.grid("0.15", "0.45", "0.05")),),
                constant=rng.choice(pick.grid("6.0", "14.0", "0.5")),
                setting=setting,
            )
        weight = rng.choice(pick.grid("0.10", "0.20", "0.05"))
        rest, long_run = rng.choice(pick.grid("0.06", "0.15", "0.01")), rng.randint(10, 22)
        mean = rng.choice(pick.grid("0.5", "0.9", "0.1")) if level == "hard" else None
        return cls(
            values=tuple(shock + (mean or 0) for shock in shocks),
            shock_weights=(weight,),
            constant=None if mean else exact.rounded(rest * long_run, 1),
            long_run=Decimal(long_run) if mean else None,
            carryover=1 - rest - weight,
            variance=Decimal(long_run + rng.choice([-5, -4, -3, 4, 6, 8, 10])),
            mean=mean,
            setting=setting,
        )

    def validate(self) -> None:
        weights, lags = self.shock_weights, len(self.shock_weights)
        require(1 <= lags <= 3 and min(weights) > 0, "shock_weights", "needs 1 to 3, all positive")
        require(lags <= len(self.values) <= MOST_MONTHS, "values", f"needs {lags} to {MOST_MONTHS}")
        is_one = (self.constant is None) != (self.long_run is None)
        require(is_one, "constant", "is needed, or else long_run, but not both")
        for name in ("constant", "long_run", "carryover", "variance"):
            require(
                getattr(self, name) is None or getattr(self, name) > 0, name, "must be positive"
            )
        require(bool(self.carryover) == bool(self.variance), "variance", "goes with carryover")
        require(lags == 1 or not self.carryover, "shock_weights", "needs just one, with carryover")
        reason = "must sum to under 1, with any carryover, for a long-run variance to exist"
        require(self.remainder.value > 0, "shock_weights", reason)

    @property
    def remainder(self) -> Worked:
        """One less all the weights."""
        weights = [*self.shock_weights, *filter(None, [self.carryover])]
        return added([1, *(-weight for weight in weights)])

    @property
    def shocks(self) -> list[Decimal]:
        return [value - (self.mean or 0) for value in self.values]

    @property
    def next(self) -> int:
        return len(self.values) + 1

    def pose(self) -> Problem:
        page = Page()
        self._introduce(page)
        constant = worked(self.constant) if self.constant else self._constant(page)
        if self.carryover and self.constant:
            self._long_run(page, constant)
        variance = self._variance(page, constant)
        if self.mean is None:
            self._deviation(page, constant, variance)
        else:
            self._limit(page, constant, variance, self.mean)
        if not self.carryover and self.constant:
            self._long_run(page, constant)
        page.check(f"""Next month's variance, {variance:2}, is a weighted average of the long-run
            variance, {constant / self.remainder:2}, and the latest figures in the equation, so it
            lies among them. The sign of a shock makes no difference.""")
        return page.problem()

    def _introduce(self, page: Page) -> None:
        business, holding = HOLDINGS[self.setting]
        model = "a GARCH(1,1)" if self.carryover else f"an ARCH({len(self.shock_weights)})"
        page.say(rf"""{business.owner} models the monthly return on {holding}, in percent, as a
            constant mean plus a shock $\varepsilon_t$. The shock's conditional variance follows
            {model} model:""")
        terms = [rf"{g} \, \varepsilon_{{t-{k}}}^2" for k, g in enumerate(self.shock_weights, 1)]
        terms += [rf"{self.carryover} \, \sigma_{{t-1}}^2"] if self.carryover else []
        page.say(Math(rf"\sigma_t^2 = {' + '.join([str(self.constant or 'w'), *terms])}"))
        kind = "shock" if self.mean is None else "return"
        dated = (f"${value}$ in month {time}" for time, value in enumerate(self.values, 1))
        page.say(f"The {kind} was {fmt.listing(dated)}.")
        if self.variance:
            page.add(rf"For month 1, $\sigma_1^2 = {fmt.grouped(self.variance)}$.")
        if self.long_run:
            page.add(f"The long-run (unconditional) variance is {fmt.grouped(self.long_run)}.")
        if self.mean is not None:
            page.add(f"The mean return is ${fmt.num(self.mean)}$.")

    def _path(
        self, constant: Worked, news: Sequence[Worked], *, swapped: bool = False
    ) -> list[Worked]:
        """The variances up to next month's, where `news` stands for each month's squared shock."""
        if not (self.carryover and self.variance):
            lagged = zip(self.shock_weights, reversed(news), strict=False)
            return [added([constant, *(weight * square for weight, square in lagged)])]
        on_news, on_last = [self.shock_weights[0], self.carryover][:: -1 if swapped else 1]
        steps, last = [], worked(self.variance)
        for square in news:
            steps.append(constant + on_news * square + on_last * last)
            last = briefly(steps[-1])
        return steps

    def _slips(self, constant: Worked) -> list[tuple[Misconception, Worked, str]]:
        """Next month's variance after each mistake, where that is positive."""
        squares, lags = _squares(self.shocks), len(self.shock_weights)
        why = f"The equation takes the square of a shock: ${squares[-1]:=}$."
        slips = [(UNSQUARED, self._path(constant, list(map(worked, self.shocks)))[-1], why)]
        if self.mean:
            why = f"A shock is the return less the mean of {self.mean}."
            slips.append((RETURN_AS_SHOCK, self._path(constant, _squares(self.values))[-1], why))
        if len(squares) > lags:
            why = f"That is for month {self.next - 1}, before its own shock was known."
            slips.append((STALE, self._path(constant, squares[:-1])[-1], why))
        if self.carryover:
            why = f"The weight {self.carryover} goes on the previous variance."
            slips.append((SWAPPED, self._path(constant, squares, swapped=True)[-1], why))
        return [slip for slip in slips if slip[1].value > 0]

    def _constant(self, page: Page) -> Worked:
        long_run = worked(self.long_run or 0)
        constant = long_run * self.remainder
        part = page.number("constant", constant, places=2, unit="", within=(0, None))
        part.ask("What is the constant $w$?")
        part.called("w", "omega", "constant")
        part.hint("In the long run, every squared shock and variance has the same expected value.")
        part.step(f"The long-run variance is $w$ over 1 less the weights, so $w = {constant:=2}$.")
        part.trap(CONSTANT_AS_LONG_RUN, long_run, "The other terms supply part of that variance.")
        if self.carryover:
            part.trap(NO_CARRYOVER, long_run * (self.remainder + self.carryover))
            part.why(f"Take the weight {self.carryover} from 1 as well.")
        return briefly(part.answer)

    def _long_run(self, page: Page, constant: Worked) -> None:
        long_run = constant / self.remainder
        part = _variance_part(page, "long-run", long_run)
        part.ask("What is the long-run (unconditional) variance of the shocks?")
        part.called("long-run variance", "unconditional variance")
        part.hint("In the long run, every squared shock and variance has the same expected value.")
        part.step(f"""Put one value $V$ for every variance and squared shock, and solve:
            $V = {long_run:=2}$.""")
        part.trap(CONSTANT_AS_LONG_RUN, constant)
        part.why(f"{constant} is only a floor. On average the other terms add to it.")
        if self.carryover:
            part.trap(NO_CARRYOVER, constant / (self.remainder + self.carryover))
            part.why(f"Take the weight {self.carryover} from 1 as well.")
        part.trap(DEVIATION_FOR_VARIANCE, long_run.sqrt(), "That is the standard deviation.")

    def _variance(self, page: Page, constant: Worked) -> Worked:
        steps = self._path(constant, _squares(self.shocks))
        part = _variance_part(page, "variance", steps[-1])
        part.ask(f"What is the conditional variance for month {self.next}?")
        part.called("conditional variance")
        part.work(len(steps) + (self.mean is not None))
        part.hint("A month's variance is built from what was known at the end of the month before.")
        if self.mean is not None:
            shocks = fmt.listing(f"${fmt.num(shock)}$" for shock in self.shocks)
            part.step(f"Take the mean from each return to get its shock: {shocks}.")
        for time, step in enumerate(steps, self.next + 1 - len(steps)):
            shown = f"{step:=2}" if step is steps[-1] else worked_out(step)
            part.step(rf"For month {time}, $\sigma_{time}^2 = {shown}$.")
        for mistake, value, why in self._slips(constant):
            part.trap(mistake, value, why)
        return briefly(part.answer)

    def _deviation(self, page: Page, constant: Worked, variance: Worked) -> None:
        root = variance.sqrt()
        part = page.number("deviation", root, places=2, percent=True, within=(0, None))
        part.ask(f"What is the conditional standard deviation of the return in month {self.next}?")
        part.called("sigma", "sd", "standard deviation", "volatility")
        part.hint("The mean is constant, so the return varies just as its shock does.")
        part.step(rf"Take the root of the variance: $\sigma_{self.next} = {root:=2}$, in percent.")
        part.trap(DEVIATION_FOR_VARIANCE, variance, "That is the variance. Take its root.")
        part.trap(LONG_RUN_AS_NEXT, (constant / self.remainder).sqrt())
        part.why("That is the long-run figure, which ignores the latest shocks.")
        for mistake, value, why in self._slips(constant):
            part.trap(mistake, value.sqrt(), why)

    def _limit(self, page: Page, constant: Worked, variance: Worked, mean: Decimal) -> None:
        limit = mean - Z * variance.sqrt()
        part = page.number("limit", limit, places=2, percent=True)
        part.ask(f"""Given the past, a shock is normal. What is the lower limit of the 95%
            prediction interval for the return in month {self.next}, using $z = {Z}$?""")
        part.called("limit", "lower limit", "lower bound", "lower")
        part.hint("The interval is centered on the mean, and uses that month's own volatility.")
        part.step(f"Go {Z} standard deviations below the mean: ${limit:=2}$, in percent.")
        part.trap(LONG_RUN_AS_NEXT, mean - Z * (constant / self.remainder).sqrt())
        part.why("That uses the long-run variance, which ignores the latest shocks.")
        part.trap(OFF_CENTER, limit - mean, f"That is for the shock. Add the mean of {mean}.")
        part.trap(
            DEVIATION_FOR_VARIANCE, mean - Z * variance, "Take the root of the variance first."
        )
        for mistake, value, why in self._slips(constant):
            part.trap(mistake, mean - Z * value.sqrt(), why)


def _squares(values: Sequence[Decimal]) -> list[Worked]:
    return [worked(value) ** 2 for value in values]


def _variance_part(page: Page, name: str, key: Worked) -> NumberDraft:
    part = page.number(name, key, places=2, unit="", within=(0, None))
    part.called("variance", "var", "sigma^2", "sigma2")
    return part
