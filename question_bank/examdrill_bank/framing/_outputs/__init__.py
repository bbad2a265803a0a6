"""The output that an assistant writes about, with the facts in it and the decision that it serves.

The claims that are made of these facts are in memos.toml.
"""

from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from typing import ClassVar, NamedTuple

from examdrill.author import Exact, Page
from examdrill.author import fmt, require


class Advice(NamedTuple):
    """Whether to go ahead, and sentences that say so, each for going ahead and then against.

    `finding` is the evidence in plain words, `caveat` a limit to it, and `idle` advises nothing.
    """

    go: bool
    plain: tuple[str, str]
    jargon: tuple[str, str]
    idle: str
    finding: str
    caveat: str


class Output:
    """One kind of output, made from a story's name and the printed figures."""

    names: ClassVar[tuple[str, ...]]
    reader: str

    def __init__(self, figures: Mapping[str, Decimal]) -> None:
        require(set(figures) == set(self.names), "figures", f"needs {fmt.listing(self.names)}")

    def show(self, page: Page) -> None:
        """Tell the story, print the output and state the decision."""
        raise NotImplementedError

    def ask_figure(self, page: Page) -> None:
        """Ask for the figure that bears on the decision."""
        raise NotImplementedError

    def facts(self) -> dict[str, str]:
        raise NotImplementedError

    def advice(self) -> Advice:
        raise NotImplementedError


def whole_percent(part: Exact, whole: Exact = 1) -> str:
    return fmt.percent(Fraction(part) / Fraction(whole), 0)
