"""The pools of `frame-the-problem`: situations.toml, requests.toml and readiness.toml."""

from functools import cache
from typing import Literal

import msgspec

from examdrill_bank.common.businesses import health, home, hospital, lender, life, motor, pet
from examdrill_bank.common.businesses import workers
from examdrill_bank.common.businesses.records import Business
from examdrill_bank.common.pools import read_pool

BUSINESSES: dict[str, Business] = {
    "life": life.INSURER,
    "motor": motor.INSURER,
    "home": home.INSURER,
    "health": health.INSURER,
    "hospital": hospital.HOSPITAL,
    "lender": lender.LOANS.business,
    "pet": pet.DOGS.business,
    "workers": workers.INSURER,
}

Analytics = Literal["descriptive", "predictive", "prescriptive"]
# What a project predicts, or, for the last two, what it looks for when it has no target.
Sort = Literal["amount", "count", "binary", "coded", "groups", "summary"]
ConditionName = Literal["outcome", "timing", "action", "permission"]
# The right option, and then three wrong ones in the order that situations.toml states.
Options = tuple[str, str, str, str]


class Situation(msgspec.Struct):
    business: str
    client: str
    note: str
    moment: str
    action: str
    outcome: str
    targets: Options
    units: Options
    measures: Options


class Wants(msgspec.Struct):
    requests: dict[Analytics, list[str]]
    projects: dict[Sort, list[str]]


class Condition(msgspec.Struct):
    met: tuple[str, str]
    unmet: tuple[str, str]
    step: str
    needless: str
    fault: str
    risk: str
    remedy: str


@cache
def situations() -> dict[str, Situation]:
    return read_pool("framing/situations.toml", dict[str, Situation])


@cache
def wants() -> dict[str, Wants]:
    return read_pool("framing/requests.toml", dict[str, Wants])


@cache
def conditions() -> dict[ConditionName, Condition]:
    return read_pool("framing/readiness.toml", dict[ConditionName, Condition])
