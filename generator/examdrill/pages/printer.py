"""Turns sheets and articles into the bytes of a page."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import jinja2

from examdrill.errors import UserError
from examdrill.model.sheets import Sheet
from examdrill.pages.formats import SUFFIXES
from examdrill.pages.layouts import environment, layout_errors, unused_overrides
from examdrill.pages.style import USUAL, Style

if TYPE_CHECKING:
    from examdrill.pages.pdf import Typesetter
    from examdrill.pages.word.package import Packer

Job = Callable[[], bytes]

# Typst holds a whole document in memory, at over a megabyte a problem.
PROBLEMS_AT_ONCE = 60


class Printer:
    """A character that no font has stops a PDF, unless it may have `stand_ins`."""

    def __init__(
        self,
        overrides: Path | None = None,
        warn: Callable[[str], None] = print,
        *,
        stand_ins: bool = False,
    ) -> None:
        self._stand_ins = stand_ins
        self._overrides = overrides
        self._warn = warn
        self._warned: set[str] = set()
        self._environments: dict[tuple[str, Style], jinja2.Environment] = {}
        for path in unused_overrides(overrides) if overrides else ():
            warn(f"{path} overrides nothing; a layout's name is like html/worksheet.html.j2.")

    def warn(self, message: str) -> None:
        """Tell the user, once."""
        if message not in self._warned:
            self._warned.add(message)
            self._warn(message)

    def page(self, form: str, layout: str, style: Style = USUAL, **context: Any) -> bytes:
        """One finished document. `layout` is the name of one in the format's folder."""
        return self.job(form, layout, style, **context)()

    def job(self, form: str, layout: str, style: Style, **context: Any) -> Job:
        """The same, with the typesetting left to a call that any thread may make."""

        def fill(name: str, **more: object) -> str:
            return self.source(form, name, style, **context, **more)

        sheet: Sheet | None = context.get("sheet")
        if form == "docx":
            content = self._packer.document(layout, fill, sheet.id if sheet else "")
            return lambda: content
        if form == "pdf":
            logo = context["logo"].content if context.get("logo") else None
            pdf_job = partial(self._pdf_job, partial(fill, layout), style, logo)
            if sheet and len(sheet.problems) > PROBLEMS_AT_ONCE and self._is_built_in(form):
                return partial(self._in_pieces, len(sheet.problems), pdf_job)
            return pdf_job()
        source = fill(layout)
        if form == "latex":
            from examdrill.pages.latex import missing_characters

            for character in missing_characters(source):
                point = f"U+{ord(character):04X}"
                self.warn(f"pdflatex has no '{character}', so the LaTeX prints it as [{point}].")
        return source.encode

    def source(self, form: str, layout: str, style: Style = USUAL, **context: object) -> str:
        """A layout's text, which for PDF is Typst source."""
        name = f"{form}/{layout}.{SUFFIXES[form]}.j2"
        with layout_errors(self._overrides):
            return self.environment(form, style).get_template(name).render(context).strip() + "\n"

    def environment(self, form: str, style: Style = USUAL) -> jinja2.Environment:
        if (form, style) not in self._environments:
            jinja = environment(form, style, self._overrides)
            jinja.filters["student"] = self._pdf_name if form == "pdf" else _name
            if form == "docx":
                jinja.filters |= self._packer.filters
            self._environments[form, style] = jinja
        return self._environments[form, style]

    @cached_property
    def typesetter(self) -> "Typesetter":
        from examdrill.pages.pdf import Typesetter

        return Typesetter()

    @cached_property
    def _packer(self) -> "Packer":
        from examdrill.pages.word.package import Packer

        return Packer()

    def _is_built_in(self, form: str) -> bool:
        """A user's layout need not know how to print a piece of a sheet, nor match a galley."""
        return not (self._overrides and (self._overrides / form).exists())

    def _pdf_job(
        self, fill: Callable[..., str], style: Style, logo: bytes | None, **more: object
    ) -> Job:
        typeset = partial(self.typesetter.pdf, tagged=style.tagged, logo=logo)
        if self._stand_ins:
            typeset = partial(self._despite_fonts, typeset)
        if style.tagged or not self._is_built_in("pdf"):
            return partial(typeset, fill(**more))
        from examdrill.pages.galleys.gathering import Galleys

        galleys = Galleys(style)
        source = fill(galleys=galleys, **more)
        return lambda: galleys.placed_in(typeset(source))

    def _despite_fonts(self, typeset: Callable[[str], bytes], source: str) -> bytes:
        from examdrill.pages.pdf import STAND_IN

        try:
            return typeset(source)
        except UserError:
            pdf = typeset(self.typesetter.with_stand_ins(source))
        self.warn(
            f"No font here can print some characters, so a PDF shows {STAND_IN} for each. The "
            "HTML pages have them."
        )
        return pdf

    def _in_pieces(self, problems: int, pdf_job: Callable[..., Job]) -> bytes:
        from examdrill.pages.joining import as_one
        from examdrill.pages.pdf import page_count
        from examdrill.system.threads import give_up_if_unwanted

        def pieces() -> Iterator[bytes]:
            pages = 0
            for start in range(0, problems, PROBLEMS_AT_ONCE):
                give_up_if_unwanted()
                yield (pdf := pdf_job(piece=(start, start + PROBLEMS_AT_ONCE, pages))())
                pages += page_count(pdf)
                self.typesetter.forget()

        return as_one(pieces())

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
