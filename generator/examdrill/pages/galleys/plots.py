"""A plot as a galley, with the pens of `pdf/pens.typ.j2`."""

from functools import lru_cache
from itertools import starmap

from examdrill.markup.prose import printable
from examdrill.model.plots.figure import SHARE_BEFORE, Pen
from examdrill.model.plots.model import Point, Shape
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
    "grid": ("0.4 w 0.73 SCN", "S"),
    "clear": ("1 scn", "f"),
    "grey": ("0.7 w 1 j 0.78 scn", "B"),
    "white": ("0.7 w 1 j 1 scn", "B"),
    "black": ("0.7 w 1 j", "B"),
}
# How far from its corner, in radii, a control point of a quarter circle lies.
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
_MARKERS: dict[Shape, str] = {
    "dot": _disc(3.5),
    "ring": f"{_disc(3.5)} 1 scn {_disc(2.5)}",
    "speck": _disc(1.2),
    "square": "-3 -3 6 6 re f",
    "triangle": "0 -4 m 3.8 2.6 l -3.8 2.6 l f",
    "cross": "1.3 w -3 -3 m 3 3 l 3 -3 m -3 3 l S",
}


def plot(picture: Picture) -> Galley:
    figure = picture.figure
    galley = Galley(figure.width, figure.height, picture.scale)
    galley.shapes += [_path(pen, points) for pen, points in figure.paths]
    galley.shapes += [_marker(x, y, "speck") for x, y in figure.specks]
    galley.shapes += [f"q 0.7 w 1 scn {_rounded(*box, radius=2)} B Q" for box in figure.boxes]
    galley.shapes += starmap(_marker, figure.markers)
    for x, y, side, words in figure.texts:
        width, code = run_of(printable(words))
        galley.put(code, _SIZE, x - SHARE_BEFORE[side] * width * _SIZE, y - _ABOVE_CENTRE)
    return galley


@lru_cache(maxsize=1024)
def _path(pen: Pen, points: tuple[Point, ...]) -> str:
    moves = [f"{x:g} {y:g} {'l' if at else 'm'}" for at, (x, y) in enumerate(points)]
    setting, painting = _PENS[pen]
    return f"q {setting} {' '.join(moves)} {painting} Q"


def _marker(x: float, y: float, shape: Shape) -> str:
    return f"q 1 0 0 1 {x:g} {y:g} cm {_MARKERS[shape]} Q"
