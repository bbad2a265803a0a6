"""What is known of a case in advance: numeric variables and factors."""

from decimal import Decimal
from typing import NamedTuple

from examdrill.author import Unit

NO_UNIT = Unit("")
DOLLARS = Unit("dollars")
HOURS, DAYS, WEEKS, MONTHS, YEARS = map(Unit, ("hours", "days", "weeks", "months", "years"))

_SCALES = {1: "", 10: "tens of ", 100: "hundreds of ", 1000: "thousands of "}


def unit_words(unit: Unit) -> str:
    """What follows "in": `thousands of dollars`."""
    return _SCALES[unit.scale] + unit.name.partition(" per ")[0]


class Variable(NamedTuple):
    """A numeric predictor, with its `name` in R and the `values` that are believable.

    `words` follows "the". `rising` says whether the risk grows with it. `step` follows "each
    extra", where the unit alone would read badly.
    """

    name: str
    words: str
    values: range
    unit: Unit = NO_UNIT
    rising: bool = True
    step: str = ""

    def over(self, values: range) -> "Variable":
        """The same variable on other values, such as rounder ones."""
        return self._replace(values=values)

    @property
    def subject(self) -> str:
        """`the car's age`. A numbered one, such as `feature 1`, takes no article."""
        return self.words if self.words.split()[-1].isdigit() else f"the {self.words}"

    @property
    def stated_unit(self) -> str:
        """`years`, or nothing where `words` says the unit."""
        unit = unit_words(self.unit)
        return "" if unit in self.words.split() else unit

    @property
    def meaning(self) -> str:
        """`the car's age in years`."""
        return f"{self.subject} in {self.stated_unit}" if self.stated_unit else self.subject

    @property
    def needs_gloss(self) -> bool:
        """Whether `meaning` says more than the name does."""
        return self.words != self.name or bool(self.stated_unit)

    @property
    def one_unit(self) -> str:
        """`year`."""
        return self.unit.name.removesuffix("s") or "unit"

    @property
    def increment(self) -> str:
        """What follows "each extra"."""
        return self.step or f"{self.one_unit} of {self.subject}"

    @property
    def called(self) -> tuple[str, ...]:
        """What a learner may call it."""
        return (self.name, self.name.replace("_", " "), self.subject)

    @property
    def span(self) -> tuple[int, int]:
        return self.values[0], self.values[-1]

    @property
    def mean(self) -> int:
        return sum(self.span) // 2

    @property
    def deviation(self) -> int:
        """The values reach about two standard deviations from the mean."""
        return (self.values[-1] - self.values[0]) // 4

    def at(self, z: Decimal) -> Decimal:
        """The value that lies `z` standard deviations above the mean."""
        return self.mean + z * self.deviation


def around(mean: int, deviation: int) -> range:
    """The values of a variable with this mean and standard deviation."""
    return range(mean - 2 * deviation, mean + 2 * deviation + 1)


def score(name: str) -> Variable:
    """A rating from 0 to 10."""
    return Variable(name, f"{name} score", range(11))


class Factor(NamedTuple):
    """A categorical predictor, whose `levels` run from the lowest risk.

    `group` names the cases at a level, put for {}. `finest` is the number of levels in the finest
    coding that is believable, where that has more than are listed. `words` follows "the", where the
    name would read badly.
    """

    name: str
    levels: tuple[str, ...]
    group: str = "cases in group {}"
    finest: int = 0
    words: str = ""

    @property
    def subject(self) -> str:
        return f"the {self.words or self.name}"

    @property
    def most_levels(self) -> int:
        return self.finest or len(self.levels)
