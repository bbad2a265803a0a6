"""The pages' fonts and their measures, read off a specimen that Typst sets."""

from functools import cache
from io import BytesIO
from typing import Literal, NamedTuple

import pikepdf

from examdrill.markup import glyphs
from examdrill.markup.typst import quoted
from examdrill.pages.galleys.objects import Objects
from examdrill.pages.pdf import Typesetter

Face = Literal["regular", "bold", "italic", "math"]

_TEXT = "".join(map(chr, range(ord("!"), ord("~") + 1))) + " ’“”–•−×"
CHARACTERS: dict[Face, str] = {
    "regular": _TEXT,
    "bold": _TEXT,
    "italic": _TEXT,
    "math": glyphs.CHARACTERS,
}
_SETTINGS: dict[Face, str] = {
    "regular": "",
    "bold": "weight: 700,",
    "italic": 'style: "italic",',
    "math": 'font: "New Computer Modern Math", weight: 450,',
}
_ESCAPES = {"(": r"\(", ")": r"\)", "\\": r"\\", "\r": r"\r"}


class Font(NamedTuple):
    """The PDF's object `number`. Codes go in a string; measures are in thousandths of an em."""

    number: int
    codes: dict[str, str]
    widths: dict[str, float]
    kerns: dict[str, float]


class Specimen(NamedTuple):
    objects: Objects
    fonts: dict[Face, Font]


@cache
def specimen() -> Specimen:
    lines = {face: _every_pair(characters) for face, characters in CHARACTERS.items()}
    pages = [f"#text({_SETTINGS[face]} {quoted(line)})" for face, line in lines.items()]
    content = Typesetter().pdf(
        "#set page(width: auto, height: auto)\n"
        '#set text(font: "New Computer Modern", ligatures: false, fallback: false)\n'
        + "#pagebreak()".join(pages)
    )
    with pikepdf.open(BytesIO(content)) as pdf:
        fonts = map(_font, pdf.pages, lines.values())
        return Specimen(Objects(content), dict(zip(lines, fonts, strict=True)))


def _every_pair(characters: str) -> str:
    """A line in which each character comes just before each other, so that it shows every kern."""
    return "".join([c + c.join(characters[at:]) + c for at, c in enumerate(characters)])


def _font(page: pikepdf.Page, line: str) -> Font:
    [font] = page.Resources.Font.as_dict().values()
    [shown] = pikepdf.parse_content_stream(page, "TJ")
    in_line, kerns = "", {}
    for piece in shown.operands[0].as_list():
        if isinstance(piece, pikepdf.String):
            in_line += bytes(piece).decode("utf-16-be")
        else:
            kerns[line[len(in_line) - 1 : len(in_line) + 1]] = float(piece)
    glyph_of = dict(zip(line, in_line, strict=True))
    ranges = list(map(float, font.DescendantFonts[0].W.as_list()))
    width_of = {
        chr(glyph): width
        for first, last, width in zip(ranges[::3], ranges[1::3], ranges[2::3], strict=True)
        for glyph in range(int(first), int(last) + 1)
    }
    codes = {c: "\0" + _ESCAPES.get(glyph, glyph) for c, glyph in glyph_of.items()}
    return Font(font.objgen[0], codes, {c: width_of[glyph] for c, glyph in glyph_of.items()}, kerns)
