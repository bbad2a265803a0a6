"""A plot that is too wide is drawn narrower, which keeps its text's size, and then scaled down."""

from functools import lru_cache
from itertools import combinations

from msgspec import Struct
from msgspec.structs import replace

from examdrill.model.plots.figure import CHARACTER, SHARE_BEFORE, Figure, lay_out
from examdrill.model.plots.model import Plot
from examdrill.pages.fitting import text
from examdrill.pages.style import Style

_NARROWEST = 110
_TRIES = 5
_TEXT_HEIGHT = 8
# How much wider a capital is than the average character.
_CAPITALS = 2.5


class Picture(Struct, frozen=True):
    figure: Figure
    scale: float

    @property
    def width(self) -> float:
        return self.figure.width * self.scale

    @property
    def height(self) -> float:
        return self.figure.height * self.scale


@lru_cache(maxsize=64)
def fitted(plot: Plot, style: Style) -> Picture:
    figure, scale = lay_out(plot), style.plot_scale
    excess = figure.width - style.width / scale
    for attempt in range(_TRIES if excess > 0 else 0):
        narrow = lay_out(narrowed(plot, excess * (1 - attempt / _TRIES)))
        if clashes(narrow) <= clashes(figure):
            figure = narrow
            break
    tallest = max(style.height - text.height(plot.caption, style.width) - 10, style.height / 2)
    return Picture(figure, min(scale, style.width / figure.width, tallest / figure.height))


def narrowed(plot: Plot, by: float) -> Plot:
    width = max(min(plot.width, _NARROWEST), int(plot.width - by))
    # Angles and distances mean something in a square plot.
    is_square = plot.grid and not plot.y.named and plot.height >= 0.9 * plot.width
    height = round(plot.height * width / plot.width) if is_square else plot.height
    return replace(plot, width=width, height=height)


def clashes(figure: Figure) -> int:
    """The pairs of texts, and of boxes, that overlap."""
    spans = [
        (x - SHARE_BEFORE[anchor] * width, y, width, _TEXT_HEIGHT)
        for x, y, anchor, words in figure.texts
        if (width := CHARACTER * len(words) + _CAPITALS * sum(map(str.isupper, words)))
    ]
    return sum(
        x < other_x + other_width and other_x < x + width and abs(y - other_y) < height
        for shapes in (spans, figure.boxes)
        for (x, y, width, height), (other_x, other_y, other_width, _) in combinations(shapes, 2)
    )
