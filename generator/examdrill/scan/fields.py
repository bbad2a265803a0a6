"""Reads each field of a flat page, or leaves it for the teacher with a picture of it.

A choice is read only if one bubble is plainly marked and all the rest of its row is clean. Darkness
runs from 0 for the paper to 1 for the print, and a stroke is judged beside the printed lines, which
the same blur has weakened.
"""

from collections.abc import Sequence
from statistics import median, median_low
from string import ascii_uppercase
from typing import NamedTuple

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.lib.stride_tricks import sliding_window_view

from examdrill.errors import Unreadable
from examdrill.pages.answer_sheet.geometry import CORNERS, RADIUS, Field, Page
from examdrill.scan.lighting import SLANTS, darkness
from examdrill.scan.locating import MARGIN, SCALE
from examdrill.scan.stencils import BORDER, Bubble, Mask, Stencil, stencil_of

# In points: how far a page that does not lie flat may move a field, and a stroke leave its bubble.
_SHIFT, _REACH = 6, 16
_LEAST_STROKE = 5
# In pixels: anything smaller is dust.
_SPECK, _STRAY = 5, 10
# What is darker than this is not paper. It rises with the noise, between these bounds.
_TRACE = 0.055, 0.1
_FAINTEST_LINE, _FAINTEST_FILL = 0.16, 0.34
# As shares of a printed line's darkness.
_FAINTEST_STROKE, _FAINTEST_STRAY = 0.55, 0.3
# As multiples of the ink on a clean ring. More is a stroke that hugs the print.
_HEAVIEST_RING, _HEAVIEST_LETTER = 1.4, 0.65
# As a share of the student's usual mark, below which one may have been rubbed out.
_PALER = 0.55
_CROP_LEFT, _CROP_AROUND = 26, 6


class Reading(NamedTuple):
    """A letter, or nothing for a blank. With a `doubt`, which says why, there is no answer."""

    answer: str = ""
    doubt: str = ""


HANDWRITTEN = Reading(doubt="handwritten")


class Patch(NamedTuple):
    """A field as it was found: its `ink`, which its stencil fits, and its corner on the page.

    `line` is the darkness of its usual outline, and `gap` of any outline's lightest stretch.
    `rings` has the mean ink on and beside each bubble's ring, which blur does not change.
    """

    field: Field
    stencil: Stencil
    ink: MatLike
    left: int
    top: int
    line: float
    gap: float
    rings: list[float]

    def crop(self, flat: MatLike) -> bytes:
        """As a JPEG, with its label and a little of what is round it."""
        height, width = self.ink.shape
        trim, more = SCALE * (BORDER - _CROP_AROUND), SCALE * (_CROP_LEFT - BORDER)
        rows = slice(self.top + trim, self.top + height - trim)
        part = flat[rows, self.left - more : self.left + width - trim]
        return cv2.imencode(".jpg", part, [cv2.IMWRITE_JPEG_QUALITY, 60])[1].tobytes()


class _Mark(NamedTuple):
    """A plain mark, unless it is much paler than the student's others."""

    letter: str
    is_filled: bool
    strength: float


def read_fields(flat: MatLike, page: Page) -> list[tuple[Patch, Reading]]:
    """Raises Unreadable if the page as a whole cannot be trusted."""
    ink = _ink(flat)
    lines = ink - cv2.blur(ink, (9, 9))
    patches = [_patch(field, ink, lines) for field in page]
    line = median(patch.line for patch in patches)
    if line < _FAINTEST_LINE:
        raise Unreadable("it is too blurred, faint or bent.")
    found = [patch.gap > 0.4 * line for patch in patches]
    # On a page that is bent so far, a field may have been found in its neighbour's place.
    if found.count(False) > max(2, len(page) / 5):
        raise Unreadable("it is bent, creased or partly hidden.")
    rings = [weight for patch in patches for weight in patch.rings]
    ring = _rank(np.array(rings), 0.25) if rings else 0
    seen = [
        _seen(patch, ring) if is_found else Reading(doubt="hidden or out of place")
        for patch, is_found in zip(patches, found, strict=True)
    ]
    return list(zip(patches, _without_pale_marks(seen), strict=True))


def _ink(flat: MatLike) -> MatLike:
    ink = darkness(flat, reach=28 * SCALE, coarseness=SCALE, slants=SLANTS)
    paper = _rank(ink[::8, ::8], 0.5)
    black = median(float(ink[SCALE * (y + MARGIN), SCALE * (x + MARGIN)]) for x, y in CORNERS)
    return np.asarray((ink - paper) / max(0.5, black - paper), np.float32)


def _patch(field: Field, ink: MatLike, lines: MatLike) -> Patch:
    stencil = stencil_of(field)
    height, width = stencil.paper.shape
    left, top = (round(SCALE * (at + MARGIN - BORDER - _SHIFT)) for at in field.area[:2])
    room = 2 * SCALE * _SHIFT
    window = lines[top : top + height + room, left : left + width + room]
    rows, columns = np.hstack(stencil.outlines)[:, ::3]
    # How well the outlines fit, at each shift.
    fits = sliding_window_view(window, (room + 1, room + 1))[rows, columns].sum(axis=0)
    across, down = cv2.minMaxLoc(fits)[3]
    left, top = left + across, top + down
    own = ink[top : top + height, left : left + width]
    # On a bent page, a long box is a little askew.
    near = cv2.dilate(own, np.ones((7, 7) if field.boxes else (3, 3), np.uint8))
    line = median_low(_rank((near if field.boxes else own)[at], 0.5) for at in stencil.outlines)
    gap = min(_rank(near[at], 0.1) for at in stencil.outlines)
    rings = [cv2.mean(own[bubble.band])[0] for bubble in stencil.bubbles]
    return Patch(field, stencil, own, left, top, line, gap, rings)


def _seen(patch: Patch, ring: float) -> Reading | _Mark:
    ink, stencil, line = patch.ink, patch.stencil, patch.line
    paper = ink[stencil.paper]
    # Ink only darkens, so the lighter side of the paper's levels shows its noise.
    noise = _rank(paper, 0.5) - _rank(paper, 0.16)
    trace = min(max(4.5 * noise, _TRACE[0]), _TRACE[1])
    if not patch.field.bubbles:
        is_written = _largest((ink > 1.4 * trace) & stencil.paper) >= _STRAY
        return HANDWRITTEN if is_written else Reading()

    insides = [ink[bubble.inside] for bubble in stencil.bubbles]
    touched = [
        option
        for option, (inside, weight) in enumerate(zip(insides, patch.rings, strict=True))
        if np.count_nonzero(inside > trace) >= _SPECK or weight > _HEAVIEST_RING * ring + trace / 4
    ]
    dark = ink > max(1.4 * trace, _FAINTEST_STRAY * line)
    if len(touched) > 1:
        return Reading(doubt="more than one bubble is touched")
    if any(cv2.mean(ink[bubble.letter])[0] > _HEAVIEST_LETTER * ring for bubble in stencil.bubbles):
        return Reading(doubt="ink on a letter")
    if not touched:
        is_clean = _largest(dark & stencil.paper) < _STRAY
        return Reading() if is_clean else Reading(doubt="ink outside the bubbles")
    bubble = stencil.bubbles[touched[0]]
    mark = _mark(ascii_uppercase[touched[0]], ink, bubble, line)
    if mark is None:
        return Reading(doubt="faint, small or rubbed out")
    count, labels = cv2.connectedComponents(dark.astype(np.uint8))
    shapes = labels.astype(int)
    own = dark & (np.bincount(shapes[bubble.inside], minlength=count) > 0)[shapes]
    arms = own & ~stencil.letters & (bubble.distance > RADIUS + 3)
    if mark.is_filled and np.count_nonzero(arms) >= _SPECK:
        return Reading(doubt="perhaps crossed out")
    far = bubble.distance > _REACH
    if np.any(own & far) or _largest(dark & stencil.paper & far) >= _STRAY:
        return Reading(doubt="ink outside the bubbles")
    return mark


def _mark(letter: str, ink: MatLike, bubble: Bubble, line: float) -> _Mark | None:
    """None unless the bubble is plainly filled, ticked or crossed."""
    inside = ink[bubble.inside]
    floor, level, peak = (_rank(inside, share) for share in (0.15, 0.5, 0.95))
    if floor > peak / 2:
        return _Mark(letter, True, level) if level >= _FAINTEST_FILL else None
    is_a_smudge = peak < _FAINTEST_FILL + 0.1 and floor > peak / 3
    if peak < _FAINTEST_STROKE * line or is_a_smudge:
        return None
    stroke = np.column_stack(bubble.inside)[inside > peak / 2].astype(np.float32)
    is_long = 2 * cv2.minEnclosingCircle(stroke)[1] >= SCALE * _LEAST_STROKE
    return _Mark(letter, False, peak) if is_long else None


def _without_pale_marks(seen: Sequence[Reading | _Mark]) -> list[Reading]:
    marks = [mark for mark in seen if isinstance(mark, _Mark)]
    usual = {
        kind: median(mark.strength for mark in marks if mark.is_filled == kind)
        for kind in {mark.is_filled for mark in marks}
    }

    def judged(mark: _Mark) -> Reading:
        is_pale = mark.strength < _PALER * usual[mark.is_filled]
        return Reading(doubt="paler than the other marks") if is_pale else Reading(mark.letter)

    return [judged(item) if isinstance(item, _Mark) else item for item in seen]


def _largest(mask: Mask) -> int:
    """The pixels in the largest connected shape."""
    if not mask.any():
        return 0
    stats = cv2.connectedComponentsWithStats(mask.astype(np.uint8))[2]
    return int(stats[1:, cv2.CC_STAT_AREA].max())


def _rank(levels: MatLike, share: float) -> float:
    """The level that this share of them is below."""
    at = int(share * levels.size)
    ordered = levels.flatten()
    ordered.partition(at)
    return float(ordered[at])
