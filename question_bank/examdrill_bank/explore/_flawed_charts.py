"""A chart of rates, by group or by year, that has one planted flaw or none."""

from collections.abc import Callable, Mapping
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise
from math import floor
from typing import Literal, NamedTuple

from msgspec.structs import replace

from examdrill.author import Misconception, Page, Plot
from examdrill.author import fmt, plot, require
from examdrill_bank.common.businesses.setting import Setting
from examdrill_bank.common.businesses.targets import Event
from examdrill_bank.common.wording import capitalised

COUNTS_FOR_RATES = Misconception("counts-for-rates", "Reading counts as if they were rates")
MISSED_CUT = Misconception("missed-cut-axis", "Missing that bars do not start at zero")
MISSED_LINES = Misconception("lines-across-categories", "Accepting a line across categories")
MISSED_GAPS = Misconception("missed-uneven-years", "Missing that the time steps are uneven")
IMAGINED_CUT = Misconception("imagined-cut-axis", "Seeing a cut in an axis that starts at zero")

GroupFlaw = Literal["counts", "cut", "lines", "sound"]
YearFlaw = Literal["cut", "uneven", "sound"]

_OPTIONS = {
    "counts": "It shows counts where rates are needed",
    "cut": "Its axis is cut, which inflates the gaps",
    "lines": "It joins groups that have no natural order",
    "uneven": "It spaces unequal time steps equally",
    "sound": "It is a fair picture for its purpose",
}
_WORDINGS = {
    "counts": ("counts", "counts not rates"),
    "cut": ("cut axis", "truncated axis", "axis does not start at zero"),
    "lines": ("line across categories",),
    "uneven": ("uneven years",),
    "sound": ("nothing", "no flaw", "nothing is wrong"),
}
_MISSED = {
    "counts": COUNTS_FOR_RATES,
    "cut": MISSED_CUT,
    "lines": MISSED_LINES,
    "uneven": MISSED_GAPS,
}
_IMAGINED = {
    "counts": Misconception("rates-taken-for-counts", "Taking a chart of rates for one of counts"),
    "cut": IMAGINED_CUT,
    "lines": Misconception("faulted-sound-joining", "Faulting a chart that joins no categories"),
    "uneven": Misconception(
        "imagined-uneven-years", "Seeing uneven time steps where there are none"
    ),
}


class Chart(NamedTuple):
    """`rates` are in percent. `events` are the counts behind them, which years do not have."""

    name: str
    setting: Setting[Event]
    across: str
    rates: Mapping[str, Decimal]
    flaw: GroupFlaw | YearFlaw
    events: Mapping[str, int]

    @property
    def is_trend(self) -> bool:
        return not self.events

    @property
    def foot(self) -> Decimal:
        """Where the vertical axis starts."""
        if self.flaw != "cut":
            return Decimal(0)
        low, high = min(self.rates.values()), max(self.rates.values())
        step = self._step(high - low)
        return step * floor(low / step - Decimal("0.5"))

    def validate(self, field: str) -> None:
        rates = self.rates.values()
        are_percents = all(Decimal("0.1") <= r < 100 and fmt.places_shown(r) <= 2 for r in rates)
        require(are_percents, field, "needs percentages from 0.1 to 99.99, to at most two places")
        require(min(rates) < max(rates), field, "must not all be equal")
        if self.flaw == "cut":
            require(2 * self.foot >= min(rates), field, "must be closer together, for a cut axis")
        if self.flaw == "counts":
            misleads = _top(self.events) != _top(self.rates)
            require(misleads, "flaw", "cannot be 'counts' if the top rate has the top count")
        if self.is_trend:
            is_uneven = len({int(b) - int(a) for a, b in pairwise(self.rates)}) > 1
            require(
                is_uneven == (self.flaw == "uneven"), field, "has uneven years only if 'uneven'"
            )

    def mended(self) -> "Chart":
        return self._replace(name="A fair chart", flaw="sound")

    def drawn(self) -> Plot:
        # A grid would run through the printed values.
        return replace(self._plotted(), grid=False)

    def _plotted(self) -> Plot:
        s, foot = self.setting, self.foot
        values: Mapping[str, Decimal | int] = self.events if self.flaw == "counts" else self.rates
        top = Decimal(max(values.values()))
        step = self._step(top - min(self.rates.values()) if foot else top)
        title = f"{'Number' if self.flaw == 'counts' else 'Percent'} of {s.cases}"
        y = plot.axis(title, foot, step * (floor(top / step + Decimal("0.5")) + 1), step)
        subject = f"{s.cases} that {s.target.happen}, by {self.across}."
        caption = capitalised(subject if self.name == "the chart" else f"{self.name}: {subject}")
        if self.flaw in ("counts", "cut") or (self.flaw == "sound" and not self.is_trend):
            return plot.bar_chart(caption, "", y, {"": values}, labelled=True, small=True)
        points = list(enumerate(values.values(), 1))
        marks: list[plot.Mark] = [plot.line(points), plot.dots(points)]
        marks += [plot.label(point, fmt.num(point[1]), "above") for point in points]
        said = "; ".join(f"{name}, {value}" for name, value in values.items())
        alt = f"""A line chart. Across, at equal spacing: {self.across}. Up: {title}, from 0. The
            line joins, in turn: {said}."""
        x = plot.named_axis("", values)
        return plot.chart(caption, x, y, marks, small=True, alt=" ".join(alt.split()))

    def ask_flaw(
        self, page: Page, shuffled: Callable[[Mapping[str, str]], dict[str, str]], marks: int
    ) -> None:
        absent = {
            "counts": "Its vertical axis is in percent, so it shows rates.",
            "cut": "Its vertical axis starts at zero.",
            "lines": "Years have an order." if self.is_trend else "No line joins its groups.",
            "uneven": "Its years are evenly spaced." if self.is_trend else "It has no time axis.",
        }
        del absent["counts" if self.is_trend else "uneven"]
        options = {name: _OPTIONS[name] for name in (*absent, "sound")}
        name = "trend-flaw" if self.is_trend else "flaw"
        part = page.choice(name, self.flaw, shuffled(options), marks=marks)
        part.ask(f"Which is true of {self.name}?")
        part.hint("Read both axes, and ask what the chart is meant to show.")
        part.step(" ".join(reason for flaw, reason in absent.items() if flaw != self.flaw))
        part.step(self.verdict)
        if self.flaw != "sound":
            part.trap(_MISSED[self.flaw], "sound", self.verdict)
        for flaw, reason in absent.items():
            if flaw != self.flaw:
                part.trap(_IMAGINED[flaw], flaw, reason)
        for option in options:
            part.wording(option, *_WORDINGS[option])

    @property
    def verdict(self) -> str:
        """The impression that the chart gives, and whether it is fair."""
        name, rates = capitalised(self.name), self.rates
        low, high = min(rates, key=rates.__getitem__), _top(rates)
        if self.flaw == "counts":
            most = _top(self.events)
            return f"""{name} makes {most} look the riskiest, but only because it has more
                {self.setting.cases}: its rate is {rates[most]}%, against {rates[high]}% for
                {high}."""
        if self.flaw == "cut":
            looks = fmt.num(Fraction(rates[high] - self.foot) / Fraction(rates[low] - self.foot), 1)
            really = fmt.num(Fraction(rates[high]) / Fraction(rates[low]), 2)
            return f"""{name} starts its bars at {self.foot}%, so {high} looks about {looks} times
                as high as {low}, when its rate is {really} times as high."""
        if self.flaw == "lines":
            return f"""{name} suggests a trend from {next(iter(rates))} to {list(rates)[-1]}, but
                the groups have no order, and nothing lies between them."""
        if self.flaw == "uneven":
            start, end = max(pairwise(rates), key=lambda pair: int(pair[1]) - int(pair[0]))
            return f"""{name} draws the {int(end) - int(start)} years from {start} to {end} as one
                ordinary step, so the change then looks faster than it was."""
        scale = "from zero, at even steps of time" if self.is_trend else "as bars from zero"
        return f"""{name} is fair: it shows rates {scale}, so the gap between {rates[low]}% for
            {low} and {rates[high]}% for {high} looks as large as it is."""

    @property
    def remedy(self) -> str:
        return {
            "counts": "Draw a bar for each group's rate, in place of its count.",
            "cut": "Start the bars at zero.",
            "lines": "Draw a separate bar for each group's rate.",
            "uneven": "Place the years to scale along the axis.",
            "sound": f"Keep {self.name} as it is.",
        }[self.flaw]

    @staticmethod
    def _step(span: Decimal) -> Decimal:
        """A round step that covers the span in at most four."""
        steps = (Decimal(m).scaleb(power) for power in range(-2, 13) for m in (1, 2, 5))
        step = next(step for step in steps if 4 * step >= span)
        return Decimal(int(step)) if step >= 1 else step


def _top(values: Mapping[str, Decimal] | Mapping[str, int]) -> str:
    return max(values, key=lambda name: values[name])
