"""A target that is one of a few ordered levels."""

from collections.abc import Iterable
from typing import Literal

from examdrill.author import fmt
from examdrill_bank.common.businesses import general, health, home, lender, motor
from examdrill_bank.common.businesses.setting import Setting
from examdrill_bank.common.businesses.targets import Grade
from examdrill_bank.common.businesses.variables import Variable

SettingName = Literal["general", "injury", "care", "survey", "storm", "arrears"]

MOST_LEVELS = 7

# The first variable tends to raise the level, and the second to lower it.
SETTINGS: dict[SettingName, Setting[Grade]] = {
    "general": Setting(
        general.CASES, general.LEVEL, opening="Each case falls in one of several ordered levels."
    ),
    "injury": Setting(
        motor.CLAIMS,
        motor.INJURY_SEVERITY,
        (motor.METRIC_SPEED, motor.STARS),
        opening="{owner} grades each injury claim by its severity.",
    ),
    "care": Setting(
        health.MEMBERS.read_by("the head of care services"),
        health.NEED_FOR_CARE,
        (health.CONDITIONS, health.ACTIVE_DAYS),
        opening="{owner} grades each member's need for care.",
    ),
    "survey": Setting(
        home.CUSTOMERS,
        home.RATING,
        (home.UPDATES, home.WAIT),
        opening="An insurer asks each customer to rate how a claim was handled.",
    ),
    "storm": Setting(
        home.HOUSES,
        home.DAMAGE_GRADE,
        (home.ROOF_DECADES, home.METRIC_COAST),
        opening="{owner} grades the damage to each house after a storm.",
    ),
    "arrears": Setting(
        lender.LOANS,
        lender.RISK_GRADE,
        (lender.DEBTS, lender.TENURE),
        opening="{owner} grades each loan by its risk at the end of the year.",
    ),
}


def noun(setting: Setting[Grade]) -> str:
    """What has the levels: `rating`."""
    return setting.target.words or setting.target.name


def subject(setting: Setting[Grade]) -> str:
    """`customer's rating`."""
    return f"{setting.case}'s {noun(setting)}"


def introduction(setting: Setting[Grade], levels: int) -> str:
    names, opening = setting.target.names(levels), f"{setting.story} The {noun(setting)} $Y$"
    if names[0].isdigit():
        return f"{opening} runs from level 1 (lowest) to level {levels} (highest)."
    coded = (f"{level} ({name})" for level, name in enumerate(names, 1))
    return f"{opening} is level {fmt.listing(coded, last='or')}."


def worst_rarest(setting: Setting[Grade], counts: Iterable[int]) -> tuple[int, ...]:
    """Numbers of cases, given out to the levels believably. Only a rating is better when higher."""
    return tuple(sorted(counts, reverse=setting.target != home.RATING))


def features_for(setting: Setting[Grade], rising: list[bool]) -> list[Variable]:
    """A feature for each slope's direction, or plain ones where the story has too few."""
    if setting.variables and len(set(rising)) == len(rising):
        return [setting.variables[not rises] for rises in rising]
    return [Variable(f"x{n}", f"feature {n}", range(1, 7)) for n in range(1, len(rising) + 1)]
