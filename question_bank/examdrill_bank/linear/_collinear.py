"""Regressions on predictors that overlap: their stories, and believable figures."""

from decimal import Decimal
from math import sqrt
from random import Random
from typing import Literal

from examdrill.author import pick
from examdrill_bank.common.businesses import general, health, life, motor
from examdrill_bank.common.businesses.setting import Setting
from examdrill_bank.common.businesses.variables import Variable
from examdrill_bank.linear import _stories as stories
from examdrill_bank.linear._figures import Pair, printed
from examdrill_bank.linear._stories import Story

SettingName = Literal["general", "drivers", "hospitals", "brokers"]
Fit = dict[str, Pair]


def _counts(*variables: Variable) -> tuple[Variable, ...]:
    return tuple(v._replace(words=f"number of {v.words}") for v in variables)


# The first three variables all measure size, and the fourth is only loosely tied to them.
SETTINGS: dict[SettingName, Story] = {
    "general": Setting(
        general.CASES, general.MEASUREMENT, opening="{owner} models a numeric target."
    ),
    "drivers": Setting(
        motor.DRIVERS,
        motor.PREMIUM,
        _counts(motor.MILES, motor.DRIVING_HOURS, motor.TRIPS, motor.HARD_STOPS),
        opening="{owner} models the annual premium, in dollars, that a rival quotes a driver.",
    ),
    "hospitals": Setting(
        health.HOSPITALS,
        health.BILLING.in_units_of(1000),
        _counts(health.BEDS, health.NURSES, health.ADMISSIONS, health.TESTS),
        opening="{owner} models each hospital's annual billing, in thousands of dollars.",
    ),
    "brokers": Setting(
        life.BROKERS,
        life.COMMISSION.in_units_of(1000),
        _counts(life.QUOTES, life.SALES, life.STAFF, life.LAPSES),
        opening="{owner} models each broker's annual commission, in thousands of dollars.",
    ),
}


def direction(variable: Variable) -> int:
    return -1 if variable.name == life.LAPSES.name else 1


def draw_auxiliary(rng: Random, story: Story, limit: int) -> dict[str, Decimal]:
    """Each predictor's R squared on the others, where one common factor is behind them all."""
    tight = rng.sample(range(3), rng.choice([0, 2, 2, 2, 2, 3, 3]))

    def make() -> list[float]:
        shares = [rng.uniform(*((0.95, 0.99) if i in tight else (0.5, 0.76))) for i in range(3)]
        shares.append(rng.uniform(0.1, 0.4))
        odds = [share / (1 - share) for share in shares]
        rest = [sum(odds) - own for own in odds]
        return [share * other / (1 + other) for share, other in zip(shares, rest, strict=True)]

    def is_clear(values: list[float]) -> bool:
        return all(value < 0.76 or 1.2 * limit < 1 / (1 - value) < 35 for value in values)

    values = pick.draw_until(make, is_clear)
    return {v.name: printed(value, 3) for v, value in zip(story.variables, values, strict=True)}


def draw_two_fits(rng: Random, story: Story, rows: int) -> tuple[Decimal, Fit, Fit]:
    """A correlation, the fit on one predictor, and the fit on both."""
    size, twin = rng.sample(story.variables[:3], 2)
    loose, weak, strong = story.variables[3], (-1.1, 1.1), (3, 7)
    (x, z), correlations, spans = rng.choice(
        [
            ((size, twin), (0.955, 0.985), ((-0.9, 1.5), (0.6, 1.6))),
            ((loose, size), (0.45, 0.62), (weak, (6, 9))),
            ((size, loose), (0.3, 0.6), (strong, weak)),
            ((size, loose), (0.25, 0.5), (strong, (3, 5))),
        ]
    )

    def make() -> tuple[Decimal, Fit, Fit]:
        mean, s = stories.draw_scale(rng, story)
        shown = printed(direction(x) * direction(z) * rng.uniform(*correlations), 2)
        r, (tx, tz) = float(shown), (rng.uniform(*span) for span in spans)
        ex, ez = (s / (v.deviation * sqrt((rows - 1) * (1 - r * r))) for v in (x, z))
        bx, bz = direction(x) * tx * ex, direction(z) * tz * ez
        both = stories.coefficient_rows(mean, s, rows, {x: (bx, ex), z: (bz, ez)}, r)
        # Left out, z lends x its own effect, and the rest of that joins the error.
        s *= sqrt((rows - 3 + tz * tz) / (rows - 2))
        slope = bx + bz * r * z.deviation / x.deviation, s / (x.deviation * sqrt(rows - 1))
        return shown, stories.coefficient_rows(mean, s, rows, {x: slope}), both

    def is_clear(fits: tuple[Decimal, Fit, Fit]) -> bool:
        b, error = fits[1][x.name]
        return direction(x) * b > 3 * error and all(map(stories.as_r_prints, fits[1:]))

    return pick.draw_until(make, is_clear)
