"""Finds an answer sheet in a picture, reads its code, and lays it flat and upright."""

from collections.abc import Iterator
from itertools import combinations, product
from typing import NamedTuple

import cv2
import numpy as np
from cv2.typing import MatLike

from examdrill.errors import Unreadable
from examdrill.pages.answer_sheet.code import CELL, COLUMNS, LEFT, SPINES, Code
from examdrill.pages.answer_sheet.geometry import CORNER_SIDES, CORNERS, HEIGHT, WIDTH
from examdrill.scan.lighting import darkness

# Of a page that is laid flat: its pixels to a point, and the points kept round its frame.
SCALE, MARGIN = 2, 20

_FRAME = np.array(CORNERS, np.float32)
_MOST_CANDIDATES = 6
_LEAST_DPI = 85
_BLACK = 0.42
# A blank page has less than this share of ink, away from its edges.
_SPECKS = 0.0005
# How far the middle of a code may be moved across and down by a page that does not lie flat.
_BOWS = sorted(product((0, -2, 2, -4, 4), range(-8, 9, 2)), key=lambda bow: np.hypot(*bow))


class Located(NamedTuple):
    code: Code
    flat: MatLike


def locate(picture: MatLike) -> Located | None:
    """None for a blank page. Raises Unreadable."""
    ink = darkness(picture, reach=56, coarseness=4)
    marks = _corner_marks(ink)
    if len(marks) < 3:
        if _is_blank(picture, ink):
            return None
        raise Unreadable("it is not an answer sheet, or its corner marks are cut off or blurred.")
    for corners in _frames(marks):
        turns = [cv2.getPerspectiveTransform(_FRAME, np.roll(corners, n, 0)) for n in range(4)]
        for bow, spine, to_picture in product(_BOWS, SPINES, turns):
            if code := _code(ink, to_picture, spine, bow):
                if 72 * np.sqrt(cv2.contourArea(corners) / (WIDTH * HEIGHT)) < _LEAST_DPI:
                    raise Unreadable(f"sheet {code.sheet} is too small in it to show the marks.")
                return Located(code, _laid_flat(picture, to_picture))
    raise Unreadable("its code is damaged or blurred, or the page is bent or mirrored.")


def _is_blank(picture: MatLike, ink: MatLike) -> bool:
    height, width = ink.shape
    middle = np.s_[height // 20 : height - height // 20, width // 20 : width - width // 20]
    return bool(np.median(picture[middle]) > 128 and np.mean(ink[middle] > 0.2) < _SPECKS)


def _corner_marks(ink: MatLike) -> list[MatLike]:
    """The centres of the largest shapes that have a hole with a spot in its middle."""
    black = (ink > _BLACK).astype(np.uint8)
    contours, tree = cv2.findContours(black, cv2.RETR_TREE, cv2.CHAIN_APPROX_SIMPLE)
    if not contours:
        return []
    parents = tree[0, :, 3].astype(int)
    share = (CORNER_SIDES[2] / CORNER_SIDES[0]) ** 2
    found = []
    for at in np.flatnonzero((parents >= 0) & (parents[parents] >= 0)).tolist():
        if (area := cv2.contourArea(contours[at])) < 30:
            continue
        outer = contours[parents[parents[at]]]
        whole = cv2.contourArea(outer)
        if share / 2.5 < area / whole < share * 1.8:
            centre = _centre(contours[at])
            if np.hypot(*(centre - _centre(outer))) < 0.1 * np.sqrt(whole):
                found.append((whole, centre))
    found.sort(key=lambda mark: -mark[0])
    return [centre for _, centre in found[:_MOST_CANDIDATES]]


def _centre(contour: MatLike) -> MatLike:
    moments = cv2.moments(contour)
    return np.array([moments["m10"], moments["m01"]], np.float32) / np.float32(moments["m00"])


def _frames(marks: list[MatLike]) -> Iterator[MatLike]:
    """What may be the four corners, clockwise. One may be lost to a staple or a fold."""
    whole = [cv2.convexHull(np.array(four)) for four in combinations(marks, 4)]
    guessed = []
    for three in combinations(marks, 3):
        # The corner that is opposite the lost one is the one that is off the longest side.
        a, b, c = sorted(three, key=lambda p: sum(float(np.hypot(*(p - q))) for q in three))
        guessed.append(cv2.convexHull(np.array([a, b, c, b + c - a])))
    for hulls in (whole, guessed):
        for hull in sorted(hulls, key=cv2.contourArea, reverse=True):
            if len(hull) == 4:
                yield hull.reshape(4, 2)


def _code(ink: MatLike, to_picture: MatLike, spine: int, bow: tuple[int, ...]) -> Code | None:
    x = np.tile(LEFT + CELL * (np.arange(COLUMNS) + 0.5), 2)
    y = spine + np.repeat([-CELL / 2, CELL / 2], COLUMNS)
    centres = np.column_stack([x, y]) + np.outer(np.sin(np.pi * x / WIDTH), bow)
    places = cv2.perspectiveTransform(centres[None], to_picture).astype(np.float32)
    levels = cv2.remap(ink, places[..., 0], places[..., 1], cv2.INTER_NEAREST)
    return Code.from_cells((levels.ravel() > _BLACK).tolist())


def _laid_flat(picture: MatLike, to_picture: MatLike) -> MatLike:
    to_points = np.array([[1 / SCALE, 0, -MARGIN], [0, 1 / SCALE, -MARGIN], [0, 0, 1]])
    size = SCALE * (WIDTH + 2 * MARGIN), SCALE * (HEIGHT + 2 * MARGIN)
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpPerspective(
        picture, to_picture @ to_points, size, flags=flags, borderMode=cv2.BORDER_REPLICATE
    )
