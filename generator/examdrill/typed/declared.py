"""The words that a part declares, in each form that a learner might type."""

import re
from functools import lru_cache
from typing import NamedTuple

from examdrill.markup.prose import to_text
from examdrill.numbers.units import Unit
from examdrill.typed.phrases import Phrases, phrases
from examdrill.typed.text import tidy

_PERIODS = {"year": "annually | yearly | per annum | p.a | /yr", "month": "monthly", "day": "daily"}
_SHORT = {"dollars": "usd | $", "years": "yr | yrs", "hours": "hr | hrs", "months": "mos"}


class UnitWords(NamedTuple):
    """What one or several of a unit are called, and the ways to say what it is per."""

    nouns: Phrases
    rates: Phrases


@lru_cache(maxsize=512)
def labels(called: tuple[str, ...]) -> Phrases:
    """What may stand for the answer, as in `AUC = 0.75`."""
    names = [tidy(to_text(name)) for name in called]
    return phrases(names, [name.replace(a, b) for name in names for a, b in ("- ", " -")])


@lru_cache(maxsize=256)
def unit_words(unit: Unit | None) -> UnitWords:
    nouns, rates = [], []
    for name in (unit.name, *unit.also) if unit else ():
        noun, *bases = f" {tidy(name)}".split(" per ")
        noun = noun.strip()
        nouns += [noun, _singular(noun), *_SHORT.get(noun, "").split("|")]
        if noun.startswith("squared "):
            nouns += [f"{noun[8:]}^2", f"{noun[8:]} squared"]
        for base in bases:
            rates += [f"{link}{base}" for link in ("per ", "a ", "an ", "each ", "/", "/ ")]
            rates += _PERIODS.get(base, "").split("|")
    return UnitWords(phrases(nouns), phrases(rates))


def _singular(plural: str) -> str:
    return re.sub(r"(?:(?<=ch|sh|ss)es|(?<=x)es|(?<!s)s)$", "", re.sub(r"ies$", "y", plural))
