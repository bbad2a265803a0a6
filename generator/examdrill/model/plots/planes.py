"""Charts of a plane: biplots, and the regions into which a tree cuts it."""

from collections.abc import Iterable, Mapping

from examdrill.model.plots.charts import Position, arrow, chart, dots, label, line
from examdrill.model.plots.description import axes, reading
from examdrill.model.plots.model import Anchor, Axis, Mark, Plot


def biplot(
    caption: str,
    x: Axis,
    y: Axis,
    arrows: Mapping[str, Position],
    cases: Mapping[str, Position],
    cloud: Iterable[Position] = (),
    *,
    small: bool = False,
) -> Plot:
    """An arrow from the origin for each variable, a ring for each named case, and other cases."""
    marks: list[Mark] = [dots(cloud, "speck"), dots(cases.values(), "ring")]
    marks += [arrow((0, 0), tip) for tip in arrows.values()]
    marks += [
        label(at, name, _outwards(x, y, at)) for name, at in (*arrows.items(), *cases.items())
    ]
    return chart(caption, x, y, marks, square=True, small=small)


def _outwards(x: Axis, y: Axis, at: Position) -> Anchor:
    across, up = float(at[0]) / (x.high - x.low), float(at[1]) / (y.high - y.low)
    if abs(up) > 1.5 * abs(across):
        return "above" if up > 0 else "below"
    return "right" if across >= 0 else "left"


def partition(
    caption: str,
    x: Axis,
    y: Axis,
    regions: Iterable[tuple[str, Position, Position]],
    *,
    small: bool = False,
) -> Plot:
    """Rectangles that fill the plane, each with its text and lower left and upper right corners."""
    marks: list[Mark] = []
    said = []
    for text, *corners in regions:
        (left, bottom), (right, top) = ((float(across), float(up)) for across, up in corners)
        outline = [(left, bottom), (left, top), (right, top), (right, bottom), (left, bottom)]
        marks += [line(outline), label(((left + right) / 2, (bottom + top) / 2), text, "centre")]
        said.append(
            f"{text}: {reading(x, left)} to {reading(x, right)} across, and "
            f"{reading(y, bottom)} to {reading(y, top)} up."
        )
    alt = f"A plane cut into rectangles. {axes(x, y)} {' '.join(said)}"
    plot = chart(caption, x, y, marks, small=small)
    return Plot(caption, x, y, plot.marks, plot.width, plot.height, alt=alt)
