"""Business settings for unlabelled data."""

from decimal import Decimal
from random import Random
from typing import Literal, NamedTuple

SettingName = Literal["general", "drivers", "hospitals", "brokers", "districts"]


class Variable(NamedTuple):
    """A measurement, named as in R, with its mean and standard deviation."""

    name: str
    words: str
    mean: int
    deviation: int

    def at(self, z: Decimal) -> Decimal:
        return self.mean + z * self.deviation


class Setting(NamedTuple):
    """The first three `variables` move together, and so do the last two.

    `scores` names two ratings on one scale, and `amount` a measure in dollars.
    """

    owner: str
    case: str
    cases: str
    reader: str
    scores: tuple[str, str]
    amount: str
    variables: tuple[Variable, ...] = ()

    def words_for(self, name: str) -> str:
        return {variable.name: variable.words for variable in self.variables}.get(name, name)


SETTINGS: dict[SettingName, Setting] = {
    "general": Setting(
        "An analyst", "case", "cases", "a manager", ("first", "second"), "annual cost"
    ),
    "drivers": Setting(
        "A motor insurer",
        "driver",
        "drivers",
        "the head of pricing",
        ("speed", "braking"),
        "annual premium",
        (
            Variable("miles", "weekly miles", 220, 60),
            Variable("trips", "weekly trips", 18, 4),
            Variable("hours", "weekly hours at the wheel", 9, 2),
            Variable("braking", "hard stops a month", 14, 4),
            Variable("speeding", "speeding alerts a month", 20, 6),
        ),
    ),
    "hospitals": Setting(
        "A health insurer",
        "hospital",
        "hospitals",
        "the network manager",
        ("cost", "quality"),
        "annual billing",
        (
            Variable("beds", "staffed beds", 300, 80),
            Variable("nurses", "full-time nurses", 450, 120),
            Variable("admissions", "weekly admissions", 240, 60),
            Variable("stay", "days in a typical stay", 7, 2),
            Variable("tests", "tests in a typical stay", 16, 4),
        ),
    ),
    "brokers": Setting(
        "A life insurer",
        "broker",
        "brokers",
        "the sales director",
        ("growth", "retention"),
        "annual commission",
        (
            Variable("staff", "full-time staff", 24, 6),
            Variable("quotes", "weekly quotes", 150, 40),
            Variable("sales", "weekly sales", 36, 10),
            Variable("lapses", "lapses per 1,000 policies", 70, 20),
            Variable("complaints", "complaints per 1,000 policies", 12, 4),
        ),
    ),
    "districts": Setting(
        "A home insurer",
        "district",
        "districts",
        "the chief underwriter",
        ("flood", "theft"),
        "average house price",
        (
            Variable("storms", "storms a year", 12, 4),
            Variable("rain", "inches of rain a year", 40, 10),
            Variable("floods", "flood warnings a year", 8, 2),
            Variable("thefts", "thefts per 1,000 homes", 22, 6),
            Variable("vacant", "empty homes per 1,000", 60, 16),
        ),
    ),
}


def draw_setting(rng: Random) -> SettingName:
    return rng.choice([name for name in SETTINGS if name != "general"])
