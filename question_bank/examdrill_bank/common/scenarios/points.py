"""Cases with two scores each, to be clustered."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from decimal import Decimal
from typing import Literal

from examdrill.author import Block, require, require_names, table
from examdrill_bank.common.businesses import general, health, home, life, motor
from examdrill_bank.common.businesses.setting import Setting
from examdrill_bank.common.businesses.targets import Amount

SettingName = Literal["general", "drivers", "hospitals", "brokers", "districts"]

Points = dict[str, tuple[Decimal, Decimal]]
Matrix = dict[str, tuple[Decimal, ...]]

# No clustering sees the target: it is a measure in dollars, on a far larger scale than the scores.
SETTINGS: dict[SettingName, Setting[Amount]] = {
    "general": Setting(general.CASES, general.ANNUAL_COST, general.SCORES),
    "drivers": Setting(motor.DRIVERS, motor.PREMIUM, motor.DRIVER_SCORES),
    "hospitals": Setting(health.HOSPITALS, health.BILLING, health.HOSPITAL_SCORES),
    "brokers": Setting(life.BROKERS, life.COMMISSION, life.BROKER_SCORES),
    "districts": Setting(home.DISTRICTS, home.HOUSE_PRICE, home.DISTRICT_SCORES),
}


def require_cases(field: str, cases: Mapping[str, object]) -> None:
    require(2 <= len(cases) <= 8, field, "needs 2 to 8 cases")
    require_names(field, cases)
    require(max(map(len, cases)) <= 6, field, "may have names of at most 6 characters")


def require_partition(clusters: Sequence[Sequence[str]], names: Collection[str]) -> None:
    require(
        2 <= len(clusters) <= 5 and all(clusters), "clusters", "needs 2 to 5, none of them empty"
    )
    listed = sorted(name for cluster in clusters for name in cluster)
    require(listed == sorted(names), "clusters", "must name every case exactly once")


def braced(cluster: Iterable[str]) -> str:
    return "{" + ", ".join(cluster) + "}"


def rated(setting: Setting[Amount], count: int) -> str:
    first, second = setting.variables
    return (
        f"{setting.owner} clusters {count} {setting.cases} by two scores: {first.subject}, $x$, "
        f"and {second.subject}, $y$."
    )


def point_table(setting: Setting[Amount], points: Points) -> Block:
    xs, ys = zip(*points.values(), strict=True)
    return table([setting.case.title(), *points], [["$x$", *xs], ["$y$", *ys]])
