"""Typst source to PDF."""

import re
import unicodedata
from contextlib import nullcontext
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import local

import typst

from examdrill.errors import UserError
from examdrill.markup.typst import quoted
from examdrill.pages.formats import typst_string

_PAGE_COUNT = re.compile(rb"/Type\s*/Pages\s*/Count\s+(\d+)")
# Typst's own fonts have all of these, so that the common case needs no trial.
_SURELY_PRINTABLE = re.compile(r"[ -~\xc0-\xff]*")
# A mark is set together with the letter before it.
_DOUBTFUL_RUN = re.compile(r"[A-Za-z\xc0-\xff]?[^\n -~\xc0-\xff]+")
# What Typst calls a source that is no file.
_UNNAMED = "__typst_py_bytes__.typ"
STAND_IN = "\ufffd"
# Typst drops what it has kept once it has not used it for this many documents.
_MEMORY = 10


class Typesetter:
    """It uses the system's fonts only where Typst's own lack a character, since that is slower.

    Any thread may call it.
    """

    def __init__(self) -> None:
        self._compilers = local()

    def pdf(self, source: str, *, tagged: bool = False, logo: bytes | None = None) -> bytes:
        """The source knows the logo's bytes as `logo`."""
        read = 'read("logo", encoding: none)' if logo else "none"
        attempts = [
            # Evaluated text has no positions, so Typst can reuse what two sheets have in common.
            (f'#eval({quoted(source)}, mode: "markup", scope: (logo: {read}))', False),
            (f"#let logo = {read}\n{source}", True),
        ]
        # Typst takes a picture only from a file.
        with TemporaryDirectory() if logo else nullcontext() as root:
            if logo and root:
                Path(root, "logo").write_bytes(logo)
            for main, with_system_fonts in attempts:
                try:
                    return self._archival(main, with_system_fonts, root, tagged)
                except typst.TypstError as error:
                    failure = error
        if not _lacks_a_glyph(failure):
            said = failure.diagnostic.replace(_UNNAMED, "filled-in layout")
            raise UserError(f"The PDF layout fails: {said}")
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

    def with_stand_ins(self, source: str) -> str:
        """The source with a visible mark in place of each character that no font has."""
        can_print = cache(self.can_print)

        def mended(run: re.Match[str]) -> str:
            if can_print(run[0]):
                return run[0]
            text = "".join([c if can_print(c) else STAND_IN for c in run[0]])
            if can_print(text):
                return text
            return "".join([c if _SURELY_PRINTABLE.fullmatch(c) else STAND_IN for c in text])

        return _DOUBTFUL_RUN.sub(mended, source)

    def png(self, source: str, ppi: float) -> bytes:
        """A picture of a one-page document."""
        return _bytes(self._compiler(False).compile(source.encode(), format="png", ppi=ppi))

    def forget(self) -> None:
        """Free the memory that earlier documents hold, for which Typst has no call."""
        for _ in range(_MEMORY + 1):
            self._compiler(False).compile(b"", format="svg")

    def _archival(
        self, main: str, with_system_fonts: bool, root: str | None = None, tagged: bool = False
    ) -> bytes:
        # PDF/A makes a missing glyph an error, and a fixed time makes the bytes repeatable.
        compiled = self._compiler(with_system_fonts).compile(
            main.encode(), pdf_standards="a-2b", root=root, timestamp=0, pdf_tags=tagged
        )
        return _bytes(compiled)

    def _compiler(self, with_system_fonts: bool) -> typst.Compiler:
        """One for each thread."""
        own: dict[str, typst.Compiler] = vars(self._compilers)
        name = "system" if with_system_fonts else "own"
        if name not in own:
            own[name] = typst.Compiler(font_paths=_fonts(with_system_fonts))
        return own[name]


@cache
def _fonts(with_system_fonts: bool) -> typst.Fonts:
    return typst.Fonts(include_system_fonts=with_system_fonts)


def page_count(pdf: bytes) -> int:
    """The number of pages in a PDF that Typst wrote."""
    return max(map(int, _PAGE_COUNT.findall(pdf)))


def _lacks_a_glyph(error: typst.TypstError) -> bool:
    return "could not be displayed" in error.message


def _bytes(compiled: bytes | list[bytes] | None) -> bytes:
    assert isinstance(compiled, bytes)
    return compiled
