"""Stories for a model with one numeric predictor and one factor."""

from typing import Literal, NamedTuple

from examdrill.author import Unit

Family = Literal["poisson", "Gamma", "gaussian", "binomial"]
MeanName = Literal["general", "motor", "visits", "injuries", "repairs", "pets", "dental"]
EventName = Literal["general", "lapse", "fraud", "readmission", "arrears"]


class Numeric(NamedTuple):
    """A numeric predictor: its name in R, its meaning, its range and that of a likely slope."""

    name: str
    meaning: str
    unit: str
    span: tuple[int, int]
    slopes: tuple[str, str]

    @property
    def called(self) -> tuple[str, ...]:
        return (self.name, self.name.replace("_", " "), self.meaning)


class Factor(NamedTuple):
    """`levels` run from the lowest risk. `group` names the cases at a level, put for {}."""

    name: str
    levels: tuple[str, ...]
    group: str


class Target(NamedTuple):
    """`outcome` names a mean, or a logistic model's event. `typical` is a range of likely means."""

    name: str
    outcome: str
    family: Family
    typical: tuple[str, str]
    places: int = 3
    unit: Unit = Unit("")

    @property
    def in_unit(self) -> str:
        """What a prompt adds where `outcome` does not say the unit."""
        return ", in dollars" if self.unit.is_money else ""

    @property
    def called(self) -> tuple[str, ...]:
        """The names of a predicted mean."""
        return (self.name, self.outcome, "prediction", "mean", "mu", "E(Y)", "E[Y]")


class Setting(NamedTuple):
    story: str
    case: str
    target: Target
    numeric: Numeric
    factor: Factor


_X = Numeric("x", "the numeric predictor", "unit", (0, 10), ("0.1", "0.5"))
_GROUP = Factor("group", (), "cases in group {}")
_MEMBER_AGE = Numeric("age", "the member's age", "year", (20, 65), ("0.0090", "0.0220"))
_PLAN = Factor("plan", ("Bronze", "Silver", "Gold"), "members on the {} plan")

MEANS: dict[MeanName, Setting] = {
    "general": Setting(
        "An analyst models a positive amount.",
        "case",
        Target("y", "expected amount", "Gamma", ("1", "9")),
        _X,
        _GROUP,
    ),
    "motor": Setting(
        "A motor insurer models the claim frequency of its policies.",
        "policy",
        Target(
            "claims",
            "expected number of claims",
            "poisson",
            ("0.12", "0.30"),
            3,
            Unit("claims per policy"),
        ),
        Numeric("car_age", "the car's age", "year", (1, 16), ("-0.0600", "-0.0250")),
        Factor("region", ("Rural", "Suburban", "Urban"), "policies in the {} region"),
    ),
    "visits": Setting(
        "A health plan models how often its members see a doctor in a year.",
        "member",
        Target(
            "visits",
            "expected number of visits",
            "poisson",
            ("2.0", "4.5"),
            2,
            Unit("visits per member per year"),
        ),
        _MEMBER_AGE,
        _PLAN,
    ),
    "injuries": Setting(
        "An insurer models the yearly number of injuries at the firms that it covers.",
        "firm",
        Target(
            "injuries",
            "expected number of injuries",
            "poisson",
            ("1.5", "4.0"),
            2,
            Unit("injuries per firm per year"),
        ),
        Numeric(
            "overtime", "the weekly overtime per worker", "hour", (1, 14), ("0.0300", "0.0700")
        ),
        Factor("sector", ("Retail", "Farming", "Mining"), "firms in the {} sector"),
    ),
    "repairs": Setting(
        "A motor insurer models the cost of windscreen claims.",
        "claim",
        Target("cost", "expected cost", "Gamma", ("350", "700"), 0, Unit("dollars per claim")),
        Numeric("car_age", "the car's age", "year", (1, 16), ("-0.0550", "-0.0250")),
        Factor("body", ("Sedan", "Van", "Coupe"), "claims on a {}"),
    ),
    "pets": Setting(
        "A pet insurer models the size of vets' bills for dogs.",
        "dog",
        Target("bill", "expected bill", "Gamma", ("300", "650"), 0, Unit("dollars per bill")),
        Numeric("age", "the dog's age", "year", (1, 13), ("0.0350", "0.0750")),
        Factor("breed", ("Beagle", "Poodle", "Mastiff"), "{}s"),
    ),
    "dental": Setting(
        "A dental plan models its members' yearly costs.",
        "member",
        Target(
            "cost",
            "expected yearly cost",
            "Gamma",
            ("300", "650"),
            0,
            Unit("dollars per member per year"),
        ),
        _MEMBER_AGE,
        _PLAN,
    ),
}

EVENTS: dict[EventName, Setting] = {
    "general": Setting(
        "An analyst models whether an event happens.",
        "case",
        Target("y", "the event", "binomial", ("0.2", "0.8")),
        _X,
        _GROUP,
    ),
    "lapse": Setting(
        "A life insurer models whether a policy lapses at renewal.",
        "policy",
        Target("lapse", "a lapse", "binomial", ("0.18", "0.40")),
        Numeric("tenure", "the time in force", "year", (1, 20), ("-0.1400", "-0.0500")),
        Factor("channel", ("Agent", "Broker", "Online"), "policies from the {} channel"),
    ),
    "fraud": Setting(
        "A home insurer models whether a claim that it investigates proves fraudulent.",
        "claim",
        Target("fraud", "fraud", "binomial", ("0.15", "0.35")),
        Numeric("delay", "the delay in reporting", "day", (1, 40), ("0.0300", "0.0700")),
        Factor("peril", ("Storm", "Fire", "Theft"), "{} claims"),
    ),
    "readmission": Setting(
        "A hospital models whether a patient is readmitted within 30 days.",
        "patient",
        Target("readmit", "readmission", "binomial", ("0.15", "0.35")),
        Numeric("stay", "the length of stay", "day", (1, 16), ("0.0600", "0.1600")),
        Factor("ward", ("Surgical", "Medical", "Cardiac"), "patients from the {} ward"),
    ),
    "arrears": Setting(
        "A lender models whether a loan falls into arrears.",
        "loan",
        Target("arrears", "arrears", "binomial", ("0.15", "0.35")),
        Numeric("term", "the loan's term", "month", (12, 60), ("0.0250", "0.0550")),
        Factor("purpose", ("Home", "Car", "Travel"), "{} loans"),
    ),
}
