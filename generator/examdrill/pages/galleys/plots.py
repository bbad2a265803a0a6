"""A plot as a galley, with the pens of `pdf/pens.typ.j2`."""

from functools import lru_cache
from itertools import starmap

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
    "grid": ("0.4 w 0.73 SCN", "S"),
    "clear": ("1 scn", "f"),
    "grey": ("0.7 w 1 j 0.78 scn", "B"),
    "white": ("0.7 w 1 j 1 scn", "B"),
    "black": ("0.7 w 1 j", "B"),
}
# Each is centred on the origin. A disc is a dash with round ends, which is short to write.
_MARKERS = {
    "dot": "7 w 0 0 m .01 0 l S",
    "ring": "7 w 0 0 m .01 0 l S 5 w 1 SCN 0 0 m .01 0 l S",
    "square": "-3 -3 6 6 re f",
    "triangle": "0 -4 m 3.8 2.6 l -3.8 2.6 l f",
    "cross": "1.3 w 0 J -3 -3 m 3 3 l 3 -3 m -3 3 l S",
}
_CORNER = 2


def plot(picture: Picture) -> Galley:
    figure = picture.figure
    galley = Galley(figure.width, figure.height, picture.scale)
    galley.shapes += [_path(pen, points) for pen, points in figure.paths]
    galley.shapes.append("1 J 2.4 w")
    galley.shapes += [f"{x:g} {y:g} m {x + 0.01:g} {y:g} l S" for x, y in figure.specks]
    galley.shapes += starmap(_box, figure.boxes)
    galley.shapes += [
        f"q 1 0 0 1 {x:g} {y:g} cm {_MARKERS[shape]} Q" for x, y, shape in figure.markers
    ]
    for x, y, side, words in figure.texts:
        width, code = run_of(printable(words))
        galley.put(code, _SIZE, x - SHARE_BEFORE[side] * width * _SIZE, y - _ABOVE_CENTRE)
    return galley


@lru_cache(maxsize=1024)
def _path(pen: Pen, points: tuple[Point, ...]) -> str:
    moves = [f"{x:g} {y:g} {'l' if at else 'm'}" for at, (x, y) in enumerate(points)]
    setting, painting = _PENS[pen]
    return f"q {setting} {' '.join(moves)} {painting} Q"


def _box(left: float, top: float, width: float, height: float) -> str:
    """Round corners come of stroking a smaller box with a wide pen, in black and then in white."""
    inner = f"{left + _CORNER:g} {top + _CORNER:g} {width - 2 * _CORNER:g} {height - 2 * _CORNER:g}"
    black, white = 2 * _CORNER + 0.7, 2 * _CORNER - 0.7
    return f"q 1 j {black} w {inner} re S 1 SCN 1 scn {white} w {inner} re B Q"
