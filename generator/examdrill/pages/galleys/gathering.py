"""Gathers a document's galleys as its layout asks for them."""

from collections.abc import Callable
from typing import Any

from markupsafe import Markup

from examdrill.model.view import SolvedPart
from examdrill.pages.filters import safe
from examdrill.pages.fitting.plots import Picture
from examdrill.pages.fitting.tables import FittedTable
from examdrill.pages.galleys import parts, plots, tables
from examdrill.pages.galleys.galley import Galley
from examdrill.pages.galleys.placing import FIRST_NUMBER, placed
from examdrill.pages.galleys.text import NotPlainError
from examdrill.pages.style import Style


class Galleys:
    """A layout gets the arguments that leave room for one, or None if Typst must set it."""

    def __init__(self, style: Style) -> None:
        self._style = style
        self._drawings: list[bytes] = []

    def part(self, part: SolvedPart) -> Markup | None:
        return self._add(parts.solved_part, part, self._style.width)

    def table(self, fitted: FittedTable) -> Markup | None:
        return self._add(tables.table, fitted, self._style.zoom)

    def plot(self, picture: Picture) -> Markup | None:
        return self._add(plots.plot, picture)

    def placed_in(self, pdf: bytes) -> bytes:
        return placed(self._drawings, pdf) if self._drawings else pdf

    def _add(self, draw: Callable[..., Galley], *subject: Any) -> Markup | None:
        try:
            galley = draw(*subject)
        except NotPlainError:
            return None
        number, scale = FIRST_NUMBER + len(self._drawings), galley.scale * self._style.zoom
        drawing = f"{scale:g} 0 0 {scale:g} 0 0 cm {galley.operators()}"
        self._drawings.append(drawing.encode("latin-1"))
        return safe(f"{number}, {galley.width * scale:.2f}pt, {galley.height * scale:.2f}pt")
