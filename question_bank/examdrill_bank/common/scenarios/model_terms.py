"""Models as lists of terms, for the questions that compare them: stories, checks and working."""

import re
from collections.abc import Collection, Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from random import Random
from typing import Any, Literal

from examdrill.author import NumberDraft, Table
from examdrill.author import exact, fmt, given, require, table
from examdrill_bank.common.businesses import general, health, home, hospital, life, motor
from examdrill_bank.common.businesses.setting import Setting
from examdrill_bank.common.businesses.targets import Family, Response
from examdrill_bank.common.mistakes import COUNTED_EVERY_LEVEL, ONE_PER_TERM
from examdrill_bank.common.statistics.likelihood import Levels, coefficients

StudyName = Literal[
    "general", "lapse", "fraud", "readmission", "motor", "visits", "repairs", "costs", "stays"
]

_TERM = re.compile(r"[A-Za-z][\w.]{0,19}(:[A-Za-z][\w.]{0,19})?", re.ASCII)
_MOST_TERMS = 20
_MOST_LEVELS = 100

TERM_LIMITS = (
    f"A model has up to {_MOST_TERMS} terms, each a name of up to 20 letters, digits, dots and "
    "underscores, or two of its other terms joined by a colon."
)
# The families whose dispersion is estimated, and is not 1.
DISPERSED = ("Gamma", "gaussian")
REGRESSIONS: dict[Family | None, str] = {
    "binomial": "logistic regression",
    "poisson": "Poisson regression",
    "Gamma": "gamma regression",
    "gaussian": "linear regression with normal errors",
    None: "a GLM",
}

STUDIES: dict[StudyName, Setting[Response]] = {
    "general": Setting(general.CASES, general.EVENT, opening="{owner} models a target, `y`."),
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
    "repairs": Setting(
        motor.REPAIRS,
        motor.REPAIR_COST,
        (motor.CAR_AGE, motor.SPEED, motor.PANELS),
        (motor.REGION, motor.BODY, motor.USE),
        "{owner} models the cost of a repair.",
    ),
    "costs": Setting(
        health.MEMBERS,
        health.ANNUAL_COST,
        (health.AGE, health.BMI, health.INCOME),
        (health.PLAN, health.JOB, health.REGION),
        "{owner} models a member's annual cost.",
    ),
    "stays": Setting(
        hospital.REHABILITATION_STAYS,
        hospital.REHABILITATION_DAYS,
        (hospital.AGE, hospital.MOBILITY, hospital.MEDICINES),
        (hospital.WARD, hospital.PAYER, hospital.ILLNESS),
        "{owner} models the length of a stay.",
    ),
}


def levels_field() -> Any:
    return given(
        f'How many levels each factor has, up to {_MOST_LEVELS}, as in {{"area": 4}}. Other names '
        "are numeric.",
        default=None,
    )


def family_of(name: StudyName) -> Family | None:
    """None for "general", in which a user's figures may come from any family."""
    return None if name == "general" else STUDIES[name].target.family


def numerics(study: Setting[Response]) -> list[str]:
    return [variable.name for variable in study.variables]


def most_levels(study: Setting[Response]) -> Levels:
    return {factor.name: factor.most_levels for factor in study.factors}


def draw_levels(rng: Random, study: Setting[Response], factors: int) -> Levels:
    chosen = rng.sample(list(most_levels(study).items()), factors)
    return {name: rng.randint(max(3, most - 3), most) for name, most in chosen}


def draw_selection(
    rng: Random, study: Setting[Response], levels: Levels, *, forward: bool, crossed: bool
) -> tuple[list[str], list[str]]:
    """A model's terms, and those that one step could add or drop. `crossed` adds an interaction."""
    (x, y), factors = rng.sample(numerics(study), 2), list(levels)
    pair = [x, factors[0]]
    others = rng.sample([y, *factors[1:]], len(factors))
    terms = pair if forward else rng.sample(pair + others, len(factors) + 2)
    if not crossed:
        return terms, others if forward else terms
    # Two factors would cross in so many coefficients that BIC could never keep them.
    crossing = ":".join(sorted(pair, key=terms.index))
    if forward:
        return terms, [*others, crossing]
    return [*terms, crossing], [*(term for term in terms if term in others), crossing]


def draw_log_likelihood(
    rng: Random, study: Setting[Response], family: Family, rows: int
) -> Decimal:
    """That of a useful model of a target with a typical mean."""
    low, high = map(Fraction, study.target.typical)
    mean = low + (high - low) * rng.randint(0, 20) / 20
    if family == "binomial":
        unexplained = Fraction(rng.randint(880, 950), 1000)
        entropy = -unexplained * (mean * exact.ln(mean) + (1 - mean) * exact.ln(1 - mean))
    else:
        variance = mean if family == "poisson" else (mean * rng.randint(30, 60) / 100) ** 2
        # A normal distribution's entropy is half the log of 2 pi e, about 17, times its variance.
        entropy = exact.ln(17 * variance) / 2
    return exact.rounded(-rows * entropy, 1)


def variables(terms: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(name for term in terms for name in term.split(":")))


def require_model(field: str, terms: Collection[str]) -> None:
    """Refuse terms that R could not fit with the usual number of coefficients."""
    require(len(terms) <= _MOST_TERMS, field, f"gives a model with over {_MOST_TERMS} terms")
    for term in terms:
        reason = f"has '{term}', but a term is a name of up to 20 letters, or two joined by a colon"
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


def introduction(study: Setting[Response], method: str, rows: int | None = None) -> str:
    size = f" on {rows:,} {study.cases}" if rows else ""
    return f"{study.story.removesuffix('.')}, by {method}{size}."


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


def plainly(study: Setting[Response], term: str) -> str:
    """A term in a manager's words, such as `the car's age`."""
    factors = {factor.name: factor for factor in study.factors}
    first, *second = (factors.get(name, study.variable(name)).subject for name in term.split(":"))
    return f"the combined effect of {first} and {second[0]}" if second else first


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
