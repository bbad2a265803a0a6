"""The plot in `partial-dependence`, and the parts that read it."""

from collections.abc import Callable, Mapping
from decimal import Decimal
from itertools import accumulate, pairwise
from random import Random
from typing import Literal, NamedTuple

from examdrill.author import Misconception, Page
from examdrill.author import fmt, plot, require, worked
from examdrill_bank.common.businesses.setting import Setting
from examdrill_bank.common.businesses.targets import Amount
from examdrill_bank.common.businesses.variables import Variable

BACKWARDS = Misconception("dependence-change-reversed", "Measuring a change backwards")
CAUSAL = Misconception("dependence-as-cause", "Reading a partial dependence as a cause")
SPARSE = Misconception("trusted-sparse-end", "Trusting a curve where there are few cases")
FOR_EVERY = Misconception("dependence-for-every-case", "Reading an average as true of every case")
WRONG_WAY = Misconception("dependence-wrong-way", "Reading a curve the wrong way")
FALSE_FAULTS = {
    "causal": Misconception("saw-cause-in-claim", "Seeing a claim of cause where none is made"),
    "sparse": Misconception("doubted-dense-part", "Doubting a curve where there are many cases"),
    "every": Misconception("saw-every-in-claim", "Taking a claim about a mean as one about all"),
    "reversed": WRONG_WAY,
}

Reading = Literal["sound", "causal", "sparse", "every", "reversed"]
Points = tuple[tuple[Decimal, Decimal, int], ...]

_FEW = 20
_VERDICTS = {
    "sound": "It is a fair reading of what the plot shows.",
    "causal": "It takes a pattern in the model for a cause.",
    "sparse": "It rests on a stretch with too little data.",
    "every": "It takes an average to hold in each instance.",
    "reversed": "It has the curve going the opposite way.",
}
_LEANS: dict[tuple[bool, bool], Literal["above", "above-left", "above-right", "below"]] = {
    (False, False): "above",
    (False, True): "above-left",
    (True, False): "above-right",
    (True, True): "below",
}
_MISSED = {"causal": CAUSAL, "sparse": SPARSE, "every": FOR_EVERY, "reversed": WRONG_WAY}


class Point(NamedTuple):
    value: Decimal
    height: Decimal
    cases: int

    def __str__(self) -> str:
        return fmt.grouped(self.value)


class Curve:
    """A partial dependence at some values. The `firm` ones have enough cases, and `thin` do not."""

    def __init__(self, setting: Setting[Amount], name: str, points: Points) -> None:
        self.setting, self.name = setting, name
        self.points = [Point(*point) for point in points]
        self.firm = [point for point in self.points if point.cases >= _FEW]
        self.thin = [point for point in self.points if point.cases < _FEW]

    def validate(self, reading: Reading | None) -> None:
        values, heights = [p.value for p in self.points], [p.height for p in self.firm]
        fits = 4 <= len(values) <= 6 and values == sorted(set(values))
        require(fits, "curve", "needs 4 to 6 rows, whose values rise")
        require(min(p.cases for p in self.points) >= 0, "curve", "cannot have a negative count")
        is_end = self.thin in ([], self.points[:1], self.points[-1:])
        require(is_end, "curve", f"may have under {_FEW} cases only at one end")
        is_one_way = sorted(heights) in (heights, heights[::-1]) and heights[0] != heights[-1]
        require(is_one_way, "curve", "must only rise or only fall, apart from a sparse end")
        if reading == "sparse":
            moves = self.thin and self._edge[0].height != self._edge[1].height
            require(moves, "reading", f"needs a curve that moves at an end with under {_FEW} cases")

    @property
    def _edge(self) -> list[Point]:
        """The sparse end and its neighbour."""
        return self.points[:2] if self.thin == self.points[:1] else self.points[-2:]

    def chart(self) -> plot.Plot:
        heights = [point.height for point in self.points]
        spots, room = list(enumerate(heights, 1)), (max(heights) - min(heights)) / 5
        marks: list[plot.Mark] = [plot.line(spots), plot.dots(spots)]
        for place, spot in enumerate(spots):
            # A label leans away from a line that climbs from its point.
            left, right = (
                heights[n] > spot[1] for n in (max(place - 1, 0), min(place + 1, len(spots) - 1))
            )
            marks.append(plot.label(spot, fmt.num(spot[1]), _LEANS[left, right]))
        y = plot.axis_over("Partial dependence", [min(heights) - room / 2, max(heights) + room], 5)
        x = plot.named_axis(self.name, map(str, self.points))
        counts = fmt.listing(f"{point.cases:,}" for point in self.points)
        caption = f"The ensemble. Training {self.setting.cases} near each point: {counts}."
        return plot.chart(caption, x, y, marks, small=True)

    def read_change(self, page: Page) -> None:
        target, start, end = self.setting.target, self.firm[0], self.firm[-2]
        change = worked(end.height) - start.height
        part = page.number("change", change, unit=target.unit, change="signed")
        part.ask(f"""By how much does the ensemble's average prediction change when `{self.name}` is
            set to {end} in place of {start}{target.in_unit}?""")
        part.hint("Each point of the curve is an average prediction.")
        part.step(f"Take the curve's height at {start} from its height at {end}: ${change:=}$.")
        part.trap(BACKWARDS, -change, f"That is the change from {end} to {start}.")

    def judge(
        self, page: Page, reading: Reading, shuffled: Callable[[Mapping[str, str]], dict[str, str]]
    ) -> None:
        s, name, target = self.setting, self.name, self.setting.target.words
        start, end = self._edge if reading == "sparse" else (self.firm[0], self.firm[-1])
        is_up = (end.height > start.height) != (reading == "reversed")
        way, ends = "higher" if is_up else "lower", f"at {end} than at {start}"
        says = {
            "causal": f"""If we could move `{name}` from {start} to {end}, that would itself make
                the average {target} {way}.""",
            "every": f"""For any {s.case} that we pick, the model predicts a {way} {target} with
                `{name}` {ends}.""",
        }.get(
            reading,
            f"""Among {s.cases} that are otherwise alike, we can expect the average {target}
            to be {way} with `{name}` {ends}.""",
        )
        before, after = fmt.num(start.height), fmt.num(end.height)
        moves = f"The curve goes from {before} at {start} to {after} at {end}."
        counts = f"Those points have {start.cases:,} and {end.cases:,} {s.cases} near them."
        why = {
            "sound": f"{moves} {counts} The colleague speaks of an average, and names no cause.",
            "causal": "The model has only seen which values go together. Something else may drive "
            f"both `{name}` and the {target}.",
            "sparse": f"{counts} So few can move the curve by chance.",
            "every": f"The curve is an average. If `{name}` interacts with another predictor, some "
            f"{s.cases} may go the other way.",
            "reversed": moves,
        }[reading]
        part = page.choice("conclusion", reading, shuffled(_VERDICTS), marks=2)
        part.ask(f'A colleague concludes from the plot, "{says}" Which comment is best?')
        part.hint("Check the direction, the data behind each point, and exactly what is claimed.")
        part.step(why)
        if reading != "sound":
            part.trap(_MISSED[reading], "sound", why)
        for fault, reason in {
            "causal": "The colleague does not say that one thing causes the other.",
            "sparse": f"{counts} That is plenty.",
            "every": "The colleague speaks only of an average.",
            "reversed": f"{moves} That is the direction claimed.",
        }.items():
            part.trap(FALSE_FAULTS[fault], fault, reason)

    def describe(self, page: Page) -> None:
        s, start, end = self.setting, self.firm[0], self.firm[-1]
        variable, spoken = s.variable(self.name), s.target.spoken
        subject = variable.meaning if variable in s.variables else f"`{self.name}`"
        moves = "rises" if end.height > start.height else "falls"
        whole = abs(end.height - start.height)
        steep = [
            pair
            for pair in pairwise(self.firm)
            if 10 * abs(pair[1].height - pair[0].height) > whole
        ]
        first, last = steep[0][0], steep[-1][1]
        shape = (
            "fairly steadily"
            if len(steep) == len(self.firm) - 1
            else f"mostly between {first} and {last}"
        )
        part = page.written("describe", marks=3)
        part.ask(f"""Describe to {s.reader}, who is not a statistician, what the plot says about
            `{self.name}`. Give one reason for care in using it.""")
        part.work(4)
        part.hint(
            "Give the direction, the size and the shape. Then look at how much data there is."
        )
        part.model(f"""As {subject} goes from {start} to {end}, with everything else left as
            it is, the {s.target.words} that the model predicts {moves} on average from
            {spoken(start.height)} to {spoken(end.height)}. It does so {shape}.""")
        for point in self.thin:
            part.model(f"""I would not rely on the figure at {point}, which rests on only
                {fmt.counted(point.cases, s.case, s.cases)}.""")
        part.model(
            f"This is a pattern in our past {s.cases}, and does not show that one causes the other."
        )
        part.point(
            f"Says in plain words that the average prediction {moves}, and by roughly how much."
        )
        part.point(f"Gives the shape: it {moves} {shape}.")
        sparse = "".join(f"there is little data at {point}, " for point in self.thin)
        part.point(f"""Gives a sound caution, such as that {sparse}it need not be a cause, or an
            average can hide differences between {s.cases}.""")
        part.weak(f"""The PDP shows that `{self.name}` has a
            {"positive" if moves == "rises" else "negative"} marginal effect on the target, after
            integrating out the other features.""")
        part.why(f"It is jargon to {s.reader}, and gives no size, no shape and no caution.")


def draw_curve(rng: Random, variable: Variable, mean: int, *, is_sparse: bool) -> Points:
    """Steady, or level at one end, in the variable's direction. A sparse end jumps either way."""
    size, count = max(2, mean // 11), len(variable.values) - is_sparse
    moving = rng.choice([range(count - 1), range(2), range(count - 3, count - 1)])
    scale = size if len(moving) > 2 else 2 * size
    steps = [scale + rng.randint(0, size // 2) if n in moving else 0 for n in range(count - 1)]
    rises = [rise if variable.rising else -rise for rise in accumulate(steps, initial=0)]
    heights = [mean + rise - sum(rises) // count for rise in rises]
    counts = [
        round(rng.uniform(0.85, 1.15) * (700 - 190 * abs(n - count / 2 + 0.5)))
        for n in range(count)
    ]
    if is_sparse:
        heights.append(heights[-1] + rng.choice([-1, 1]) * rng.randint(size + 1, 2 * size))
        counts.append(rng.randint(3, 9))
    return tuple(
        (Decimal(value), Decimal(height), cases)
        for value, height, cases in zip(variable.values, heights, counts, strict=True)
    )
