"""What an answer is measured or counted in."""

import re
from functools import lru_cache
from typing import Annotated

from msgspec import Meta, Struct

from examdrill.parts.arithmetic import tidy
from examdrill.parts.wording import Phrases, phrases

_PERIODS = {"year": "annually | yearly | per annum | p.a | /yr", "month": "monthly", "day": "daily"}
_SHORT = {"dollars": "usd | $", "years": "yr | yrs", "hours": "hr | hrs", "months": "mos"}


class Unit(Struct, frozen=True, omit_defaults=True):
    """`Unit("dollars", scale=100)` is hundreds of dollars, and `Unit("")` a pure number.

    `name` is a plural, such as "claims per year". `also` has other names for the same thing.
    """

    name: str
    scale: Annotated[int, Meta(ge=1)] = 1
    also: tuple[str, ...] = ()

    @property
    def is_money(self) -> bool:
        return self.name.partition(" per ")[0] == "dollars"

    @property
    def is_ratio(self) -> bool:
        """Whether the answer is a multiplier or odds, which `1.75x` and `1.75 to 1` can be."""
        return self.name == "times"

    @property
    def nouns(self) -> Phrases:
        """What one of it, or several, is called."""
        return _spellings(self)[0]

    @property
    def rates(self) -> Phrases:
        """The ways to say what it is per."""
        return _spellings(self)[1]


@lru_cache(maxsize=256)
def _spellings(unit: Unit) -> tuple[Phrases, Phrases]:
    nouns, rates = [], []
    for name in (unit.name, *unit.also):
        noun, *bases = f" {tidy(name)}".split(" per ")
        noun = noun.strip()
        nouns += [noun, _singular(noun), *_SHORT.get(noun, "").split("|")]
        for base in bases:
            rates += [f"{link}{base}" for link in ("per ", "a ", "an ", "each ", "/", "/ ")]
            rates += _PERIODS.get(base, "").split("|")
    return phrases(nouns), phrases(rates)


def _singular(plural: str) -> str:
    return re.sub(r"(?:(?<=ch|sh|ss)es|(?<=x)es|(?<!s)s)$", "", re.sub(r"ies$", "y", plural))
