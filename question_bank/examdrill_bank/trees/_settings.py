"""Business settings for trees, each with an amount and an event to predict."""

from random import Random
from typing import Literal, NamedTuple

from examdrill.author import Exact, Unit, money, num, rounded, trimmed

SettingName = Literal["general", "motor", "health", "home", "injury"]

_IN_WORDS = {"<": "below", "<=": "at most", ">": "above", ">=": "at least"}


class Variable(NamedTuple):
    """A predictor, named as in R. `rising` says whether the risk grows with it."""

    name: str
    words: str
    values: range
    rising: bool
    unit: str = ""

    @property
    def meaning(self) -> str:
        return f"{self.words} in {self.unit}" if self.unit else self.words


class Setting(NamedTuple):
    """`event` follows the plural, `cases`. In each pair of `groups` the first is the riskier."""

    owner: str
    case: str
    cases: str
    amount: str
    event: str
    reader: str
    action: str
    groups: tuple[tuple[str, str], ...] = (("Left", "Right"),) * 4
    variables: tuple[Variable, ...] = ()
    in_thousands: bool = True

    @property
    def in_unit(self) -> str:
        """A clause to end a sentence with."""
        return ", in thousands of dollars" if self.in_thousands else ""

    @property
    def unit(self) -> Unit:
        return Unit("dollars", scale=1000) if self.in_thousands else Unit("")

    def spoken(self, amount: Exact) -> str:
        """An amount as one would say it to a manager."""
        return money(1000 * rounded(amount, 1), 0) if self.in_thousands else num(amount, 2)

    def variable(self, name: str) -> Variable:
        """A predictor that the story does not have goes by its name."""
        unknown = Variable(name, name, range(0), rising=True)
        return next((v for v in self.variables if v.name == name), unknown)

    def condition(self, name: str, rule: str, threshold: Exact) -> str:
        """A test as one would say it to a manager."""
        variable = self.variable(name)
        unit = variable.unit.removesuffix("s") if threshold == 1 else variable.unit
        return f"the {variable.words} is {_IN_WORDS[rule]} {trimmed(threshold)} {unit}".rstrip()


SETTINGS: dict[SettingName, Setting] = {
    "general": Setting(
        owner="An analyst",
        case="case",
        cases="cases",
        amount="target",
        event="have the event",
        reader="a manager",
        action="a closer look",
        in_thousands=False,
    ),
    "motor": Setting(
        owner="A motor insurer",
        case="claim",
        cases="claims",
        amount="repair cost",
        event="overrun their first estimate",
        reader="the claims manager",
        action="an engineer's inspection",
        groups=(("Towed", "Not towed"), ("Electric", "Not electric"), ("Night", "Day")),
        variables=(
            Variable("speed", "speed at impact", range(10, 65, 5), True, "mph"),
            Variable("car_age", "car's age", range(1, 13), False, "years"),
            Variable("panels", "number of damaged panels", range(1, 9), True),
        ),
    ),
    "health": Setting(
        owner="A health insurer",
        case="member",
        cases="members",
        amount="annual cost",
        event="need a hospital stay",
        reader="the head of care management",
        action="a nurse's call",
        groups=(("Smoker", "Non-smoker"), ("Diabetic", "Not diabetic"), ("Retired", "Working")),
        variables=(
            Variable("age", "age", range(25, 80, 5), True),
            Variable("bmi", "body mass index", range(20, 39, 2), True),
            Variable("exercise", "weekly exercise", range(9), False, "hours"),
        ),
    ),
    "home": Setting(
        owner="A home insurer",
        case="claim",
        cases="claims",
        amount="storm damage",
        event="need a contractor",
        reader="the head of property claims",
        action="an early site visit",
        groups=(("Coastal", "Inland"), ("Timber", "Brick"), ("Flat roof", "Pitched roof")),
        variables=(
            Variable("roof_age", "roof's age", range(2, 26, 2), True, "years"),
            Variable("wind", "wind speed", range(40, 95, 5), True, "mph"),
            Variable("coast", "distance from the coast", range(5, 55, 5), False, "miles"),
        ),
    ),
    "injury": Setting(
        owner="A workers' compensation insurer",
        case="claim",
        cases="claims",
        amount="medical cost",
        event="stay open for a year",
        reader="the claims director",
        action="a senior adjuster",
        groups=(("Lawyer", "No lawyer"), ("Surgery", "No surgery"), ("Manual job", "Office job")),
        variables=(
            Variable("age", "worker's age", range(20, 70, 5), True),
            Variable("delay", "reporting delay", range(2, 22, 2), True, "days"),
            Variable("tenure", "time in the job", range(1, 13), False, "years"),
        ),
    ),
}


def draw_setting(rng: Random) -> SettingName:
    return rng.choice([name for name in SETTINGS if name != "general"])
