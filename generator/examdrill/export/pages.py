"""HTML that can stand inside another system's page, and the pictures that it refers to."""

import re
from collections.abc import Callable
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from typing import Literal, NamedTuple

from markupsafe import Markup, escape

from examdrill.markup.prose import printable
from examdrill.plots.model import Plot
from examdrill.render.layouts import layout_errors
from examdrill.render.printer import Printer

_PNG_PPI = 200
# What starts a cloze gap, a Canvas blank, an Anki tag or a formula for MathJax.
_TRIGGER = re.compile(r"[{[\\](?!<)|\$(?=\$)")


class Page(NamedTuple):
    """A piece of HTML, and its pictures by file name."""

    html: str
    pictures: dict[str, bytes]


class Pages:
    """Renders the export layouts, in which text can never be taken for the system's own syntax."""

    def __init__(self, overrides: Path | None, warn: Callable[[str], None]) -> None:
        self._overrides = overrides
        self._printer = Printer(overrides, warn)
        self._pictures: dict[str, bytes] = {}
        self._picture_format: Literal["svg", "png"] = "svg"
        self._picture_folder = ""
        self.filters = self._printer.environment("html").filters
        prose, display_math = self.filters["prose"], self.filters["display_math"]
        self.filters |= {
            "prose": lru_cache(maxsize=8192)(lambda text: _inert(prose(text))),
            "display_math": lambda tex: _inert(display_math(tex)),
            "literal": _literal,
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


def _inert(html: str) -> Markup:
    # An entity would not do: Canvas decodes it before it looks for blanks, as MathJax does.
    return Markup(_TRIGGER.sub(r"<span>\g<0></span>", str(html)))


def _literal(text: str) -> Markup:
    return _inert(escape("\n".join(map(printable, text.expandtabs().splitlines()))))
