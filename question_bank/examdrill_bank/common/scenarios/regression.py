"""A model that predicts an amount from several features."""

from decimal import Decimal
from random import Random
from typing import Literal

from examdrill.author import pick
from examdrill_bank.common.businesses import general, health, home, hospital, motor
from examdrill_bank.common.businesses.setting import Setting
from examdrill_bank.common.businesses.targets import Amount
from examdrill_bank.common.businesses.variables import Variable
from examdrill_bank.common.statistics.squared_error import Pair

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
        health.EMPLOYERS,
        health.DRUG_COST.in_units_of(100),
        (
            health.MEAN_AGE,
            health.MEAN_VISITS,
            health.MEAN_EXERCISE,
            health.MEAN_TENURE,
            health.MEAN_BMI,
        ),
        opening="{owner} predicts, for each employer that it covers, the drug cost per member in "
        "the coming year, in hundreds of dollars.",
    ),
    "settlement": Setting(
        home.CLAIMS.read_by("the head of operations"),
        home.SETTLING_TIME,
        (home.ESTIMATE, home.ROOMS, home.PHOTOS, home.HOUSE_AGE, home.BACKLOG),
        opening="{owner} predicts, when a claim is opened, how many days it will take to settle.",
    ),
}
# Where the cases come from, for a test that holds out one source at a time.
SOURCES: dict[SettingName, str] = {
    "repairs": "garage",
    "stay": "ward",
    "medical": "sales region",
    "settlement": "claims office",
}


def features(setting: Setting[Amount], count: int) -> list[Variable]:
    """The story's first variables, or plain ones where it has too few."""
    if count <= len(setting.variables):
        return list(setting.variables[:count])
    return [Variable(f"x{n}", f"feature {n}", range(0)) for n in range(1, count + 1)]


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
        errors = [y - guess for y, guess in pairs]
        if not (min(errors) < 0 < max(errors) and sum(map(abs, errors)) > n):
            return False
        sse, tss = sum(e * e for e in errors), sum((y - centre) ** 2 for y, _ in pairs)
        # An R squared halfway between two roundings would have two right answers.
        return 10 * sse < 9 * tss and 200 * sse % (2 * tss) != tss

    return pick.draw_until(make, is_usable)
