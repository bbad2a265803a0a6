"""Business settings in which the target is one of a few ordered levels."""

from random import Random
from typing import Literal, NamedTuple

from examdrill.author import Unit

SettingName = Literal["general", "injury", "care", "survey", "storm", "arrears"]

MOST_LEVELS = 7


class Feature(NamedTuple):
    """`name` is the variable in R, and `step` is what one more of it is called."""

    name: str
    meaning: str
    step: str
    unit: Unit = Unit("")
    usual: range = range(1, 7)


class Setting(NamedTuple):
    """`features` has one that tends to raise the level, then one that tends to lower it."""

    story: str
    case: str
    cases: str
    target: str
    reader: str
    scales: tuple[str, ...]
    features: tuple[Feature, ...] = ()

    def names(self, levels: int) -> list[str]:
        """The levels' names from the lowest, or their numbers if the story has no such scale."""
        fitting = (scale.split() for scale in self.scales if len(scale.split()) == levels)
        return next(fitting, [str(level) for level in range(1, levels + 1)])

    def level(self, level: int, levels: int) -> str:
        """`level 2 (Moderate)`."""
        name = self.names(levels)[level - 1]
        return f"level {level}" if name.isdigit() else f"level {level} ({name})"

    def introduction(self, levels: int) -> str:
        names = self.names(levels)
        if names[0].isdigit():
            return f"{self.story} The level $Y$ runs from 1 (lowest) to {levels} (highest)."
        coded = ", ".join(f"{level} ({name})" for level, name in enumerate(names[:-1], 1))
        return f"{self.story} The level $Y$ is {coded} or {levels} ({names[-1]})."

    def features_for(self, rising: list[bool]) -> list[Feature]:
        """A feature for each slope's direction, or plain ones where the story has too few."""
        if self.features and len(set(rising)) == len(rising):
            return [self.features[not rises] for rises in rising]
        return [
            Feature(f"x{place}", f"feature {place}", f"unit of feature {place}")
            for place in range(1, len(rising) + 1)
        ]


SETTINGS: dict[SettingName, Setting] = {
    "general": Setting(
        story="Each case falls in one of several ordered levels.",
        case="case",
        cases="cases",
        target="level",
        reader="a manager",
        scales=(),
    ),
    "injury": Setting(
        story="A motor insurer grades each injury claim by its severity.",
        case="claim",
        cases="claims",
        target="severity",
        reader="the claims manager",
        scales=(
            "Minor Moderate Severe",
            "Minor Moderate Serious Severe",
            "Minor Moderate Serious Severe Critical",
        ),
        features=(
            Feature(
                "speed",
                "the impact speed in tens of km/h",
                "10 km/h of speed",
                Unit("km/h", scale=10),
                range(2, 9),
            ),
            Feature(
                "stars",
                "the car's safety rating in stars",
                "safety star",
                Unit("stars"),
                range(1, 6),
            ),
        ),
    ),
    "care": Setting(
        story="A health insurer grades each member's need for care.",
        case="member",
        cases="members",
        target="need",
        reader="the head of care services",
        scales=("Low Medium High", "Low Medium High Intense", "Minimal Low Medium High Intense"),
        features=(
            Feature(
                "conditions",
                "the number of chronic conditions",
                "chronic condition",
                Unit("conditions", also=("chronic conditions",)),
            ),
            Feature(
                "exercise",
                "the days of exercise a week",
                "weekly day of exercise",
                Unit("days per week"),
            ),
        ),
    ),
    "survey": Setting(
        story="An insurer asks each customer to rate how a claim was handled.",
        case="customer",
        cases="customers",
        target="rating",
        reader="the head of customer service",
        scales=("Poor Fair Good", "Poor Fair Good Excellent", "Awful Poor Fair Good Excellent"),
        features=(
            Feature(
                "updates",
                "the number of progress updates sent",
                "progress update",
                Unit("updates", also=("progress updates",)),
            ),
            Feature(
                "weeks",
                "the weeks taken to settle",
                "week taken to settle",
                Unit("weeks"),
                range(1, 9),
            ),
        ),
    ),
    "storm": Setting(
        story="A home insurer grades the damage to each house after a storm.",
        case="house",
        cases="houses",
        target="damage",
        reader="the chief underwriter",
        scales=(
            "Light Moderate Heavy",
            "Light Moderate Heavy Total",
            "Trace Light Moderate Heavy Total",
        ),
        features=(
            Feature(
                "roof",
                "the roof's age in decades",
                "decade of roof age",
                Unit("decades"),
                range(1, 6),
            ),
            Feature(
                "inland",
                "the distance from the coast in tens of km",
                "10 km from the coast",
                Unit("km", scale=10),
            ),
        ),
    ),
    "arrears": Setting(
        story="A lender grades each loan by its risk at the end of the year.",
        case="loan",
        cases="loans",
        target="grade",
        reader="the head of credit",
        scales=(
            "Sound Watch Impaired",
            "Sound Watch Weak Impaired",
            "Sound Watch Weak Doubtful Lost",
        ),
        features=(
            Feature("debts", "the borrower's number of other debts", "debt", Unit("debts")),
            Feature(
                "tenure",
                "the borrower's years in the job",
                "year in the job",
                Unit("years"),
                range(1, 9),
            ),
        ),
    ),
}


def draw_setting(rng: Random) -> SettingName:
    return rng.choice([name for name in SETTINGS if name != "general"])
