"""A problem's story: a business's records, a target and some predictors."""

from collections.abc import Callable, Mapping
from random import Random
from typing import Any, Generic, NamedTuple, TypeVar

from examdrill.author import Unit
from examdrill.author import given
from examdrill_bank.common.businesses.records import Records
from examdrill_bank.common.businesses.variables import Factor, Variable

Target = TypeVar("Target", covariant=True)
Other = TypeVar("Other")
Name = TypeVar("Name", bound=str)


class Setting(NamedTuple, Generic[Target]):
    """Picks from the catalogue. `opening` is the first sentence, with {owner} for the business."""

    records: Records
    target: Target
    variables: tuple[Variable, ...] = ()
    factors: tuple[Factor, ...] = ()
    opening: str = "{owner} studies its {cases}."

    def predicting(self, target: Other) -> "Setting[Other]":
        """The same records and predictors, for another target."""
        return Setting(self.records, target, self.variables, self.factors)

    @property
    def owner(self) -> str:
        return self.records.business.owner

    @property
    def case(self) -> str:
        return self.records.case

    @property
    def cases(self) -> str:
        return self.records.cases

    @property
    def reader(self) -> str:
        return self.records.reader

    @property
    def story(self) -> str:
        return self.opening.format(owner=self.owner, cases=self.cases)

    @property
    def numeric(self) -> Variable:
        """The first variable, for a model that has only one."""
        return self.variables[0]

    @property
    def factor(self) -> Factor:
        """The first factor, for a model that has only one."""
        return self.factors[0]

    def variable(self, name: str) -> Variable:
        """A variable that the story does not have goes by its name."""
        known = (variable for variable in self.variables if variable.name == name)
        return next(known, None) or Variable(name, name, range(0))

    def unit_of(self, *kinds: str) -> Unit:
        """For a count of cases, which may also be of these kinds, such as "false positives"."""
        return Unit(self.cases, also=(*kinds, "cases", "rows", "observations"))


def setting_field() -> Any:
    """A question's `setting`, which names a row of its scenario's table."""
    return given("The story.", default="general", cosmetic=True)


def draw_setting(
    rng: Random,
    settings: Mapping[Name, Setting[Target]],
    suits: Callable[[Setting[Target]], bool] = lambda _: True,
) -> Name:
    """Any that suits but "general", which is for values that a user gives."""
    return rng.choice([name for name, s in settings.items() if name != "general" and suits(s)])
