"""A plot in words, for someone who cannot see it. It says what is drawn, and concludes nothing."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from math import floor, log10

from examdrill.model.plots.model import Axis, Bars, Dots, Label, Line, Plot, Point

_DOTS = {"dot": "Dots", "ring": "Rings", "square": "Squares", "cross": "Crosses"}
_DOTS |= {"triangle": "Triangles", "speck": "Small dots"}
# More points than this are summed up, since nobody could keep them in mind.
_MOST_LISTED = 60
_BANDS = 7
_SAMPLES = 24


@lru_cache(maxsize=4)
def describe(plot: Plot) -> str:
    return plot.alt or " ".join(_Description(plot).sentences())


@lru_cache(maxsize=256)
def _reader(axis: Axis) -> Callable[[float], str]:
    """A class's plots ask for the same readings often."""
    return lru_cache(maxsize=256)(partial(reading, axis))


def reading(axis: Axis, value: float) -> str:
    """A position, about as finely as it can be read from the axis."""
    for position, text in axis.ticks:
        if abs(value - position) < 1e-9:
            return text
    if axis.ticks and not _is_linear(axis):
        below = [text for position, text in sorted(axis.ticks) if position < value]
        above = [text for position, text in sorted(axis.ticks) if position > value]
        if axis.named:
            return min(axis.ticks, key=lambda tick: abs(tick[0] - value))[1]
        if below and above:
            return f"between {below[-1]} and {above[0]}"
        return f"past {below[-1]}" if below else f"before {above[0]}"
    return _in_figures(value, max(0, 2 - floor(log10(axis.high - axis.low))))


@lru_cache(maxsize=4096)
def _in_figures(value: float, places: int) -> str:
    """To one place more, where that makes it exact."""
    if round(value, places + 1) == round(value, 9):
        places += 1
    text = f"{round(value, places) + 0.0:,.{places}f}"
    return text.rstrip("0").rstrip(".") if places else text


@lru_cache(maxsize=256)
def axes(x: Axis, y: Axis) -> str:
    """A sentence for each axis that is drawn."""
    drawn = [(way, axis) for way, axis in (("Across", x), ("Up", y)) if axis.ticks]
    return " ".join([_axis(way, axis) for way, axis in drawn])


def _axis(way: str, axis: Axis) -> str:
    texts = [text for _, text in axis.ticks]
    scale = f"from {texts[0]} to {texts[-1]}" if _is_linear(axis) else ", ".join(texts)
    return f"{way}: {axis.title}, {scale}." if axis.title else f"{way}: {scale}."


@lru_cache(maxsize=256)
def _is_linear(axis: Axis) -> bool:
    """Whether each tick's text is its position."""
    try:
        texts = [float(text.replace(",", "")) for _, text in axis.ticks]
    except ValueError:
        return False
    return not axis.named and texts == [position for position, _ in axis.ticks]


class _Description:
    def __init__(self, plot: Plot) -> None:
        self.plot = plot
        # Each label is said with the first mark that it touches, and the rest at the end.
        self.names: defaultdict[Point, list[str]] = defaultdict(list)
        for mark in plot.marks:
            if isinstance(mark, Label):
                self.names[mark.at].append(" ".join(mark.text.split()))
        self.lanes = sorted(plot.y.ticks, reverse=True)
        self.across = _reader(plot.x)
        # Without a spine, height only keeps lanes and labels apart.
        self.is_flat = not plot.y_spine

    def sentences(self) -> Iterator[str]:
        plot = self.plot
        yield "A number line." if self.is_flat else "A plot."
        yield axes(plot.x, plot.y)
        for kind in (Dots, Bars, Line):
            for mark in plot.marks:
                if isinstance(mark, kind):
                    yield from self._mark(mark)
        if self.names:
            yield f"Labels: {self._listed(list(self.names))}."

    def _mark(self, mark: Dots | Bars | Line) -> Iterator[str]:
        legend = f" ({mark.legend})" if mark.legend else ""
        if isinstance(mark, Bars):
            spans = [f"{self._at(low)} to {self._at(high)}" for low, high in mark.corners]
            yield f"{mark.fill.capitalize()} bars{legend}, corner to corner: {'; '.join(spans)}."
        elif isinstance(mark, Line):
            yield from self._line(mark, legend)
        elif len(mark.points) > _MOST_LISTED and not self.is_flat:
            yield f"{_DOTS[mark.shape]}{legend}, {len(mark.points):,} of them."
            yield from self._bands(mark.points)
        elif mark.points:
            yield f"{_DOTS[mark.shape]}{legend}: {self._listed(sorted(mark.points))}."

    def _line(self, line: Line, legend: str) -> Iterator[str]:
        points, name = line.points, "An arrow" if line.arrow else f"A {line.stroke} line"
        if not points or (self.is_flat and points[0][1] == points[-1][1]):
            return
        if self.is_flat:
            flag = ", ".join(self.names.pop(points[-1], ["unlabelled"]))
            yield f"{name} ({flag}) at {reading(self.plot.x, points[0][0])}."
            return
        if len(points) > _MOST_LISTED:
            heights = [y for _, y in points]
            kept = {round(n * (len(points) - 1) / _SAMPLES) for n in range(_SAMPLES + 1)}
            kept |= {heights.index(min(heights)), heights.index(max(heights))}
            points = tuple(points[index] for index in sorted(kept))
        if len(points) == 2:
            yield f"{name}{legend} from {' to '.join(self._listed([at]) for at in points)}."
        else:
            yield f"{name}{legend} through {self._listed(points)}."

    def _bands(self, points: Sequence[Point]) -> Iterator[str]:
        """A cloud, by slices from left to right that hold equal numbers of points."""
        ordered, x, y = sorted(points), self.plot.x, self.plot.y
        for band in range(_BANDS):
            inside = ordered[band * len(ordered) // _BANDS : (band + 1) * len(ordered) // _BANDS]
            heights = sorted(height for _, height in inside)
            low, lower, middle, upper, high = (
                reading(y, heights[round(quarter * (len(heights) - 1) / 4)]) for quarter in range(5)
            )
            yield (
                f"From {reading(x, inside[0][0])} to {reading(x, inside[-1][0])} across, "
                f"{len(inside):,} lie from {low} to {high} up, with half of them from {lower} to "
                f"{upper}, around {middle}."
            )

    def _listed(self, points: Sequence[Point]) -> str:
        said = []
        for point in points:
            names, at = self.names.pop(point, None), self._at(point)
            said.append(f"{' and '.join(names)} at {at}" if names else at)
        return "; ".join(said)

    def _at(self, point: Point) -> str:
        if not self.is_flat:
            return f"({self.across(point[0])}, {reading(self.plot.y, point[1])})"
        for position, lane in self.lanes:
            if position <= point[1]:
                return f"{self.across(point[0])} in {lane}"
        return self.across(point[0])
