"""A model that predicts an amount from several features."""

from typing import Literal

from examdrill_bank.common.businesses import general, health, home, hospital, motor
from examdrill_bank.common.businesses.setting import Setting
from examdrill_bank.common.businesses.targets import Amount

SettingName = Literal["general", "repairs", "stay", "medical", "settlement"]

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
