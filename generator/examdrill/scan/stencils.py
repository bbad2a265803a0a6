"""What is printed in a field, as masks to lay over its patch of a flat page."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from cv2.typing import MatLike
from numpy.typing import NDArray

from examdrill.pages.answer_sheet.geometry import RADIUS, Area, Field
from examdrill.scan.locating import SCALE

# The points that a patch has round its field's area.
BORDER = 10
# Blur spreads a printed line this far to each side.
_SPREAD = 2.25
# The slope that a bend in the page may give to a box.
_SKEW = 0.015
# The tail of a tick in the next row may come this far into a choice's area.
_SHARED = 2.5

Mask = NDArray[np.bool_]
# Their rows and their columns.
Pixels = tuple[NDArray[np.intp], ...]


class Bubble(NamedTuple):
    """`distance` is every pixel's from its centre, in points. The `band` is its blurred ring."""

    distance: MatLike
    inside: Pixels
    band: Pixels
    letter: Pixels


class Stencil(NamedTuple):
    """`outlines` has each bubble's or box's line. `paper` has neither print nor bubbles."""

    outlines: tuple[Pixels, ...]
    paper: Mask
    letters: Mask
    bubbles: tuple[Bubble, ...]


def stencil_of(field: Field) -> Stencil:
    left, top, width, height = field.area

    def moved(area: Area) -> Area:
        return area._replace(left=area.left - left, top=area.top - top)

    return _stencil(
        Area(0, 0, width, height),
        tuple([(x - left, y - top) for x, y in field.bubbles]),
        tuple(map(moved, field.boxes)),
        tuple([moved(caption.area) for caption in field.captions]),
    )


@lru_cache(maxsize=64)
def _stencil(
    area: Area,
    centres: tuple[tuple[float, float], ...],
    boxes: tuple[Area, ...],
    captions: tuple[Area, ...],
) -> Stencil:
    rows, columns = (round(SCALE * (side + 2 * BORDER)) for side in (area.height, area.width))
    y, x = np.indices((rows, columns)) / SCALE - BORDER

    def beyond(box: Area) -> MatLike:
        """How far each pixel is outside a box, which is negative inside it."""
        across = np.maximum(box.left - x, x - box.left - box.width)
        return np.asarray(np.maximum(across, np.maximum(box.top - y, y - box.top - box.height)))

    distances = tuple(np.hypot(x - across, y - down) for across, down in centres)
    edges = [distance - RADIUS for distance in distances] + [beyond(box) for box in boxes]
    letters = np.zeros((rows, columns), bool)
    for caption in captions:
        letters |= beyond(caption) <= 1
    inside = (y >= _SHARED) & (y <= area.height - _SHARED) & (beyond(area) <= 0)
    clear = [distance > RADIUS + _SPREAD for distance in distances]
    clear += [abs(beyond(box)) > _SPREAD + _SKEW * box.width / 2 for box in boxes]
    paper = inside & ~letters & np.all(clear, axis=0)
    bubbles = tuple(
        Bubble(
            distance,
            np.nonzero(edge <= -_SPREAD),
            np.nonzero((abs(edge) <= _SPREAD) & ~letters),
            np.nonzero((beyond(letter) <= 2) & (edge > _SPREAD)),
        )
        for distance, edge, letter in zip(distances, edges, captions, strict=False)
    )
    return Stencil(tuple(np.nonzero(abs(edge) < 0.3) for edge in edges), paper, letters, bubbles)
