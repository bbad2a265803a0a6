"""Business settings in which the target is a number."""

from random import Random
from typing import Literal, NamedTuple

from examdrill.author import Exact, Unit, money, num, rounded, trimmed

SettingName = Literal["general", "repairs", "stay", "medical", "settlement"]

HUNDREDS, DAYS, UNNAMED = Unit("dollars", scale=100), Unit("days"), Unit("units")
_IN_WORDS = {HUNDREDS: "in hundreds of dollars", DAYS: "in days", UNNAMED: "in the target's units"}


class Setting(NamedTuple):
    """`features` are variables in R. `hindsight` is known only once the target is."""

    story: str
    case: str
    cases: str
    unit: Unit
    reader: str
    features: tuple[str, ...]
    hindsight: str

    @property
    def in_unit(self) -> str:
        return _IN_WORDS[self.unit]

    def amount(self, value: Exact) -> str:
        """A value of the target as a business reader would say it."""
        if self.unit == HUNDREDS:
            return money(100 * value, 0)
        return f"{trimmed(rounded(value, 1))} days" if self.unit == DAYS else num(value, 2)

    def feature_names(self, count: int) -> list[str]:
        if count <= len(self.features):
            return list(self.features[:count])
        return [f"x{place}" for place in range(1, count + 1)]


SETTINGS: dict[SettingName, Setting] = {
    "general": Setting(
        story="An analyst predicts a numeric target.",
        case="case",
        cases="cases",
        unit=UNNAMED,
        reader="a manager",
        features=(),
        hindsight="a figure recorded after the outcome",
    ),
    "repairs": Setting(
        story=(
            "A motor insurer predicts each repair's cost, in hundreds of dollars, when the "
            "accident is reported."
        ),
        case="repair",
        cases="repairs",
        unit=HUNDREDS,
        reader="the claims manager",
        features=("speed", "car_value", "car_age", "mileage", "weight"),
        hindsight="the labour hours on the final bill",
    ),
    "stay": Setting(
        story="A rehabilitation hospital predicts each stay's length, in days, on admission.",
        case="stay",
        cases="stays",
        unit=DAYS,
        reader="the bed manager",
        features=("age", "conditions", "mobility", "bmi", "medicines"),
        hindsight="the number of meals served in the stay",
    ),
    "medical": Setting(
        story=(
            "A health insurer predicts each member's cost for the coming year, in hundreds of "
            "dollars."
        ),
        case="member",
        cases="members",
        unit=HUNDREDS,
        reader="the head of pricing",
        features=("age", "past_visits", "exercise", "bmi", "tenure"),
        hindsight="the number of claims in that coming year",
    ),
    "settlement": Setting(
        story=(
            "A home insurer predicts, when a claim is opened, how many days it will take to settle."
        ),
        case="claim",
        cases="claims",
        unit=DAYS,
        reader="the head of operations",
        features=("estimate", "rooms", "photos", "house_age", "backlog"),
        hindsight="the number of calls made before closing",
    ),
}


def draw_setting(rng: Random) -> SettingName:
    return rng.choice([name for name in SETTINGS if name != "general"])
