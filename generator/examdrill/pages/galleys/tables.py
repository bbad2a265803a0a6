"""A table as a galley, with the measures of `tabulate` in `pdf/page.typ.j2`."""

from itertools import accumulate

from examdrill.pages.fitting.tables import PADDING, ROW, SIZE, FittedTable
from examdrill.pages.galleys.galley import Galley
from examdrill.pages.galleys.specimen import Face
from examdrill.pages.galleys.text import NotPlainError, run_of, sorts_of
from examdrill.pages.style import DESIGN_SIZE

_SIZE = SIZE * DESIGN_SIZE
_ABOVE_TEXT = 3.3
# In real points, whatever the size of the print.
_OUTER_RULE, _INNER_RULE = 0.9, 0.5
_SHARE_BEFORE = {"l": 0, "c": 0.5, "r": 1}


def table(fitted: FittedTable, zoom: float) -> Galley:
    if not fitted.is_even:
        raise NotPlainError
    rows = (fitted.table.header, *fitted.table.rows)
    galley = Galley(sum(fitted.widths), ROW * len(rows), fitted.scale)
    for y, points in ((0, _OUTER_RULE), (ROW, _INNER_RULE), (galley.height, _OUTER_RULE)):
        thickness = points / zoom / fitted.scale
        galley.shapes.append(f"{thickness:.3f} w 0 {y:g} m {galley.width:g} {y:g} l S")
    shares = [_SHARE_BEFORE[side] for side in fitted.table.align]
    anchors = [
        right - width + PADDING + share * (width - 2 * PADDING)
        for right, width, share in zip(
            accumulate(fitted.widths), fitted.widths, shares, strict=True
        )
    ]
    for at, row in enumerate(rows):
        face: Face = "regular" if at else "bold"
        top = at * ROW + _ABOVE_TEXT
        for cell, anchor, share in zip(row, anchors, shares, strict=True):
            width, code = run_of(sorts_of(cell, face))
            galley.put(code, _SIZE, anchor - share * width * _SIZE, top)
    return galley
