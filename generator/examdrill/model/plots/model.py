"""The plot primitives that every format draws. Their text is literal, not prose."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

# Positions only place ink, so here a float is harmless.
Point = tuple[float, float]
Stroke = Literal["solid", "dashed", "dotted", "thin"]
Shape = Literal["dot", "ring", "square", "cross", "triangle", "speck"]
Fill = Literal["grey", "white", "black"]
Anchor = Literal["centre", "above", "below", "left", "right", "above-left", "above-right"]

# The room, in points, that one character of a text drawing stands for.
COLUMN = 5
ROW = 12
MAX_WIDTH = 72 * COLUMN
MAX_HEIGHT = 50 * ROW


class Axis(Struct, frozen=True, omit_defaults=True, cache_hash=True):
    """A range and its labelled ticks. An axis without ticks is not drawn.

    The ticks of a `named` one stand for groups and not for amounts, so they get no grid lines.
    """

    low: float
    high: float
    ticks: tuple[tuple[float, str], ...] = ()
    title: str = ""
    named: bool = False

    def __post_init__(self) -> None:
        if not self.low < self.high:
            raise ValueError("an axis must run from a lower to a higher value")

    def share(self, value: float) -> float:
        """How far along the axis a value lies, from 0 to 1."""
        share = (value - self.low) / (self.high - self.low)
        return 1.0 if share > 1 else share if share > 0 else 0.0


class Line(Struct, frozen=True, tag="line", omit_defaults=True):
    points: tuple[Point, ...]
    stroke: Stroke = "solid"
    legend: str = ""
    arrow: bool = False


class Dots(Struct, frozen=True, tag="dots", omit_defaults=True):
    points: tuple[Point, ...]
    shape: Shape = "dot"
    legend: str = ""


class Bars(Struct, frozen=True, tag="bars", omit_defaults=True):
    """Rectangles, each by its lower left and upper right corners."""

    corners: tuple[tuple[Point, Point], ...]
    fill: Fill = "grey"
    legend: str = ""


class Label(Struct, frozen=True, tag="label", omit_defaults=True):
    """Text beside a point. A boxed label hides what is under it and may have several lines."""

    at: Point
    text: str
    anchor: Anchor = "centre"
    boxed: bool = False


Mark = Line | Dots | Bars | Label


class Plot(Struct, frozen=True, tag="plot", omit_defaults=True, cache_hash=True):
    """Marks on two axes. `width` and `height` are the plotting area's, in points.

    `alt` says what is drawn, for someone who cannot see it. Without one, the marks are listed.
    """

    caption: str
    x: Axis
    y: Axis
    marks: tuple[Mark, ...]
    width: Annotated[int, Meta(ge=COLUMN, le=MAX_WIDTH)]
    height: Annotated[int, Meta(ge=ROW, le=MAX_HEIGHT)]
    grid: bool = False
    y_spine: bool = True
    alt: str = ""
