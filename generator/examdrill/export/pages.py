"""HTML that can stand inside another system's page, and the pictures that it refers to."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from hashlib import sha256
from itertools import dropwhile
from pathlib import Path
from typing import Literal, NamedTuple

from markupsafe import Markup

from examdrill.export.notations import MATHML, Notation
from examdrill.model.plots.model import Plot
from examdrill.pages.layouts import layout_errors
from examdrill.pages.printer import Printer

_PNG_PPI = 200
_CELL_STYLES = {
    side[0]: f"padding:3px 10px;text-align:{side}" for side in ("left", "center", "right")
}


class Page(NamedTuple):
    """A piece of HTML, and its pictures by file name."""

    html: str
    pictures: dict[str, bytes]


class Pages:
    """Renders the export layouts, with their text and math in the current `notation`."""

    def __init__(self, overrides: Path | None, warn: Callable[[str], None]) -> None:
        self._overrides = overrides
        self._printer = Printer(overrides, warn)
        self._pictures: dict[str, bytes] = {}
        self._picture_format: Literal["svg", "png"] = "svg"
        self._picture_folder = ""
        self.notation = MATHML
        self.filters = self._printer.environment("html").filters
        self.filters |= {
            "prose": lambda text: self.notation.prose(text),
            "cells": lambda row, align, tag: _cells(self.notation, tuple(row), align, tag),
            "display_math": lambda tex: self.notation.display_math(tex),
            "literal": lambda text: self.notation.literal(text),
            "listing": lambda text: self.notation.listing(text),
            "picture": self._picture,
        }

    def keep_pictures(self, form: Literal["svg", "png"], folder: str) -> None:
        """Set the format of pictures, and what their addresses start with."""
        self._picture_format, self._picture_folder = form, folder

    def page(self, layout: str, **context: object) -> Page:
        self._pictures = {}
        return Page(self.text(layout, **context), self._pictures)

    def text(self, layout: str, **context: object) -> str:
        jinja = self._printer.environment("pdf" if layout.endswith(".typ.j2") else "html")
        with layout_errors(self._overrides):
            return jinja.get_template(layout).render(context).strip()

    def pieces(self, layout: str, **context: object) -> Iterator[bytes]:
        """A long document, a piece at a time. XML allows no space before its first line."""
        with layout_errors(self._overrides):
            texts = self._printer.environment("html").get_template(layout).generate(context)
            texts = dropwhile(lambda text: not text.strip(), texts)
            yield next(texts, "").lstrip().encode()
            yield from map(str.encode, texts)

    def _picture(self, plot: Plot) -> str:
        """Draw a plot, keep its file, and give its address."""
        if self._picture_format == "png":
            source = self.text("export/plot.typ.j2", plot=plot)
            content = self._printer.typesetter.png(source, _PNG_PPI)
        else:
            content = self.text("export/plot.svg.j2", plot=plot).encode()
        name = f"examdrill-{sha256(content).hexdigest()[:16]}.{self._picture_format}"
        self._pictures[name] = content
        return self._picture_folder + name


@lru_cache(maxsize=1024)
def _cells(notation: Notation, row: tuple[str, ...], align: str, tag: str) -> Markup:
    """A table's row. Cells are most of a page, and a layout would be slow over them."""
    start = 'th scope="col"' if tag == "th" else tag
    cells = [
        f'<{start} style="{_CELL_STYLES[side]}">{notation.prose(cell)}</{tag}>'
        for side, cell in zip(align, row, strict=True)
    ]
    return Markup("".join(cells))
