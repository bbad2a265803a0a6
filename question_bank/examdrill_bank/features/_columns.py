"""Columns of whole numbers, and the mean target at each of their values."""

from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from random import Random
from typing import Literal

from examdrill.author import exact, pick
from examdrill_bank.common.businesses import general, home, hospital, motor, pet, workers
from examdrill_bank.common.businesses.setting import Setting
from examdrill_bank.common.businesses.targets import Amount
from examdrill_bank.common.businesses.variables import Variable

Shape = Literal["steady", "bent", "codes"]
SettingName = Literal[
    "general", "month", "hour", "dogs", "cars", "tenure", "garage", "ward", "office", "clinic"
]


def _numbered(name: str, words: str) -> tuple[Variable]:
    return (Variable(name, words, range(1, 13)),)


VET_BILL = replace(pet.VET_BILL, words="size of a vet's bill")
SETTINGS: dict[SettingName, Setting[Amount]] = {
    "general": Setting(general.CASES, general.TARGET, (general.X,)),
    "month": Setting(home.CLAIMS, home.SETTLING_TIME, _numbered("month", "month of the loss")),
    "hour": Setting(
        motor.REPAIRS,
        motor.REPAIR_COST,
        (Variable("hour", "hour of the accident", range(7, 19)),),
    ),
    "dogs": Setting(pet.DOGS, VET_BILL, (pet.AGE,)),
    "cars": Setting(motor.REPAIRS, motor.REPAIR_COST, (motor.CAR_AGE,)),
    "tenure": Setting(workers.CLAIMS, workers.MEDICAL_COST, (workers.TENURE,)),
    "garage": Setting(motor.REPAIRS, motor.REPAIR_COST, _numbered("garage", "garage's number")),
    "ward": Setting(
        hospital.REHABILITATION_STAYS,
        hospital.REHABILITATION_DAYS,
        _numbered("ward", "ward's number"),
    ),
    "office": Setting(
        home.CLAIMS, home.SETTLING_TIME, _numbered("office", "claims office's number")
    ),
    "clinic": Setting(pet.DOGS, VET_BILL, _numbered("clinic", "clinic's account number")),
}
SUITED: dict[Shape, tuple[SettingName, ...]] = {
    "steady": ("dogs", "cars", "tenure"),
    "bent": ("month", "hour", "dogs", "cars", "tenure"),
    "codes": ("garage", "ward", "office", "clinic"),
}
# The share of the means' variation that a straight line explains. Between these, opinions differ.
BENT, STEADY = Fraction(1, 2), Fraction(9, 10)


def draw_means(rng: Random, name: SettingName, shape: Shape) -> tuple[Decimal, ...]:
    s, count = SETTINGS[name], 12 if name == "month" else rng.randint(7, 12)
    base = rng.randint(*map(int, s.target.typical))

    def make() -> tuple[Decimal, ...]:
        if shape == "codes":
            heights = [rng.randint(0, 50) for _ in range(count)]
        elif shape == "steady":
            heights = [50 * i // (count - 1) for i in range(count)]
            heights = heights if s.numeric.rising else heights[::-1]
        else:
            top = rng.randint(count // 2 - 1, count // 2)
            heights = [50 - 50 * abs(i - top) // (count // 2) for i in range(count)]
            heights = [50 - h for h in heights] if name in ("dogs", "tenure") else heights
        percents = [75 + height + rng.randint(-2, 2) for height in heights]
        return tuple(exact.rounded(Fraction(base * p, 100), int(base < 100)) for p in percents)

    return pick.draw_until(make, lambda m: shape == "steady" or straightness(m) < BENT / 2)


def straightness(means: tuple[Decimal, ...]) -> Fraction:
    """The R squared of a straight line through the means."""
    n = len(means)
    steps, gaps = range(1 - n, n, 2), [n * mean - sum(means) for mean in means]
    along = sum(step * gap for step, gap in zip(steps, gaps, strict=True))
    spreads = sum(step * step for step in steps) * sum(gap * gap for gap in gaps)
    return exact.fraction(along * along) / exact.fraction(spreads)
