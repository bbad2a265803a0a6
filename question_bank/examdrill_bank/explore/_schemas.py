"""Pairs of linked tables, which are written in schemas.toml."""

from functools import cache
from typing import Literal

import msgspec

from examdrill_bank.common.businesses import health, home, motor, pet, workers
from examdrill_bank.common.businesses.records import Records
from examdrill_bank.common.pools import read_pool

SchemaName = Literal["motor", "home", "health", "workers", "pet"]
Grain = Literal["parent", "child"]
ColumnKind = Literal["number", "category", "code", "unstructured"]

RECORDS: dict[SchemaName, Records] = {
    "motor": motor.POLICIES,
    "home": home.HOUSES,
    "health": health.MEMBERS.read_by("the head of pricing"),
    "workers": workers.FIRMS,
    "pet": pet.DOGS,
}


class Schema(msgspec.Struct):
    child: str
    children: str
    premium: tuple[int, int]
    percent: tuple[int, int]
    lags: list[int]
    goals: dict[Grain, str]
    ladder: list[str]
    breaks: list[str]
    trifles: list[str]
    columns: dict[ColumnKind, dict[str, str]]

    @property
    def kinds(self) -> dict[str, ColumnKind]:
        return {name: kind for kind, columns in self.columns.items() for name in columns}


@cache
def schemas() -> dict[SchemaName, Schema]:
    return read_pool("explore/schemas.toml", dict[SchemaName, Schema])
