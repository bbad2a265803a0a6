"""A model that predicts an amount from several features."""

from decimal import Decimal
from random import Random
from typing import Literal

from examdrill.author import pick
from examdrill_bank.common.businesses import general, health, home, hospital, motor
from examdrill_bank.common.businesses.setting import Setting
from examdrill_bank.common.businesses.targets import Amount
from examdrill_bank.common.statistics.squared_error import Pair, Sums

SettingName = Literal["general", "repairs", "stay", "medical", "settlement"]

# Two features raise the target, the third lowers it, and the fourth could do either.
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
