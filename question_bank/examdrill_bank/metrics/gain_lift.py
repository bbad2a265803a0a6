from fractions import Fraction
from itertools import pairwise
from random import Random
from typing import Literal, Self

from examdrill.author import (
    AnyPart,
    Block,
    Level,
    Misconception,
    Plot,
    Problem,
    Question,
    Worked,
    ask,
    axis,
    axis_over,
    chart,
    counted,
    dots,
    draw_until,
    equals,
    frac,
    given,
    grouped,
    label,
    line,
    num,
    percent,
    require,
    table,
    trimmed,
    worked,
)
from examdrill_bank.common.businesses.setting import draw_setting, setting_field
from examdrill_bank.common.scenarios import scored_cases as scored
from examdrill_bank.common.scenarios.scored_cases import SETTINGS, SettingName, opening
from examdrill_bank.metrics._display import corner_chart

View = Literal["table", "gain-chart", "lift-chart"]

ONE_BAND = Misconception("band-not-cumulative", "Using one band in place of the running total")
CUMULATIVE = Misconception("cumulative-not-band", "Using the running total in place of one band")
HIT_RATE = Misconception("gain-as-hit-rate", "Dividing by the cases taken, not by the positives")
GAIN_AS_LIFT = Misconception("gain-as-lift", "Taking the gain for the lift")
LIFT_AS_GAP = Misconception("lift-as-difference", "Subtracting the baseline in place of dividing")
WRONG_BASE = Misconception("lift-on-wrong-base", "Multiplying lift by the wrong share")
AT_RANDOM = Misconception("worked-at-random", "Giving the result of a random order")
STOPPED_SHORT = Misconception("stopped-short", "Stopping one band short of the target")
NO_LIMIT = Misconception("perfect-lift-limit", "Missing a limit on a perfect model's lift")

VIEWS: dict[Level, View] = {"easy": "table", "medium": "gain-chart", "hard": "lift-chart"}
TAKEN = "Cases taken, from the top (%)"


class GainLift(Question):
    """Compute gain and lift from bands of ranked cases, and read them off their charts."""

    title = "Gain and lift"
    catches = (ONE_BAND, GAIN_AS_LIFT, CUMULATIVE)

    positives: tuple[int, ...] = given(
        "The positives in each of 2, 4, 5, 10 or 20 equal bands, highest scores first."
    )
    size: int = given("How many cases each band has.")
    depth: int = given("How many of the top bands to ask about.", default=1)
    target: int | None = given("Also ask what it takes to find this % of positives.", default=None)
    view: View = given(
        "How the problem shows the bands. A chart needs values exact in 2 places.", default="table"
    )
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        # Gains are drawn in steps that make every value on the level's chart exact.
        steps = {"easy": (2, 2, 2, 2), "medium": (10, 10, 10, 10), "hard": (2, 2, 3, 4)}[level]
        spans = list(zip((30, 50, 66, 84), (60, 80, 93, 100), steps, strict=True))

        def shares() -> list[int]:
            gains = [step * rng.randint(-(-low // step), high // step) for low, high, step in spans]
            return [high - low for low, high in pairwise([0, *gains, 100])]

        def is_falling(shares: list[int]) -> bool:
            # Steps of ten leave too few curves unless some bands are equal.
            distinct = len(set(shares)) >= (3 if level == "medium" else 5)
            return distinct and shares == sorted(shares, reverse=True)

        falling = draw_until(shares, is_falling)
        size = rng.choice([200, 400, 600, 1000, 2000] if level != "easy" else [200, 400, 500, 1000])
        if level == "easy":
            found = rng.choice([n for n in (50, 200, 250, 500) if n < 1.5 * size and n != size])
        else:
            rates = [rate for rate in (10, 20, 30, 30, 40, 40) if rate * falling[0] < 2000]
            found = 5 * size * rng.choice(rates) // 100
        depth = rng.randint(1 if level == "medium" else 2, 3)
        # The target is never the gain that an earlier part asks for.
        targets = [t for t in range(45, 96, 5) if falling[0] < t != sum(falling[:depth])]
        return cls(
            positives=tuple(found * share // 100 for share in falling),
            size=size,
            depth=depth,
            target=rng.choice(targets) if level == "medium" else None,
            view=VIEWS[level],
            setting=draw_setting(rng, SETTINGS),
        )

    def validate(self) -> None:
        bands = len(self.positives)
        require(bands in (2, 4, 5, 10, 20), "positives", "must have 2, 4, 5, 10 or 20 bands")
        require(self.size > 0, "size", "must be at least 1")
        fits = all(0 <= found <= self.size for found in self.positives)
        require(fits, "positives", f"must each be from 0 to the size of a band, {self.size}")
        require(any(self.positives), "positives", "must not all be 0")
        require(1 <= self.depth <= bands, "depth", f"must be from 1 to {bands}")
        require(self.target is None or 0 < self.target <= 100, "target", "must be from 1 to 100")
        if self.view != "table":
            shown = self._gain if self.view == "gain-chart" else self._lift
            exact = bands <= 10 and not any(100 * shown(n) % 1 for n in range(1, bands + 1))
            reason = 'must be "table" for over 10 bands, or values that a chart cannot show exactly'
            require(exact, "view", reason)

    def pose(self) -> Problem:
        setting, bands, found = SETTINGS[self.setting], len(self.positives), sum(self.positives)
        parts = [self._gain_part()]
        if self.view != "lift-chart":
            parts.append(self._lift_part())
        if self.view != "gain-chart" and self.depth > 1:
            parts.append(self._band_part())
        if self.view == "lift-chart":
            parts.append(self._ceiling_part())
        if self.target:
            parts.append(self._target_part(self.target))
        rows = [
            [
                str(n),
                grouped(in_band),
                percent(self._taken(n)),
                percent(self._gain(n), 1),
                num(self._lift(n), 2),
            ]
            for n, in_band in enumerate(self.positives, 1)
        ]
        return Problem(
            stem=[
                f"{opening(setting)} The {grouped(self._cases)} "
                f"{setting.cases}, with {counted(found, 'positive')} among them, are sorted by "
                f"score and cut into {bands} bands of {grouped(self.size)}. Band 1 has the highest "
                "scores. Gain and lift are cumulative from the top, unless a part says otherwise.",
                *self._display(),
            ],
            parts=parts,
            review=[
                table(["Band", "Positives", "Cases taken", "Gain", "Lift"], rows),
                self._gain_chart(
                    "Lift is the curve's height divided by the diagonal's.", diagonal="random order"
                ),
            ],
            check="Taking every band finds all the positives, "
            f"${' + '.join(map(grouped, self.positives))} = {grouped(found)}$, so gain must end at "
            "100% and lift at 1.",
        )

    @property
    def _cases(self) -> int:
        return self.size * len(self.positives)

    def _taken(self, bands: int) -> Fraction:
        return Fraction(bands, len(self.positives))

    def _gain(self, bands: int) -> Fraction:
        return Fraction(sum(self.positives[:bands]), sum(self.positives))

    def _lift(self, bands: int) -> Fraction:
        return self._gain(bands) / self._taken(bands)

    def _lift_routes(self, found: int, bands: int) -> list[Worked]:
        """Share over share, or rate over rate where four places of the overall rate are enough."""
        everyone = sum(self.positives)
        routes = [worked(found) / everyone / self._taken(bands)]
        if 100 * everyone >= self._cases:
            routes.append(worked(found) / (bands * self.size) / Fraction(everyone, self._cases))
        return routes

    def _display(self) -> list[Block]:
        bands = range(1, len(self.positives) + 1)
        if self.view == "gain-chart":
            return [
                self._gain_chart(
                    "The gain chart. A square ends each band, on a grid line unless it is labelled."
                )
            ]
        if self.view == "lift-chart":
            points = [(100 * self._taken(n), self._lift(n)) for n in bands]
            # The headroom keeps the highest label inside the plot.
            lifts = axis_over("Lift", [0, max(lift for _, lift in points) + Fraction(1, 3)], 4)
            labels = [label(at, trimmed(at[1], 2), "above-right") for at in points]
            marks = (line(points), dots(points, "square"))
            caption = "The lift chart. Each label is the exact lift at the end of a band."
            return [chart(caption, axis(TAKEN, 0, 100, self._tick), lifts, [*marks, *labels])]
        counts = {str(n): grouped(found) for n, found in zip(bands, self.positives, strict=True)}
        return [
            scored.case_table(SETTINGS[self.setting], {"Positives": counts}, noun="band"),
            self._gain_chart("Optional working space for a sketch of the gain chart.", empty=True),
        ]

    @property
    def _tick(self) -> int:
        return max(10, 100 // len(self.positives))

    def _gain_chart(self, caption: str, *, empty: bool = False, diagonal: str = "") -> Plot:
        points = [
            (100 * self._taken(n), 100 * self._gain(n)) for n in range(len(self.positives) + 1)
        ]
        to_read = points if self.view == "gain-chart" else []
        return corner_chart(
            caption,
            (TAKEN, "Gain (%)"),
            [] if empty else points,
            diagonal=diagonal,
            steps=(self._tick, 10),
            high=100,
            labels=[(at, num(at[1])) for at in to_read if at[1] % 10],
        )

    def _gain_part(self) -> AnyPart:
        depth, everyone = self.depth, sum(self.positives)
        gain, taken, found = self._gain(depth), self._taken(depth), sum(self.positives[:depth])
        top, from_lift = percent(taken), self.view == "lift-chart"
        lift = trimmed(self._lift(depth), 2)
        working = {
            "table": f"The top {top} is {counted(depth, 'band')}, with {grouped(found)} of the "
            f"positives: ${frac(grouped(found), grouped(everyone))} {equals(100 * gain, 1)}%$.",
            "gain-chart": f"Go up from {top} of the cases. The curve is at {percent(gain, 0)}.",
            "lift-chart": f"The lift at {top} is {lift}. Lift is gain divided by the share of "
            rf"cases taken, so the gain is ${lift} \times {top} = {percent(gain)}$.",
        }
        hints = {
            "table": "Add up the positives from band 1 down, and compare with all the positives.",
            "gain-chart": "Cases taken run across the chart, and positives found run up it.",
            "lift-chart": "Lift says how many times as many positives are found as at random.",
        }
        hit_rate = Fraction(100 * found, depth * self.size)
        return ask.number(
            "gain",
            f"What is the gain at {top} of the {SETTINGS[self.setting].cases}?",
            answer=100 * gain,
            places=1,
            percent=True,
            unit="",
            called=("gain", "cumulative gain", "of the positives", "of positives"),
            within=(0, 100),
            traps=[
                WRONG_BASE.gives(
                    hit_rate if from_lift else None,
                    "Lift times the overall rate of positives is the rate among the cases taken. "
                    "Gain is a share of all the positives.",
                ),
                ONE_BAND.gives(
                    100 * (gain - self._gain(depth - 1)),
                    f"That is band {depth} alone. The top {top} starts at band 1.",
                ),
                HIT_RATE.gives(
                    hit_rate,
                    f"That is a share of the {grouped(depth * self.size)} cases taken, which is "
                    "precision. Gain is a share of all the positives.",
                ),
                AT_RANDOM.gives(100 * taken, f"A random {top} of the cases would find that share."),
            ],
            hints=[hints[self.view]],
            steps=[
                "Gain is the share of all the positives that lie among the cases taken.",
                working[self.view],
            ],
        )

    def _lift_part(self) -> AnyPart:
        gain, taken, lift = self._gain(self.depth), self._taken(self.depth), self._lift(self.depth)
        top = percent(taken)
        return ask.number(
            "lift",
            f"What is the lift at {top}?",
            answer=lift,
            places=2,
            unit="times",
            called=("lift", "cumulative lift"),
            routes=self._lift_routes(sum(self.positives[: self.depth]), self.depth),
            within=(0, None),
            traps=[
                GAIN_AS_LIFT.gives(
                    gain, f"That is the gain. Lift compares it with a random {top}."
                ),
                ONE_BAND.gives(
                    self._band_lift(), f"That is band {self.depth} alone, not the whole top {top}."
                ),
                LIFT_AS_GAP.gives(
                    gain - taken if gain > taken else None,
                    "That is the gap between the curve and the diagonal. Lift is their ratio.",
                ),
            ],
            carry=f"[gain] / {num(100 * taken)}",
            hints=[f"What share of the positives would a random {top} of the cases hold?"],
            steps=[
                f"A random {top} of the cases would hold {top} of the positives, on average.",
                rf"Lift is the gain divided by that share: ${num(gain)} \div {num(taken)} "
                rf"{equals(lift, 2)}$.",
            ],
        )

    def _band_lift(self) -> Fraction:
        return Fraction(self.positives[self.depth - 1] * len(self.positives), sum(self.positives))

    def _band_part(self) -> AnyPart:
        depth, lift = self.depth, self._band_lift()
        share, width = self._gain(depth) - self._gain(depth - 1), self._taken(1)
        own = frac(grouped(self.positives[depth - 1]), grouped(sum(self.positives)))
        working = f"Band {depth}'s share of the positives is ${own} = {num(share)}$."
        if self.view == "lift-chart":
            earlier, taken = self._gain(depth - 1), self._taken(depth - 1)
            working = (
                rf"The gain at {percent(taken)} is ${trimmed(self._lift(depth - 1), 2)} \times "
                f"{num(taken)} = {num(earlier)}$, so band {depth}'s share of the positives is "
                f"${num(self._gain(depth))} - {num(earlier)} = {num(share)}$."
            )
        before = num(100 * self._gain(depth - 1))
        return ask.number(
            "band-lift",
            f"What is the lift of band {depth} on its own?",
            answer=lift,
            places=2,
            unit="times",
            called=("lift", "band lift"),
            routes=self._lift_routes(self.positives[depth - 1], 1),
            within=(0, None),
            traps=[
                CUMULATIVE.gives(self._lift(depth), f"That is for the top {depth} bands together."),
                GAIN_AS_LIFT.gives(
                    share,
                    "That is the band's share of the positives. Compare it with its share of the "
                    "cases.",
                ),
            ],
            carry=f"([gain] - {before}) / {num(100 * width)}" if self.view == "lift-chart" else "",
            hints=[f"Find the share of all the positives that lie in band {depth} itself."],
            steps=[
                working,
                rf"Its share of the cases is {num(width)}, so its lift is ${num(share)} \div "
                rf"{num(width)} "
                f"{equals(lift, 2)}$.",
            ],
        )

    def _ceiling_part(self) -> AnyPart:
        everyone, width = sum(self.positives), self._taken(1)
        held = min(everyone, self.size)
        lift = Fraction(held, everyone) / width
        sizes = (
            f"Band 1 has room for {grouped(self.size)} cases, "
            f"and the positives number {grouped(everyone)}"
        )
        return ask.number(
            "best-lift",
            f"What lift would a perfect ranking of these {SETTINGS[self.setting].cases} have at "
            f"{percent(width)}?",
            answer=lift,
            places=2,
            unit="times",
            called=("lift", "perfect lift", "max lift"),
            routes=self._lift_routes(held, 1),
            within=(0, None),
            traps=[
                NO_LIMIT.gives(
                    max(1 / width, Fraction(self._cases, everyone)),
                    f"{sizes}, so it cannot "
                    f"{'hold them all' if held < everyone else 'be filled with them'}.",
                ),
                GAIN_AS_LIFT.gives(
                    Fraction(held, everyone), "That is the perfect ranking's gain, not its lift."
                ),
            ],
            hints=["A perfect ranking puts the positives first. How many of them are in band 1?"],
            steps=[
                f"{sizes}, so a perfect ranking puts {grouped(held)} there.",
                rf"Its lift is ${frac(grouped(held), grouped(everyone))} \div {num(width)} "
                rf"{equals(lift, 2)}$.",
            ],
        )

    def _target_part(self, target: int) -> AnyPart:
        bands = range(1, len(self.positives) + 1)
        needed = next(n for n in bands if 100 * self._gain(n) >= target)
        at_random = next(n for n in bands if 100 * self._taken(n) >= target)
        short, enough = (equals(100 * self._gain(n), 1) + "%" for n in (needed - 1, needed))
        return ask.count(
            "bands-needed",
            "A team reviews whole bands in order, starting with band 1. What is the smallest "
            f"number of bands that holds at least {target}% of the positives?",
            answer=needed,
            unit="bands",
            called=("top", "first"),
            within=(1, len(bands)),
            traps=[
                STOPPED_SHORT.gives(
                    needed - 1 or None, f"The gain there is still below {target}%."
                ),
                AT_RANDOM.gives(at_random, "That is what cases taken in random order would need."),
            ],
            hints=[f"Find the first band at whose end the gain is {target}% or more."],
            steps=[
                rf"After {counted(needed - 1, 'band')}, $\text{{gain}} {short}$, which is short of "
                rf"{target}%.",
                rf"After {counted(needed, 'band')}, $\text{{gain}} {enough}$, which is enough.",
            ],
        )
