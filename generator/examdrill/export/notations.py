"""Ways to write prose and math as HTML in which text cannot be taken for a system's own syntax."""

import re
from collections.abc import Callable
from functools import lru_cache
from html import escape
from typing import NamedTuple

from markupsafe import Markup

from examdrill.markup import math
from examdrill.markup.prose import printable, translate
from examdrill.pages.formats import format_named

HTML = format_named("html").dialect

# What starts a Canvas blank, an Anki tag or a formula for MathJax.
_TRIGGER = re.compile(r"[{[\\](?!<)|\$(?=\$)")


class Notation(NamedTuple):
    """The layouts' filters for prose, a displayed formula, a line of text and a listing."""

    prose: Callable[[str], Markup]
    display_math: Callable[[str], Markup]
    literal: Callable[[str], Markup]
    listing: Callable[[str], Markup]


def escaped_lines(text: str) -> str:
    return escape("\n".join(map(printable, text.expandtabs().splitlines())), quote=False)


def unicode_math(tex: str) -> str:
    return HTML.literal(math.to_text(tex))


def _notation(inline: Callable[[str], str], display: Callable[[str], str]) -> Notation:
    dialect = HTML._replace(math=inline)
    prose = lru_cache(maxsize=8192)(lambda text: _inert(translate(text, dialect)))
    return Notation(prose, lambda tex: _inert(display(tex)), _literal, _literal)


def _inert(html: str) -> Markup:
    # An entity would not do: Canvas decodes it before it looks for blanks, as MathJax does.
    return Markup(_TRIGGER.sub(r"<span>\g<0></span>", html))


def _literal(text: str) -> Markup:
    return _inert(escaped_lines(text))


MATHML = _notation(math.to_wrapping_mathml, format_named("html").display_math)
UNICODE = _notation(unicode_math, unicode_math)
