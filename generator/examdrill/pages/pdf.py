"""Typst source to PDF."""

import re
import unicodedata
from functools import cached_property
from pathlib import Path

import typst

from examdrill.errors import UserError
from examdrill.markup.typst import quoted
from examdrill.pages.formats import typst_string

_PAGE_COUNT = re.compile(rb"/Type\s*/Pages\s*/Count\s+(\d+)")
# Typst's own fonts have all of these, so that the common case needs no trial.
_SURELY_PRINTABLE = re.compile(r"[ -~\xc0-\xff]*")


class Typesetter:
    """It uses the system's fonts only where Typst's own lack a character, since that is slower."""

    def pdf(self, source: str) -> bytes:
        # Evaluated text has no positions, so Typst can reuse what two sheets have in common.
        attempts = [(f'#eval({quoted(source)}, mode: "markup")', False), (source, True)]
        for text, with_system_fonts in attempts:
            try:
                return self._archival(text, with_system_fonts)
            except typst.TypstError as error:
                failure = error
        if not _lacks_a_glyph(failure):
            raise UserError(f"The PDF layout fails: {failure.diagnostic}")
        lacking = [c for c in dict.fromkeys(source) if not c.isspace() and not self.can_print(c)]
        names = ", ".join(f"'{c}' (U+{ord(c):04X} {unicodedata.name(c, '')})" for c in lacking[:8])
        raise UserError(
            f"No font on this computer can print {names or failure.message}. Install one that can, "
            "change the text, or use -f html."
        )

    def can_print(self, text: str) -> bool:
        if _SURELY_PRINTABLE.fullmatch(text):
            return True
        try:
            self._archival(f"#{typst_string(text)}", with_system_fonts=True)
        except typst.TypstError:
            return False
        return True

    def joined(self, source: str, root: Path) -> bytes:
        """A document that places pages of the PDFs under `root`, which PDF/A does not allow."""
        return _bytes(self._own.compile(source.encode(), root=root, timestamp=0, pdf_tags=False))

    def png(self, source: str, ppi: float) -> bytes:
        """A picture of a one-page document."""
        return _bytes(self._own.compile(source.encode(), format="png", ppi=ppi))

    def _archival(self, source: str, with_system_fonts: bool) -> bytes:
        # PDF/A makes a missing glyph an error, and a fixed time makes the bytes repeatable.
        compiler = self._system if with_system_fonts else self._own
        return _bytes(
            compiler.compile(source.encode(), pdf_standards="a-2b", timestamp=0, pdf_tags=False)
        )

    @cached_property
    def _own(self) -> typst.Compiler:
        return typst.Compiler(font_paths=typst.Fonts(include_system_fonts=False))

    @cached_property
    def _system(self) -> typst.Compiler:
        return typst.Compiler()


def page_count(pdf: bytes) -> int:
    """The number of pages in a PDF that Typst wrote."""
    return max(map(int, _PAGE_COUNT.findall(pdf)))


def _lacks_a_glyph(error: typst.TypstError) -> bool:
    return "could not be displayed" in error.message


def _bytes(compiled: bytes | list[bytes] | None) -> bytes:
    assert isinstance(compiled, bytes)
    return compiled
