"""Which years of data a model should learn from."""

from typing import NamedTuple

from examdrill.author import Misconception, Page, WrittenDraft
from examdrill.author import fmt
from examdrill_bank.common.wording import capitalised

IMMATURE_YEAR = Misconception("kept-immature-year", "Using a year that is not yet complete")
ACROSS_BREAK = Misconception("ignored-change-of-rules", "Using years from before the rules changed")
NEEDLESS_CUT = Misconception("dropped-comparable-years", "Dropping years for a harmless change")
ONLY_LATEST = Misconception("latest-year-only", "Using only the latest complete year")


class Period(NamedTuple):
    """The data run through `years`, and were taken at the end of June in the year after.

    A year's records are complete `lag` months after it ends. `change` came at the start of the year
    `changed`, and `matters` if it altered the outcome.
    """

    years: range
    lag: int
    change: str
    changed: int
    matters: bool

    def age(self, year: int) -> int:
        """Months from the end of the year until the data were taken."""
        return 12 * (self.years[-1] - year) + 6

    def percent_settled(self, year: int) -> int:
        return 30 + 50 * self.age(year) // self.lag if year in self.immature else 100

    @property
    def immature(self) -> list[int]:
        return [year for year in self.years if self.age(year) < self.lag]

    @property
    def complete(self) -> list[int]:
        return [year for year in self.years if year not in self.immature]

    @property
    def usable(self) -> list[int]:
        return [year for year in self.complete if year >= self.changed or not self.matters]

    @property
    def on_maturity(self) -> str:
        if not self.immature:
            return "the costs are final even for the latest year"
        return f"the costs for {_listed(self.immature)} are not yet final, and would look too low"

    @property
    def on_change(self) -> str:
        if self.matters:
            return f"the years before {self.changed} had other terms, so their costs would mislead"
        return f"the change in {self.changed} had no effect on costs, so earlier years still count"

    def ask(self, page: Page, *, shows_shares: bool) -> None:
        part = page.cases("years", _named(self.usable), _named(self.years), unit="years", marks=2)
        part.ask("""The model is for next year, and no costs will be adjusted or projected. Which
            years are suitable to learn from?""")
        part.work(0)
        part.hint("Ask of each year whether its costs are final, and whether it is like next year.")
        if not shows_shares:
            last = self.complete[-1]
            part.step(f"""When the data were taken, {last} had been over for {self.age(last)}
                months, which is at least the {self.lag} needed.""")
            if self.immature:
                part.add(f"{last + 1} had been over for only {self.age(last + 1)}.")
        part.step(f"As to completeness, {self.on_maturity}.")
        part.step(f"As to relevance, {self.on_change}.")
        part.trap(
            IMMATURE_YEAR, _named(self.usable + self.immature), f"{capitalised(self.on_maturity)}."
        )
        if self.matters:
            part.trap(ACROSS_BREAK, _named(self.complete), f"{capitalised(self.on_change)}.")
        else:
            later = [year for year in self.usable if year >= self.changed]
            part.trap(NEEDLESS_CUT, _named(later), f"{capitalised(self.on_change)}.")
        part.trap(ONLY_LATEST, _named(self.usable[-1:]))
        part.why(f"That wastes {_listed(self.usable[:-1])}, which would suit the model as well.")

    def justify(self, part: WrittenDraft) -> None:
        part.model(f"""We should use {_listed(self.usable)}. {capitalised(self.on_maturity)}.
            {capitalised(self.on_change)}.""")
        part.point(f"Explains that {self.on_maturity}.")
        part.point(f"Explains that {self.on_change}.")


def _named(years: list[int] | range) -> list[str]:
    return list(map(str, years))


def _listed(years: list[int]) -> str:
    """The years are consecutive."""
    return f"{years[0]} to {years[-1]}" if len(years) > 2 else fmt.listing(_named(years))
