"""A count that a business records at regular times."""

from collections.abc import Sequence
from decimal import Decimal
from random import Random
from typing import Literal, NamedTuple

from examdrill.author import Table
from examdrill.author import fmt, require, table
from examdrill_bank.common.businesses import general, home, hospital, lender, life, motor
from examdrill_bank.common.businesses.records import Business

MOST_VALUES = 40
_COLUMNS = 8


class Series(NamedTuple):
    """A `stock` is counted at the end of a period, and a `flow` during it."""

    business: Business
    unit: str
    stock: str
    flow: str
    typical: range

    def story(self, kind: Literal["stock", "flow"], period: str = "month") -> str:
        when = f"{self.stock} at the end of" if kind == "stock" else f"{self.flow} in"
        return f"{self.business.owner} records $y_t$, the {when} {period} $t$."


SeriesName = Literal["general", "motor", "home", "life", "lender", "hospital"]
SERIES: dict[SeriesName, Series] = {
    "general": Series(
        general.CASES.business, "units", "value of a series", "value of a series", range(0)
    ),
    "motor": Series(
        motor.INSURER,
        "claims",
        "number of claims that are open",
        "number of claims reported",
        range(350, 700),
    ),
    "home": Series(
        home.INSURER,
        "repairs",
        "number of repairs in progress",
        "number of repairs completed",
        range(250, 500),
    ),
    "life": Series(
        life.INSURER,
        "applications",
        "number of applications awaiting a decision",
        "number of applications received",
        range(300, 600),
    ),
    "lender": Series(
        lender.LOANS.business,
        "loans",
        "number of loans in arrears",
        "number of loans repaid early",
        range(250, 600),
    ),
    "hospital": Series(
        hospital.HOSPITAL,
        "patients",
        "number of patients waiting for surgery",
        "number of patients admitted",
        range(300, 650),
    ),
}


def draw_series(rng: Random) -> tuple[SeriesName, int]:
    """A story, and a believable level for it."""
    name = rng.choice([name for name in SERIES if name != "general"])
    return name, rng.choice(SERIES[name].typical)


def require_values(values: Sequence[Decimal], least: int, field: str = "values") -> None:
    require(least <= len(values) <= MOST_VALUES, field, f"needs {least} to {MOST_VALUES} values")


def require_horizon(horizon: int, most: int = 24) -> None:
    require(1 <= horizon <= most, "horizon", f"must be from 1 to {most}")


def series_tables(values: Sequence[Decimal], first: int = 1) -> list[Table]:
    """The values under their times, in as many tables as the page's width needs."""
    rows = [(start, values[start : start + _COLUMNS]) for start in range(0, len(values), _COLUMNS)]
    return [
        table(
            ["$t$", *(str(first + start + at) for at in range(len(row)))],
            [["$y_t$", *map(fmt.grouped, row)]],
        )
        for start, row in rows
    ]
