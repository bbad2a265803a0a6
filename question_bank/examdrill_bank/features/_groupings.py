"""Factors whose levels come in kinds, and counts and means for some of those levels."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from random import Random
from typing import Literal, NamedTuple

from examdrill.author import exact
from examdrill_bank.common.businesses import general, home, hospital, life, workers
from examdrill_bank.common.businesses.records import Records
from examdrill_bank.common.businesses.targets import Amount, Count, Event

StoryName = Literal["general", "industry", "cause", "channel", "diagnosis"]
# Beside the thin level, a twin is alike in kind and in mean, a relative only in kind, a lookalike
# only in mean, and a stranger in neither.
Role = Literal["twin", "relative", "lookalike", "stranger"]


class Story(NamedTuple):
    """Each of the `kinds` lists four levels, from the lowest risk."""

    records: Records
    target: Amount | Count | Event
    measure: str
    factor: str
    kinds: Mapping[str, str]

    @property
    def is_rate(self) -> bool:
        return isinstance(self.target, Event)

    @property
    def is_money(self) -> bool:
        return isinstance(self.target, Amount) and self.target.unit.is_money


class Row(NamedTuple):
    kind: str
    name: str
    size: int
    mean: Decimal


STORIES: dict[StoryName, Story] = {
    "general": Story(general.CASES, general.TARGET, "mean target", "group", {}),
    "industry": Story(
        workers.CLAIMS,
        workers.MEDICAL_COST,
        "mean cost",
        "industry",
        {
            "Building trade": "Painting Plumbing Masonry Roofing",
            "Retail": "Clothing Grocery Hardware Furniture",
            "Farming": "Poultry Orchard Dairy Ranching",
        },
    ),
    "cause": Story(
        home.CLAIMS,
        home.STORM_DAMAGE,
        "mean cost",
        "cause",
        {
            "Weather": "Snow Lightning Wind Hail",
            "Crime": "Graffiti Vandalism Theft Burglary",
            "Water leak": "Faucet Washer Boiler Sewer",
        },
    ),
    "channel": Story(
        life.POLICIES,
        life.LAPSE.with_typical("0.10", "0.14"),
        "lapse rate",
        "channel",
        {
            "Online": "Website App Email Aggregator",
            "Face to face": "Adviser Agent Branch Broker",
            "Group scheme": "Employer Union Alumni Club",
        },
    ),
    "diagnosis": Story(
        hospital.DISCHARGES,
        hospital.READMISSION.with_typical("0.11", "0.16"),
        "readmission rate",
        "diagnosis",
        {
            "Heart": "Angina Arrhythmia Infarction Cardiomyopathy",
            "Lung": "Asthma Bronchitis Pneumonia Emphysema",
            "Digestive": "Gallstones Ulcer Colitis Cirrhosis",
        },
    ),
}


def draw_levels(
    rng: Random, story: Story, roles: Sequence[Role], small: Role
) -> tuple[str, str, list[Row]]:
    """The thinnest level, the next thinnest (whose role is `small`), and the table's rows."""
    own, *other_kinds = rng.sample(list(story.kinds), len(story.kinds))
    family, is_above = story.kinds[own].split(), rng.random() < 0.5
    relative = family.pop(-1 if is_above else 0)
    rng.shuffle(family)
    outsiders = [(kind, name) for kind in other_kinds for name in story.kinds[kind].split()[1:3]]
    rng.shuffle(outsiders)
    low, high = map(Fraction, story.target.typical)
    base = low + (high - low) * rng.randint(0, 100) / 100
    # A rate needs more rows than a cost before a wide gap is beyond luck.
    least = 250 if story.is_rate else 60

    def row(kind: str, name: str, percent: int, size: int) -> Row:
        mean = base * percent / 100
        if story.is_rate:
            return Row(kind, name, size, exact.rounded(Fraction(100 * round(mean * size), size), 1))
        return Row(kind, name, size, 10 * exact.rounded(mean / 10, 0))

    rows = [row(own, family.pop(), 100, rng.randrange(least, 3 * least // 2, 5))]
    for role in sorted(roles, key=lambda role: role != small):
        times = (2, 3) if len(rows) == 1 else (6, 25)
        size = rng.randrange(times[0] * least, times[1] * least, 10)
        near = 100 + rng.choice((-1, 1)) * rng.randint(3, 6)
        above, below = rng.randint(160, 190), rng.randint(45, 55)
        if role == "twin":
            rows.append(row(own, family.pop(), near, size))
        elif role == "relative":
            rows.append(row(own, relative, above if is_above else below, size))
        else:
            far = rng.choice((rng.randint(135, 160), rng.randint(55, 68)))
            rows.append(row(*outsiders.pop(), near if role == "lookalike" else far, size))
    return rows[0].name, rows[1].name, sorted(rows, key=lambda row: row.name)
