"""Models as lists of terms, for the questions that compare them: stories, checks and working."""

import re
from collections.abc import Collection, Iterable, Mapping
from random import Random
from typing import Literal

from examdrill.author import NumberDraft, Table
from examdrill.author import fmt, require, table
from examdrill_bank.common.businesses import general, health, home, hospital, life, motor
from examdrill_bank.common.businesses.setting import Setting
from examdrill_bank.common.businesses.targets import Response
from examdrill_bank.common.mistakes import COUNTED_EVERY_LEVEL, ONE_PER_TERM
from examdrill_bank.common.statistics.likelihood import Levels, coefficients

StudyName = Literal["general", "lapse", "fraud", "readmission", "motor", "visits"]

_TERM = re.compile(r"[A-Za-z][\w.]{0,11}(:[A-Za-z][\w.]{0,11})?", re.ASCII)
_MOST_TERMS = 12
_MOST_LEVELS = 100

STUDIES: dict[StudyName, Setting[Response]] = {
    "general": Setting(
        general.CASES, general.EVENT, opening="{owner} models whether an event happens."
    ),
    "lapse": Setting(
        life.POLICIES,
        life.LAPSE,
        (life.AGE, life.TENURE, life.PREMIUM),
        (life.CHANNEL, life.PRODUCT, life.REGION),
        "{owner} models whether a policy lapses.",
    ),
    "fraud": Setting(
        home.CLAIMS,
        home.PROVEN_FRAUD,
        (home.CLAIMED, home.DELAY, home.TENURE),
        (home.PERIL, home.COVER, home.REGION),
        "{owner} models whether a claim that it investigates proves fraudulent.",
    ),
    "readmission": Setting(
        hospital.PATIENTS,
        hospital.READMISSION,
        (hospital.AGE, hospital.STAY, hospital.DRUGS),
        (hospital.WARD, hospital.PAYER, hospital.ILLNESS),
        "{owner} models whether a patient is readmitted.",
    ),
    "motor": Setting(
        motor.FLEETS,
        motor.FLEET_CLAIM_COUNT,
        (motor.DRIVER_AGE, motor.MILEAGE, motor.POWER),
        (motor.REGION, motor.BODY, motor.USE),
        "{owner} models the number of claims from a fleet in a year.",
    ),
    "visits": Setting(
        health.MEMBERS,
        health.VISITS,
        (health.AGE, health.BMI, health.INCOME),
        (health.PLAN, health.JOB, health.REGION),
        "A health plan models the number of times that a member sees a doctor in a year.",
    ),
}


def numerics(study: Setting[Response]) -> list[str]:
    return [variable.name for variable in study.variables]


def most_levels(study: Setting[Response]) -> Levels:
    return {factor.name: factor.most_levels for factor in study.factors}


def draw_levels(rng: Random, study: Setting[Response], factors: int) -> Levels:
    chosen = rng.sample(list(most_levels(study).items()), factors)
    return {name: rng.randint(max(3, most - 3), most) for name, most in chosen}


def variables(terms: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(name for term in terms for name in term.split(":")))


def require_model(field: str, terms: Collection[str]) -> None:
    """Refuse terms that R could not fit with the usual number of coefficients."""
    require(len(terms) <= _MOST_TERMS, field, f"gives a model with over {_MOST_TERMS} terms")
    for term in terms:
        reason = f"has '{term}', but a term is a name of up to 12 letters, or two joined by a colon"
        require(_TERM.fullmatch(term), field, reason)
        lacking = [name for name in term.split(":") if name not in terms]
        require(not lacking, field, f"gives a model with {term} but not {fmt.listing(lacking)}")
    distinct = {frozenset(term.split(":")) for term in terms}
    require(len(distinct) == len(terms), field, "repeats a term")


def require_levels(levels: Mapping[str, int], terms: Iterable[str]) -> None:
    known = variables(terms)
    for name, count in levels.items():
        require(name in known, "levels", f"has '{name}', which is in no term")
        require(2 <= count <= _MOST_LEVELS, "levels", f"must be from 2 to {_MOST_LEVELS}")


def formula(study: Setting[Response], terms: Iterable[str]) -> str:
    return f"{study.target.name} ~ {' + '.join(terms) or 1}"


def introduction(study: Setting[Response], rows: int | None, family: str = "") -> str:
    kind = family or ("logistic" if study.target.family == "binomial" else "Poisson")
    size = f" on {rows:,} {study.cases}" if rows else ""
    return f"{study.story.removesuffix('.')}, by {kind} regression{size}."


def kinds(terms: Iterable[str], levels: Mapping[str, int]) -> str:
    """A sentence that says what each predictor is."""
    names = variables(terms)
    numeric = [f"`{name}`" for name in names if name not in levels]
    factors = [f"`{name}` ({levels[name]} levels)" for name in names if name in levels]
    facts = [
        f"{fmt.listing(group)} {one if len(group) == 1 else several}"
        for group, one, several in [
            (factors, "is a factor", "are factors"),
            (numeric, "is numeric", "are numeric"),
        ]
        if group
    ]
    return f"Here {'; '.join(facts)}."


def count_table(terms: Iterable[str], levels: Mapping[str, int]) -> Table:
    """The working for each term's number of coefficients."""

    def working(term: str) -> str:
        sizes = [f"({levels[name]} - 1)" if name in levels else "1" for name in term.split(":")]
        product = r" \times ".join(sizes) if len(sizes) > 1 else sizes[0].strip("()")
        return "$1$" if product == "1" else f"${product} = {coefficients(term, levels)}$"

    return table(["Term", "Coefficients"], [[f"`{t}`", working(t)] for t in terms], align="lr")


def trap_miscounts(
    part: NumberDraft, terms: Collection[str], levels: Mapping[str, int], others: int = 0
) -> None:
    """The usual miscounts of the terms' coefficients, each with `others` parameters added."""
    factor = max(variables(terms), key=lambda name: levels.get(name, 0))
    has = f"`{factor}` has {fmt.counted(levels.get(factor, 0), 'level')}"
    padded = {name: count + 1 for name, count in levels.items()}
    part.trap(COUNTED_EVERY_LEVEL, others + sum(coefficients(term, padded) for term in terms))
    part.why(f"{has}, but one is the baseline, which has no coefficient.")
    part.trap(ONE_PER_TERM, others + len(terms))
    part.why(f"{has}, and each but the baseline needs a coefficient.")
