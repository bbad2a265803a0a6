"""The document formats, and how each one writes text, prose and math."""

import re
from collections.abc import Callable
from html import escape
from typing import NamedTuple

from examdrill.markup import math
from examdrill.markup.prose import Dialect, printable
from examdrill.markup.typst import quoted

EXTENSIONS = {"html": "html", "markdown": "md", "latex": "tex", "pdf": "pdf"}
DEFAULT_FORMATS = ("html", "pdf")


class Format(NamedTuple):
    """`suffix` ends its layouts' names. Those of a `braced` language use <% %> and << >>."""

    suffix: str
    dialect: Dialect
    display_math: Callable[[str], str]
    braced: bool = False


def format_named(name: str) -> Format:
    if name == "html":
        return _HTML
    if name == "markdown":
        return _MARKDOWN
    if name == "latex":
        from examdrill.pages.latex import DIALECT

        return Format("tex", DIALECT, math.to_tex, braced=True)
    return _TYPST


def _html(text: str) -> str:
    return escape(printable(text))


_HTML = Format(
    "html",
    Dialect(
        literal=_html,
        math=math.to_wrapping_mathml,
        code=lambda text: f"<code>{_html(text)}</code>",
        strong="<strong>{}</strong>".format,
        emphasis="<em>{}</em>".format,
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
    "md",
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
_TYPST = Format(
    "typ",
    Dialect(
        literal=lambda text: f"#{typst_string(text)};" if text else "",
        math=lambda tex: f"${math.to_typst(tex)}$",
        code=lambda text: f"#raw({typst_string(text)});",
        strong="#strong[{}];".format,
        emphasis="#emph[{}];".format,
    ),
    math.to_typst,
    braced=True,
)
