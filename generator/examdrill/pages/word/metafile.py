"""A figure as an Enhanced Metafile, the vector picture that Word and LibreOffice both draw."""

from collections.abc import Sequence
from functools import lru_cache
from struct import pack

from examdrill.model.plots.figure import SHARE_BEFORE, Figure
from examdrill.model.plots.model import Point, Shape

# Coordinates are twentieths of a point.
_UNITS = 20
_BLACK, _WHITE = 0, 0xFFFFFF
_SOLID, _DASHED, _DOTTED = 0, 1, 2
_GEOMETRIC_WITH_FLAT_ENDS = 0x10200
# A pen is its width, dashes and colour, and a brush is its colour.
_PENS = {
    "solid": (1.2, _SOLID, _BLACK),
    "dashed": (0.9, _DASHED, _BLACK),
    "dotted": (0.8, _DOTTED, _BLACK),
    "axis": (0.7, _SOLID, _BLACK),
    "thin": (0.7, _SOLID, _BLACK),
    "grid": (0.4, _SOLID, 0xBBBBBB),
    "clear": (0.1, _SOLID, _WHITE),
}
_BRUSHES = {"grey": 0xC8C8C8, "white": _WHITE, "black": _BLACK}
_PEN = {name: handle for handle, name in enumerate(_PENS, 1)}
_BRUSH = {name: handle for handle, name in enumerate(_BRUSHES, len(_PENS) + 1)}
_FONT = len(_PENS) + len(_BRUSHES) + 1
_FONT_SIZE = 9.5
_ON_THE_BASELINE = 24
# Times, in thousandths of its size. The file says where each character goes.
_ADVANCES = {
    character: advance
    for advance, characters in {
        250: " ,.|'",
        278: "/:;ijlt\\",
        333: "!()-I[]`fr",
        389: "Js",
        444: "?acez",
        564: "+<=>−×±≤≥FPS",
        611: "ELTZ",
        667: "BCR",
        722: "ADGHKNOQUVXYw",
        778: "m&",
        889: "M%W@",
    }.items()
    for character in characters
}

_HEADER, _END, _SELECT, _ELLIPSE, _NEW_BRUSH, _NEW_PEN, _NEW_FONT = 1, 14, 37, 42, 39, 95, 82
_BACKGROUND_MODE, _TEXT_ALIGNMENT, _TEXT, _POLYGON, _POLYLINE = 18, 22, 84, 86, 87
_NO_BOUNDS = pack("<4i", 0, 0, -1, -1)


def metafile(figure: Figure) -> bytes:
    records = list(_tools())
    for pen, points in figure.paths:
        if pen == "clear":
            records += [_select(_PEN[pen]), _select(_BRUSH["white"]), _path(_POLYGON, points)]
        elif pen in _BRUSH:
            records += [_select(_PEN["axis"]), _select(_BRUSH[pen]), _path(_POLYGON, points)]
        elif len(points) > 1:
            records += [_select(_PEN[pen]), _path(_POLYLINE, points)]
    records += [_select(_PEN["axis"]), _select(_BRUSH["black"])]
    records += [_circle(x, y, 0.9) for x, y in figure.specks]
    records.append(_select(_BRUSH["white"]))
    records += [_rectangle(*box) for box in figure.boxes]
    for x, y, shape in figure.markers:
        records += _marker(x, y, shape)
    records += [_text(x, y, SHARE_BEFORE[side], text) for x, y, side, text in figure.texts if text]
    records.append(_record(_END, pack("<3I", 0, 16, 20)))
    return _header(figure, records) + b"".join(records)


def _header(figure: Figure, records: Sequence[bytes]) -> bytes:
    """It describes a device of 1,440 dots to the inch, so that no other scale is needed."""
    size = figure.width, figure.height
    bounds = pack("<4i", 0, 0, *(round(side * _UNITS) - 1 for side in size))
    frame = pack("<4i", 0, 0, *(round(side * 2540 / 72) for side in size))
    counts = 108 + sum(map(len, records)), len(records) + 1, _FONT + 1
    device = pack("<4i3I2I", 14400, 14400, 254, 254, 0, 0, 0, 254_000, 254_000)
    return _record(
        _HEADER, bounds + frame + pack("<4s3IHH3I", b" EMF", 0x10000, *counts, 0, 0, 0, 0) + device
    )


@lru_cache(maxsize=1)
def _tools() -> list[bytes]:
    records = []
    for name, (width, dashes, colour) in _PENS.items():
        pen = _GEOMETRIC_WITH_FLAT_ENDS | dashes, round(width * _UNITS), 0, colour, 0, 0, 0
        records.append(_record(_NEW_PEN, pack("<I16x7I", _PEN[name], *pen)))
    records += [_record(_NEW_BRUSH, pack("<4I", _BRUSH[n], 0, c, 0)) for n, c in _BRUSHES.items()]
    face = "Times New Roman".encode("utf-16-le")
    font = pack("<I5i8B64s228x", _FONT, -round(_FONT_SIZE * _UNITS), 0, 0, 0, 400, *[0] * 8, face)
    return [
        *records,
        _record(_NEW_FONT, font),
        _select(_FONT),
        _record(_BACKGROUND_MODE, pack("<I", 1)),
        _record(_TEXT_ALIGNMENT, pack("<I", _ON_THE_BASELINE)),
    ]


def _marker(x: float, y: float, shape: Shape) -> list[bytes]:
    if shape == "cross":
        return [_path(_POLYLINE, [(x - 3, y - up), (x + 3, y + up)]) for up in (3, -3)]
    brush = _select(_BRUSH["white" if shape == "ring" else "black"])
    if shape == "square":
        return [brush, _rectangle(x - 2.6, y - 2.6, 5.2, 5.2)]
    if shape == "triangle":
        return [brush, _path(_POLYGON, [(x, y - 3.4), (x + 3.2, y + 2.2), (x - 3.2, y + 2.2)])]
    return [brush, _circle(x, y, 3)]


def _text(x: float, y: float, share_before: float, text: str) -> bytes:
    length, characters = _characters(text)
    start = round(x * _UNITS - share_before * length), round((y + 3) * _UNITS)
    return _record(_TEXT, _NO_BOUNDS + pack("<I2f2i", 1, 0, 0, *start) + characters)


@lru_cache(maxsize=1024)
def _characters(text: str) -> tuple[int, bytes]:
    """A text's length, and the end of its record."""
    encoded = text.encode("utf-16-le", "replace")
    units = [chr(unit) for unit in memoryview(encoded).cast("H")]
    advances = [
        round(_ADVANCES.get(c, 500 if c < "\u2e80" else 1000) * _FONT_SIZE * _UNITS / 1000)
        for c in units
    ]
    encoded += b"\0" * (len(encoded) % 4)
    places = pack("<3I16sI", len(units), 76, 0, _NO_BOUNDS, 76 + len(encoded))
    return sum(advances), places + encoded + pack(f"<{len(units)}I", *advances)


def _rectangle(x: float, y: float, width: float, height: float) -> bytes:
    return _path(_POLYGON, [(x, y), (x + width, y), (x + width, y + height), (x, y + height)])


def _circle(x: float, y: float, radius: float) -> bytes:
    corners = x - radius, y - radius, x + radius, y + radius
    return _record(_ELLIPSE, pack("<4i", *[round(at * _UNITS) for at in corners]))


def _path(kind: int, points: Sequence[Point]) -> bytes:
    flat = [min(32767, round(at * _UNITS)) for point in points for at in point]
    bounds = min(flat[::2]), min(flat[1::2]), max(flat[::2]), max(flat[1::2])
    return _record(kind, pack(f"<4iI{len(flat)}h", *bounds, len(points), *flat))


@lru_cache(maxsize=16)
def _select(handle: int) -> bytes:
    return _record(_SELECT, pack("<I", handle))


def _record(kind: int, body: bytes) -> bytes:
    return pack("<2I", kind, 8 + len(body)) + body
