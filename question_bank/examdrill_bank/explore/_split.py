"""A target's boxplots by the levels of one factor: what they measure, and their display."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property

from examdrill.author import Block, Exact, Worked
from examdrill.author import added, exact, fmt, plot, table, worked
from examdrill_bank.common.businesses.targets import Amount

Figures = dict[str, tuple[Decimal, ...]]

# Drawn figures are whole numbers of ticks, up to this many, so that they can be read exactly.
TICKS = 16


@dataclass(frozen=True)
class Split:
    """The rows by one factor. Each level's `figures` are a box's five and then its outliers."""

    name: str
    figures: Figures
    sizes: dict[str, int]

    @cached_property
    def boxes(self) -> dict[str, plot.Box]:
        return {n: plot.Box(f[0], f[1], f[2], f[3], f[4], f[5:]) for n, f in self.figures.items()}

    @property
    def rows(self) -> int:
        return sum(self.sizes.values())

    @property
    def lowest(self) -> Decimal:
        return min(figures[2] for figures in self.figures.values())

    @property
    def highest(self) -> Decimal:
        return max(figures[2] for figures in self.figures.values())

    @property
    def largest(self) -> str:
        return max(self.sizes, key=self.sizes.__getitem__)

    @property
    def widest(self) -> str:
        return max(self.figures, key=lambda n: self.figures[n][3] - self.figures[n][1])

    @property
    def spread(self) -> Fraction:
        """The length of a row's box, on average."""
        lengths = (self.sizes[n] * (f[3] - f[1]) for n, f in self.figures.items())
        return exact.total(lengths) / self.rows

    @property
    def outlying_few(self) -> str | None:
        """A level of very few rows, whose median is a box's length from the largest level's."""
        level = min(self.sizes, key=self.sizes.__getitem__)
        gap = abs(self.figures[level][2] - self.figures[self.largest][2])
        return level if 20 * self.sizes[level] < self.rows and gap >= self.spread else None

    def average_move(self, centre: Exact) -> Worked:
        gaps = {n: abs(worked(box.median) - centre).result() for n, box in self.boxes.items()}
        return added(self.sizes[level] * gaps[level] for level in sorted(gaps)) / self.rows

    def strength(self, centre: Exact | None = None) -> Fraction:
        """The average move in box lengths, by default from the mean of the rows' medians."""
        if centre is None:
            centre = exact.total(self.sizes[n] * f[2] for n, f in self.figures.items()) / self.rows
        return exact.fraction(self.average_move(centre).value) / self.spread

    def medians_in_words(self, target: Amount) -> str:
        if self.lowest == self.highest:
            return f"the typical {target.words} is {target.spoken(self.lowest)} in every group."
        ordered = sorted(self.boxes.items(), key=lambda item: item[1].median)
        each = fmt.listing(f"{target.spoken(box.median)} for {level}" for level, box in ordered)
        return f"the typical {target.words} is {each}."


def exhibit(splits: Sequence[Split], target: Amount, step: int) -> list[Block]:
    """One plot of all the boxes, and a table too if the figures cannot be read from ticks."""
    levels = [level for split in splits for level in split.figures]
    are_distinct = len(set(levels)) == len(levels)
    boxes = {
        f"{level if are_distinct else f'{split.name} {level}'} (n = {split.sizes[level]:,})": box
        for split in splits
        for level, box in sorted(split.boxes.items())
    }
    values = [value for split in splits for f in split.figures.values() for value in f]
    on_ticks = all(value % step == 0 and 0 <= value <= TICKS * step for value in values)
    title = target.words.capitalize() + target.in_unit
    x = plot.axis(title, 0, TICKS * step, step) if on_ticks else plot.axis_over(title, values)
    first, *others = splits
    caption = f"By {first.name}, with the number of rows at each level."
    if others:
        caption = f"The top {len(first.figures)} are by {first.name}, the rest by {others[0].name}."
    drawn = plot.boxplots(caption, x, boxes)
    if on_ticks:
        return [drawn]
    header = ["Level", "Whisker", "Box from", "Line", "Box to", "Whisker", "Rings"]
    rows = [
        (level, *map(fmt.num, box[:5]), fmt.listing(map(fmt.num, box.outliers)))
        for level, box in boxes.items()
    ]
    return [drawn, table(header, rows)]
