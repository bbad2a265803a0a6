"""The document formats, and how each one writes text, prose and math."""

import re
from collections.abc import Callable
from functools import partial
from html import escape
from typing import NamedTuple

from examdrill.markup import math
from examdrill.markup.glyphs import as_glyphs
from examdrill.markup.prose import Dialect, printable
from examdrill.markup.typst import quoted
from examdrill.pages.style import USUAL, Style

EXTENSIONS = {"html": "html", "markdown": "md", "latex": "tex", "pdf": "pdf", "docx": "docx"}
# What the names of a format's layouts end in.
SUFFIXES = EXTENSIONS | {"pdf": "typ", "docx": "xml"}
DEFAULT_FORMATS = ("html", "pdf")


class Format(NamedTuple):
    """The layouts of a `braced` language use <% %> and << >>."""

    dialect: Dialect
    display_math: Callable[[str], str]
    braced: bool = False


def format_named(name: str, style: Style = USUAL) -> Format:
    """In large print, a formula comes in pieces, between which a line may break."""
    if name == "html":
        return _HTML._replace(display_math=math.to_wrapping_mathml) if style.is_large else _HTML
    if name == "markdown":
        return _MARKDOWN
    if name == "docx":
        from examdrill.pages.word import text

        return Format(text.DIALECT, math.to_word)
    if name == "latex":
        from examdrill.pages import latex

        if style.is_large:
            return Format(latex.DIALECT._replace(math=latex.pieces), latex.pieces, braced=True)
        return Format(latex.DIALECT, math.to_tex, braced=True)
    inline = partial(_typst_math, style=style)
    display = inline if style.is_large else partial(_typst_formula, style=style, gap=" ")
    code = partial(_typst_code, style=style)
    return Format(_TYPST._replace(math=inline, code=code), display, braced=True)


def _html(text: str) -> str:
    return escape(printable(text))


_FORMULA = re.compile(r"([(\[“]?)<math>.*?</math>([.,;:?!)\]”]*)")


def _hold_punctuation(html: str) -> str:
    """A browser may break a line on either side of a formula, whatever stands there."""
    return _FORMULA.sub(_held, html) if "<math>" in html else html


def _held(found: re.Match[str]) -> str:
    return f'<span class="held">{found[0]}</span>' if found[1] or found[2] else found[0]


_HTML = Format(
    Dialect(
        literal=_html,
        math=math.to_wrapping_mathml,
        code=lambda text: f"<code>{_html(text)}</code>",
        strong="<strong>{}</strong>".format,
        emphasis="<em>{}</em>".format,
        finish=_hold_punctuation,
    ),
    lambda tex: math.to_mathml(tex, display=True),
)

# Only what could act as markup is escaped, so that the file still reads well as plain text.
_MARKDOWN_SYNTAX = re.compile(
    r"[\\`*$~|] | <(?=[a-zA-Z/!?]|$) | &(?=\#?\w+;) | \](?=[(\[:]) | \[(?=[\^!])"
    r"| (?<![^\W_])_ | _(?![^\W_]) | \#(?=\#*\s*$) | :(?=[a-z_]+:)",
    re.VERBOSE,
)
_MARKDOWN_BLOCK_START = re.compile(
    r"^\s*(\d*)((?<=\d)[.)](?=\s|$)|(?<!\d)(?:[>#]|[-+=](?=[-=\s]|$)))"
)


def _markdown(text: str) -> str:
    return _MARKDOWN_SYNTAX.sub(r"\\\g<0>", printable(text))


def _markdown_code(text: str) -> str:
    # In a table, a bar ends the cell even inside a code span.
    return _markdown(text) if "|" in text else f"`{printable(text)}`"


_MARKDOWN = Format(
    Dialect(
        literal=_markdown,
        # Unicode reads well both on GitHub and in an editor, which inline TeX does not.
        math=lambda tex: _markdown(math.to_text(tex)),
        code=_markdown_code,
        strong="**{}**".format,
        emphasis="*{}*".format,
        typeset=False,
        finish=lambda text: _MARKDOWN_BLOCK_START.sub(r"\1\\\2", text),
    ),
    math.to_tex,
)


def typst_string(text: str) -> str:
    return quoted(printable(text))


def typst_argument(markup: str) -> str:
    """Markup as a function's argument: a bare string where it is only text, which is faster."""
    text = _ONE_STRING.fullmatch(markup)
    return text[1] if text else f"[{markup}]"


_ONE_STRING = re.compile(r'#("(?:[^"\\]++|\\.)*+");')
_TYPST = Dialect(
    literal=lambda text: f"#{typst_string(text)};" if text else "",
    math=math.to_typst,
    code=typst_string,
    strong="#strong[{}];".format,
    emphasis="#emph[{}];".format,
)


def _typst_code(text: str, style: Style) -> str:
    """It has one size, whatever that of the text round it."""
    return f"#text({style.size:g}pt, top-edge: {0.68 * style.size:g}pt, raw({typst_string(text)}));"


def _typst_math(tex: str, style: Style) -> str:
    # Typst can reuse a paragraph from sheet to sheet only if it holds no equation.
    if not style.tagged and (line := as_glyphs(tex)):
        return f"#glyphs({quoted(line)});"
    pieces = math.wrapping_pieces(tex) if style.is_large else [tex]
    return " ".join([_typst_formula(piece, style) for piece in pieces])


def _typst_formula(tex: str, style: Style, gap: str = "") -> str:
    """Space inside its dollar signs makes it a display."""
    formula = f"${gap}{math.to_typst(tex)}{gap}$"
    return f"#said({typst_string(math.to_text(tex))}, {formula});" if style.tagged else formula
