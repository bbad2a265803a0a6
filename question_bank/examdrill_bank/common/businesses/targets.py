"""What a business predicts: an event, an amount, a count or a grade."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import ClassVar, Literal, NamedTuple, Self

from examdrill.author import Exact, Unit
from examdrill.author import exact, fmt
from examdrill_bank.common.businesses.variables import NO_UNIT, Variable, unit_words

Family = Literal["poisson", "Gamma", "gaussian", "binomial"]
# The lowest and the highest believable value, as `grid` takes them.
Between = tuple[str, str]

UNNAMED_UNITS = Unit("units")


@dataclass(frozen=True)
class Response:
    """A target that a GLM can model, with its `name` in R.

    `typical` bounds its mean, which for an event is its base rate. `slopes` bounds what one more
    unit of a variable adds to the log of the mean, or to an event's log-odds.
    """

    family: ClassVar[Family]

    name: str
    typical: Between = field(kw_only=True)
    slopes: Mapping[Variable, Between] = field(default_factory=dict, kw_only=True)

    def with_typical(self, low: str, high: str) -> Self:
        return replace(self, typical=(low, high))


class Action(NamedTuple):
    """What is done about a risky case, and its usual `cost` in dollars.

    The case is `done`, or is considered for `noun`.
    """

    done: str
    noun: str
    cost: int


@dataclass(frozen=True, kw_only=True)
class Event(Response):
    """One speaks of the odds of `outcome`, a case that `happens`, and cases that `happen`.

    `yes` and `no` are the classes as a table shows them. `auc` bounds what a sound model reaches.
    """

    family = "binomial"

    outcome: str
    happens: str
    happen: str
    yes: str
    no: str
    action: Action
    auc: Between

    @property
    def flag_words(self) -> tuple[str, ...]:
        """What a learner may call the flagged cases."""
        return "flagged", "flag", "flags", self.action.done


@dataclass(frozen=True)
class Quantity(Response):
    """An amount or a count. `words` follows "the", and a predicted mean is given to `places`."""

    words: str
    unit: Unit = NO_UNIT
    places: int = field(default=0, kw_only=True)

    @property
    def outcome(self) -> str:
        return f"expected {self.words}"

    @property
    def called(self) -> tuple[str, ...]:
        """What a learner may call a predicted mean."""
        return (self.name, self.outcome, "prediction", "mean", "mu", "E(Y)", "E[Y]")

    @property
    def in_unit(self) -> str:
        """A clause such as `, in dollars`, or nothing where there is no unit to add."""
        if self.unit == UNNAMED_UNITS:
            return ", in the target's units"
        unit = unit_words(self.unit)
        return f", in {unit}" if unit and unit not in self.words.split() else ""


@dataclass(frozen=True, kw_only=True)
class Amount(Quantity):
    """`hindsight` is a figure that would predict it well, but is known only once it is."""

    family = "Gamma"

    hindsight: str = "a figure recorded after the outcome"

    def in_units_of(self, scale: int) -> Self:
        """Shown in hundreds or thousands. `typical` stays in single units."""
        return replace(self, unit=Unit(self.unit.name, scale=scale))

    def spoken(self, value: Exact) -> str:
        """A value as one would say it to a manager."""
        if self.unit.is_money:
            return fmt.money(self.unit.scale * value, 0)
        if self.unit in (NO_UNIT, UNNAMED_UNITS):
            return fmt.num(value, 2)
        said = fmt.trimmed(exact.rounded(value, 1))
        return f"{said} {self.unit.name.removesuffix('s') if said == '1' else self.unit.name}"


@dataclass(frozen=True, kw_only=True)
class Count(Quantity):
    """`rate_name` is R's name for the count per unit of `exposure`."""

    family = "poisson"

    exposure: str
    rate_name: str


@dataclass(frozen=True)
class Grade:
    """An ordered target. Each of its `scales` names a different number of levels, lowest first.

    `words` follows "the", where its `name` in R is not what one would say.
    """

    name: str
    scales: tuple[str, ...] = ()
    words: str = ""

    def names(self, levels: int) -> list[str]:
        """The levels' names, or their numbers if there is no such scale."""
        fitting = (scale.split() for scale in self.scales if len(scale.split()) == levels)
        return next(fitting, [str(level) for level in range(1, levels + 1)])

    def level(self, level: int, levels: int) -> str:
        """`level 2 (Moderate)`."""
        name = self.names(levels)[level - 1]
        return f"level {level}" if name.isdigit() else f"level {level} ({name})"
