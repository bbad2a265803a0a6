"""A plot as a galley, with the pens of `pdf/pens.typ.j2`."""

from functools import lru_cache

from examdrill.markup.prose import printable
from examdrill.model.plots.figure import SHARE_BEFORE, Pen
from examdrill.model.plots.model import Point
from examdrill.pages.fitting.plots import Picture
from examdrill.pages.galleys.galley import Galley
from examdrill.pages.galleys.text import run_of

_SIZE, _ABOVE_CENTRE = 9, 3
# What is set before a path, and how it is then painted.
_PENS: dict[Pen, tuple[str, str]] = {
    "solid": ("1.2 w 1 j", "S"),
    "dashed": ("0.9 w[4 2.5]0 d", "S"),
    "dotted": ("0.8 w[1 2]0 d", "S"),
    "axis": ("0.7 w 1 j", "S"),
    "thin": ("0.7 w 1 j", "S"),
    "grid": ("0.4 w 0.73 G", "S"),
    "clear": ("1 g", "f"),
    "grey": ("0.7 w 1 j 0.78 g", "B"),
    "white": ("0.7 w 1 j 1 g", "B"),
    "black": ("0.7 w 1 j", "B"),
}
# How far from a corner, in radii, the control points of a quarter circle lie.
_BEND = 0.448


def _rounded(left: float, top: float, width: float, height: float, radius: float) -> str:
    """A box with round corners, which may be all that there is of it."""
    right, bottom, bend = left + width, top + height, _BEND * radius
    corners = (right, top, 1, 0), (right, bottom, 0, 1), (left, bottom, -1, 0), (left, top, 0, -1)
    path = f"{left + radius:g} {top:g} m"
    for x, y, across, down in corners:
        coming = [f"{x - across * far:.2f} {y - down * far:.2f}" for far in (radius, bend)]
        going = [f"{x - down * far:.2f} {y + across * far:.2f}" for far in (bend, radius)]
        path += " {} l {} {} {} c".format(*coming, *going)
    return path + " h"


def _disc(radius: float) -> str:
    return _rounded(-radius, -radius, 2 * radius, 2 * radius, radius) + " f"


# Each is centred on the origin.
_MARKERS = {
    "dot": _disc(3.5),
    "ring": f"{_disc(3.5)} 1 g {_disc(2.5)}",
    "square": "-3 -3 6 6 re f",
    "triangle": "0 -4 m 3.8 2.6 l -3.8 2.6 l f",
    "cross": "1.3 w -3 -3 m 3 3 l 3 -3 m -3 3 l S",
}


def plot(picture: Picture) -> Galley:
    figure = picture.figure
    galley = Galley(figure.width, figure.height, picture.scale)
    galley.shapes += [_path(pen, points) for pen, points in figure.paths]
    if figure.specks:
        dashes = " ".join([f"{x:g} {y:g} m {x + 0.01:g} {y:g} l" for x, y in figure.specks])
        galley.shapes.append(f"q 2.4 w 1 J {dashes} S Q")
    galley.shapes += [f"q 0.7 w 1 g {_rounded(*box, radius=2)} B Q" for box in figure.boxes]
    galley.shapes += [
        f"q 1 0 0 1 {x:g} {y:g} cm {_MARKERS[shape]} Q" for x, y, shape in figure.markers
    ]
    for x, y, side, words in figure.texts:
        width, code = run_of(printable(words))
        galley.put(code, _SIZE, x - SHARE_BEFORE[side] * width * _SIZE, y - _ABOVE_CENTRE)
    return galley


@lru_cache(maxsize=1024)
def _path(pen: Pen, points: tuple[Point, ...]) -> str:
    first, *others = [f"{x:g} {y:g}" for x, y in points]
    setting, painting = _PENS[pen]
    return f"q {setting} {first} m {''.join([f'{point} l ' for point in others])}{painting} Q"
