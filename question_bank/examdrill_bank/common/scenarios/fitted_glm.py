"""A fitted GLM with one numeric predictor and one factor."""

from collections.abc import Callable, Mapping
from decimal import Decimal
from fractions import Fraction
from functools import cache, cached_property
from itertools import accumulate
from math import exp
from random import Random
from typing import NamedTuple, TypedDict

from examdrill.author import Code, Misconception, Question, Worked
from examdrill.author import exact, fmt, given, pick, require, worked
from examdrill_bank.common.businesses import general
from examdrill_bank.common.businesses.setting import Setting
from examdrill_bank.common.businesses.targets import Family, Response
from examdrill_bank.common.printouts.glm import summary
from examdrill_bank.common.statistics.goodness_of_fit import Goodness, implied_goodness
from examdrill_bank.common.statistics.multipliers import Term

OMITTED_LEVEL = Misconception("omitted-level", "Leaving out the level's coefficient")
BASELINE_COEFFICIENT = Misconception("baseline-coefficient", "Giving the baseline a coefficient")
OMITTED_INTERCEPT = Misconception("omitted-intercept", "Leaving out the intercept")

PLACES = 4
_MOST_LEVELS = 12
_LONGEST_NAME = 20
# Three such terms still have an exponential that fits a page.
_LARGEST_LOG = 20


class Slip(NamedTuple):
    """A mistake in building the linear predictor, and the value that it leads to."""

    misconception: Misconception
    eta: Worked
    why: str


class FittedModel(Question):
    """The coefficients, and one case to predict for."""

    intercept: Decimal = given(
        "The intercept, plus the terms of any predictors but one numeric one and one factor. With "
        f"a log or logit link, no term may be above {_LARGEST_LOG} in size."
    )
    slope: Decimal = given("The coefficient of the numeric predictor.")
    value: Decimal = given("The numeric predictor's value for the case to predict.")
    effects: dict[str, Decimal] | None = given(
        'The coefficient of each level of a factor but its baseline, as in {"Urban": 0.25}: up to '
        f"{_MOST_LEVELS - 1}, with names of up to {_LONGEST_NAME} characters.",
        default=None,
    )
    baseline: str = given("The name of the factor's baseline level.", default="Base")
    group: str | None = given("The case's level; by default the first in effects.", default=None)
    errors: tuple[Decimal, ...] | None = given(
        "The standard errors: the intercept's, the slope's, then the other rows'. Only a story "
        "other than 'general' adds deviances and an AIC to suit them, and p-values for t.",
        default=None,
        cosmetic=True,
    )

    @property
    def context(self) -> Setting[Response]:
        raise NotImplementedError

    @property
    def shifts(self) -> dict[str, Decimal]:
        """What each level adds to the linear predictor, starting with the baseline."""
        return {self.baseline: Decimal(0), **(self.effects or {})}

    @property
    def level(self) -> str:
        return self.group or next(iter(self.effects or self.shifts))

    @property
    def contrasted(self) -> list[str]:
        """The levels other than the baseline, starting with the case's own."""
        return sorted(self.effects or (), key=lambda level: level != self.level)

    @property
    def estimates(self) -> dict[str, Decimal]:
        """The coefficients, by their names in R."""
        return {
            "(Intercept)": self.intercept,
            self.context.numeric.name: self.slope,
            **{self.dummy(level): effect for level, effect in (self.effects or {}).items()},
        }

    @cached_property
    def eta(self) -> Worked:
        """The case's linear predictor."""
        return self.eta_at(self.value, self.level)

    @property
    def eta_terms(self) -> list[Term]:
        return [(self.intercept, 1), (self.slope, self.value), (self.shifts[self.level], 1)]

    def validate(self) -> None:
        effects = self.effects or {}
        require(len(effects) < _MOST_LEVELS, "effects", f"must have under {_MOST_LEVELS} levels")
        too_long = f"may have at most {_LONGEST_NAME} characters in a name"
        require(all(len(level) <= _LONGEST_NAME for level in effects), "effects", too_long)
        require(len(self.baseline) <= _LONGEST_NAME, "baseline", too_long)
        require(self.baseline not in effects, "baseline", "must not be among the effects")
        levels = fmt.listing(self.shifts, last="or")
        require(self.level in self.shifts, "group", f"must be {levels}")
        if self.errors is not None:
            rows = len(self.estimates)
            require(len(self.errors) == rows, "errors", f"needs {rows} entries, one for each row")
            require(min(self.errors) > 0, "errors", "must be positive")

    def require_log_scale(self, increase: int | None = None) -> None:
        """Refuse coefficients whose exponentials would be absurd."""
        require_modest("intercept", self.intercept)
        require_modest("slope", self.slope)
        require_modest("value", self.slope * self.value)
        require_modest("effects", *self.shifts.values())
        if increase is not None:
            require(increase > 0, "increase", "must be positive")
            require_modest("increase", self.slope * increase)

    def eta_at(self, value: Decimal | int, level: str) -> Worked:
        eta = self.intercept + worked(self.slope) * value
        return eta if level == self.baseline else eta + self.shifts[level]

    def dummy(self, level: str) -> str:
        return self.context.factor.name + level

    def those(self, level: str) -> str:
        """The cases at a level, in a business reader's words."""
        return self.context.factor.group.format(level)

    def predictors(self) -> str:
        numeric, factor = self.context.numeric, self.context.factor
        meaning = numeric.meaning if numeric.stated_unit else "numeric"
        first = f"The predictor `{numeric.name}` is {meaning}"
        if not self.effects:
            return f"{first}."
        return f"""{first}, and `{factor.name}` has the levels {fmt.listing(sorted(self.shifts))}.
            Its baseline was set by hand, so it need not be the first of these."""

    def profile(self, value: Decimal, level: str) -> str:
        """What follows "a case with"."""
        first = f"`{self.context.numeric.name}` = {fmt.num(value)}"
        return f"{first} and `{self.context.factor.name}` = {level}" if self.effects else first

    def case(self) -> str:
        return f"a {self.context.case} with {self.profile(self.value, self.level)}"

    def summary(self, family: Family, link: str, operator: str = "+") -> Code:
        """R's summary of the model, whose formula joins the predictors with `operator`."""
        setting = self.context
        factor = f" {operator} {setting.factor.name}" if self.effects else ""
        formula = f"{setting.target.name} ~ {setting.numeric.name}{factor}"
        fit = self._goodness(family, slopes=len(self.shifts) if operator == "*" else 1)
        return summary(formula, family, link, self.estimates, self.errors, fit)

    def eta_step(self) -> str:
        working = rf"$\eta = {self.eta:=}$"
        if self.effects and self.level == self.baseline:
            return f"{self.level} is the baseline, so it adds nothing: {working}."
        return f"Add up the terms that apply: {working}."

    def slips(self) -> list[Slip]:
        eta, level = self.eta, self.level
        why = f"Every {self.context.case} starts from the intercept, {fmt.num(self.intercept)}."
        slips = [Slip(OMITTED_INTERCEPT, eta - self.intercept, why)]
        if level != self.baseline:
            why = f"That is for {self.baseline}, the baseline. Add `{self.dummy(level)}` too."
            return [Slip(OMITTED_LEVEL, eta - self.shifts[level], why), *slips]
        if self.effects:
            other = self.contrasted[0]
            why = f"`{self.dummy(other)}` applies only to {other}. The baseline adds nothing."
            return [Slip(BASELINE_COEFFICIENT, eta + self.shifts[other], why), *slips]
        return slips

    def _goodness(self, family: Family, slopes: int) -> Goodness | None:
        """That of the data which `draw_errors` supposes, if the values suit the story."""
        if self.errors is None or self.context.records is general.CASES:
            return None
        low, high = self.context.numeric.span
        ends = [[float(self.eta_at(x, level).value) for x in (low, high)] for level in self.shifts]
        means = [a + (b - a) * eighths / 8 for a, b in ends for eighths in (1, 3, 5, 7)]
        if family != "gaussian":
            means = [exp(min(eta, _LARGEST_LOG)) for eta in means]
        if family == "binomial":
            means = [odds / (1 + odds) for odds in means]
        least, most = map(float, self.context.target.typical)
        if not least / 20 < min(means) <= max(means) < 20 * most:
            return None
        information = slopes * 12 / float(self.errors[1] * (high - low)) ** 2
        spreads = (0.25, 0.4) if family == "gaussian" else (0.5, 0.8)
        spread = Random(str(self.errors)).uniform(*spreads)
        return implied_goodness(family, means, information, len(self.estimates), spread)


def require_modest(field: str, *terms: Decimal) -> None:
    require(
        all(abs(term) <= _LARGEST_LOG for term in terms),
        field,
        f"must not move the linear predictor by more than {_LARGEST_LOG}",
    )


class ModelFields(TypedDict):
    """Values for the fields of a FittedModel, but for its standard errors."""

    intercept: Decimal
    slope: Decimal
    value: Decimal
    effects: dict[str, Decimal]
    baseline: str
    group: str


class Fit(ModelFields):
    errors: tuple[Decimal, ...]


def draw_between(rng: Random, ends: tuple[str, str], step: str = "0.0001") -> Decimal:
    return rng.choice(pick.grid(*ends, step))


def draw_value(rng: Random, setting: Setting[Response]) -> Decimal:
    low, high = setting.numeric.span
    return Decimal(rng.randint(max(low, 2), high))


def draw_fit(
    rng: Random,
    setting: Setting[Response],
    link: Callable[[Decimal], Fraction],
    at_baseline: float = 0,
) -> Fit:
    """A model whose predictions are typical. `at_baseline` is the chance of a baseline case."""
    levels = setting.factor.levels
    gaps = ("0.2000", "0.6000") if setting.target.family == "binomial" else ("0.1500", "0.3800")
    risks = accumulate(draw_between(rng, gaps) for _ in levels)
    risk = dict(zip(levels, risks, strict=True))
    baseline = rng.choice(levels)
    effects = {level: risk[level] - risk[baseline] for level in sorted(levels) if level != baseline}
    slope = draw_between(rng, setting.target.slopes[setting.numeric])
    typical = link(draw_between(rng, setting.target.typical, "0.01"))
    added = exact.mean([0, *effects.values()]) + exact.mean(setting.numeric.span) * Fraction(slope)
    sizes = {"slope": slope, "effect": min(map(abs, effects.values()))}
    return Fit(
        intercept=exact.rounded(typical - added, PLACES),
        slope=slope,
        value=draw_value(rng, setting),
        effects=effects,
        baseline=baseline,
        group=baseline if rng.random() < at_baseline else rng.choice(list(effects)),
        errors=draw_errors(rng, setting, ["intercept", "slope", *["effect"] * len(effects)], sizes),
    )


def draw_errors(
    rng: Random,
    setting: Setting[Response],
    rows: list[str],
    sizes: Mapping[str, Decimal],
    places: int = PLACES,
) -> tuple[Decimal, ...]:
    """Standard errors for rows of these kinds, small enough to make `sizes` significant.

    Their proportions are those of information spread evenly over the levels and the predictor.
    """
    shape = _error_shape(*setting.numeric.span, rows.count("effect") + 1, "interaction" in rows)
    least_z = Fraction(draw_between(rng, ("2.4", "4.0"), "0.1"))
    scale = min(abs(Fraction(size)) / shape[kind] for kind, size in sizes.items()) / least_z
    usual = {kind: scale * shape[kind] / 100 for kind in set(rows)}
    return tuple(exact.rounded(usual[kind] * rng.randint(95, 105), places) for kind in rows)


@cache
def _error_shape(low: int, high: int, levels: int, interacts: bool) -> dict[str, Fraction]:
    spread, centre = (high - low) / exact.sqrt(12), Fraction(low + high, 2)
    slope = 1 / (spread * exact.sqrt(1 if interacts else levels))
    intercept = exact.sqrt(1 + (centre * slope) ** 2)
    shape = {
        "intercept": intercept,
        "slope": slope,
        "effect": exact.sqrt(2) * (intercept if interacts else 1),
        "interaction": exact.sqrt(2) * slope,
    }
    # Short fractions are much quicker, and far finer than a printed error.
    return {kind: size.limit_denominator(10**12) for kind, size in shape.items()}
