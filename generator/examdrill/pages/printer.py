"""Turns sheets and articles into the bytes of a page."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import jinja2

from examdrill.model.sheets import Sheet
from examdrill.pages.formats import format_named
from examdrill.pages.layouts import environment, layout_errors, unused_overrides

if TYPE_CHECKING:
    from examdrill.pages.pdf import Typesetter


class Printer:
    def __init__(self, overrides: Path | None = None, warn: Callable[[str], None] = print) -> None:
        self._overrides = overrides
        self._warn = warn
        self._warned: set[str] = set()
        self._environments: dict[str, jinja2.Environment] = {}
        for path in unused_overrides(overrides) if overrides else ():
            warn(f"{path} overrides nothing; a layout's name is like html/worksheet.html.j2.")

    def warn(self, message: str) -> None:
        """Tell the user, once."""
        if message not in self._warned:
            self._warned.add(message)
            self._warn(message)

    def page(self, form: str, layout: str, **context: object) -> bytes:
        """One finished document. `layout` is worksheet, solutions, article or (PDF only) key."""
        source = self.source(form, layout, **context)
        if form == "latex":
            from examdrill.pages.latex import missing_characters

            for character in missing_characters(source):
                point = f"U+{ord(character):04X}"
                self.warn(f"pdflatex has no '{character}', so the LaTeX prints it as [{point}].")
        return self.typesetter.pdf(source) if form == "pdf" else source.encode()

    def source(self, form: str, layout: str, **context: object) -> str:
        """A layout's text, which for PDF is Typst source."""
        name = f"{form}/{layout}.{format_named(form).suffix}.j2"
        with layout_errors(self._overrides):
            return self.environment(form).get_template(name).render(context).strip() + "\n"

    def environment(self, form: str) -> jinja2.Environment:
        if form not in self._environments:
            jinja = environment(format_named(form), self._overrides)
            jinja.filters["student"] = self._pdf_name if form == "pdf" else _name
            self._environments[form] = jinja
        return self._environments[form]

    def copier(self, root: Path, worksheets: Sequence[Path], **context: object) -> bytes:
        """The PDFs under `root` as one, each starting on a front page."""
        from examdrill.pages.pdf import page_count

        files = [(path.as_posix(), page_count((root / path).read_bytes())) for path in worksheets]
        return self.typesetter.joined(self.source("pdf", "copier", files=files, **context), root)

    @cached_property
    def typesetter(self) -> "Typesetter":
        from examdrill.pages.pdf import Typesetter

        return Typesetter()

    def _pdf_name(self, sheet: Sheet) -> str:
        name = _name(sheet)
        if sheet.student is None or self.typesetter.can_print(name):
            return name
        known_as = sheet.student.id
        if not (known_as and self.typesetter.can_print(known_as)):
            known_as = f"sheet {sheet.id}"
        self.warn(f"No font here can print the name '{name}', so the PDF shows '{known_as}'.")
        return known_as


def _name(sheet: Sheet) -> str:
    """With the id, since two students may share a name."""
    return sheet.student.with_id if sheet.student else ""
