from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from random import Random
from typing import Literal, Self

from examdrill.author import Level, Misconception, NumberDraft, Page, Plot, Problem, Question
from examdrill.author import Worked, added, fmt, given, pick, plot, require, table, worked
from examdrill_bank.common.businesses.setting import draw_setting, setting_field
from examdrill_bank.common.businesses.targets import Event
from examdrill_bank.common.scenarios.population import draw_population, is_within
from examdrill_bank.common.scenarios.roc import corner_chart
from examdrill_bank.common.scenarios.scored_cases import SETTINGS, SettingName, case_table, opening
from examdrill_bank.common.statistics.calibration import Group, grouped_auc

ONE_BAND = Misconception("band-not-cumulative", "Using one band in place of the running total")
CUMULATIVE = Misconception("cumulative-not-band", "Using the running total in place of one band")
HIT_RATE = Misconception("gain-as-hit-rate", "Dividing by the cases taken, not by the positives")
GAIN_AS_LIFT = Misconception("gain-as-lift", "Taking the gain for the lift")
LIFT_AS_GAP = Misconception("lift-as-difference", "Subtracting the baseline in place of dividing")
WRONG_BASE = Misconception("lift-on-wrong-base", "Multiplying lift by the wrong share")
AT_RANDOM = Misconception("worked-at-random", "Giving the result of a random order")
STOPPED_SHORT = Misconception("stopped-short", "Stopping one band short of the target")
NO_LIMIT = Misconception("perfect-lift-limit", "Missing a limit on a perfect model's lift")

View = Literal["table", "gain-chart", "lift-chart"]

VIEWS: dict[Level, View] = {"easy": "table", "medium": "gain-chart", "hard": "lift-chart"}
# The gains after 1 to 4 bands are multiples of these, so that a chart can show them exactly.
STEPS: dict[Level, tuple[int, ...]] = {
    "easy": (1, 1, 1, 1),
    "medium": (5, 5, 5, 5),
    "hard": (1, 2, 3, 4),
}
PERCENTAGES = (2, 3, 4, 5, 6, 8, 10, 12, 15, 16, 20, 24, 25, 30, 32, 40)
TAKEN = "Cases taken, from the top (%)"


class GainLift(Question):
    """Compute gain and lift from bands of ranked cases, and read them off their charts."""

    title = "Gain and lift"
    catches = (ONE_BAND, GAIN_AS_LIFT, CUMULATIVE)
    serves = ("pa.4.1", "pa.5.1")

    positives: tuple[int, ...] = given(
        "The positives in each of 2, 4, 5, 10 or 20 equal bands, highest scores first."
    )
    size: int = given("How many cases each band has.")
    depth: int = given("How many of the top bands to ask about.", default=1)
    target: int | None = given("Also ask what it takes to find this % of positives.", default=None)
    perfect_at: int | None = given(
        "Ask for a perfect ranking's lift at this % of the cases, which must be a whole number of "
        "them. With a lift chart it is one band by default.",
        default=None,
    )
    view: View = given(
        "How the problem shows the bands. A chart needs at most 10 bands, and values exact in 2 "
        "places.",
        default="table",
    )
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        setting = draw_setting(rng, SETTINGS)
        positives, size = _draw_bands(rng, SETTINGS[setting].target, STEPS[level])
        depth = rng.randint(1 if level == "medium" else 2, 3)
        question = cls(
            positives=positives, size=size, depth=depth, view=VIEWS[level], setting=setting
        )
        if level == "medium":
            # The target is never the gain that an earlier part asks for.
            gains = [100 * question.gain(n) for n in range(1, 5)]
            within = [range(int(low) + 5, int(high) + 1, 5) for low, high in pairwise(gains)]
            targets = [[t for t in band if t != gains[depth - 1]] for band in within]
            return replace(question, target=rng.choice(rng.choice(list(filter(None, targets)))))
        if level == "hard":
            # As often as not, the cases taken are too few to hold all the positives.
            rate = Fraction(100 * question.all_positives, question.cases)
            few, many = [p for p in PERCENTAGES if p < rate], [p for p in PERCENTAGES if p > rate]
            return replace(question, perfect_at=rng.choice(rng.choice([few or many, many])))
        return question

    @property
    def bands(self) -> range:
        return range(1, len(self.positives) + 1)

    @property
    def cases(self) -> int:
        return self.size * len(self.positives)

    @property
    def all_positives(self) -> int:
        return sum(self.positives)

    def taken(self, bands: int) -> Fraction:
        return Fraction(bands, len(self.positives))

    def gain(self, bands: int) -> Fraction:
        return Fraction(sum(self.positives[:bands]), self.all_positives)

    def lift(self, bands: int) -> Fraction:
        return self.gain(bands) / self.taken(bands)

    def validate(self) -> None:
        bands = len(self.positives)
        require(bands in (2, 4, 5, 10, 20), "positives", "must have 2, 4, 5, 10 or 20 bands")
        require(self.size > 0, "size", "must be at least 1")
        fits = all(0 <= found <= self.size for found in self.positives)
        require(fits, "positives", f"must each be from 0 to the size of a band, {self.size}")
        require(any(self.positives), "positives", "must not all be 0")
        require(1 <= self.depth <= bands, "depth", f"must be from 1 to {bands}")
        require(self.target is None or 0 < self.target <= 100, "target", "must be from 1 to 100")
        if self.perfect_at is not None:
            is_whole = 0 < self.perfect_at <= 100 and not self.perfect_at * self.cases % 100
            require(is_whole, "perfect_at", "must be from 1 to 100, and a whole number of cases")
        if self.view != "table":
            shown = self.gain if self.view == "gain-chart" else self.lift
            is_exact = bands <= 10 and not any(100 * shown(n) % 1 for n in self.bands)
            reason = 'must be "table" for over 10 bands, or values that a chart cannot show exactly'
            require(is_exact, "view", reason)

    def pose(self) -> Problem:
        s = SETTINGS[self.setting]
        page = Page()
        page.say(f"""{opening(s)} The {self.cases:,} {s.cases}, with
            {fmt.counted(self.all_positives, "positive")} among them, are sorted by score and cut
            into {len(self.bands)} bands of {self.size:,}. Band 1 has the highest scores. Gain and
            lift are cumulative from the top, unless a part says otherwise.""")
        if self.view == "table":
            counts = {str(n): f"{found:,}" for n, found in enumerate(self.positives, 1)}
            page.say(case_table(s, {"Positives": counts}, noun="band"))
            caption = "Optional working space for a sketch of the gain chart."
            page.say(self._gain_chart(caption, empty=True))
        elif self.view == "gain-chart":
            page.say(self._gain_chart("The gain chart. A square marks the end of each band."))
        else:
            page.say(self._lift_chart())
        gain = self._ask_gain(page)
        if self.view != "lift-chart":
            self._ask_lift(page, gain)
        if self.view != "gain-chart" and self.depth > 1:
            self._ask_band_lift(page, gain)
        if self.perfect_at:
            self._ask_best_lift(page, Fraction(self.perfect_at, 100))
        elif self.view == "lift-chart":
            self._ask_best_lift(page, self.taken(1))
        if self.target:
            self._ask_bands_needed(page, self.target)
        self._review(page)
        return page.problem()

    def _ask_gain(self, page: Page) -> Worked:
        """Returns the gain as a share."""
        depth, gain, top = self.depth, self.gain(self.depth), fmt.percent(self.taken(self.depth))
        found = sum(self.positives[:depth])
        hit_rate = Fraction(100 * found, depth * self.size)
        part = page.number("gain", 100 * gain, places=1, percent=True, within=(0, 100))
        part.ask(f"What is the gain at {top} of the {SETTINGS[self.setting].cases}?")
        part.called("gain", "cumulative gain", "of the positives", "of positives")
        part.step("Gain is the share of all the positives that lie among the cases taken.")
        if self.view == "table":
            part.hint("Add up the positives from band 1 down, and compare with all the positives.")
            part.step(f"""The top {top} is {fmt.counted(depth, "band")}, with {found:,} of the
                positives: ${worked(found) / self.all_positives:tex}
                {fmt.equals(100 * gain, 1)}%$.""")
        elif self.view == "gain-chart":
            part.hint("Cases taken run across the chart, and positives found run up it.")
            part.step(f"Go up from {top} of the cases. The curve is at {fmt.percent(gain, 0)}.")
        else:
            lift = fmt.trimmed(self.lift(depth), 2)
            part.hint("Lift says how many times as many positives are found as at random.")
            part.step(rf"""The lift at {top} is {lift}. Lift is gain divided by the share of cases
                taken, so the gain is ${lift} \times {top} = {fmt.percent(gain)}$.""")
            part.trap(WRONG_BASE, hit_rate)
            part.why("""Lift times the overall rate of positives is the rate among the cases taken.
                Gain is a share of all the positives.""")
        part.trap(ONE_BAND, 100 * (gain - self.gain(depth - 1)))
        part.why(f"That is band {depth} alone. The top {top} starts at band 1.")
        part.trap(HIT_RATE, hit_rate)
        part.why(f"""That is a share of the {depth * self.size:,} cases taken, which is precision.
            Gain is a share of all the positives.""")
        part.trap(AT_RANDOM, 100 * self.taken(depth))
        part.why(f"A random {top} of the cases would find that share.")
        return (part.answer / 100).result()

    def _ask_lift(self, page: Page, gain: Worked) -> None:
        depth, taken = self.depth, self.taken(self.depth)
        lift, top = gain / taken, fmt.percent(taken)
        part = self._lift_part(page, "lift", lift, sum(self.positives[:depth]), taken)
        part.ask(f"What is the lift at {top}?")
        part.called("cumulative lift")
        part.hint(f"What share of the positives would a random {top} of the cases hold?")
        part.step(f"A random {top} of the cases would hold {top} of the positives, on average.")
        part.step(f"Lift is the gain divided by that share: ${lift:=2}$.")
        part.trap(GAIN_AS_LIFT, gain, f"That is the gain. Lift compares it with a random {top}.")
        part.trap(ONE_BAND, (gain - self.gain(depth - 1)) / self.taken(1))
        part.why(f"""That is band {depth} alone, as some lift charts show it. Here lift is
            cumulative, over the whole top {top}.""")
        if gain.value > taken:
            part.trap(LIFT_AS_GAP, gain - taken)
            part.why("That is the gap between the curve and the diagonal. Lift is their ratio.")

    def _ask_band_lift(self, page: Page, gain: Worked) -> None:
        band, found, width = self.depth, self.positives[self.depth - 1], worked(self.taken(1))
        if self.view == "table":
            total = self.all_positives
            share = (worked(found) / total).shown(f"{found:,} / {total:,}")
            working = f"Band {band}'s share of the positives is ${share:tex}$."
        else:
            lift_before, taken = self.lift(band - 1), self.taken(band - 1)
            before = worked(lift_before).shown(fmt.trimmed(lift_before, 2)) * taken
            share = gain - before.result()
            working = f"""The gain at {fmt.percent(taken)} is ${before:=}$, so band {band}'s share
                of the positives is ${share:=}$."""
            share = share.result()
        lift = share / width
        part = self._lift_part(page, "band-lift", lift, found, self.taken(1))
        part.ask(f"What is the lift of band {band} on its own?")
        part.called("band lift")
        part.hint(f"Find the share of all the positives that lie in band {band} itself.")
        part.step(working, f"Its share of the cases is {width}, so its lift is ${lift:=2}$.")
        part.trap(CUMULATIVE, self.lift(band), f"That is for the top {band} bands together.")
        part.trap(GAIN_AS_LIFT, share)
        part.why("""That is the band's share of the positives. Compare it with its share of the
            cases.""")

    def _ask_best_lift(self, page: Page, taken: Fraction) -> None:
        positives, room, top = self.all_positives, int(taken * self.cases), fmt.percent(taken)
        held = min(positives, room)
        gain = (worked(held) / positives).shown(f"{held:,} / {positives:,}")
        cases = fmt.counted(room, SETTINGS[self.setting].case, SETTINGS[self.setting].cases)
        sizes = f"The top {top} is {cases}, and the positives number {positives:,}"
        part = self._lift_part(page, "best-lift", gain / taken, held, taken)
        part.ask(f"""What lift would a perfect ranking of these {SETTINGS[self.setting].cases} have
            at {top}?""")
        part.called("perfect lift", "max lift")
        part.hint(f"A perfect ranking puts the positives first. How many are in the top {top}?")
        part.step(f"{sizes}, so a perfect ranking puts {held:,} there.")
        part.step(f"Its lift is ${gain / taken:=2}$.")
        if held < positives:
            part.trap(NO_LIMIT, 1 / taken, f"{sizes}, so they cannot all fit.")
        else:
            part.trap(NO_LIMIT, Fraction(self.cases, positives))
            part.why(f"{sizes}, so there are too few to fill it.")
        part.trap(GAIN_AS_LIFT, gain, "That is the perfect ranking's gain, not its lift.")

    def _ask_bands_needed(self, page: Page, target: int) -> None:
        needed = next(n for n in self.bands if 100 * self.gain(n) >= target)
        short, enough = (fmt.equals(100 * self.gain(n), 1) for n in (needed - 1, needed))
        part = page.count("bands-needed", needed, unit="bands", within=(1, len(self.bands)))
        part.ask(f"""A team reviews whole bands in order, starting with band 1. What is the smallest
            number of bands that holds at least {target}% of the positives?""")
        part.called("top", "first")
        part.hint(f"Find the first band at whose end the gain is {target}% or more.")
        part.step(rf"""After {fmt.counted(needed - 1, "band")}, $\text{{gain}} {short}%$, which is
            short of {target}%.""")
        part.step(rf"""After {fmt.counted(needed, "band")}, $\text{{gain}} {enough}%$, which is
            enough.""")
        if needed > 1:
            part.trap(STOPPED_SHORT, needed - 1, f"The gain there is still below {target}%.")
        part.trap(AT_RANDOM, next(n for n in self.bands if 100 * self.taken(n) >= target))
        part.why("That is what cases taken in random order would need.")

    def _review(self, page: Page) -> None:
        rows = []
        for n, found in enumerate(self.positives, 1):
            taken, gain = fmt.percent(self.taken(n)), fmt.percent(self.gain(n), 1)
            rows.append((n, f"{found:,}", taken, gain, fmt.num(self.lift(n), 2)))
        page.review(table(["Band", "Positives", "Cases taken", "Gain", "Lift"], rows))
        caption = "Lift is the curve's height divided by the diagonal's."
        page.review(self._gain_chart(caption, diagonal="random order"))
        page.check(f"""Taking every band finds all the positives, ${added(self.positives):=}$, so
            gain must end at 100% and lift at 1.""")

    def _lift_part(
        self, page: Page, name: str, lift: Worked, found: int, taken: Fraction
    ) -> NumberDraft:
        """For a share `taken` of the cases, among which are `found` positives."""
        part = page.number(name, lift, places=2, unit="times", within=(0, None))
        part.called("lift")
        # Rate over rate, where four places of the overall rate are enough.
        if 100 * self.all_positives >= self.cases:
            overall = Fraction(self.all_positives, self.cases)
            part.route(worked(found) / (taken * self.cases) / overall)
        return part

    def _gain_chart(self, caption: str, *, empty: bool = False, diagonal: str = "") -> Plot:
        points = (
            [] if empty else [(100 * self.taken(n), 100 * self.gain(n)) for n in (0, *self.bands)]
        )
        # Where gains must be read, the grid is fine enough for a drawn one to need no label.
        is_read = self.view == "gain-chart"
        labels = [(at, fmt.num(at[1])) for at in points if is_read and at[1] % 5]
        titles, steps = (TAKEN, "Gain (%)"), (max(10, 100 // len(self.bands)), 5 if is_read else 10)
        return corner_chart(
            caption, titles, points, diagonal=diagonal, steps=steps, high=100, labels=labels
        )

    def _lift_chart(self) -> Plot:
        points = [(100 * self.taken(n), self.lift(n)) for n in self.bands]
        x = plot.axis(TAKEN, 0, 100, 100 // len(self.bands))
        # The headroom keeps the highest label inside the plot.
        y = plot.axis_over("Lift", [0, max(lift for _, lift in points) + Fraction(1, 3)], 4)
        labels = [plot.label(at, fmt.trimmed(at[1], 2), "above-right") for at in points]
        caption = "The lift chart. Each label is the exact lift at the end of a band."
        return plot.chart(caption, x, y, [plot.line(points), plot.dots(points, "square"), *labels])


def _draw_bands(rng: Random, event: Event, steps: tuple[int, ...]) -> tuple[tuple[int, ...], int]:
    """The positives in each of five bands, and a band's size."""

    def make() -> tuple[tuple[int, ...], int]:
        model, size = (
            draw_population(rng, event),
            rng.choice((400, 500, 600, 800, 1000, 1500, 2000)),
        )
        hundreds = max(round(model.rate * size / 20), 1)
        gains = [
            step * round(100 * model.gain(bands / 5) / step + rng.uniform(-0.7, 0.7))
            for bands, step in enumerate(steps, 1)
        ]
        return tuple(hundreds * (high - low) for low, high in pairwise([0, *gains, 100])), size

    def is_believable(drawn: tuple[tuple[int, ...], int]) -> bool:
        positives, size = drawn
        # Each band has fewer positives than the last, but not suddenly far fewer.
        if not all(0 < high <= 4 * low <= 4 * high for high, low in pairwise(positives)):
            return False
        groups = [Group(-band, size, found) for band, found in enumerate(positives)]
        rate = Fraction(sum(positives), 5 * size)
        return is_within(rate, event.typical) and is_within(grouped_auc(groups), event.auc)

    return pick.draw_until(make, is_believable)
