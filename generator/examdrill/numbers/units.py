"""What an answer is measured or counted in, and what kind of number it is."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

Change = Literal["signed", "fall"]
Rule = Literal[">=", ">", "<=", "<"]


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
    def is_measured(self) -> bool:
        """Whether the answer is an amount of something, and not a pure number or a ratio."""
        return bool(self.name) and not self.is_ratio
