"""Tells ink from shadow."""

import cv2
import numpy as np
from cv2.typing import MatLike

# A square finds the paper under ink on a shadow's edge only if the edge is level or upright.
SLANTS = (22, 45, 68, 112, 135, 158)


def darkness(
    picture: MatLike, reach: int, coarseness: int, slants: tuple[int, ...] = ()
) -> MatLike:
    """From 0 for paper to 1 for black. What is wider than `reach` pixels is taken for shadow.

    The light is measured on a grid of `coarseness` pixels, and also along `slants`, in degrees.
    """
    height, width = picture.shape
    size = max(1, width // coarseness), max(1, height // coarseness)
    coarse = cv2.blur(cv2.resize(picture, size, interpolation=cv2.INTER_AREA), (3, 3))
    half = reach // coarseness // 2
    shapes = [np.ones((2 * half + 1,) * 2, np.uint8), *(_line(half, slant) for slant in slants)]
    paper = np.max([cv2.morphologyEx(coarse, cv2.MORPH_CLOSE, shape) for shape in shapes], axis=0)
    smooth = cv2.GaussianBlur(picture, (3, 3), 0)
    lit = cv2.resize(np.maximum(paper, 1), (width, height))
    return 1 - cv2.divide(smooth, lit, dtype=cv2.CV_32F)


def _line(half: int, degrees: int) -> MatLike:
    line = np.zeros((2 * half + 1,) * 2, np.uint8)
    way = np.array([np.sin(np.radians(degrees)), np.cos(np.radians(degrees))])
    rows, columns = half + np.outer(way, range(-half, half + 1)).round().astype(int)
    line[rows, columns] = 1
    return line
