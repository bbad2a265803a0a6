"""Boxplots of a target by factors: their stories, draws and checks."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from random import Random
from typing import Any, Literal, Self

from examdrill.author import Level, Question, Unit
from examdrill.author import given, pick, require, require_names
from examdrill_bank.common.businesses import general, health, home, hospital, motor, pet, workers
from examdrill_bank.common.businesses.records import Records
from examdrill_bank.common.businesses.setting import Setting, draw_setting, setting_field
from examdrill_bank.common.businesses.targets import Amount
from examdrill_bank.common.businesses.variables import Factor
from examdrill_bank.common.statistics.descriptive import box_of, fences
from examdrill_bank.explore._split import TICKS, Figures, Split

SettingName = Literal["general", "settling", "stay", "repair", "health", "vet", "injury"]

# A factor's strength is slight up to the first of these, and clear from the second.
SLIGHT, CLEAR = Fraction(3, 20), Fraction(3, 10)


def _story(records: Records, target: Amount, *factors: Factor) -> Setting[Amount]:
    return Setting(records, target, factors=factors)


# Each story, and the step between its ticks.
SETTINGS: dict[SettingName, tuple[Setting[Amount], int]] = {
    "general": (_story(general.CASES, general.TARGET), 1),
    "settling": (_story(home.CLAIMS, home.SETTLING_TIME, home.PERIL, home.REGION), 5),
    "stay": (
        _story(
            hospital.REHABILITATION_STAYS,
            hospital.REHABILITATION_DAYS,
            hospital.ILLNESS,
            hospital.PAYER,
        ),
        4,
    ),
    "repair": (
        _story(motor.CLAIMS, motor.REPAIR_COST.in_units_of(1000), motor.BODY, motor.REGION),
        1,
    ),
    "health": (
        _story(health.MEMBERS, health.ANNUAL_COST.in_units_of(1000), health.PLAN, health.JOB),
        1,
    ),
    "vet": (_story(pet.DOGS, pet.VET_BILL.in_units_of(100), pet.BREED, home.REGION), 1),
    "injury": (
        _story(workers.CLAIMS, workers.MEDICAL_COST.in_units_of(1000), workers.SECTOR, home.REGION),
        2,
    ),
}


def draw_boxes(rng: Random, factor: Factor, step: int, is_shifted: bool) -> Split:
    """Three levels in any order, skewed to the right, with rings on at least two."""
    lengths = pick.draw_until(
        lambda: [rng.randint(3, 5) for _ in range(3)], lambda drawn: drawn.count(max(drawn)) == 1
    )
    base, figures = rng.randint(3, 4 if is_shifted else 6), {}
    shifts = sorted(rng.choices(range(5 if is_shifted else 1), k=3))
    for level, length, shift in zip(factor.levels, lengths, shifts, strict=False):
        median = base + shift
        lower = max(2, median - rng.randint(1, length // 2))
        fence = lower + length + length * 3 // 2
        low, high = max(1, lower - rng.randint(1, 3)), fence - rng.randint(1, 2)
        spare = range(fence + 1, TICKS + 1)
        rings = sorted(rng.sample(spare, min(len(spare), rng.randint(1, 2))))
        figures[level] = [low, lower, median, lower + length, min(high, TICKS - 1), *rings]
    order = rng.sample(list(figures), 3)
    sizes = dict(zip(order, rng.sample(range(24, 100, 12), 3), strict=True))
    return Split(
        factor.name, {n: tuple(Decimal(step * v) for v in figures[n]) for n in order}, sizes
    )


def draw_two_splits(
    rng: Random, main: Factor, other: Factor, step: int
) -> tuple[Decimal, Split, Split]:
    """The overall median of one simulated data set, and its boxes by two factors.

    Only `main` may shift large groups. `other` may set apart a level of very few rows.
    """
    shift = rng.choice([0, 2, 2])
    has_few = not shift or rng.random() < 0.7

    def make() -> tuple[Decimal, Split, Split]:
        # One more than a multiple of 4, so that each quartile is one of the values.
        sizes = rng.sample(range(61, 150, 4), 3)
        groups = [
            [min(TICKS, round(place * shift + rng.lognormvariate(1.39, 0.45))) for _ in range(size)]
            for place, size in enumerate(sizes)
        ]
        rows = sorted(value for group in groups for value in group)
        median = Decimal(step * rows[len(rows) // 2])
        # Taken at even steps through the sorted rows, a level has the shape of the whole.
        third = _take(rows, 5, 16) if has_few else _take(rows, rng.randrange(41, 70, 4), len(rows))
        second = _take(rows, 4 * rng.randint(len(rows) // 12, len(rows) // 6) + 1, len(rows))
        by_other = _summed_up(other, [rows, second, third], step)
        return median, _summed_up(main, groups, step), by_other

    def is_clear(drawn: tuple[Decimal, Split, Split]) -> bool:
        median, one, two = drawn
        return (
            all(f[1] < f[2] < f[3] for split in (one, two) for f in split.figures.values())
            and sum(f[2] != median for f in two.figures.values()) == has_few
            and bool(two.outlying_few) == has_few
            and (one.strength(median) >= CLEAR if shift else one.lowest == one.highest)
        )

    return pick.draw_until(make, is_clear)


def _take(rows: list[int], count: int, last: int) -> list[int]:
    """Remove `count` values, spread evenly over the `last` of the rows."""
    end = len(rows) - 1
    return [rows.pop(end - (2 * turn + 1) * last // (2 * count)) for turn in range(count)]


def _summed_up(factor: Factor, groups: Sequence[Sequence[int]], step: int) -> Split:
    figures, sizes = {}, {}
    for level, values in zip(factor.levels, groups, strict=False):
        box = box_of(values)
        ticks = [*box[:5], *dict.fromkeys(box.outliers)]
        figures[level], sizes[level] = tuple(Decimal(step * int(t)) for t in ticks), len(values)
    return Split(factor.name, figures, sizes)


class Boxplots(Question):
    """A target's boxplots by one factor or by two."""

    boxes: dict[str, tuple[Decimal, ...]] = given(
        "For each of 2 to 5 levels: the lower whisker's end, the three quartiles, the upper "
        "whisker's end, and then any outliers. The first level is the one that is asked about."
    )
    sizes: dict[str, int] = given("The number of rows at each level, at least 5.")
    task: Literal["read", "outliers", "compare"] = given(
        "'read' asks for a median and a spread, 'outliers' for fences, and 'compare' for the "
        "better of two factors.",
        default="read",
    )
    value: Decimal | None = given("For 'outliers', a value to test at each level.", default=None)
    limit: Decimal | None = given(
        "For 'outliers', the most that a true value can be, if there is a most.", default=None
    )
    other_boxes: dict[str, tuple[Decimal, ...]] | None = given(
        "For 'compare', the boxes of the same rows by a second factor.", default=None
    )
    other_sizes: dict[str, int] | None = given("The rows at each of its levels.", default=None)
    median: Decimal | None = given("For 'compare', the median of all the rows.", default=None)
    factors: tuple[str, str] = given("The names of the factors.", default=("group", "class"))
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        name = draw_setting(rng, {name: s for name, (s, _) in SETTINGS.items()})
        s, step = SETTINGS[name]
        first, second = rng.sample(s.factors, 2)
        if level == "hard":
            median, *splits = draw_two_splits(rng, first, second, step)
            rng.shuffle(splits)
            # The first is asked about, so its medians must differ.
            one, other = sorted(splits, key=lambda split: split.lowest == split.highest)
            return cls(
                boxes=one.figures,
                sizes=one.sizes,
                task="compare",
                other_boxes=other.figures,
                other_sizes=other.sizes,
                median=median,
                factors=(one.name, other.name),
                setting=name,
            )
        is_shifted = level == "medium" or rng.random() < 0.55
        split = pick.draw_until(
            lambda: draw_boxes(rng, first, step, is_shifted),
            lambda split: (
                split.widest != split.largest
                and (not is_shifted or split.strength() >= CLEAR)
                and (level == "easy" or _telling_values(split, step))
            ),
        )
        story: dict[str, Any] = {"factors": (first.name, second.name), "setting": name}
        if level == "medium":
            top = max(max(figures) for figures in split.figures.values())
            whisker = max(figures[4] for figures in split.figures.values())
            # The least ring is never an error, since a part says that it may well be true.
            least = min(ring for figures in split.figures.values() for ring in figures[5:])
            story["limit"] = max(whisker, least, top + step * rng.choice([-1, -1, -1, 2, 4]))
            story |= {"task": "outliers", "value": rng.choice(_telling_values(split, step))}
        return cls(boxes=split.figures, sizes=split.sizes, **story)

    @property
    def split(self) -> Split:
        return Split(self.factors[0], self.boxes, self.sizes)

    @property
    def rival(self) -> Split:
        return Split(self.factors[1], self.other_boxes or {}, self.other_sizes or {})

    @property
    def asked(self) -> str:
        return next(iter(self.boxes))

    def validate(self) -> None:
        _require_boxes("boxes", self.boxes, "sizes", self.sizes)
        split = self.split
        if self.task == "read":
            sizes = sorted(self.sizes.values())
            require(sizes[-1] > sizes[-2] + 1, "sizes", "needs one level that is clearly largest")
            is_clear = not SLIGHT < split.strength() < CLEAR
            require(is_clear, "boxes", "must have medians that are clearly apart or clearly close")
        elif self.task == "outliers":
            require(self.value is not None, "value", "is needed for the task 'outliers'")
            has_rings = any(box.outliers for box in split.boxes.values())
            require(has_rings, "boxes", "needs an outlier for the task 'outliers'")
            fits = self.limit is None or all(self.limit >= b.high for b in split.boxes.values())
            require(fits, "limit", "must not be below the end of a whisker")
        else:
            _require_boxes("other_boxes", self.rival.figures, "other_sizes", self.rival.sizes)
            require(split.rows == self.rival.rows, "other_sizes", f"must add up to {split.rows}")
            require(len(set(self.factors)) == 2, "factors", "needs two different names")
            for each in (split, self.rival):
                fits = self.median is not None and each.lowest <= self.median <= each.highest
                require(fits, "median", "must lie within the medians of each factor's levels")
            weak, strong = sorted(each.strength(self.median) for each in (split, self.rival))
            is_clear = weak <= SLIGHT and not SLIGHT < strong < CLEAR
            require(is_clear, "other_boxes", "must leave one factor clearly better, or both weak")

    @property
    def unit(self) -> Unit:
        return SETTINGS[self.setting][0].target.unit


def _require_boxes(field: str, boxes: Figures, counted: str, sizes: Mapping[str, int]) -> None:
    require(2 <= len(boxes) <= 5, field, "needs 2 to 5 levels")
    require_names(field, boxes)
    require(sizes.keys() == boxes.keys(), counted, f"needs the same levels as '{field}'")
    require(min(sizes.values()) >= 5, counted, "needs at least 5 rows at each level")
    for level, figures in boxes.items():
        five = list(figures[:5])
        in_order = len(five) == 5 and five == sorted(five) and five[1] < five[3]
        require(
            in_order, field, f"needs five rising figures for {level}, with a box of some length"
        )
        low, high = fences(five[1], five[3])
        fits = all((low <= value <= high) == (place < 5) for place, value in enumerate(figures))
        require(
            fits, field, f"must have whiskers within the fences of {level}, and outliers beyond"
        )


def _telling_values(split: Split, step: int) -> list[Decimal]:
    """Those on no fence that get a ring at some level, and at another are past only the whisker."""
    ends = [(f[4], f[3] + Decimal("1.5") * (f[3] - f[1])) for f in split.figures.values()]
    return [
        value
        for value in map(Decimal, range(0, (TICKS + 1) * step, step))
        if any(value > fence for _, fence in ends)
        and any(whisker < value < fence for whisker, fence in ends)
        and all(value != fence for _, fence in ends)
    ]
