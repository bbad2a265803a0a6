"""Prose as PDF's codes for its glyphs.

On the way it is sorts. A sort is one character in one face: a regular one is the character itself,
and any other is a surrogate, which no printable text holds. So a paragraph is one string.
"""

from functools import lru_cache
from itertools import count
from typing import NamedTuple

from examdrill.markup.glyphs import as_glyphs
from examdrill.markup.prose import Dialect, printable, translate
from examdrill.pages.galleys.specimen import CHARACTERS, Face, specimen

_surrogates = map(chr, count(0xD800))
_SORTS = {
    face: {c: c if face == "regular" else next(_surrogates) for c in characters + "\xa0"}
    for face, characters in CHARACTERS.items()
}
_MEANINGS = {
    sort: (face, character.replace("\xa0", " "))
    for face, sorts in _SORTS.items()
    for character, sort in sorts.items()
}
_NO_SORT = "\0"
_EMPHASISED = dict.fromkeys([*_SORTS["bold"].values(), *_SORTS["italic"].values()], _NO_SORT)
_TO_FACE = {face: str.maketrans(_EMPHASISED | sorts) for face, sorts in _SORTS.items()}
_SPACES = [sorts[" "] for sorts in _SORTS.values()]
# As `glyphs` has it in the layouts.
_MATH_SPACE = 260


class NotPlainError(Exception):
    """There is something that only Typst can set."""


class Run(NamedTuple):
    """Its `width` is in ems. Its `code` goes between `[(` and `)]TJ`, in the regular face."""

    width: float
    code: str


def in_face(face: Face, sorts: str) -> str:
    """Math stays as it is, and what is bold or italic already has no sort."""
    return sorts if face == "regular" else sorts.translate(_TO_FACE[face])


_DIALECT = Dialect(
    literal=printable,
    math=lambda tex: in_face("math", as_glyphs(tex) or _NO_SORT),
    code=lambda _: _NO_SORT,
    strong=lambda sorts: in_face("bold", sorts),
    emphasis=lambda sorts: in_face("italic", sorts),
)


@lru_cache(maxsize=8192)
def sorts_of(prose: str, face: Face = "regular") -> str:
    return in_face(face, translate(prose, _DIALECT))


def words_of(sorts: str) -> list[Run]:
    """Each ends in a space, after which a line may break."""
    for space in _SPACES:
        sorts = sorts.replace(space, space + "\n")
    return list(map(run_of, (sorts + " ").split("\n")))


@lru_cache(maxsize=16384)
def run_of(sorts: str) -> Run:
    fonts = specimen().fonts
    width, code, last_face, last = 0.0, "", "regular", ""
    for sort in sorts:
        if sort not in _MEANINGS:
            raise NotPlainError
        face, character = _MEANINGS[sort]
        font = fonts[face]
        if face != last_face:
            code, last = code + _change_to(face), ""
        kern = font.kerns.get(last + character, 0)
        if (face, character) == ("math", " "):
            kern = font.widths[" "] - _MATH_SPACE
        code += f"){kern:g}({font.codes[character]}" if kern else font.codes[character]
        width += font.widths[character] - kern
        last_face, last = face, character
    return Run(width / 1000, code if last_face == "regular" else code + _change_to("regular"))


def text_object(lines: list[str]) -> str:
    """The operators of the lines, less the returns to the regular face in which nothing is set."""
    operators = "".join(lines).replace("/regular 1 Tf[()]TJ/", "/").replace("[()]TJ", "")
    return f"BT/regular 1 Tf {operators}ET"


def _change_to(face: Face) -> str:
    return f")]TJ/{face} 1 Tf[("
