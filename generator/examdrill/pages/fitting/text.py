"""The room that text takes in Computer Modern, which is wider than the other formats' fonts."""

import re
from functools import lru_cache
from math import ceil

from examdrill.markup import math
from examdrill.markup.prose import Dialect, translate
from examdrill.model.blocks import Code, Math
from examdrill.pages.style import DESIGN_SIZE

LINE = 12.6
# What parts one block from the next, beyond a line's own leading.
GAP = 3
LISTING_SIZE = 8

_AVERAGE_CHARACTER = 4.65
_LISTING_CHARACTER = 0.603 * LISTING_SIZE
_LISTING_INDENT = 8
_BOLD = 1.16
# Stands for the extra width of a bold letter.
_BOLDER = "\x01"
# Stands for a character of code, which does not shrink with the text of a table.
_CODE = "\x02"
_EMS = (
    dict.fromkeys('0123456789acegos/?$*"“”', 0.5)
    | dict.fromkeys("bdhknpquvxyzJS", 0.56)
    | dict.fromkeys("ABCDEFGHKLNOPQRTUVXYZw-+=<>_&#−≤≥≈×±", 0.79)
    | dict.fromkeys(" \xa0.,:;ijlf'’[]!|", 0.34)
    | dict.fromkeys("rtI()²³₀₁₂₃₄₅₆₇₈₉", 0.4)
    | dict.fromkeys("mM%", 0.92)
    | {_BOLDER: 0.08, _CODE: 0.53}
)
_ANY_OTHER = 1.03
_WORD = re.compile(r"(?:\\.|\$[^$]*\$|[^ ])+")
_MEASURED = Dialect(
    literal=str,
    math=lambda tex: math.to_text(tex) + " ",
    code=lambda text: _CODE * len(text),
    strong=lambda text: text + _BOLDER * len(text),
    typeset=False,
)


@lru_cache(maxsize=8192)
def width(prose: str, bold: bool = False) -> float:
    """On one line. It errs on the large side."""
    ems = sum([_EMS.get(character, _ANY_OTHER) for character in translate(prose, _MEASURED)])
    return DESIGN_SIZE * ems * (_BOLD if bold else 1)


def widest_word(prose: str, bold: bool = False) -> float:
    return max([width(word, bold) for word in _WORD.findall(prose)], default=0)


def height(prose: str, room: float) -> float:
    """Of a paragraph whose lines are `room` wide, each less a ragged end."""
    return LINE * (ceil(len(prose) * _AVERAGE_CHARACTER / max(room - 12, 30)) or 1)


def display_width(block: Code | Math) -> float:
    if isinstance(block, Math):
        return width(f"${block.tex.strip()}$")
    return _LISTING_INDENT + _LISTING_CHARACTER * max(map(len, block.text.splitlines()), default=0)


def shrinkage(block: Code | Math, room: float) -> float:
    """The scale, up to 1, at which it is no wider than the room."""
    return min(1.0, round(room / (display_width(block) + 1), 3))
