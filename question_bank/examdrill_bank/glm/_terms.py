"""Models as lists of terms, for the questions that compare them: stories, checks and working."""

import re
from collections.abc import Collection, Iterable, Mapping
from random import Random
from typing import Literal, NamedTuple

from examdrill.author import Table, Trap, counted, listing, require, table
from examdrill_bank._misconceptions import COUNTED_EVERY_LEVEL, ONE_PER_TERM
from examdrill_bank.glm._solver import Levels, coefficients

StudyName = Literal["general", "lapse", "fraud", "readmission", "motor", "visits"]

_TERM = re.compile(r"[A-Za-z][\w.]{0,11}(:[A-Za-z][\w.]{0,11})?", re.ASCII)
_MOST_TERMS = 12
_MOST_LEVELS = 100


class Study(NamedTuple):
    """`factors` gives the most levels that each could plausibly have."""

    story: str
    target: str
    family: Literal["binomial", "poisson"]
    rows: str
    numerics: tuple[str, ...]
    factors: Levels


STUDIES: dict[StudyName, Study] = {
    "general": Study(
        "An analyst models whether an event happens", "y", "binomial", "cases", (), {}
    ),
    "lapse": Study(
        "A life insurer models whether a policy lapses",
        "lapse",
        "binomial",
        "policies",
        ("age", "tenure", "premium"),
        {"channel": 5, "product": 6, "region": 8},
    ),
    "fraud": Study(
        "A home insurer models whether a claim that it investigates proves fraudulent",
        "fraud",
        "binomial",
        "claims",
        ("amount", "delay", "tenure"),
        {"peril": 7, "cover": 4, "region": 8},
    ),
    "readmission": Study(
        "A hospital models whether a patient is readmitted",
        "readmit",
        "binomial",
        "patients",
        ("age", "stay", "drugs"),
        {"ward": 7, "payer": 5, "illness": 8},
    ),
    "motor": Study(
        "A motor insurer models the number of claims from a fleet in a year",
        "claims",
        "poisson",
        "fleets",
        ("age", "mileage", "power"),
        {"region": 8, "body": 7, "use": 4},
    ),
    "visits": Study(
        "A health plan models the number of times that a member sees a doctor in a year",
        "visits",
        "poisson",
        "members",
        ("age", "bmi", "income"),
        {"plan": 5, "job": 7, "region": 8},
    ),
}


def draw_levels(rng: Random, study: Study, factors: int) -> Levels:
    chosen = rng.sample(list(study.factors.items()), factors)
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
        require(not lacking, field, f"gives a model with {term} but not {listing(lacking)}")
    distinct = {frozenset(term.split(":")) for term in terms}
    require(len(distinct) == len(terms), field, "repeats a term")


def require_levels(levels: Mapping[str, int], terms: Iterable[str]) -> None:
    known = variables(terms)
    for name, count in levels.items():
        require(name in known, "levels", f"has '{name}', which is in no term")
        require(2 <= count <= _MOST_LEVELS, "levels", f"must be from 2 to {_MOST_LEVELS}")


def formula(study: Study, terms: Iterable[str]) -> str:
    return f"{study.target} ~ {' + '.join(terms) or 1}"


def introduction(study: Study, rows: int | None, family: str = "") -> str:
    kind = family or ("logistic" if study.family == "binomial" else "Poisson")
    return f"{study.story}, by {kind} regression{f' on {rows:,} {study.rows}' if rows else ''}."


def kinds(terms: Iterable[str], levels: Mapping[str, int]) -> str:
    """A sentence that says what each predictor is."""
    names = variables(terms)
    numeric = [f"`{name}`" for name in names if name not in levels]
    factors = [f"`{name}` ({levels[name]} levels)" for name in names if name in levels]
    facts = [
        f"{listing(group)} {one if len(group) == 1 else several}"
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


def count_traps(
    terms: Collection[str], levels: Mapping[str, int], intercept: int
) -> list[Trap[int]]:
    """Miscounts of the terms' coefficients, each with `intercept` added."""
    factor = max(variables(terms), key=lambda name: levels.get(name, 0))
    has = f"`{factor}` has {counted(levels.get(factor, 0), 'level')}"
    padded = {name: count + 1 for name, count in levels.items()}
    return [
        COUNTED_EVERY_LEVEL.gives(
            intercept + sum(coefficients(term, padded) for term in terms),
            f"{has}, but one is the baseline, which has no coefficient.",
        ),
        ONE_PER_TERM.gives(
            intercept + len(terms), f"{has}, and each but the baseline needs a coefficient."
        ),
    ]
