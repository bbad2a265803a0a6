"""Gathers a document's galleys as the pages of a PDF, which is where Typst takes them from."""

import re
from itertools import accumulate
from typing import NamedTuple

from markupsafe import Markup

from examdrill.model.view import SolvedPart
from examdrill.pages.filters import safe
from examdrill.pages.fitting.plots import Picture
from examdrill.pages.fitting.tables import FittedTable
from examdrill.pages.galleys.parts import solved_part
from examdrill.pages.galleys.plots import plot
from examdrill.pages.galleys.specimen import specimen
from examdrill.pages.galleys.tables import table
from examdrill.pages.galleys.text import NotPlainError
from examdrill.pages.style import Style

# A picture is cut off at its page's edge, and ink may pass a galley's. In ems.
_BLEED = 4
_TRAILER = re.compile(rb"trailer\s*<</Size (\d+)[^\n]*\nstartxref\n(\d+)\n%%EOF$")


class _Page(NamedTuple):
    width: float
    height: float
    content: str


class Galleys:
    """Those of one document."""

    def __init__(self, style: Style) -> None:
        self._style = style
        self._pages: list[_Page] = []

    def __len__(self) -> int:
        return len(self._pages)

    def add(self, item: SolvedPart | FittedTable | Picture) -> Markup | None:
        """The arguments with which a layout places its galley, or None if Typst must set it."""
        style = self._style
        try:
            if isinstance(item, SolvedPart):
                galley = solved_part(item, style.width)
            elif isinstance(item, FittedTable):
                galley = table(item, style.zoom)
            else:
                galley = plot(item)
        except NotPlainError:
            return None
        scale, bleed = galley.scale * style.zoom, _BLEED * style.size
        width, height = round(galley.width * scale, 2), round(galley.height * scale, 2)
        content = f"{scale:g} 0 0 -{scale:g} {bleed:g} {height + bleed:g} cm {galley.operators()}"
        self._pages.append(_Page(width + 2 * bleed, height + 2 * bleed, content))
        return safe(f"{len(self)}, {width:g}pt, {height:g}pt, {bleed:g}pt")

    def file(self) -> bytes:
        """The specimen with an update that gives it these pages, so its fonts need no copying.

        pikepdf would take as long to write it as the galleys take to draw.
        """
        base, fonts = specimen()
        trailer = _TRAILER.search(base, base.rindex(b"trailer"))
        assert trailer
        root, previous = map(int, trailer.groups())
        numbers = range(root + 2, root + 2 + 2 * len(self._pages), 2)
        kids = " ".join([f"{number} 0 R" for number in numbers])
        bodies = [
            f"<</Type/Catalog/Pages {root + 1} 0 R>>",
            f"<</Type/Pages/Kids[{kids}]/Count {len(numbers)}>>",
        ]
        for number, (width, height, content) in zip(numbers, self._pages, strict=True):
            used = [face for face in fonts if f"/{face} " in content]
            names = "".join([f"/{face} {fonts[face].number} 0 R" for face in used])
            bodies += [
                f"<</Type/Page/Parent {root + 1} 0 R/MediaBox[0 0 {width:g} {height:g}]"
                f"/Resources<</Font<<{names}>>>>/Contents {number + 1} 0 R>>",
                f"<</Length {len(content)}>>stream\n{content}\nendstream",
            ]
        objects = [f"{n} 0 obj\n{body}\nendobj\n" for n, body in enumerate(bodies, root)]
        *starts, end = accumulate(map(len, objects), initial=len(base) + 1)
        update = (
            f"\n{''.join(objects)}xref\n{root} {len(objects)}\n"
            + "".join([f"{start:010} 00000 n\r\n" for start in starts])
            + f"trailer\n<</Size {root + len(objects)}/Root {root} 0 R/Prev {previous}>>\n"
            + f"startxref\n{end}\n%%EOF"
        )
        return base + update.encode("latin-1")
