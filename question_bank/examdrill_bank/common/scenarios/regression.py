"""A model that predicts an amount from several features."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise
from random import Random
from typing import Literal

from examdrill.author import exact, pick
from examdrill_bank.common.businesses import general, health, home, hospital, motor
from examdrill_bank.common.businesses.setting import Setting
from examdrill_bank.common.businesses.targets import Amount
from examdrill_bank.common.statistics.penalties import elastic_net
from examdrill_bank.common.statistics.squared_error import Pair, Sums

SettingName = Literal["general", "repairs", "stay", "medical", "settlement"]

Slopes = tuple[Decimal, ...]
# Slopes on standardised features, and the residual sum of squares that they leave.
Fit = tuple[Slopes, Decimal]

SETTINGS: dict[SettingName, Setting[Amount]] = {
    "general": Setting(
        general.CASES, general.MEASUREMENT, opening="{owner} predicts a numeric target."
    ),
    "repairs": Setting(
        motor.REPAIRS,
        motor.REPAIR_COST.in_units_of(100),
        (motor.SPEED, motor.CAR_VALUE, motor.CAR_AGE, motor.MILEAGE, motor.WEIGHT),
        opening="{owner} predicts each repair's cost, in hundreds of dollars, when the accident is "
        "reported.",
    ),
    "stay": Setting(
        hospital.REHABILITATION_STAYS,
        hospital.REHABILITATION_DAYS,
        (hospital.AGE, hospital.CONDITIONS, hospital.MOBILITY, hospital.BMI, hospital.MEDICINES),
        opening="{owner} predicts each stay's length, in days, on admission.",
    ),
    "medical": Setting(
        health.MEMBERS.read_by("the head of pricing"),
        health.ANNUAL_COST.in_units_of(100),
        (health.AGE, health.PAST_VISITS, health.EXERCISE, health.BMI, health.TENURE),
        opening="{owner} predicts each member's cost for the coming year, in hundreds of dollars.",
    ),
    "settlement": Setting(
        home.CLAIMS.read_by("the head of operations"),
        home.SETTLING_TIME,
        (home.ESTIMATE, home.ROOMS, home.PHOTOS, home.HOUSE_AGE, home.BACKLOG),
        opening="{owner} predicts, when a claim is opened, how many days it will take to settle.",
    ),
}


def feature_names(setting: Setting[Amount], count: int) -> list[str]:
    """The story's first variables, or plain ones where it has too few."""
    if count <= len(setting.variables):
        return [variable.name for variable in setting.variables[:count]]
    return [f"x{place}" for place in range(1, count + 1)]


def draw_predictions(rng: Random, n: int, centre: int, spread: int) -> list[Pair]:
    """Whole actual values with this mean, and predictions that err on both sides of them."""

    def make() -> list[Pair]:
        # A whole mean keeps the squared deviations whole.
        gaps = rng.choices(range(-spread, spread + 1), k=n)
        while excess := sum(gaps):
            index = rng.randrange(n)
            gaps[index] = max(-spread, min(gaps[index] - excess, spread))
        return [(Decimal(centre + gap), Decimal(centre + gap + rng.randint(-5, 5))) for gap in gaps]

    def is_usable(pairs: list[Pair]) -> bool:
        sums, errors = Sums.of(pairs), [y - guess for y, guess in pairs]
        if not (min(errors) < 0 < max(errors) and sums.mae > 1 and 10 * sums.sse < 9 * sums.tss):
            return False
        # An R squared halfway between two roundings would have two right answers.
        return (200 * sums.r_squared) % 2 != 1

    return pick.draw_until(make, is_usable)


def draw_signs(rng: Random) -> list[int]:
    """In every story two features raise the target, the third lowers it, and a fourth may."""
    return [1, 1, -1, rng.choice([1, -1])]


def draw_slopes(rng: Random, signs: Sequence[int]) -> Slopes:
    return tuple(sign * rng.choice(pick.grid("0.2", "3.0", "0.1")) for sign in signs)


def draw_rivals(
    rng: Random, signs: Sequence[int], floor: int, weight: Decimal, alpha: Decimal
) -> list[Fit]:
    """Three candidates in which a closer fit costs a larger penalty; any of them may win."""
    best = rng.choice([0, 1, 1, 2])

    def penalty(slopes: Slopes) -> Decimal:
        return weight * elastic_net(slopes, alpha)

    def make() -> list[Fit]:
        rivals = sorted((draw_slopes(rng, signs) for _ in range(3)), key=penalty, reverse=True)
        totals = [floor + (0 if place == best else rng.randint(2, 9)) for place in range(3)]
        return [
            (slopes, exact.rounded(total - penalty(slopes), 0) + 200)
            for slopes, total in zip(rivals, totals, strict=True)
        ]

    def trades(fits: list[Fit]) -> bool:
        steps = pairwise(fits)
        return all(r < s and penalty(a) - penalty(b) >= weight / 2 for (a, r), (b, s) in steps)

    fits = pick.draw_until(make, trades)
    rng.shuffle(fits)
    return fits


def draw_three_methods(rng: Random, signs: Sequence[int], floor: int) -> list[Fit]:
    """Least squares, ridge and the lasso on the same data, in any order."""

    def is_varied(slopes: Slopes) -> bool:
        sizes = sorted(map(abs, slopes))
        return sizes[0] < 1 and sizes[2] > Decimal("1.5")

    def rss(slopes: Slopes) -> Decimal:
        shrinkage = sum((a - b) ** 2 for a, b in zip(slopes, full, strict=True))
        return floor + exact.rounded(40 * shrinkage, 0)

    full = pick.draw_until(lambda: draw_slopes(rng, signs), is_varied)
    # With uncorrelated features, ridge scales every slope and the lasso takes a slice off.
    keep, cut = rng.choice(pick.grid("0.6", "0.8", "0.1")), min(map(abs, full)) + Decimal("0.1")
    ridge = tuple(exact.rounded(keep * b, 1) for b in full)
    lasso = tuple(b - max(-cut, min(b, cut)) for b in full)
    return [(slopes, rss(slopes)) for slopes in rng.sample([full, ridge, lasso], 3)]
